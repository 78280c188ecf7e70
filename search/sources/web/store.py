"""Stores what a page lists now, and lets what it no longer lists fade."""

import threading
from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from search.models import Listing, SourceName
from search.places.revision import places_changed
from search.places.store import points_of_places, rename_keys, save_listings
from search.runtime.metrics import timed
from search.sources.web.moves import keep_ties, successors, tie_to_old_premises

BATCH = 100
"""Each is a transaction, so that a long list keeps no other page waiting."""

# SQLite's own wait for its one writer sleeps in long steps.
writing = threading.Lock()


def remember_page(addresses: Collection[str], listings: list[Listing]) -> None:
    """`addresses` are those that the page goes by, before and after redirects."""
    on_page = Listing.objects.filter(source=SourceName.WEB, anchor="", page__in=addresses)
    earlier = list(on_page.defer("passages", "passage_terms", "head_terms"))
    now = timezone.now()
    for listing in listings:
        listing.seen_at = listing.checked_at = now
    moves = [
        (new, old) for new in listings if new.tied_to for old in listings if old.key == new.tied_to
    ]
    replaced = successors(earlier, listings)
    keep_ties(earlier, listings, replaced)
    nearby_together = sorted(listings, key=lambda listing: listing.cell)
    with timed("store"):
        for start in range(0, len(listings), BATCH):
            batch = nearby_together[start : start + BATCH]
            with writing, transaction.atomic():
                rename_keys(
                    {replaced[one.key].key: one.key for one in batch if one.key in replaced}
                )
                save_listings(batch)
        if moved := [new for new, old in moves if tie_to_old_premises(new, old)]:
            with writing:
                save_listings(moved)
        if lost := {one.key for one in earlier} - {one.key for one in listings}:
            with writing, transaction.atomic():
                on_page.filter(key__in=lost).update(checked_at=now)
                on_page.filter(key__in=lost, missing_since=None).update(missing_since=now)
                places_changed(points_of_places(lost))

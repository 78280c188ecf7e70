"""Stores what a page that a search found lists now, and lets what it no longer lists fade."""

import threading
from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from search.models import Listing, SourceName
from search.places.index import place_index
from search.places.indexing import refresh_places
from search.places.store import places_with_keys, rename_keys, save_listings
from search.runtime.metrics import timed
from search.sources.web.moves import keep_ties, replaced_listings, tie_announced_move

BATCH_SIZE = 100
"""Each batch is a transaction, so that a long list keeps no other page waiting."""

# Threads take turns by this lock, since SQLite's own wait for its one writer sleeps in long steps.
writing = threading.Lock()


def found_listings() -> QuerySet[Listing]:
    """Returns the listings of the pages that searches found, as opposed to the crawler's."""
    return Listing.objects.filter(source=SourceName.WEB, anchor="")


def remember_page(addresses: Collection[str], listings: list[Listing]) -> None:
    """Stores a page's listings. `addresses` are the page's URLs, before and after redirects."""
    on_page = found_listings().filter(page__in=addresses)
    earlier = list(on_page.defer("passages", "passage_terms", "head_terms"))
    by_key = {listing.key: listing for listing in listings}

    # An announced move is tied only after saving, which shows whose place the old address is.
    moves = [(new, by_key[new.tied_to]) for new in listings if new.tied_to in by_key]
    replaced = replaced_listings(earlier, listings)
    keep_ties(earlier, listings, replaced)

    with timed("store"):
        _save_in_batches(listings, replaced)
        for new, old in moves:
            if tie_announced_move(new, old):
                with writing:
                    save_listings([new])
        lost_keys = {listing.key for listing in earlier} - by_key.keys()
        if lost_keys:
            _mark_missing(on_page, lost_keys)


def _save_in_batches(listings: list[Listing], replaced: Mapping[str, Listing]) -> None:
    by_position = sorted(listings, key=lambda listing: listing.cell)
    for start in range(0, len(listings), BATCH_SIZE):
        batch = by_position[start : start + BATCH_SIZE]
        new_keys = {}
        for listing in batch:
            if listing.key in replaced:
                new_keys[replaced[listing.key].key] = listing.key
        with writing, transaction.atomic():
            rename_keys(new_keys)
            save_listings(batch)


def _mark_missing(on_page: QuerySet[Listing], keys: set[str]) -> None:
    now = timezone.now()
    lost = on_page.filter(key__in=keys)
    with writing, transaction.atomic():
        place_index().lock()
        lost.update(checked_at=now)
        lost.filter(missing_since=None).update(missing_since=now)
        refresh_places(places_with_keys(keys))

"""Stores what a page lists now, and lets what it no longer lists fade."""

import threading
from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from search.models import Listing, SourceName
from search.places.store import delete_listings, save_listings
from search.runtime.metrics import timed

# SQLite's own wait for its one writer sleeps in long steps.
writing = threading.Lock()


def remember_page(addresses: Collection[str], listings: list[Listing]) -> None:
    """`addresses` are those that the page goes by, before and after redirects."""
    earlier = Listing.objects.filter(source=SourceName.WEB, anchor="", page__in=addresses)
    if not listings and not earlier.exists():
        return
    now = timezone.now()
    for listing in listings:
        listing.seen_at = listing.checked_at = now
    with writing, timed("store"), transaction.atomic():
        save_listings(listings)
        lost = earlier.exclude(key__in=[listing.key for listing in listings])
        if len(listings) == 1:  # It has moved, and no one should be sent to the old door.
            delete_listings(lost.filter(name=listings[0].name))
        lost.update(checked_at=now)
        lost.filter(missing_since=None).update(missing_since=now)

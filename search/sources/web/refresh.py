"""Reads known pages again, so that places whose pages are gone fade out."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from itertools import repeat

from django.conf import settings
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from gazetteer.geometry import Point
from search.fetching import Failure, FetchError
from search.models import HiddenPlace, Listing, SourceName
from search.places.place import FADING_TIME
from search.places.store import delete_listings
from search.runtime.deadline import Deadline
from search.sources.web.snippet_fallback import delete_old_snippets
from search.sources.web.store import remember_page
from search.sources.web.visitor import Visitor

CHECK_EVERY = timedelta(days=7)
CHECK_MISSING_EVERY = timedelta(days=1)
GIVE_UP_AFTER = timedelta(days=30)
"""A site that has not answered for this long is as good as gone."""
PAGES_AT_A_TIME, THREADS = 200, 8


def refresh_due_pages() -> None:
    delete_old_snippets()
    now = timezone.now()
    web = Listing.objects.filter(source=SourceName.WEB, anchor="")
    # A hidden place's listings stay, so that it is recognised when another page names it.
    faded = web.filter(missing_since__lt=now - FADING_TIME)
    if (faded := faded.exclude(place_id__in=HiddenPlace.objects.values("place_id"))).exists():
        delete_listings(faded)
    missing = Q(missing_since__gt=now - FADING_TIME, checked_at__lt=now - CHECK_MISSING_EVERY)
    due = web.filter(Q(checked_at__lt=now - CHECK_EVERY) | missing).order_by("checked_at")
    rows = due.values_list("page", "lat", "lon")[:PAGES_AT_A_TIME]
    pages = {page: Point(lat, lon) for page, lat, lon in rows}
    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(_refresh, pages, pages.values(), repeat(now)))


def _refresh(page: str, near: Point, round_began: datetime) -> None:
    listings = Listing.objects.filter(source=SourceName.WEB, anchor="", page=page)
    try:
        # Marked first, so that a page that cannot be read does not head the queue for ever.
        if not listings.filter(checked_at__lt=round_began).update(checked_at=timezone.now()):
            return  # Another worker has taken it.
        # A name that came from a provider's title is not on the page.
        name = listings.values_list("name", flat=True).first() or ""
        Visitor(Deadline(settings.MOPSI_DEADLINE * 6), near, remember_page).visit(page, title=name)
    except FetchError as error:
        given_up = listings.filter(seen_at__lt=timezone.now() - GIVE_UP_AFTER)
        if error.kind is not Failure.OFFLINE and given_up.exists():
            remember_page([page], [])
    finally:
        connection.close()

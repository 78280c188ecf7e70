"""Reads again the pages that searches found, so that places whose pages are gone fade out."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import repeat

from django.conf import settings
from django.db import connection
from django.db.models import Min, Q
from django.utils import timezone

from gazetteer.geometry import Point
from search.fetching import Failure, FetchError
from search.models import HiddenPlace
from search.places.place import FADING_TIME
from search.places.store import delete_listings
from search.runtime.deadline import Deadline
from search.sources.web import schedule
from search.sources.web.snippet_fallback import delete_old_snippets
from search.sources.web.store import found_listings, remember_page
from search.sources.web.visitor import Visitor

MAX_PAGES_PER_ROUND = 200
THREADS = 8
DEADLINE_FACTOR = 6
"""Nobody waits for a refresh, so a page gets this many times a search's deadline."""


def refresh_due_pages() -> None:
    delete_old_snippets()
    now = timezone.now()
    _delete_faded_listings(now)
    pages = _due_pages(now)
    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(_refresh, pages, pages.values(), repeat(now)))


def _delete_faded_listings(now: datetime) -> None:
    faded = found_listings().filter(missing_since__lt=now - FADING_TIME)
    # A hidden place's listings stay, so that it is recognised when another page names it.
    faded = faded.exclude(place_id__in=HiddenPlace.objects.values("place_id"))
    if faded.exists():
        delete_listings(faded)


def _due_pages(now: datetime) -> dict[str, Point]:
    """Returns the URL of each page that is due, with the position of one of its places."""
    is_old = Q(checked_at__lt=now - schedule.FOUND_PAGE_INTERVAL)
    is_fading = Q(
        missing_since__gt=now - FADING_TIME, checked_at__lt=now - schedule.MISSING_PLACE_INTERVAL
    )
    due = found_listings().filter(is_old | is_fading).order_by("checked_at")
    rows = due.values_list("page", "lat", "lon")[:MAX_PAGES_PER_ROUND]
    return {page: Point(lat, lon) for page, lat, lon in rows}


def _refresh(page: str, near: Point, round_began: datetime) -> None:
    listings = found_listings().filter(page=page)
    try:
        # The page is marked first, so that one that cannot be read does not head the queue again.
        if not listings.filter(checked_at__lt=round_began).update(checked_at=timezone.now()):
            return  # Another worker has taken it.
        # A name that came from a provider's title is not on the page.
        name = listings.values_list("name", flat=True).first() or ""
        deadline = Deadline(settings.MOPSI_DEADLINE * DEADLINE_FACTOR)
        Visitor(deadline, near, remember_page).visit(page, title=name)
    except FetchError as error:
        last_read = listings.aggregate(oldest=Min("seen_at"))["oldest"]
        if error.kind is not Failure.OFFLINE and schedule.is_given_up(last_read):
            remember_page([page], [])
    finally:
        connection.close()

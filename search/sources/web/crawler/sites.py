"""Brings one site up to date: visits it, and stores what it says of the places that link to it."""

import threading
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, Sum
from django.utils import timezone

from extractors.html.urls import site_of
from gazetteer.geometry import Point
from search.models import Listing, SourceName
from search.places.findings import JUDGED_SOURCE
from search.places.index import place_index
from search.places.indexing import refresh_places
from search.places.store import delete_listings, save_listings
from search.runtime.workers import page_workers
from search.sources.web.anchors import anchors
from search.sources.web.crawler.dated_pages import schedule_dated_pages
from search.sources.web.crawler.finds import crawled_listings
from search.sources.web.crawler.models import CrawledSite, Outcome
from search.sources.web.crawler.page_urls import page_key
from search.sources.web.crawler.politeness import StoppedError
from search.sources.web.crawler.site_map import LinkingPlace, SiteMap
from search.sources.web.crawler.visit import SiteVisit
from search.sources.web.store import writing

BYTES_PER_CHARACTER = 4
"""A listing's text takes about this much on disk, with its terms and their index."""
BYTES_PER_ROW = 500
DELAY_AFTER_OWN_FAULT = timedelta(days=3)
PLACES_PER_TASK = 25
"""A page worker builds this many listings at a time, well within its time limit."""
DEAD_OUTCOMES = (Outcome.GONE, Outcome.PARKED, Outcome.UNRELATED)
MIN_FAILURES_OF_DEAD_SITE = 3
"""A site that has not answered on this many visits in a row counts as dead."""
SECONDS_BETWEEN_PLACES = 0.001
"""The pause lets other threads take the write lock while a large chain is being stored."""


class SiteResult(NamedTuple):
    outcome: Outcome | None
    pages: int = 0
    growth: int = 0
    """The number of bytes that the visit added."""


def update_site(host: str, stop: threading.Event) -> SiteResult:
    """Visits the site and stores its places' listings. The caller must hold the site's lock."""
    site_anchors = list(anchors().filter(site=host).order_by("-authority", "pk"))
    places = _first_of_each_place(site_anchors)
    if not places:
        return SiteResult(None)
    with writing:
        site, _ = CrawledSite.objects.get_or_create(host=host)
    visit = SiteVisit(site, {place.url: place.point for place in places}, stop)
    visit.run()

    landing_page = visit.records.get(page_key(places[0].url))
    site.moved_to = ""
    if landing_page and site_of(landing_page.url) != host:
        site.moved_to = site_of(landing_page.url)
    site_map = SiteMap(visit.records, _linking_places(site, places))
    listing_sizes = _store_listings(site_map, places, stop)
    _delete_other_listings(host, listing_sizes)

    size = sum(listing_sizes.values())
    for page in visit.pages.values():
        size += len(page.notes.encode()) + BYTES_PER_ROW
    growth = size - site.size
    site.size = size
    site.outcome = Outcome.READ if listing_sizes else _why_nothing_was_stored(visit)
    site.visited_at = timezone.now()
    site.has_dated_items = schedule_dated_pages(host, visit)
    site.due_at = visit.due_at
    site.newest_anchor = max(anchor.pk for anchor in site_anchors)
    with writing, transaction.atomic():
        site.pages.exclude(key__in=list(visit.pages)).delete()
        site.save()
        _mark_dead_links(site, visit)
    return SiteResult(Outcome(site.outcome), visit.pages_asked, growth)


def _mark_dead_links(site: CrawledSite, visit: SiteVisit) -> None:
    """Tells the records that link to the site whether it is dead, parked or someone else's."""
    is_dead = site.outcome in DEAD_OUTCOMES
    if site.outcome == Outcome.FAILED:
        is_dead = any(page.failures >= MIN_FAILURES_OF_DEAD_SITE for page in visit.pages.values())
    records = Listing.objects.filter(site=site.host, source=JUDGED_SOURCE)
    if is_dead:
        changed = records.exclude(dead_url=F("url"))
    elif site.outcome == Outcome.READ:
        changed = records.exclude(dead_url="")
    else:
        return
    if not changed.exists():
        return
    place_index().lock()
    place_ids = set(changed.values_list("place_id", flat=True))
    changed.update(dead_url=F("url") if is_dead else "")
    refresh_places(place_ids)


def postpone_site(host: str) -> SiteResult:
    """Puts off a site that Mopsi itself failed on, so that it does not head the queue again."""
    newest = anchors().filter(site=host).order_by("-pk").values_list("pk", flat=True).first()
    now = timezone.now()
    state = {
        "visited_at": now,
        "due_at": now + DELAY_AFTER_OWN_FAULT,
        "newest_anchor": newest or 0,
    }
    with writing:
        CrawledSite.objects.update_or_create(state | {"outcome": Outcome.UNREADABLE}, host=host)
    return SiteResult(Outcome.UNREADABLE)


def bytes_used() -> int:
    return CrawledSite.objects.aggregate(total=Sum("size"))["total"] or 0


def forget_unlinked_sites() -> None:
    """Deletes what no place links to any more. A hidden or closed place keeps its text."""
    links = Listing.objects.exclude(source=SourceName.WEB)
    tied = links.filter(key=OuterRef("anchor"), site=OuterRef("site"))
    _delete(Listing.objects.exclude(anchor="").exclude(Exists(tied)).values_list("pk", flat=True))
    unlinked = CrawledSite.objects.exclude(Exists(links.filter(site=OuterRef("host"))))
    for site in list(unlinked):
        with writing:
            site.delete()


def _first_of_each_place(listings: Iterable[Listing]) -> list[Listing]:
    by_place: dict[str, Listing] = {}
    for listing in listings:
        by_place.setdefault(listing.place_id, listing)
    return list(by_place.values())


def _linking_places(site: CrawledSite, places: Sequence[Listing]) -> list[LinkingPlace]:
    """Returns these places, and the branches that link to another domain of the same site."""
    linking = [LinkingPlace(one.place_id, one.name, one.url, one.point) for one in places]
    main_host = site.moved_to or site.host
    aliases = CrawledSite.objects.filter(moved_to=main_host).values("host")
    others = anchors().filter(Q(site=main_host) | Q(site__in=aliases)).exclude(site=site.host)
    for place_id, name, url, lat, lon in others.values_list(
        "place_id", "name", "url", "lat", "lon"
    ):
        linking.append(LinkingPlace(place_id, name, url, Point(lat, lon)))
    return linking


def _store_listings(
    site_map: SiteMap, places: Sequence[Listing], stop: threading.Event
) -> dict[str, int]:
    """Stores a listing for each place that the site tells of. Returns their sizes by key."""
    sizes: dict[str, int] = {}
    if not site_map.pages:
        return sizes
    for start in range(0, len(places), PLACES_PER_TASK):
        task = (places[start : start + PLACES_PER_TASK], site_map)
        for listing in page_workers.run(crawled_listings, task):
            if stop.wait(SECONDS_BETWEEN_PLACES):
                raise StoppedError
            # Each place is a transaction, so that a search never waits long to store its finds.
            with writing:
                save_listings([listing])
            item_bytes = len(listing.new_items or ()) * BYTES_PER_ROW
            sizes[listing.key] = len(listing.passages) * BYTES_PER_CHARACTER + item_bytes
    return sizes


def _delete_other_listings(host: str, kept_keys: Collection[str]) -> None:
    crawled = Listing.objects.filter(site=host).exclude(anchor="")
    for pk, key in list(crawled.values_list("pk", "key")):
        if key not in kept_keys:
            _delete([pk])


def _delete(listing_ids: Iterable[int]) -> None:
    for pk in list(listing_ids):
        with writing:
            delete_listings(Listing.objects.filter(pk=pk))


def _why_nothing_was_stored(visit: SiteVisit) -> Outcome:
    if not visit.pages:
        return Outcome.OUT_OF_REACH
    first = next(iter(visit.pages.values()))
    if first.outcome != Outcome.READ:
        return Outcome(first.outcome)
    for record in visit.records.values():
        if record.is_parked:
            return Outcome.PARKED
    if first.key not in visit.records:  # Its record has an unknown format, and was not renewed.
        return Outcome.OUT_OF_REACH
    if visit.records[first.key].is_private:
        return Outcome.FORBIDDEN
    return Outcome.UNRELATED

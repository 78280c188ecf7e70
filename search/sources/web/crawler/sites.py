"""Brings one site up to date: visits it, and stores what it says of the places that link to it."""

import threading
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Sum
from django.utils import timezone

from extractors.html.urls import site_of
from gazetteer.geometry import Point
from search.models import Listing, SourceName
from search.places.store import delete_listings, save_listings
from search.runtime.workers import Limits, page_workers
from search.sources.web.anchors import anchors
from search.sources.web.crawler.attribution import Linker, SiteMap
from search.sources.web.crawler.listings import SiteTask, site_listings
from search.sources.web.crawler.models import CrawledSite, Outcome
from search.sources.web.crawler.notes import page_key
from search.sources.web.crawler.visit import SiteVisit
from search.sources.web.store import writing

SITE_LIMITS = Limits(seconds=30)
"""For matching all the pages of a site to some of its places."""
PLACES_AT_A_TIME = 200
BYTES_A_CHARACTER = 4
"""Of a listing's text, with its terms and their index."""
BYTES_A_ROW = 500
AFTER_OWN_FAULT = timedelta(days=3)


class SiteResult(NamedTuple):
    outcome: Outcome | None
    pages: int = 0
    growth: int = 0
    """In bytes."""


def update_site(host: str, stop: threading.Event) -> SiteResult:
    """The caller holds the site's lock."""
    found = list(anchors().filter(site=host).order_by("-authority", "pk"))
    places = list({anchor.place_id: anchor for anchor in reversed(found)}.values())[::-1]
    if not places:
        return SiteResult(None)
    with writing:
        site, _ = CrawledSite.objects.get_or_create(host=host)
    visit = SiteVisit(site, {place.url: place.point for place in places}, stop)
    visit.run()
    landing = visit.notes.get(page_key(places[0].url))
    site.moved_to = site_of(landing.url) if landing and site_of(landing.url) != host else ""
    listed, characters = _give_text(site, SiteMap(visit.notes, _linkers(site, places)), places)
    notes = sum(len(page.notes.encode()) + BYTES_A_ROW for page in visit.pages.values())
    growth = notes + characters * BYTES_A_CHARACTER - site.size
    site.size += growth
    site.outcome = Outcome.READ if listed else _why_nothing(visit)
    site.visited_at, site.due_at = timezone.now(), visit.due_at
    site.newest_anchor = max(anchor.pk for anchor in found)
    with writing, transaction.atomic():
        site.pages.exclude(key__in=list(visit.pages)).delete()
        site.save()
    return SiteResult(Outcome(site.outcome), visit.asked, growth)


def postpone_site(host: str) -> SiteResult:
    """After a fault of our own, which must not head the queue for ever."""
    newest = anchors().filter(site=host).order_by("-pk").values_list("pk", flat=True).first()
    now = timezone.now()
    state = {
        "visited_at": now,
        "due_at": now + AFTER_OWN_FAULT,
        "newest_anchor": newest or 0,
    }
    with writing:
        CrawledSite.objects.update_or_create(state | {"outcome": Outcome.UNREADABLE}, host=host)
    return SiteResult(Outcome.UNREADABLE)


def bytes_used() -> int:
    return CrawledSite.objects.aggregate(total=Sum("size"))["total"] or 0


def forget_unlinked_sites() -> None:
    """What no place links to any more. A hidden or closed place keeps what was read for it."""
    links = Listing.objects.exclude(source=SourceName.WEB)
    tied = links.filter(key=OuterRef("anchor"), site=OuterRef("site"))
    _delete(Listing.objects.exclude(anchor="").exclude(Exists(tied)).values_list("pk", flat=True))
    unlinked = CrawledSite.objects.exclude(Exists(links.filter(site=OuterRef("host"))))
    for site in list(unlinked):
        with writing:
            site.delete()


def _linkers(site: CrawledSite, places: Sequence[Listing]) -> list[Linker]:
    """Also the branches that link to another domain of the same site."""
    home = site.moved_to or site.host
    aliases = CrawledSite.objects.filter(moved_to=home).values("host")
    others = anchors().filter(Q(site=home) | Q(site__in=aliases)).exclude(site=site.host)
    rows = others.values_list("place_id", "name", "url", "lat", "lon")
    return [Linker(one.place_id, one.name, one.url, one.point) for one in places] + [
        Linker(place_id, name, url, Point(lat, lon)) for place_id, name, url, lat, lon in rows
    ]


def _give_text(site: CrawledSite, read: SiteMap, places: Sequence[Listing]) -> tuple[int, int]:
    """Gives the number of listings, and of the characters in them."""
    kept, characters = set(), 0
    for start in range(0, len(places) if read.pages else 0, PLACES_AT_A_TIME):
        task = SiteTask(read, places[start : start + PLACES_AT_A_TIME])
        for listing in page_workers.run(site_listings, task, SITE_LIMITS):
            listing.seen_at = listing.checked_at = timezone.now()
            with writing:  # One at a time, so that a search never waits long to store its finds.
                save_listings([listing])
            kept.add(listing.key)
            characters += len(listing.passages)
    earlier = Listing.objects.filter(site=site.host).exclude(anchor="")
    _delete(pk for pk, key in earlier.values_list("pk", "key") if key not in kept)
    return len(kept), characters


def _delete(listing_ids: Iterable[int]) -> None:
    for pk in list(listing_ids):
        with writing:
            delete_listings(Listing.objects.filter(pk=pk))


def _why_nothing(visit: SiteVisit) -> Outcome:
    if not visit.pages:
        return Outcome.OUT_OF_REACH
    first = next(iter(visit.pages.values()))
    if first.outcome != Outcome.READ:
        return Outcome(first.outcome)
    if any(notes.is_parked for notes in visit.notes.values()):
        return Outcome.PARKED
    return Outcome.FORBIDDEN if visit.notes[first.key].is_private else Outcome.UNRELATED

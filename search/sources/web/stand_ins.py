"""A provider's snippet stands in for a page that cannot be read, if that is a known place's own."""

from urllib.parse import urlsplit

from django.utils import timezone

from extractors.html.urls import site_of
from extractors.parking import is_spam
from extractors.portals import is_portal
from gazetteer.geometry import Point
from search.models import Authority, Listing, SourceName
from search.places.identity import digest
from search.places.store import derive_fields, save_listings
from search.providers import Hit
from search.sources.web.crawler.survey import anchors
from search.sources.web.listings import storable_url
from search.sources.web.passages import storable
from search.sources.web.store import writing

MOST_LINKS = 500
FARTHEST_M = 50_000


def remember_snippet(hit: Hit, near: Point | None) -> None:
    """It gives the place text to be found by, and nothing else."""
    text = [storable(line) for line in (hit.title, hit.snippet) if line]
    if not text or any(map(is_spam, text)) or not storable_url(hit.page) or is_portal(hit.page):
        return
    owner = _owner(hit.page)
    if owner is None or (near and near.distance_to(owner.point) > FARTHEST_M):
        return
    key, now = digest("snippet", hit.page), timezone.now()
    read = Listing.objects.filter(source=SourceName.WEB, anchor="", page=hit.page).exclude(key=key)
    if read.filter(missing_since=None).exists():
        return
    listing = Listing(
        key=key,
        place_id=owner.place_id,
        source=SourceName.WEB,
        authority=Authority.THIRD_PARTY,
        page=hit.page,
        url=owner.url,
        name=owner.name,
        precision=owner.precision,
        passages="\n".join(text),
        seen_at=now,
        checked_at=now,
    )
    with writing:
        save_listings([derive_fields(listing.at(owner.point, owner.address))])


def _owner(page: str) -> Listing | None:
    """The one place whose link leads to the page, or to the nearest folder above it."""
    path = _folder(page)
    linking = anchors().filter(site=site_of(page))[:MOST_LINKS]
    above = [one for one in linking if path.startswith(_folder(one.url))]
    nearest = max((_folder(one.url) for one in above), key=len, default="")
    places = {one.place_id: one for one in above if _folder(one.url) == nearest}
    return next(iter(places.values())) if len(places) == 1 else None


def _folder(url: str) -> str:
    return f"{urlsplit(url).path.rstrip('/')}/"

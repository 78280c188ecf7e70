"""A provider's snippet stands in for a page that cannot be read, if that is a known place's own."""

from collections.abc import Collection
from datetime import timedelta
from urllib.parse import urlsplit

from django.db.models import QuerySet
from django.utils import timezone

from extractors.html.urls import site_of
from extractors.parking import is_spam
from extractors.portals import is_portal
from search.models import Authority, Listing, SourceName
from search.places.identity import digest
from search.places.store import delete_listings, derive_fields, save_listings
from search.places.trust import is_linked
from search.providers import Hit
from search.sources.web.anchors import anchors
from search.sources.web.listings import storable_url
from search.sources.web.passages import storable
from search.sources.web.store import writing

KEPT_FOR = timedelta(days=30)
MOST_LINKS = 200
"""A site that more places link to is no one place's."""


def remember_stand_in(hit: Hit) -> None:
    """It gives the place text to be found by, and nothing else."""
    text = [storable(line) for line in (hit.title, hit.snippet) if line]
    if not text or any(map(is_spam, text)) or not storable_url(hit.page) or is_portal(hit.page):
        return
    if (owner := _owner(hit.page)) is None:
        return
    listing = Listing(
        key=digest("stand-in", hit.page),
        anchor=owner.key,
        place_id=owner.place_id,
        source=SourceName.WEB,
        authority=Authority.THIRD_PARTY,
        page=hit.page,
        url=owner.url,
        name=owner.name,
        categories=owner.categories,
        precision=owner.precision,
        passages="\n".join(text),
        seen_at=timezone.now(),
    )
    with writing:
        save_listings([derive_fields(listing.at(owner.point, owner.address))])


def forget_stand_ins(pages: Collection[str]) -> None:
    """These have now spoken for themselves."""
    _delete(_stand_ins().filter(page__in=pages))


def forget_old_stand_ins() -> None:
    _delete(_stand_ins().filter(seen_at__lt=timezone.now() - KEPT_FOR))


def _stand_ins() -> QuerySet[Listing]:
    web = Listing.objects.filter(source=SourceName.WEB, authority=Authority.THIRD_PARTY)
    return web.exclude(anchor="")


def _delete(listings: QuerySet[Listing]) -> None:
    if listings.exists():
        with writing:
            delete_listings(listings)


def _owner(page: str) -> Listing | None:
    """The one place that links to the page, or else to the nearest folder above it."""
    links = list(anchors().filter(site=site_of(page))[: MOST_LINKS + 1])
    unread = Listing(page=page, site=site_of(page))
    linked = [one for one in links if is_linked(one, unread)] if len(links) <= MOST_LINKS else []
    above = [one for one in linked if _folder(page).startswith(_folder(one.url))]
    if above:
        nearest = max((_folder(one.url) for one in above), key=len)
        linked = [one for one in above if _folder(one.url) == nearest]
    elif any(_folder(one.url).count("/") > 2 for one in linked):  # One branch's page, of many.
        return None
    return linked[0] if len({one.place_id for one in linked}) == 1 else None


def _folder(url: str) -> str:
    return f"{urlsplit(url).path.rstrip('/')}/"

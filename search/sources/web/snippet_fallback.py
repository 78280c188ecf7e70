"""Stores a provider's snippet in place of a known place's own page that cannot be read."""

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
from search.sources.web.passages import storable, storable_url
from search.sources.web.store import writing

MAX_SNIPPET_AGE = timedelta(days=30)
MAX_LINKS_TO_SITE = 200
"""A site that more places link to does not belong to any one of them."""


def save_snippet(hit: Hit) -> None:
    """Gives the page's place some text to be found by, but no phone, hours or link."""
    text = [storable(line) for line in (hit.title, hit.snippet) if line]
    if not text or any(map(is_spam, text)) or not storable_url(hit.page) or is_portal(hit.page):
        return
    owner = _owner(hit.page)
    if owner is None:
        return
    listing = Listing(
        key=digest("stand-in", hit.page),  # Stored ids depend on this word.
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


def delete_snippets(pages: Collection[str]) -> None:
    """Deletes the snippets of pages that have now been read, or are gone."""
    _delete(_snippets().filter(page__in=pages))


def delete_old_snippets() -> None:
    _delete(_snippets().filter(seen_at__lt=timezone.now() - MAX_SNIPPET_AGE))


def _snippets() -> QuerySet[Listing]:
    web = Listing.objects.filter(source=SourceName.WEB, authority=Authority.THIRD_PARTY)
    return web.exclude(anchor="")


def _delete(listings: QuerySet[Listing]) -> None:
    if listings.exists():
        with writing:
            delete_listings(listings)


def _owner(page: str) -> Listing | None:
    """Returns the one place that links to the page, or else to the nearest folder above it."""
    site = site_of(page)
    links = list(anchors().filter(site=site)[: MAX_LINKS_TO_SITE + 1])
    if len(links) > MAX_LINKS_TO_SITE:
        return None
    unread = Listing(page=page, site=site)
    owners = [link for link in links if is_linked(link, unread)]

    folders = {_folder(owner.url) for owner in owners}
    folders_above = [folder for folder in folders if _folder(page).startswith(folder)]
    if folders_above:
        nearest = max(folders_above, key=len)
        owners = [owner for owner in owners if _folder(owner.url) == nearest]
    elif any(folder.count("/") > 2 for folder in folders):
        return None  # The place links to one branch's page, and this may be another branch's.

    if len({owner.place_id for owner in owners}) != 1:
        return None
    return owners[0]


def _folder(url: str) -> str:
    return f"{urlsplit(url).path.rstrip('/')}/"

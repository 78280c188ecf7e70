"""Whose word counts, of the listings of one place. See docs/trust.md."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from enum import IntEnum
from urllib.parse import urlsplit

from extractors.html.urls import domain_of, site_of
from extractors.portals import is_portal
from search.models import Authority, Listing, SourceName
from search.places.identity.comparison import is_named_after

TOGETHER = timedelta(seconds=30)
"""Pages that one search finds come in any order, and none of them knew the place first."""


class Standing(IntEnum):
    STRANGER = 0
    """A page that names a place that was known without it."""
    FINDER = 1
    """A page of the site that brought a place that nothing independent knows."""
    DATASET = 2
    OWNER = 3
    OPERATOR = 4

    @property
    def is_confirmed(self) -> bool:
        return self > Standing.FINDER


def standings(listings: Sequence[Listing], cancelled_sites: Collection[str]) -> dict[str, Standing]:
    """By key. A link that the operator has cancelled ties no site to the place."""
    pages = [one for one in listings if one.source == SourceName.WEB]
    independent = [one for one in listings if one.source != SourceName.WEB]
    found = {one.key: _independent_standing(one) for one in independent}
    found |= dict.fromkeys((page.key for page in pages), Standing.STRANGER)
    if independent:
        linking = [one for one in _linking(independent) if one.site not in cancelled_sites]
        owners = (page for page in pages if any(is_linked(one, page) for one in linking))
        found |= dict.fromkeys((page.key for page in owners), Standing.OWNER)
    else:
        others = [page for page in pages if page.site not in cancelled_sites]
        found |= dict.fromkeys((page.key for page in _finders(others or pages)), Standing.FINDER)
    return found


def is_linked(listing: Listing, page: Listing) -> bool:
    """Whether the listing's link makes that page the place's own.

    A link to one page of a mall, a town or a social network says nothing of its other pages.
    """
    if page.anchor:
        return page.anchor == listing.key and site_of(page.url) == site_of(listing.url)
    site, domain = site_of(listing.url), domain_of(listing.url)
    if publisher(site) != publisher(page.site):
        return False
    folder, path = (f"{urlsplit(url).path.rstrip('/')}/" for url in (listing.url, page.page))
    if is_portal(listing.url):
        return folder != "/" and path.startswith(folder) and "?" not in listing.url
    if any(is_named_after(domain, name) for name in (listing.name, listing.heading) if name):
        return True
    return site == page.site and (path.startswith(folder) or _is_front_page(folder))


def publisher(site: str) -> str:
    """What the sites of one owner share: the domain, and the port if one is named."""
    port = site.rpartition("]")[2].partition(":")[2]
    return f"{domain_of(f'//{site}')}:{port}"


def _independent_standing(listing: Listing) -> Standing:
    return Standing.OPERATOR if listing.authority == Authority.OPERATOR else Standing.DATASET


def _linking(independent: list[Listing]) -> list[Listing]:
    """The operator's link overrules the others."""
    linking = [one for one in independent if one.url]
    return [one for one in linking if one.authority == Authority.OPERATOR] or linking


def _finders(pages: list[Listing]) -> list[Listing]:
    """The site that named the place first. A guide gives way to the place's own site."""
    pages = sorted(pages, key=lambda page: (page.pk is None, page.pk, page.key))
    first = pages[0]
    if first.authority == Authority.THIRD_PARTY:
        own = (page for page in pages if page.authority == Authority.OWNER)
        successor = next((page for page in own if _succeeds(page, first)), first)
        return [page for page in pages if page.site in (first.site, successor.site)]
    return [page for page in pages if publisher(page.site) == publisher(first.site)]


def _succeeds(page: Listing, guide: Listing) -> bool:
    if site_of(guide.url) == page.site:
        return True
    is_later = (
        page.first_seen and guide.first_seen and page.first_seen > guide.first_seen + TOGETHER
    )
    disagrees = guide.phone and page.phone and guide.phone != page.phone
    return not (is_later or disagrees)


def _is_front_page(folder: str) -> bool:
    """Such as /en/ or /index.html."""
    name = folder.strip("/").lower()
    is_language = len(name) == 2 or (len(name) == 5 and name[2] in "-_")
    return is_language or name.partition(".")[0] in ("index", "home", "default")

"""Decides how far each listing of a place is trusted. See docs/trust.md."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from enum import IntEnum
from urllib.parse import urlsplit

from extractors.html.urls import domain_of, site_of
from extractors.portals import is_portal
from gazetteer.names.comparison import compare_addresses
from search.models import Authority, Listing, SourceName
from search.places.identity.comparison import is_named_after

SAME_SEARCH_TIME = timedelta(seconds=30)
"""Pages that one search finds come in any order, so within this time none counts as first."""


class TrustLevel(IntEnum):
    UNTRUSTED = 0
    """The page names a place that was known without it. Only this level is falsy."""
    FIRST_SITE = 1
    """The page's site was the first to name a place that only web pages know."""
    DATASET = 2
    OWNER = 3
    OPERATOR = 4

    @property
    def is_confirmed(self) -> bool:
        return self > TrustLevel.FIRST_SITE


def trust_levels(
    listings: Sequence[Listing], cancelled_sites: Collection[str]
) -> dict[str, TrustLevel]:
    """Returns the trust level of each listing's key. A cancelled link gives a site no trust."""
    levels = {}
    pages = []
    independent = []
    for listing in listings:
        if listing.source == SourceName.WEB:
            pages.append(listing)
        else:
            independent.append(listing)
            levels[listing.key] = _independent_level(listing)
    for page in pages:
        levels[page.key] = TrustLevel.UNTRUSTED

    if not independent:
        allowed = [page for page in pages if page.site not in cancelled_sites]
        for page in _first_site_pages(_without_refuted_sites(allowed or pages)):
            levels[page.key] = TrustLevel.FIRST_SITE
        return levels

    for listing in _with_links(independent):
        if listing.site in cancelled_sites:
            continue
        for page in pages:
            if not levels[page.key] and is_linked(listing, page):
                levels[page.key] = TrustLevel.OWNER
    return levels


def is_linked(listing: Listing, page: Listing) -> bool:
    """Tells whether the listing's link makes that page the place's own.

    A link to one page of a mall, a town or a social network says nothing of its other pages.
    """
    if page.anchor:
        return page.anchor == listing.key and site_of(page.url) == site_of(listing.url)
    site, domain = site_of(listing.url), domain_of(listing.url)
    if publisher(site) != publisher(page.site):
        return False
    folder, path = _as_folder(listing.url), _as_folder(page.page)
    if is_portal(listing.url):
        return folder != "/" and path.startswith(folder) and "?" not in listing.url
    for name in (listing.name, listing.heading):
        if name and is_named_after(domain, name):
            return True
    return site == page.site and (path.startswith(folder) or _is_front_page(folder))


def publisher(site: str) -> str:
    """Returns what the sites of one owner share: the domain, and the port if one is named."""
    port = site.rpartition("]")[2].partition(":")[2]
    return f"{domain_of(f'//{site}')}:{port}"


def _as_folder(url: str) -> str:
    return urlsplit(url).path.rstrip("/") + "/"


def _independent_level(listing: Listing) -> TrustLevel:
    if listing.authority == Authority.OPERATOR:
        return TrustLevel.OPERATOR
    return TrustLevel.DATASET


def _with_links(independent: list[Listing]) -> list[Listing]:
    """Returns the listings whose links count. The operator's links overrule the others."""
    linking = [listing for listing in independent if listing.url]
    operators = [listing for listing in linking if listing.authority == Authority.OPERATOR]
    return operators or linking


def _without_refuted_sites(pages: list[Listing]) -> list[Listing]:
    """Leaves out the sites that call an address closed where the place's own site has it open."""
    closings = [page for page in pages if page.closed]
    closing_sites = {publisher(page.site) for page in closings}
    refuted = set()
    for page in pages:
        is_own = page.authority == Authority.OWNER and not page.missing_since
        if not is_own or publisher(page.site) in closing_sites:
            continue
        for closing in closings:
            if _refutes(page, closing):
                refuted.add(publisher(closing.site))
    return [page for page in pages if publisher(page.site) not in refuted]


def _refutes(page: Listing, closing: Listing) -> bool:
    """Tells whether an open page overrules a closing. A domain with the place's name prevails."""
    if compare_addresses(page, closing).differs:
        return False
    return _has_own_domain(page) or not _has_own_domain(closing)


def _has_own_domain(page: Listing) -> bool:
    if page.authority != Authority.OWNER or not page.name:
        return False
    return is_named_after(domain_of(page.page), page.name)


def _first_site_pages(pages: list[Listing]) -> list[Listing]:
    """Returns the pages of the first site to name the place, and of its own site after a guide."""
    pages = sorted(pages, key=lambda page: (page.pk is None, page.pk, page.key))
    first = pages[0]
    if first.authority != Authority.THIRD_PARTY:
        return [page for page in pages if publisher(page.site) == publisher(first.site)]
    sites = {first.site}
    for page in pages:
        if page.authority == Authority.OWNER and _replaces_guide(page, first):
            sites.add(page.site)
            break
    return [page for page in pages if page.site in sites]


def _replaces_guide(page: Listing, guide: Listing) -> bool:
    """Tells whether the guide links to the page, or was found with it and has no other phone."""
    if site_of(guide.url) == page.site:
        return True
    is_later = (
        page.first_seen
        and guide.first_seen
        and page.first_seen > guide.first_seen + SAME_SEARCH_TIME
    )
    disagrees = guide.phone and page.phone and guide.phone != page.phone
    return not (is_later or disagrees)


def _is_front_page(folder: str) -> bool:
    """Tells whether the path is a front page, such as /en/ or /index.html."""
    name = folder.strip("/").lower()
    is_language = len(name) == 2 or (len(name) == 5 and name[2] in "-_")
    return is_language or name.partition(".")[0] in ("index", "home", "default")

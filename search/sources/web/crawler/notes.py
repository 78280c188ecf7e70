"""What the crawler keeps of a page: enough to serve any place that links to it, now or later."""

from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from typing import Literal
from urllib.parse import parse_qsl, unquote, urlsplit

from extractors.details import find_opening_hours, find_phone
from extractors.details.closure import has_closed
from extractors.html.urls import site_of
from extractors.likely_links import LikelyLink, likely_links
from extractors.markup import read_markup
from extractors.names.mentions import is_organisation
from extractors.names.site import is_doubtful
from extractors.page import Page
from extractors.parking import is_parked
from extractors.pdf import is_pdf
from extractors.results import Function, Service
from extractors.signposts import inner_pages
from gazetteer.current import current_gazetteer
from gazetteer.lookup import Address, Pin
from search.places.identity import digest
from search.sources.web.listings import MOST_SERVICES, storable_url
from search.sources.web.passages import branch_lines, entry_passages, page_passages, storable
from search.sources.web.understanding import PageTask, understand

_TRACKING = ("utm_", "fbclid", "gclid", "y_source", "phpsessid")
_INDEX_FILES = ("/index.html", "/index.htm", "/index.php")


@dataclass(frozen=True, slots=True)
class Details:
    phone: str = ""
    opening_hours: str = ""
    image: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    closed: bool = False


@dataclass(frozen=True, slots=True)
class Premises:
    """One address on a page, with what the page says of that address."""

    name: str
    address: Address
    pin: Pin | None
    details: Details
    passages: list[str]
    moved: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class PageNotes:
    format: Literal[1] = 1
    """Notes in another format are dropped, and their page is read again."""
    url: str
    """After redirects."""
    is_parked: bool = False
    is_private: bool = False
    """It asks not to be indexed."""
    is_pdf: bool = False
    title: str = ""
    name: str = ""
    """Empty if it is in doubt."""
    language: str = ""
    updated: date | None = None
    logo: str = ""
    categories: str = ""
    """What its markup declares the site's owner to be."""
    details: Details = field(default_factory=Details)
    """Without phone and hours if it has several addresses."""
    premises: list[Premises] = field(default_factory=list)
    passages: list[str] = field(default_factory=list)
    """Without those of its premises."""
    inner_pages: list[str] = field(default_factory=list)
    links: list[LikelyLink] = field(default_factory=list)


@lru_cache(maxsize=10_000)
def page_key(url: str) -> str:
    """Links are careless about scheme, www, slash and index file, and carry marks for trackers."""
    parts = urlsplit(url)
    path = unquote(parts.path)
    path = path.rpartition("/")[0] if path.endswith(_INDEX_FILES) else path.rstrip("/")
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    query = ("=".join(pair) for pair in pairs if not pair[0].lower().startswith(_TRACKING))
    return digest(site_of(url), path, *query)


def take_notes(task: PageTask) -> PageNotes:
    """Runs in a page worker."""
    page, found = understand(task)
    found = found.without_mentions()
    if is_parked(page):
        return PageNotes(url=page.url, is_parked=True)
    wishes = f"{page.meta.get('robots', '')},{page.meta.get('mopsi', '')}".lower().replace(",", " ")
    links = [] if {"nofollow", "none"} & set(wishes.split()) else likely_links(page)
    links = [link for link in links if storable_url(link.url)]
    inner = list(filter(storable_url, inner_pages(page)))
    if {"noindex", "none"} & set(wishes.split()):
        return PageNotes(url=page.url, is_private=True, inner_pages=inner, links=links)
    is_list = len(found.services) > 1 and found.function in (Function.BRAND, Function.DIRECTORY)
    phone, hours = _phone_and_hours(page, task) if len(found.services) < 2 else ("", "")
    closed = not found.services and has_closed(page, found.name)
    return PageNotes(
        url=page.url,
        is_pdf=is_pdf(task.document.body),
        title=storable(page.title),
        name="" if is_doubtful(found.names) else storable(found.name),
        language=storable(page.language),
        updated=found.updated or task.document.modified,
        logo=storable_url(found.logo),
        categories=" ".join(found.categories),
        details=Details(phone, hours, storable_url(found.image), closed=closed),
        premises=[_premises(page, one, is_list) for one in found.services[:MOST_SERVICES]],
        passages=page_passages(page, without=branch_lines(page, found) if is_list else frozenset()),
        inner_pages=inner,
        links=links,
    )


def _phone_and_hours(page: Page, task: PageTask) -> tuple[str, str]:
    """The extractors look for these beside an address. Here the link has told whose page it is."""
    country = current_gazetteer().reverse(task.near).address.country_code if task.near else None
    firms = [one for one in read_markup(page) if one.parent is None and is_organisation(one)]
    described = [one for one in firms if any(map(_is_detail, one.properties))]
    thing = described[0] if len(described) == 1 else None
    whole = range(len(page.lines))
    phone = find_phone(page, whole, country, thing)
    return phone or "", find_opening_hours(page, whole, thing) or ""


def _is_detail(name: str) -> bool:
    return name.startswith(("telephone", "openinghours"))


def _premises(page: Page, service: Service, is_listed: bool) -> Premises:
    has_own_lines = is_listed and service.lines != range(len(page.lines))
    return Premises(
        storable(service.name),
        service.address,
        service.pin,
        Details(
            service.phone or "",
            service.opening_hours or "",
            storable_url(service.image),
            {name: storable(value) for name, value in service.facts.items()},
            service.closed,
        ),
        entry_passages(page, service.lines) if has_own_lines else [],
        service.moved,
    )

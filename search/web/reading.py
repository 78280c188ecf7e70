"""From a page to the listings that it gives. It uses no network and no database."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from extractors.contact import contact_links
from extractors.extract import extract
from extractors.page import Page
from extractors.results import Extraction, Function, Service
from extractors.segmentation import segment
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Pin
from search.fetching import Document
from search.models import Authority, Listing, Source
from search.places.identity import digest, door_of
from search.places.store import derive_fields
from search.ranking.content import LINKS_MARK

MOST_SERVICES = 300
MOST_CONTACT_LINKS = 2
# In characters. Every branch of a brand keeps a copy of the text that they share.
MOST_TEXT, MOST_SHARED_TEXT = 30_000, 2_000
LONGEST_FIELD, LONGEST_URL = 300, 2_000
MOSTLY_LINKS = 0.6


@dataclass(frozen=True, slots=True)
class Task:
    document: Document
    near: Point | None
    """The centre of the town that was searched, for addresses that name none."""
    site_names: tuple[str, ...] = ()
    contact_page: Extraction | None = None
    """Its services stand in for those that the page itself does not give."""
    pins: Mapping[Address, Pin] = field(default_factory=dict)
    """From the operator's geocoding server, where it knows better than the gazetteer."""
    segmented: bool = True


@dataclass(frozen=True, slots=True)
class Reading:
    extraction: Extraction
    listings: list[Listing]
    contact_links: list[str]
    """Where to look for the address, if the page may be a service's and has none."""


def read(task: Task) -> Reading:
    document = task.document
    page = Page.parse(document.body, document.url, document.content_type)
    found = extract(page, current_gazetteer(), near=task.near, site_names=task.site_names)
    if found.function is Function.NON_SERVICE:
        return Reading(found, [], [])
    if not found.services and task.contact_page:
        found = _with_services_of(task.contact_page, found, page)
    if not found.services:
        return Reading(found, [], list(contact_links(page))[:MOST_CONTACT_LINKS])
    text = _Text(page, found, task.segmented)
    listings = (
        _listing(service, pin, found, page, text, document.modified)
        for service in found.services[:MOST_SERVICES]
        if (pin := task.pins.get(service.address, service.pin))
    )
    return Reading(found, list({listing.key: listing for listing in listings}.values()), [])


def _with_services_of(contact_page: Extraction, found: Extraction, page: Page) -> Extraction:
    """The addresses are credited to the first page's service, with its name and its text."""
    several = len(contact_page.services) > 1
    services = tuple(
        replace(
            service,
            name=(service.name if several else None) or found.name or service.name,
            image=found.image or service.image,
            lines=range(0 if several else len(page.lines)),
            link=None,
        )
        for service in contact_page.services
    )
    return replace(
        found, function=Function.BRAND if several else Function.SINGLE, services=services
    )


def _listing(
    service: Service, pin: Pin, found: Extraction, page: Page, text: "_Text", modified: date | None
) -> Listing:
    own = found.function is not Function.DIRECTORY
    listing = Listing(
        source=Source.WEB,
        authority=Authority.OWNER if own else Authority.THIRD_PARTY,
        page=page.url,
        name=_field(service.name or (found.name if own else None)),
        precision=pin.precision.value,
        url=_url(None if found.function is Function.SINGLE else service.link) or page.url,
        image=_url(service.image or (found.image if own else None)),
        logo=_url(found.logo if own else None),
        phone=service.phone or "",
        opening_hours=service.opening_hours or "",
        heading=_field(page.title if own else None),
        passages="\n".join(text.about(service)),
        language=page.language or "",
        updated=found.updated or modified,
    )
    listing.point = pin.point
    known = pin.address
    listing.address = replace(
        service.address,
        city=service.address.city or known.city,
        country_code=known.country_code or service.address.country_code,
    )
    spot = door_of(listing) or listing.street
    listing.key = digest(page.url, spot, listing.postcode, "" if own else listing.name)
    return derive_fields(listing)


class _Text:
    """The passages of a page, by the service that they tell of."""

    def __init__(self, page: Page, found: Extraction, segmented: bool) -> None:
        self._page = page
        self._function = found.function
        whole = range(len(page.lines))
        summary = page.meta.get("description") or page.meta.get("og:description")
        self._shared: list[str] = []
        if found.function is not Function.DIRECTORY:
            blocks: Iterable[Iterable[int]] = segment(page, whole) if segmented else [whole]
            room = MOST_TEXT
            if found.function is Function.BRAND:
                lines = (service.lines for service in found.services if service.lines != whole)
                taken = {number for block in lines for number in block}
                blocks = ([n for n in block if n not in taken] for block in blocks)
                room = max(MOST_SHARED_TEXT, MOST_TEXT // len(found.services))
            self._shared = list(_within(room, [_field(summary), *map(self._passage, blocks)]))

    def about(self, service: Service) -> list[str]:
        if self._function is Function.SINGLE:
            return self._shared
        return [*self._shared, *_within(MOST_SHARED_TEXT, [self._passage(service.lines)])]

    def _passage(self, numbers: Iterable[int]) -> str:
        lines = [self._page.lines[number] for number in numbers]
        text = " ".join(line.text + " ·" * (line.text[-1] not in ".!?:,;|·") for line in lines)
        linked = sum(line.link_length for line in lines)
        is_menu = linked > MOSTLY_LINKS * sum(len(line.text) for line in lines)
        return LINKS_MARK * is_menu + text.removesuffix(" ·")


def _within(room: int, passages: Iterable[str]) -> Iterator[str]:
    for passage in filter(None, passages):
        if room > 0:
            yield passage[:room]
        room -= len(passage)


def _field(text: str | None) -> str:
    """Markup can hold what no database takes: zero bytes, and half a surrogate pair."""
    return " ".join("".join(c for c in (text or "")[:LONGEST_FIELD] if c.isprintable()).split())


def _url(url: str | None) -> str:
    return url if url and len(url) <= LONGEST_URL and url.isprintable() else ""

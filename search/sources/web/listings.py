"""From a page to the listings that it gives. It uses no network and no database."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from django.utils.translation import gettext_lazy as _

from extractors.contact import contact_links
from extractors.extract import extract
from extractors.page import Page
from extractors.results import Extraction, Function, Service
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Pin
from search.fetching import Document
from search.models import Authority, Listing, SourceName
from search.places.identity import digest, door_of
from search.sources.contract import Source
from search.sources.web.passages import Passages, storable

MOST_SERVICES = 300
MOST_CONTACT_LINKS = 2
LONGEST_URL = 2_000


@dataclass(frozen=True, slots=True)
class PageTask:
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
class PageListings:
    extraction: Extraction
    listings: list[Listing]
    contact_links: list[str]
    """Where to look for the address, if the page may be a service's and has none."""


class Web(Source[tuple[PageTask, Page, Extraction]]):
    name = SourceName.WEB
    credit = _("The web")
    licence = _("Each site’s own")
    authority = Authority.THIRD_PARTY

    def read(self, item: tuple[PageTask, Page, Extraction]) -> Iterator[Listing]:
        task, page, found = item
        text = Passages(page, found, task.segmented)
        for service in found.services[:MOST_SERVICES]:
            if pin := task.pins.get(service.address, service.pin):
                yield _listing(service, pin, found, page, text, task.document.modified)

    def credit_for(self, listing: Listing) -> str:
        return listing.site


WEB = Web()


def read(task: PageTask) -> PageListings:
    document = task.document
    page = Page.parse(document.body, document.url, document.content_type)
    found = extract(page, current_gazetteer(), near=task.near, site_names=task.site_names)
    if found.function is Function.NON_SERVICE:
        return PageListings(found, [], [])
    if not found.services and task.contact_page:
        found = _with_services_of(task.contact_page, found, page)
    if not found.services:
        return PageListings(found, [], list(contact_links(page))[:MOST_CONTACT_LINKS])
    listings = WEB.listings((task, page, found))
    return PageListings(found, list({listing.key: listing for listing in listings}.values()), [])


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
    service: Service, pin: Pin, found: Extraction, page: Page, text: Passages, modified: date | None
) -> Listing:
    own = found.function is not Function.DIRECTORY
    listing = Listing(
        authority=Authority.OWNER if own else Authority.THIRD_PARTY,
        page=page.url,
        name=storable(service.name or (found.name if own else None)),
        precision=pin.precision.value,
        url=_url(None if found.function is Function.SINGLE else service.link) or page.url,
        image=_url(service.image or (found.image if own else None)),
        logo=_url(found.logo if own else None),
        phone=service.phone or "",
        opening_hours=service.opening_hours or "",
        facts={name: storable(value) for name, value in service.facts.items()},
        heading=storable(page.title if own else None),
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
    return listing


def _url(url: str | None) -> str:
    return url if url and len(url) <= LONGEST_URL and url.isprintable() else ""

"""From a page to the listings that it gives. It uses no network and no database."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from django.utils.translation import gettext_lazy as _

from extractors.contact import contact_links
from extractors.page import Page
from extractors.results import Extraction, Function, Service
from extractors.signposts import inner_pages
from gazetteer.lookup import Address, Pin
from search.models import Authority, Listing, SourceName
from search.places.identity import address_code, digest
from search.sources.contract import Source
from search.sources.web.passages import (
    MOST_ENTRY_TEXT,
    MOST_TEXT,
    branch_lines,
    entry_passages,
    page_passages,
    storable,
    within,
)
from search.sources.web.understanding import PageTask, understand

MOST_SERVICES = 300
MOST_CONTACT_LINKS = 2
LONGEST_URL = 2_000


@dataclass(frozen=True, slots=True)
class PageReport:
    """All that listings are made of, so that the page need not be parsed again."""

    extraction: Extraction
    title: str
    language: str
    shared_text: list[str]
    """The passages that tell of every service on the page."""
    own_texts: list[list[str]]
    """Those of each service alone."""
    contact_links: list[str]
    """Where to look for the address, if the page may be a service's and has none."""
    inner_pages: list[str]

    def with_services_of(self, contact_page: "PageReport") -> "PageReport":
        """Its addresses are credited to this page's service, with this page's name and text."""
        found, theirs = self.extraction, contact_page.extraction.services
        several = len(theirs) > 1
        services = tuple(
            replace(
                service,
                name=(service.name if several else None) or found.name or service.name,
                image=found.image or service.image,
                link=None,
                categories=service.categories or found.categories,
            )
            for service in theirs
        )
        function = Function.BRAND if several else Function.SINGLE
        found = replace(found, function=function, services=services)
        return replace(self, extraction=found, own_texts=[[] for _ in services])

    def with_pins(self, pins: Mapping[Address, Pin]) -> "PageReport":
        found = self.extraction
        services = (replace(one, pin=pins.get(one.address, one.pin)) for one in found.services)
        return replace(self, extraction=replace(found, services=tuple(services)))

    def cut_to(self, characters: int) -> "PageReport":
        return replace(self, shared_text=list(within(characters, self.shared_text)))


class Web(Source[PageReport]):
    name = SourceName.WEB
    credit = _("The web")
    licence = _("Each site’s own")
    authority = Authority.THIRD_PARTY

    def read(self, item: PageReport) -> Iterator[Listing]:
        found = item.extraction
        if found.function is Function.NON_SERVICE or not found.services:
            return
        if found.function is Function.BRAND:  # Every branch keeps a copy of what they share.
            item = item.cut_to(max(MOST_ENTRY_TEXT, MOST_TEXT // len(found.services)))
        listings = [
            _listing(service, service.pin, item, [*item.shared_text, *own_text])
            for service, own_text in zip(found.services, item.own_texts, strict=True)
            if service.pin
        ]
        _tell_keys_apart(listings)
        if len(listings) == len(found.services) == 2 and any(one.moved for one in found.services):
            new, old = sorted(listings, key=lambda listing: listing.closed)
            new.tied_to = "" if new.closed else old.key
        yield from listings

    def credit_for(self, listing: Listing) -> str:
        return listing.site


WEB = Web()


def report_on(task: PageTask) -> PageReport:
    page, found = understand(task)
    found = replace(
        found,
        services=found.without_mentions().services[:MOST_SERVICES],
        updated=found.updated or task.document.modified,
    )
    lacks_address = not found.services and found.function is not Function.NON_SERVICE
    is_listed = found.function in (Function.BRAND, Function.DIRECTORY)
    return PageReport(
        extraction=found,
        title=storable(page.title),
        language=storable(page.language),
        shared_text=_shared_text(page, found),
        own_texts=[entry_passages(page, one.lines) if is_listed else [] for one in found.services],
        contact_links=contact_links(page)[:MOST_CONTACT_LINKS] if lacks_address else [],
        inner_pages=[] if found.services else inner_pages(page),
    )


def listings_of(report: PageReport) -> list[Listing]:
    return list({listing.key: listing for listing in WEB.listings(report)}.values())


def storable_url(url: str | None) -> str:
    return url if url and len(url) <= LONGEST_URL and url.isprintable() else ""


def _tell_keys_apart(listings: list[Listing]) -> None:
    """Two towns may have one address, and one door may have several services."""
    uses = Counter(listing.key for listing in listings)
    for one in listings:
        if uses[one.key] > 1:
            one.key = digest(one.key, one.street, one.housenumber, one.city, one.name)


def _shared_text(page: Page, found: Extraction) -> list[str]:
    if found.function is Function.BRAND:
        return page_passages(page, without=branch_lines(page, found))
    return page_passages(page) if found.function is Function.SINGLE else []


def _listing(service: Service, pin: Pin, report: PageReport, passages: list[str]) -> Listing:
    found = report.extraction
    own = found.function is not Function.DIRECTORY
    listing = Listing(
        authority=Authority.OWNER if own and not found.is_third_party else Authority.THIRD_PARTY,
        page=found.url,
        name=storable(service.name or (found.name if own else None)),
        precision=pin.precision.value,
        url=storable_url(None if found.function is Function.SINGLE else service.link) or found.url,
        image=storable_url(service.image or (found.image if own else None)),
        logo=storable_url(found.logo if own else None),
        phone=service.phone or "",
        opening_hours=service.opening_hours or "",
        categories=" ".join(service.categories),
        facts={name: storable(value) for name, value in service.facts.items()},
        heading=report.title if own else "",
        passages="\n".join(passages),
        language=report.language,
        updated=found.updated,
        closed=service.closed,
    )
    listing.point = pin.point
    known = pin.address
    listing.address = replace(
        service.address,
        city=service.address.city or known.city,
        country_code=known.country_code or service.address.country_code,
    )
    spot = address_code(listing) or listing.street
    listing.key = digest(found.url, spot, listing.postcode, "" if own else listing.name)
    return listing

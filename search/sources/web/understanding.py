"""Turns a fetched page or PDF into a page record. All of this runs in a page worker."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.utils import timezone

from extractors.contact import contact_links
from extractors.details import find_phone
from extractors.details.closure import has_closed, hearsay_lines
from extractors.details.hours import find_hours
from extractors.extract import extract
from extractors.items.calendars import calendar_items, calendar_links, is_calendar
from extractors.items.item import Item
from extractors.likely_links import LikelyLink, Topic, likely_links
from extractors.markup import Thing, read_markup
from extractors.names.mentions import is_organisation
from extractors.names.site import is_doubtful
from extractors.page import Page
from extractors.parking import is_parked
from extractors.pdf import is_pdf, pdf_page
from extractors.results import Extraction, Function, Service
from extractors.script_data import filled_in, is_shell
from extractors.wrappers import inner_pages
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from search.fetching.directives import robots_directives
from search.hours.locality import locality_at
from search.responses import Document
from search.sources.web.items import is_dated, storable_items, without_dated_lists
from search.sources.web.passages import (
    branch_lines,
    entry_passages,
    page_passages,
    storable,
    storable_url,
)
from search.sources.web.record import Details, PageRecord, Premises

MAX_PREMISES = 300
MAX_CONTACT_LINKS = 2
CALENDAR_LINK_SCORE = 1.0

_using_pdfium = threading.Lock()


@dataclass(frozen=True, slots=True)
class PageTask:
    document: Document
    near: Point | None = None
    """Where to look for addresses that name no town."""
    site_names: tuple[str, ...] = ()
    """The names that the site's other pages gave."""
    load_image: Callable[[str], bytes | None] | None = None
    explain: bool = False
    ocr: bool = False
    for_crawler: bool = False
    """Whether to read also the parts that only the crawler uses, which would delay a search."""
    robots_header: str = ""
    """The response's X-Robots-Tag, which the crawler obeys as it does the page's own tags."""
    now: datetime = field(default_factory=lambda: timezone.now())

    @property
    def read_at(self) -> datetime:
        """Returns when the page said what it does. A saved page's "today" is its own day."""
        return min(self.now, self.document.captured or self.now)

    @property
    def local_time(self) -> datetime:
        """Returns that moment by the clock where the page is sought. Days differ between zones."""
        if self.near is None:
            return self.read_at
        return self.read_at.astimezone(locality_at(self.near, None).zone)


def understand(task: PageTask) -> tuple[Page, Extraction]:
    """Parses the page and runs the extractors on it. Raises PageError.

    A parsed page cannot leave its process, so the caller must take all that it needs from it.
    """
    page = _parse(task.document)
    extraction = extract(
        page,
        current_gazetteer(),
        near=task.near,
        site_names=task.site_names,
        load_image=task.load_image,
        explain=task.explain,
        ocr=task.ocr,
        today=task.local_time.date(),
        modified=task.document.modified,
    )
    return page, extraction


def extraction_of(task: PageTask) -> Extraction:
    return understand(task)[1]


def read_record(task: PageTask) -> PageRecord:
    """Returns the record of a page. Raises PageError."""
    if is_calendar(task.document.body):
        return _calendar_record(task)
    page, found = understand(task)
    found = found.without_mentions()
    record = PageRecord(
        url=page.url,
        read_at=task.read_at,
        function=found.function,
        is_third_party=found.is_third_party,
        is_pdf=is_pdf(task.document.body),
        title=storable(page.title),
        name=storable(found.name),
        name_score=found.names[0].score if found.names else None,
        is_name_doubtful=is_doubtful(found.names),
        language=storable(page.language),
        updated=found.updated or task.document.modified,
        logo=storable_url(found.logo),
        categories=" ".join(found.categories),
        details=Details(image=storable_url(found.image)),
        premises=[_premises(page, found, service) for service in found.services[:MAX_PREMISES]],
        items=storable_items(_shared_items(page, found)),
        inner_pages=list(filter(storable_url, inner_pages(page))),
    )
    if task.for_crawler:
        return _complete_for_crawler(record, page, found, task)
    return _complete_for_search(record, page, found)


def _calendar_record(task: PageTask) -> PageRecord:
    zone = task.local_time.tzinfo if task.near else None
    items = calendar_items(task.document.body, task.local_time.date(), zone)
    return PageRecord(url=task.document.url, read_at=task.read_at, items=storable_items(items))


def _parse(document: Document) -> Page:
    if is_pdf(document.body):
        with _using_pdfium:
            return pdf_page(document.body, document.url)
    page = Page.parse(document.body, document.url, document.content_type)
    if is_shell(page):
        return filled_in(page)
    return page


def _complete_for_search(record: PageRecord, page: Page, found: Extraction) -> PageRecord:
    """Adds the text and the contact links, if the page is about one business or chain."""
    if found.function not in (Function.SINGLE, Function.BRAND):
        return record
    calendars = list(filter(storable_url, calendar_links(page)))
    record = replace(record, passages=_shared_passages(page, found), calendars=calendars)
    if record.premises:
        return record
    return replace(record, contact_links=contact_links(page)[:MAX_CONTACT_LINKS])


def _complete_for_crawler(
    record: PageRecord, page: Page, found: Extraction, task: PageTask
) -> PageRecord:
    """Adds the text, links and details of any page, since a known place has linked to its site."""
    if is_parked(page):
        return PageRecord(url=page.url, is_parked=True)

    tags = [task.robots_header, page.meta.get("robots", ""), page.meta.get("mopsi", "")]
    directives = robots_directives("\n".join(tags))
    links = []
    if "nofollow" not in directives:
        links = [LikelyLink(url, Topic.EVENTS, CALENDAR_LINK_SCORE) for url in calendar_links(page)]
        links = [link for link in links + likely_links(page) if storable_url(link.url)]
    if "noindex" in directives:
        return PageRecord(
            url=page.url, is_private=True, inner_pages=record.inner_pages, links=links
        )

    details = _with_phone_and_hours(record.details, page, task.near)
    if not record.premises:
        details = replace(details, closed=has_closed(page, found.name))
    return replace(record, details=details, passages=_shared_passages(page, found), links=links)


def _with_phone_and_hours(details: Details, page: Page, near: Point | None) -> Details:
    """Looks for them on the whole page. The extractors look only beside an address."""
    country_code = None
    if near:
        country_code = current_gazetteer().reverse(near).address.country_code
    owner = _owner_in_markup(page)
    all_lines = range(len(page.lines))
    details = replace(details, phone=find_phone(page, all_lines, country_code, owner) or "")
    hours = find_hours(page, all_lines, owner)
    if hours is None:
        return details
    return replace(details, opening_hours=hours.osm or "", hours_certainty=hours.certainty)


def _owner_in_markup(page: Page) -> Thing | None:
    """Returns the organisation whose phone or hours the markup gives, if there is only one."""
    owners = []
    for thing in read_markup(page):
        if thing.parent is not None or not is_organisation(thing):
            continue
        if any(name.startswith(("telephone", "openinghours")) for name in thing.properties):
            owners.append(thing)
    if len(owners) != 1:
        return None
    return owners[0]


def _is_list(found: Extraction) -> bool:
    return len(found.services) > 1 and found.function in (Function.BRAND, Function.DIRECTORY)


def _shared_passages(page: Page, found: Extraction) -> list[str]:
    """Leaves out guests' word of a closing, and dated items, which would be found when past."""
    left_out = hearsay_lines(page, found.name) | found.dated_lines
    for item in filter(is_dated, found.items):
        left_out.update(item.lines)
    if _is_list(found):
        left_out.update(branch_lines(page, found))
    passages = page_passages(page, found.items, frozenset(left_out))
    return without_dated_lists(passages, found.items)


def _shared_items(page: Page, found: Extraction) -> list[Item]:
    if not _is_list(found):
        return list(found.items)
    of_branches = branch_lines(page, found)
    return [item for item in found.items if of_branches.isdisjoint(item.lines)]


def _premises(page: Page, found: Extraction, service: Service) -> Premises:
    is_branch = _is_list(found) and service.lines != range(len(page.lines))
    passages = []
    if is_branch or found.function is Function.DIRECTORY:
        passages = entry_passages(page, service.lines)
    items = []
    if is_branch:
        items = [item for item in found.items if item.lines and item.lines[0] in service.lines]
    details = Details(
        phone=service.phone or "",
        opening_hours=service.opening_hours or "",
        image=storable_url(service.image),
        facts={name: storable(value) for name, value in service.facts.items()},
        closed=service.closed,
    )
    return Premises(
        name=storable(service.name),
        address=service.address,
        pin=service.pin,
        details=details,
        passages=passages,
        moved=service.moved,
        link=storable_url(service.link),
        categories=" ".join(service.categories),
        items=storable_items(items),
    )

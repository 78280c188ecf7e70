"""Fetches and reads a page that a search found, and its contact page if it gives no address."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from extractors.html.urls import site_of
from extractors.page import PageError
from extractors.results import Function
from gazetteer.external import refine
from gazetteer.geometry import Point
from search.fetching import Document, Failure, FetchError, fetch_page
from search.fetching.errors import SETTLED, too_late
from search.fetching.fetch import fetch_calendar
from search.fetching.waiting import Turns
from search.models import Listing
from search.runtime.deadline import Deadline
from search.runtime.metrics import timed
from search.runtime.workers import OverLimitError, WorkerLostError, page_workers
from search.sources.web.listings import listings_of
from search.sources.web.passages import MAX_URL_CHARS, cut_passages
from search.sources.web.record import PageRecord
from search.sources.web.titles import named_by_title, needs_title
from search.sources.web.understanding import PageTask, read_record

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_HURRIED_CHARS = 4_000
"""Stemming more text than this would delay a search's first result."""
MAX_HURRIED_ITEMS = 60


@dataclass
class Visitor:
    """Visits the pages of one search, from many threads. It parses none of them twice."""

    deadline: Deadline
    near: Point | None
    publish: Callable[[set[str], list[Listing]], None]
    """It is called with a page's URLs, before and after redirects, and all that the page lists."""
    in_a_hurry: bool = False
    """Until there is a first result, the start of a page's text is published before the rest."""
    _records: dict[str, PageRecord] = field(default_factory=dict)
    _reading: Turns = field(default_factory=lambda: Turns(1))

    def visit(self, url: str, archive_only: bool = False, title: str = "") -> FetchError | None:
        """Publishes what the page lists. `title` is what others call the page.

        A failure that trying again may mend is raised, and nothing is published. After a lasting
        one the page is published as empty, and the failure is returned.
        """
        try:
            record = self._record_with_address(url, archive_only)
        except PageError:
            self.publish({url}, [])
            return None
        except FetchError as error:
            if error.kind not in SETTLED:
                raise
            self.publish({url}, [])
            return error
        if needs_title(record, title):
            record = _in_worker(named_by_title, (record, title))

        first = record
        if self.in_a_hurry:
            passages = cut_passages(record.passages, MAX_HURRIED_CHARS)
            first = replace(record, passages=passages, items=record.items[:MAX_HURRIED_ITEMS])
        self._publish(url, first)
        complete = self._with_calendar(self._with_better_pins(record), archive_only)
        if complete != first:
            self._publish(url, complete)
        return None

    def _publish(self, url: str, record: PageRecord) -> None:
        listings = []
        if record.premises:
            # The page has had its turn, so it does not queue behind those yet to be parsed.
            listings = _in_worker(listings_of, record)
        self.publish({url, record.url}, listings)
        if listings:
            self.in_a_hurry = False

    def _with_better_pins(self, record: PageRecord) -> PageRecord:
        """Asks the operator's geocoding server, which may know better than the gazetteer."""
        if record.function is Function.NON_SERVICE:
            return record
        refined = []
        for premises in record.premises:
            if not self.deadline.passed:
                pin = refine(premises.address, premises.pin)
                premises = replace(premises, pin=pin or premises.pin)
            refined.append(premises)
        return replace(record, premises=refined)

    def _with_calendar(self, record: PageRecord, archive_only: bool) -> PageRecord:
        """Adds the events of a linked calendar, if the page is about one place and lists none."""
        has_events = any(item.event for item in record.items)
        if has_events or not record.calendars or len(record.premises) != 1:
            return record
        pin = record.premises[0].pin
        if pin is None:
            return record
        try:
            document = fetch_calendar(record.calendars[0], self.deadline, archive_only=archive_only)
            calendar = _in_worker(read_record, PageTask(document, pin.point))
        except (FetchError, PageError):
            return record
        return replace(record, items=record.items + calendar.items)

    def _record_with_address(self, url: str, archive_only: bool) -> PageRecord:
        """Reads the page. If it gives no address, tries its frames and then its contact pages."""
        record = self._record(url, archive_only)
        if record.premises:
            return record
        inner_page = self._first_with_address(record.inner_pages, archive_only)
        if inner_page:
            return inner_page
        contact_page = self._first_with_address(record.contact_links, archive_only)
        if contact_page:
            return _with_premises_of(contact_page, record)
        return record

    def _first_with_address(self, links: list[str], archive_only: bool) -> PageRecord | None:
        failure = None
        for link in links:
            try:
                record = self._record(link, archive_only)
            except PageError:
                continue
            except FetchError as error:
                if error.kind not in SETTLED and not archive_only:
                    failure = error
                continue
            if record.premises:
                return record
        if failure:
            raise failure
        return None

    def _record(self, url: str, archive_only: bool) -> PageRecord:
        with timed("fetch"):
            document = fetch_page(url, self.deadline, archive_only=archive_only)
        if len(document.url.encode(errors="replace")) > MAX_URL_CHARS:
            raise PageError("The page's address is too long.")
        with self._reading.take(document.url, self.deadline):
            if document.url not in self._records:
                self._records[document.url] = self._read(document)
            return self._records[document.url]

    def _read(self, document: Document) -> PageRecord:
        with page_workers.turn(self.deadline) as is_in_time, timed("understand"):
            if not is_in_time:
                raise too_late()
            task = PageTask(document, self.near, self._names_on_site(site_of(document.url)))
            return _in_worker(read_record, task)

    def _names_on_site(self, site: str) -> tuple[str, ...]:
        names = []
        for record in list(self._records.values()):
            if record.name and site_of(record.url) == site:
                names.append(record.name)
        return tuple(names)


def _with_premises_of(contact_page: PageRecord, record: PageRecord) -> PageRecord:
    """Returns the record with its contact page's addresses, under its own name and picture."""
    is_chain = len(contact_page.premises) > 1
    adopted = []
    for premises in contact_page.premises:
        name = record.name or premises.name
        if is_chain and premises.name:
            name = premises.name
        details = replace(premises.details, image=record.details.image or premises.details.image)
        categories = premises.categories or record.categories
        adopted.append(
            replace(
                premises,
                name=name,
                details=details,
                categories=categories,
                link="",
                passages=[],
                items=[],
            )
        )
    function = Function.BRAND if is_chain else Function.SINGLE
    return replace(record, function=function, premises=adopted)


def _in_worker(work: Callable[[Task], Result], task: Task) -> Result:
    try:
        return page_workers.run(work, task)
    except OverLimitError as error:
        raise FetchError(Failure.TOO_LARGE, str(error)) from None
    except WorkerLostError as error:
        raise FetchError(Failure.OTHER, str(error)) from None

"""One result page: fetch it, read it, and follow its contact link if it has no address."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from extractors.html.urls import site_of
from extractors.page import PageError
from extractors.results import Function
from gazetteer.external import refine
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Pin
from search.fetching import Document, Failure, FetchError, fetch_page
from search.fetching.errors import SETTLED, too_late
from search.fetching.waiting import Turns
from search.models import Listing
from search.runtime.deadline import Deadline
from search.runtime.metrics import timed
from search.runtime.workers import OverLimitError, WorkerLostError, page_workers
from search.sources.web.listings import LONGEST_URL, PageReport, listings_of, report_on
from search.sources.web.titles import named_by_title, needs_title
from search.sources.web.understanding import PageTask

Task = TypeVar("Task")
Result = TypeVar("Result")

MOST_HURRIED_TEXT = 4_000
"""In characters. Stemming more would delay a search's first result."""


@dataclass
class Visitor:
    """Visits the pages of one search, from many threads. It parses none of them twice."""

    deadline: Deadline
    near: Point | None
    publish: Callable[[set[str], list[Listing]], None]
    """Takes the addresses that a page goes by, and all that it now lists."""
    in_a_hurry: bool = False
    """Until there is a first result, the start of a page's text is published before the rest."""
    _reports: dict[str, PageReport] = field(default_factory=dict)
    _reading: Turns = field(default_factory=lambda: Turns(1))

    def visit(self, url: str, archive_only: bool = False, title: str = "") -> FetchError | None:
        """Raises FetchError if the page may well list places, and gives it if that is settled.

        `title` is what others call the page, for when it does not name itself.
        """
        try:
            report = self._report(url, archive_only)
            if inner := self._first_with_address(report.inner_pages, archive_only):
                report = inner
            elif contact_page := self._first_with_address(report.contact_links, archive_only):
                report = report.with_services_of(contact_page)
        except (FetchError, PageError) as error:
            if isinstance(error, FetchError) and error.kind not in SETTLED:
                raise
            self.publish({url}, [])
            return error if isinstance(error, FetchError) else None
        if needs_title(report, title):
            report = _in_worker(named_by_title, (report, title))
        first = report.cut_to(MOST_HURRIED_TEXT) if self.in_a_hurry else report
        self._publish(url, first)
        if (whole := report.with_pins(self._better_pins(report))) != first:
            self._publish(url, whole)
        return None

    def _publish(self, url: str, report: PageReport) -> None:
        # It has had its turn, and does not queue again behind pages that are yet to be parsed.
        listings = _in_worker(listings_of, report) if report.extraction.services else []
        self.publish({url, report.extraction.url}, listings)
        if listings:
            self.in_a_hurry = False

    def _better_pins(self, report: PageReport) -> dict[Address, Pin]:
        """From the operator's geocoding server, where it knows better than the gazetteer."""
        if report.extraction.function is Function.NON_SERVICE:
            return {}
        return {
            service.address: pin
            for service in report.extraction.services
            if not self.deadline.passed and (pin := refine(service.address, service.pin))
        }

    def _first_with_address(self, links: list[str], archive_only: bool) -> PageReport | None:
        failure = None
        for link in links:
            try:
                if (report := self._report(link, archive_only)).extraction.services:
                    return report
            except PageError:
                continue
            except FetchError as error:
                if error.kind not in SETTLED and not archive_only:
                    failure = error
        if failure:
            raise failure
        return None

    def _report(self, url: str, archive_only: bool) -> PageReport:
        with timed("fetch"):
            document = fetch_page(url, self.deadline, archive_only=archive_only)
        if len(document.url.encode(errors="replace")) > LONGEST_URL:
            raise PageError("The page's address is too long.")
        with self._reading.take(document.url, self.deadline):
            if document.url not in self._reports:
                self._reports[document.url] = self._read(document)
            return self._reports[document.url]

    def _read(self, document: Document) -> PageReport:
        with page_workers.turn(self.deadline) as is_in_time, timed("understand"):
            if not is_in_time:
                raise too_late()
            site = site_of(document.url)
            others = (one.extraction for one in list(self._reports.values()))
            names = tuple(one.name for one in others if one.name and site_of(one.url) == site)
            return _in_worker(report_on, PageTask(document, self.near, names))


def _in_worker(work: Callable[[Task], Result], task: Task) -> Result:
    try:
        return page_workers.run(work, task)
    except OverLimitError as error:
        raise FetchError(Failure.TOO_LARGE, str(error)) from None
    except WorkerLostError as error:
        raise FetchError(Failure.OTHER, str(error)) from None

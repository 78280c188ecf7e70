"""One result page: fetch it, read it, and follow its contact link if it has no address."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from extractors.html.urls import site_of
from extractors.page import PageError
from extractors.results import Function
from gazetteer.external import refine
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Pin
from search.fetching import Document, Failure, FetchError, fetch_page
from search.models import Listing
from search.runtime.deadline import Deadline
from search.runtime.metrics import timed
from search.sources.web.listings import LONGEST_URL, PageListings, PageTask
from search.sources.web.workers import page_workers

# Asking again would not help: these say that the page gives no places.
SETTLED = frozenset({Failure.GONE, Failure.ROBOTS, Failure.NOT_HTML, Failure.TOO_LARGE})


@dataclass
class Crawler:
    """Visits the pages of one search, from many threads."""

    deadline: Deadline
    near: Point | None
    publish: Callable[[set[str], list[Listing]], None]
    """Takes the addresses that a page goes by, and all that it now lists."""
    in_a_hurry: bool = False
    """Until there is a first result, pages are published before they are segmented."""
    _names: dict[str, list[str]] = field(default_factory=dict)

    def visit(self, url: str, archive_only: bool = False) -> None:
        """Raises FetchError if the page may well list places, but could not be had."""
        try:
            document = self._fetch(url, archive_only)
            task, reading = self._read(PageTask(document, self.near))
            if contact_page := self._follow(reading.contact_links, archive_only):
                task, reading = self._read(replace(task, contact_page=contact_page.extraction))
        except (FetchError, PageError) as error:
            if isinstance(error, FetchError) and error.kind not in SETTLED:
                raise
            self.publish({url}, [])
            return
        self.publish({url, document.url}, reading.listings)
        if reading.listings:
            self.in_a_hurry = False
        pins = self._better_pins(reading)
        if pins or (reading.listings and not task.segmented):
            self.publish({url, document.url}, self._read(replace(task, pins=pins))[1].listings)

    def _better_pins(self, reading: PageListings) -> dict[Address, Pin]:
        if reading.extraction.function is Function.NON_SERVICE:
            return {}
        return {
            service.address: pin
            for service in reading.extraction.services
            if not self.deadline.passed
            and (pin := refine(service.address, service.pin))
            and pin != service.pin
        }

    def _follow(self, links: list[str], archive_only: bool) -> PageListings | None:
        failure = None
        for link in links:
            try:
                _, reading = self._read(PageTask(self._fetch(link, archive_only), self.near))
                if reading.extraction.services:
                    return reading
            except PageError:
                continue
            except FetchError as error:
                if error.kind not in SETTLED and not archive_only:
                    failure = error
        if failure:
            raise failure
        return None

    def _fetch(self, url: str, archive_only: bool) -> Document:
        with timed("fetch"):
            document = fetch_page(url, self.deadline, archive_only=archive_only)
        if len(document.url.encode(errors="replace")) > LONGEST_URL:
            raise PageError("The page's address is too long.")
        return document

    def _read(self, task: PageTask) -> tuple[PageTask, PageListings]:
        names = self._names.setdefault(site_of(task.document.url), [])
        with page_workers.turn(self.deadline), timed("understand"):
            task = replace(task, segmented=not self.in_a_hurry, site_names=tuple(names))
            reading = page_workers.read(task)
        if reading.extraction.name and not task.contact_page:
            names.append(reading.extraction.name)
        return task, reading

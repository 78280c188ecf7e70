"""Visits one site: fetches the pages that are due, and stores the record of each."""

import logging
import threading
from dataclasses import replace
from datetime import datetime, timedelta
from urllib.parse import urljoin

from django.utils import timezone

from extractors.page import PageError
from gazetteer.geometry import Point
from search.fetching import Failure, FetchError
from search.fetching.cache import conditions_from
from search.fetching.directives import ROBOTS_HEADER, robots_directives
from search.fetching.guest import fetch_as_guest
from search.responses import Response
from search.runtime.deadline import Deadline
from search.runtime.workers import WorkerLostError, page_workers
from search.sources.web.crawler import pages
from search.sources.web.crawler.frontier import MAX_PAGES, Candidate, Frontier
from search.sources.web.crawler.models import CrawledPage, CrawledSite, Outcome
from search.sources.web.crawler.page_urls import page_key
from search.sources.web.crawler.politeness import Politeness, PortalError
from search.sources.web.passages import storable_url
from search.sources.web.record import FORMAT, PageRecord
from search.sources.web.store import writing
from search.sources.web.understanding import PageTask, read_record

MAX_PAGE_SECONDS = 20
MAX_RETRY_WAIT_SECONDS = 10
"""A site whose Retry-After is no longer than this is waited for, once in a visit."""
DEFAULT_REST = timedelta(hours=6)
MAX_REST = timedelta(days=30)
MAX_FAILURES_IN_A_ROW = 2
"""After this many, the site is taken to be down."""
LEFTOVER_PAGES_DELAY = timedelta(days=1)

_REFUSALS = {
    Failure.GONE: Outcome.GONE,
    Failure.ROBOTS: Outcome.FORBIDDEN,
    Failure.NOT_HTML: Outcome.UNREADABLE,
    Failure.TOO_LARGE: Outcome.UNREADABLE,
}
_OUT_OF_REACH = (Failure.OFFLINE, Failure.REFUSED_ADDRESS)

logger = logging.getLogger(__name__)


class SiteVisit:
    """Each page is stored as it is read, so a visit that is cut off goes on where it was."""

    def __init__(self, site: CrawledSite, linked: dict[str, Point], stop: threading.Event):
        """`linked` has the URLs that places link to, with the positions of those places."""
        self.pages: dict[str, CrawledPage] = {}
        """The pages that are still wanted, by their keys."""
        self.records: dict[str, PageRecord] = {}
        self.pages_asked = 0
        self._site = site
        self._linked = linked
        self._earlier = {page.key: page for page in site.pages.all()}
        self._politeness = Politeness(site.host, stop)
        self._began = timezone.now()
        self._failures_in_a_row = 0
        self._has_waited = False
        self._has_leftovers = False

    def run(self) -> None:
        frontier = Frontier(self._linked_urls_in_order())
        for candidate in frontier:
            page = self._current_page(candidate.url)
            if page is None:
                frontier.refund(candidate)
                continue
            self.pages[page.key] = page
            record = pages.stored_record(page)
            if record:
                self.records[page.key] = record
                frontier.follow(candidate, record)
            elif page.outcome == Outcome.GONE and candidate.url in self._linked:
                frontier.add(Candidate(urljoin(candidate.url, "/")))  # The site has been rebuilt.

    @property
    def due_at(self) -> datetime | None:
        """Returns when to visit the site again, or None if none of its pages was within reach."""
        times = []
        has_failed = False
        for page in self.pages.values():
            # A page that is still due was out of reach, or is left over for the next visit.
            if page.due_at > self._began:
                times.append(page.due_at)
            if page.outcome == Outcome.FAILED:
                has_failed = True
        # The page that failed decides when a site that is down is tried again.
        if self._has_leftovers and not (has_failed and times):
            times.append(self._rests_until or timezone.now() + LEFTOVER_PAGES_DELAY)
        return min(times, default=None)

    def _linked_urls_in_order(self) -> list[str]:
        """Returns the shortest first, as nearest to the home page, and then the longest overdue."""
        by_key: dict[str, str] = {}
        for url in self._linked:
            by_key.setdefault(page_key(url), url)
        urls = sorted(by_key.values(), key=lambda url: (len(url), url))
        return urls[:MAX_PAGES] + sorted(urls[MAX_PAGES:], key=self._due_timestamp)

    def _due_timestamp(self, url: str) -> float:
        page = self._earlier.get(page_key(url))
        return page.due_at.timestamp() if page else 0

    @property
    def _rests_until(self) -> datetime | None:
        """Returns the end of the rest that the site has asked for, unless it is over."""
        until = self._site.rests_until
        if until and until > timezone.now():
            return until
        return None

    def _current_page(self, url: str) -> CrawledPage | None:
        """Returns the page's row, read anew if it is due, or None if it has never been asked."""
        key = page_key(url)
        page = self._earlier.get(key) or CrawledPage(site=self._site, key=key, url=url)
        if page.pk and not pages.is_due(page):
            return page
        is_down = self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW
        if self.pages_asked >= MAX_PAGES or is_down or self._rests_until:
            self._has_leftovers = True
        elif not pages.copy_from_other_site(page):
            self._ask(page, url)
        if page.pk is None:
            return None
        return page

    def _ask(self, page: CrawledPage, url: str) -> None:
        try:
            self._save_response(page, url, self._fetch(page, url))
        except PortalError:
            pages.save_refusal(page, Outcome.PORTAL)
        except PageError:
            pages.save_refusal(page, Outcome.UNREADABLE)
        except WorkerLostError:
            pages.save_failure(page)
        except FetchError as error:
            if error.kind in _OUT_OF_REACH and not self._politeness.has_asked:
                return
            if error.kind in _REFUSALS:
                pages.save_refusal(page, _REFUSALS[error.kind])
            elif error.retry_after is None:
                pages.save_failure(page)
            else:
                pages.save_failure(page, self._rest(error.retry_after))

        self.pages_asked += 1
        if page.outcome == Outcome.FAILED:
            self._failures_in_a_row += 1
        else:
            self._failures_in_a_row = 0
        if self._politeness.long_delay and not self._rests_until:
            self._rest(self._politeness.long_delay)

    def _fetch(self, page: CrawledPage, url: str) -> Response:
        record = pages.stored_record(page)
        conditions = {}
        if record and record.format == FORMAT:  # An older one needs the page itself.
            conditions[record.url] = page.conditions
        try:
            with self._politeness.for_one_page():
                deadline = Deadline(MAX_PAGE_SECONDS)
                return fetch_as_guest(url, deadline, self._politeness, conditions)
        except FetchError as error:
            seconds = error.retry_after or 0
            if self._has_waited or not 0 < seconds <= MAX_RETRY_WAIT_SECONDS:
                raise
            self._has_waited = True
            self._politeness.wait(seconds)
            return self._fetch(page, url)

    def _save_response(self, page: CrawledPage, url: str, response: Response) -> None:
        earlier = pages.stored_record(page)
        if response.status == 304 and earlier:
            pages.save_record(page, replace(earlier, read_at=timezone.now()), page.conditions)
        elif not storable_url(response.url):
            raise PageError("The page's address is too long.")
        elif "noindex" in robots_directives(response.headers.get(ROBOTS_HEADER, "")):
            pages.save_refusal(page, Outcome.FORBIDDEN)
        else:
            near = self._linked.get(url) or next(iter(self._linked.values()))
            pages.save_record(page, self._read(response, near), conditions_from(response))

    def _read(self, response: Response, near: Point) -> PageRecord:
        site_names = []
        for record in self.records.values():
            if record.sure_name and record.url != response.url:
                site_names.append(record.sure_name)
        task = PageTask(
            response.document,
            near,
            tuple(site_names),
            for_crawler=True,
            robots_header=response.headers.get(ROBOTS_HEADER, ""),
        )
        try:
            return page_workers.run(read_record, task)
        except (PageError, WorkerLostError):
            raise
        except Exception as error:  # One page never fails a crawl.
            logger.error("Reading a page of %s raised %s.", self._site, type(error).__name__)
            raise PageError("The page could not be read.") from None

    def _rest(self, seconds: float) -> datetime:
        """Leaves the whole site alone for that long, and returns the end of the rest."""
        rest = timedelta(seconds=min(seconds, MAX_REST.total_seconds())) or DEFAULT_REST
        until = timezone.now() + rest
        self._site.rests_until = until
        with writing:
            self._site.save(update_fields=["rests_until"])
        return until

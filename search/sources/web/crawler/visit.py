"""One visit to one site: asks for those of its pages that are due."""

import logging
import threading
from datetime import datetime, timedelta
from urllib.parse import urljoin

from django.utils import timezone

from extractors.page import PageError
from gazetteer.geometry import Point
from search.fetching import Failure, FetchError
from search.fetching.cache import conditions_from
from search.fetching.guest import fetch_as_guest
from search.responses import Response
from search.runtime.deadline import Deadline
from search.runtime.workers import WorkerLostError, page_workers
from search.sources.web.crawler import pages
from search.sources.web.crawler.frontier import MOST_PAGES, Frontier, Lead
from search.sources.web.crawler.models import CrawledPage, CrawledSite, Outcome
from search.sources.web.crawler.notes import PageNotes, page_key, take_notes
from search.sources.web.crawler.politeness import Politeness, PortalError
from search.sources.web.listings import storable_url
from search.sources.web.store import writing
from search.sources.web.understanding import PageTask

PAGE_SECONDS = 20
SHORT_REST_SECONDS = 10
"""A site that asks for no longer than this is waited for, once."""
USUAL_REST, LONGEST_REST = timedelta(hours=6), timedelta(days=30)
MOST_FAILURES = 2
"""In a row. Then the site is taken to be down."""
UNTIL_NEXT_PAGES = timedelta(days=1)

_REFUSALS = {
    Failure.GONE: Outcome.GONE,
    Failure.ROBOTS: Outcome.FORBIDDEN,
    Failure.NOT_HTML: Outcome.UNREADABLE,
    Failure.TOO_LARGE: Outcome.UNREADABLE,
}
_NOT_ASKED = (Failure.OFFLINE, Failure.REFUSED_ADDRESS)

logger = logging.getLogger(__name__)


class SiteVisit:
    """Each page is stored as it is read, so a visit that is cut off goes on where it was."""

    def __init__(self, site: CrawledSite, linked: dict[str, Point], stop: threading.Event):
        """`linked` has the addresses that places give, and where those places are."""
        self.pages: dict[str, CrawledPage] = {}
        """Those that are still wanted, by their keys."""
        self.notes: dict[str, PageNotes] = {}
        self.asked = 0
        self._site, self._linked = site, linked
        self._earlier = {page.key: page for page in site.pages.all()}
        self._politeness = Politeness(site.host, stop)
        self._began = timezone.now()
        self._failures = 0
        self._has_waited = self._has_left_some = False

    def run(self) -> None:
        frontier = Frontier(self._in_order())
        for lead in frontier:
            page = self._up_to_date(lead.url)
            if page is None:
                frontier.refund(lead)
                continue
            self.pages[page.key] = page
            if notes := pages.notes_of(page):
                self.notes[page.key] = notes
                frontier.follow(lead, notes)
            elif page.outcome == Outcome.GONE and lead.url in self._linked:
                frontier.add(Lead(urljoin(lead.url, "/")))  # The site has been rebuilt.

    @property
    def due_at(self) -> datetime | None:
        """Pages that are still due were out of reach, or are left for the next visit."""
        times = [page.due_at for page in self.pages.values() if page.due_at > self._began]
        if self._has_left_some:
            # What failed decides when a site that is down or resting is tried again.
            has_failed = any(page.outcome == Outcome.FAILED for page in self.pages.values())
            rest = self._site.rests_until if self._is_resting else None
            times += [] if has_failed and times else [rest or timezone.now() + UNTIL_NEXT_PAGES]
        return min(times, default=None)

    def _in_order(self) -> list[str]:
        """The shortest are nearest to the home page. Of the rest, the longest overdue go first."""
        urls = list({page_key(url): url for url in reversed(self._linked)}.values())
        urls.sort(key=lambda url: (len(url), url))

        def due(url: str) -> float:
            page = self._earlier.get(page_key(url))
            return page.due_at.timestamp() if page else 0

        return urls[:MOST_PAGES] + sorted(urls[MOST_PAGES:], key=due)

    @property
    def _is_resting(self) -> bool:
        return self._site.rests_until is not None and self._site.rests_until > timezone.now()

    def _up_to_date(self, url: str) -> CrawledPage | None:
        key = page_key(url)
        page = self._earlier.get(key) or CrawledPage(site=self._site, key=key, url=url)
        if page.pk and not pages.is_due(page):
            return page
        if self.asked >= MOST_PAGES or self._failures >= MOST_FAILURES or self._is_resting:
            self._has_left_some = True
        elif not pages.borrow(page):
            self._ask(page, url)
        return page if page.pk else None

    def _ask(self, page: CrawledPage, url: str) -> None:
        try:
            self._read(page, url, self._fetch(page, url))
        except PortalError:
            pages.record_refusal(page, Outcome.PORTAL)
        except PageError:
            pages.record_refusal(page, Outcome.UNREADABLE)
        except WorkerLostError:
            pages.record_failure(page)
        except FetchError as error:
            if error.kind in _NOT_ASKED and not self._politeness.has_asked:
                return
            if error.kind in _REFUSALS:
                pages.record_refusal(page, _REFUSALS[error.kind])
            elif error.retry_after is None:
                pages.record_failure(page)
            else:
                pages.record_failure(page, self._rest(error.retry_after))
        self.asked += 1
        self._failures = self._failures + 1 if page.outcome == Outcome.FAILED else 0
        if self._politeness.long_delay and not self._is_resting:
            self._rest(self._politeness.long_delay)

    def _fetch(self, page: CrawledPage, url: str) -> Response:
        notes = pages.notes_of(page)
        conditions = {notes.url: page.conditions} if notes else {}
        try:
            with self._politeness.for_one_page():
                return fetch_as_guest(url, Deadline(PAGE_SECONDS), self._politeness, conditions)
        except FetchError as error:
            if self._has_waited or not 0 < (error.retry_after or 0) <= SHORT_REST_SECONDS:
                raise
            self._has_waited = True
            self._politeness.wait(error.retry_after or 0)
            return self._fetch(page, url)

    def _read(self, page: CrawledPage, url: str, response: Response) -> None:
        if response.status == 304 and (unchanged := pages.notes_of(page)):
            pages.record_reading(page, unchanged, page.conditions)
        elif not storable_url(response.url):
            raise PageError("The page's address is too long.")
        elif _asks_not_to_be_indexed(response):
            pages.record_refusal(page, Outcome.FORBIDDEN)
        else:
            near = self._linked.get(url) or next(iter(self._linked.values()))
            pages.record_reading(page, self._notes_on(response, near), conditions_from(response))

    def _notes_on(self, response: Response, near: Point) -> PageNotes:
        others = (notes for notes in self.notes.values() if notes.url != response.url)
        task = PageTask(response.document, near, tuple(one.name for one in others if one.name))
        try:
            return page_workers.run(take_notes, task)
        except (PageError, WorkerLostError):
            raise
        except Exception as error:  # One page never fails a crawl.
            logger.error("Reading a page of %s raised %s.", self._site, type(error).__name__)
            raise PageError("The page could not be read.") from None

    def _rest(self, seconds: float) -> datetime:
        rest = timedelta(seconds=min(seconds, LONGEST_REST.total_seconds())) or USUAL_REST
        self._site.rests_until = until = timezone.now() + rest
        with writing:
            self._site.save(update_fields=["rests_until"])
        return until


def _asks_not_to_be_indexed(response: Response) -> bool:
    agent, _, wishes = response.headers.get("x-robots-tag", "").lower().rpartition(":")
    is_for_us = agent.strip() in ("", "mopsi")
    return is_for_us and not {"noindex", "none"}.isdisjoint(wishes.replace(",", " ").split())

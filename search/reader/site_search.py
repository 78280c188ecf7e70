"""Filters a whole site: follows the most promising links, and yields matches as they are found."""

import zlib
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial

from django.utils.safestring import SafeString

from extractors.html.urls import site_of
from extractors.page import Page, PageError
from extractors.reader.adapt import check_readable
from extractors.reader.filtering import Filter, apply_filter
from extractors.reader.heading import title_of
from extractors.reader.link_order import link_distances
from extractors.reader.simplify import simplify
from extractors.reader.tree import inline_text
from search.fetching import FetchError
from search.reader.pages import with_page
from search.reader.visit import Visit
from search.runtime.deadline import Deadline
from search.runtime.workers import WorkerLostError

SEARCH_SECONDS = 10
MAX_PAGES = 20
MAX_PARALLEL_PAGES = 3


@dataclass(frozen=True, slots=True)
class SiteMatch:
    url: str
    title: str
    body: SafeString
    hops: int


@dataclass(frozen=True, slots=True)
class _Scan:
    """Holds what a page worker found on one page."""

    match: SiteMatch | None
    site: str
    checksum: int
    hops: int
    distances: dict[str, int]
    link_texts: set[str]


class SiteSearch:
    """Searches one site. It is created in the first page's worker, and continues in the server."""

    def __init__(self, start: Page, visit: Visit, wanted: Filter) -> None:
        self.pages_read = 0
        self.pages_failed = 0
        self.is_complete = False
        """It is true if the links ran out before the time and the page limit did."""
        self._visit, self._wanted = visit, wanted
        self._start = _scan(visit, wanted, 0, frozenset(), start)
        self._frontier: dict[str, tuple[int, int]] = {}
        """This holds the distance and hops of each URL that is still to be fetched."""
        self._requested = {_url_key(start.url)}
        self._checksums: set[int] = set()
        self._shown_links: frozenset[str] = frozenset()

    def findings(self, deadline: Deadline) -> Generator[SiteMatch, None, None]:
        pool = ThreadPoolExecutor(MAX_PARALLEL_PAGES)
        running: set[Future[_Scan]] = set()
        try:
            yield from self._record(self._start)
            while not deadline.passed:
                while len(running) < MAX_PARALLEL_PAGES:
                    following = self._next_url()
                    if following is None:
                        break
                    url, hops = following
                    scan = partial(_scan, self._visit, self._wanted, hops, self._shown_links)
                    running.add(pool.submit(with_page, url, deadline, scan))
                if not running:
                    self.is_complete = not self._frontier
                    return
                ended, running = wait(running, deadline.remaining, FIRST_COMPLETED)
                for done in ended:
                    try:
                        yield from self._record(done.result())
                    except (FetchError, PageError, WorkerLostError):
                        self.pages_failed += 1
        finally:
            deadline.cancel()
            pool.shutdown(wait=False, cancel_futures=True)

    def _next_url(self) -> tuple[str, int] | None:
        """Takes the nearest URL that has not been requested, and returns it with its hops."""
        while self._frontier and len(self._requested) < MAX_PAGES:
            url = min(self._frontier, key=self._frontier.__getitem__)
            _, hops = self._frontier.pop(url)
            if _url_key(url) not in self._requested:
                self._requested.add(_url_key(url))
                return url, hops
        return None

    def _record(self, scan: _Scan) -> Generator[SiteMatch, None, None]:
        """Queues a scanned page's links and yields its match, if it has one."""
        # A link may redirect to another site, or to a page that has been read.
        if scan.site != self._start.site or scan.checksum in self._checksums:
            return
        self._checksums.add(scan.checksum)
        self.pages_read += 1
        for url, distance in scan.distances.items():
            if _url_key(url) not in self._requested:
                waiting = (distance, scan.hops + 1)
                self._frontier[url] = min(waiting, self._frontier.get(url, waiting))
        # A matching link in the site's menu is shown for the first page, not for every one.
        self._shown_links |= scan.link_texts
        if scan.match:
            yield scan.match


def _scan(
    visit: Visit, wanted: Filter, hops: int, shown_links: frozenset[str], page: Page
) -> _Scan:
    check_readable(page)
    site, found = site_of(page.url), apply_filter(simplify(page), wanted, shown_links)
    distances = {}
    if hops < visit.steps:
        distances = link_distances(found, wanted.terms, site, hops)
    link_texts = {inline_text(link).strip() for link in found.whole.find("a")}
    match = None
    if found.matches:
        match = SiteMatch(page.url, title_of(page), visit.html(found.body, hops), hops)
    checksum = zlib.crc32(page.text.encode(errors="replace"))
    return _Scan(match, site, checksum, hops, distances, link_texts)


def _url_key(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").rstrip("/")

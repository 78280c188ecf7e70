"""Filters across a site: follows the most promising links, and gives each slice as it is found."""

from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass

from extractors.html.urls import site_of
from extractors.page import Page, PageError
from extractors.reader.adapt import check_readable
from extractors.reader.filtering import Filter, apply_filter
from extractors.reader.heading import title_of
from extractors.reader.simplify import simplify
from extractors.reader.trail import link_distances
from extractors.reader.tree import Node, inline_text
from search.fetching import FetchError
from search.reader.pages import open_page
from search.runtime.deadline import Deadline

SEARCH_SECONDS = 10
MOST_PAGES = 20
PAGES_AT_ONCE = 3


@dataclass(frozen=True, slots=True)
class SiteMatch:
    url: str
    title: str
    body: Node
    hops: int


class SiteSearch:
    def __init__(self, start: Page, wanted: Filter, most_hops: int, deadline: Deadline) -> None:
        self.pages_read = 0
        self.pages_failed = 0
        self.is_complete = False
        """Whether the links ran out before the time and the page limit did."""
        self._start, self._wanted = start, wanted
        self._most_hops, self._deadline = most_hops, deadline
        self._site = site_of(start.url)
        self._frontier: dict[str, tuple[int, int]] = {}
        """The distance and hops of each address that waits."""
        self._asked = {_key(start.url)}
        self._texts: set[int] = set()
        self._shown_links: set[str] = set()

    def findings(self) -> Generator[SiteMatch, None, None]:
        pool = ThreadPoolExecutor(PAGES_AT_ONCE)
        running: dict[Future[Page], int] = {}
        try:
            yield from self._read(self._start, 0)
            while not self._deadline.passed:
                while len(running) < PAGES_AT_ONCE and (following := self._next()):
                    url, hops = following
                    running[pool.submit(open_page, url, self._deadline)] = hops
                if not running:
                    self.is_complete = not self._frontier
                    return
                for done in wait(running, self._deadline.remaining, FIRST_COMPLETED).done:
                    hops = running.pop(done)
                    try:
                        yield from self._read(done.result(), hops)
                    except (FetchError, PageError):
                        self.pages_failed += 1
        finally:
            self._deadline.cancel()
            pool.shutdown(wait=False, cancel_futures=True)

    def _next(self) -> tuple[str, int] | None:
        while self._frontier and len(self._asked) < MOST_PAGES:
            url = min(self._frontier, key=self._frontier.__getitem__)
            _, hops = self._frontier.pop(url)
            if _key(url) not in self._asked:
                self._asked.add(_key(url))
                return url, hops
        return None

    def _read(self, page: Page, hops: int) -> Generator[SiteMatch, None, None]:
        check_readable(page)
        # A link may redirect to another site, or to a page that has been read.
        if site_of(page.url) != self._site or hash(page.text) in self._texts:
            return
        self._texts.add(hash(page.text))
        self.pages_read += 1
        found = apply_filter(simplify(page), self._wanted, self._shown_links)
        if hops < self._most_hops:
            distances = link_distances(found, self._wanted.terms, self._site, hops)
            for url, distance in distances.items():
                if _key(url) not in self._asked:
                    waiting = (distance, hops + 1)
                    self._frontier[url] = min(waiting, self._frontier.get(url, waiting))
        # A matching link in the site's menu is shown for the first page, not for every one.
        self._shown_links.update(inline_text(link).strip() for link in found.whole.find("a"))
        if found.matches:
            yield SiteMatch(page.url, title_of(page), found.body, hops)


def _key(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").rstrip("/")

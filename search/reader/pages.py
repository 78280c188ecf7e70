"""Gets a page ready for the reader: parsed, with its frames in place."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from django.conf import settings
from django.core.cache import cache
from django.utils.crypto import salted_hmac

from extractors.html.urls import site_of
from extractors.page import Page, PageError
from extractors.reader.filtering import Filter
from extractors.reader.frames import MOST_FRAMES, frame_addresses, with_frames
from extractors.reader.navigation import LinkPrints, link_prints
from extractors.reader.summary import ReaderSummary, read_page
from extractors.wrappers import refresh_target
from gazetteer.current import current_gazetteer
from search.fetching import Document, FetchError, fetch_page
from search.runtime.deadline import Deadline
from search.runtime.workers import page_workers

PAGE_SECONDS = 12
READING_SECONDS = 10
"""With the wait for a worker."""
FRAME_LEVELS = 2
REMEMBER_SECONDS = 24 * 3600

Result = TypeVar("Result")
Loader = Callable[[str], Document | None]


@dataclass(frozen=True, slots=True)
class _Lacking:
    urls: list[str]
    """Of frames, or of where the page forwards to. A worker fetches nothing itself."""


def read_url(url: str, wanted: Filter | None = None) -> ReaderSummary:
    """What `mopsi read --json` gives. Raises as `with_page` does, and checks no permission."""
    reading = with_page(url, Deadline(PAGE_SECONDS), partial(_summary, wanted))
    reading["url"] = url
    return reading


def with_page(url: str, deadline: Deadline, work: Callable[[Page], Result]) -> Result:
    """Fetches the page, and has a page worker parse it and do the work, which must pickle.

    Raises FetchError, PageError or WorkerLostError.
    """
    document = fetch_page(url, deadline)
    neighbours: dict[str, Document | None] = {}
    while True:
        task = partial(_work_on, work, neighbours)
        patience = Deadline(max(READING_SECONDS, settings.MOPSI_DEADLINE))
        outcome = page_workers.run(task, document, deadline=patience)
        if not isinstance(outcome, _Lacking):
            return outcome
        for address in outcome.urls:
            neighbours[address] = None
            with suppress(FetchError):
                neighbours[address] = fetch_page(address, deadline)


def _work_on(
    work: Callable[[Page], Result], neighbours: dict[str, Document | None], document: Document
) -> Result | _Lacking:
    lacking: list[str] = []

    def load(address: str) -> Document | None:
        if address not in neighbours:
            lacking.append(address)
        return neighbours.get(address)

    page = completed(_parse(document), load)
    return _Lacking(lacking) if lacking else work(page)


def _summary(wanted: Filter | None, page: Page) -> ReaderSummary:
    return read_page(page, current_gazetteer(), wanted, swap_second_page(page))


def completed(page: Page, load: Loader) -> Page:
    """What a browser would end up showing, as far as that lies on the same site."""
    site = site_of(page.url)
    page = _neighbour(refresh_target(page) or "", site, load) or page
    tried: set[str] = set()
    for _ in range(FRAME_LEVELS):
        urls = [url for url in frame_addresses(page) if url not in tried]
        urls = urls[: MOST_FRAMES - len(tried)]
        tried.update(urls)
        frames = {url: frame for url in urls if (frame := _neighbour(url, site, load))}
        page = with_frames(page, frames)
    return page


def swap_second_page(page: Page) -> LinkPrints:
    """The links of the site's page that was read before this one, which is remembered in turn."""
    key = f"reader:links:1:{salted_hmac('reader', site_of(page.url)).hexdigest()}"
    url, text = (zlib.crc32(part.encode(errors="replace")) for part in (page.url, page.text))
    # Compared with itself, a page would be all navigation.
    others = [other for other in cache.get(key, []) if other[0] != url and other[1] != text]
    cache.set(key, [(url, text, link_prints(page)), *others[:1]], REMEMBER_SECONDS)
    return frozenset(others[0][2] if others else ())


def _neighbour(url: str, site: str, load: Loader) -> Page | None:
    document = load(url) if url and site_of(url) == site else None
    with suppress(PageError):
        return _parse(document) if document and site_of(document.url) == site else None
    return None


def _parse(document: Document) -> Page:
    return Page.parse(document.body, document.url, document.content_type)

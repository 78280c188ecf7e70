"""Fetches and parses a page for the reader, and puts its frames in place."""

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
from extractors.reader.frames import MAX_FRAMES, frame_addresses, with_frames
from extractors.reader.navigation import LinkFingerprints, link_fingerprints
from extractors.reader.summary import ReaderSummary, read_page
from extractors.wrappers import refresh_target
from gazetteer.current import current_gazetteer
from search.fetching import Document, FetchError, fetch_page
from search.runtime.deadline import Deadline
from search.runtime.workers import page_workers

PAGE_SECONDS = 12
MAX_READING_SECONDS = 10
"""This includes the wait for a worker."""
MAX_FRAME_DEPTH = 2
REMEMBER_SECONDS = 24 * 3600

Result = TypeVar("Result")
Loader = Callable[[str], Document | None]


@dataclass(frozen=True, slots=True)
class _MissingPages:
    """Asks the server for frames or a redirect's target, since a worker fetches nothing itself."""

    urls: list[str]


def read_url(url: str, wanted: Filter | None = None) -> ReaderSummary:
    """Returns what `mopsi read --json` prints.

    It raises as `with_page` does, and checks no permission.
    """
    summary = with_page(url, Deadline(PAGE_SECONDS), partial(_summary, wanted))
    summary["url"] = url
    return summary


def with_page(url: str, deadline: Deadline, work: Callable[[Page], Result]) -> Result:
    """Fetches the page, and has a page worker parse it and do the work, which must pickle.

    Raises FetchError, PageError or WorkerLostError.
    """
    document = fetch_page(url, deadline)
    fetched: dict[str, Document | None] = {}
    while True:
        task = partial(_work_on, work, fetched)
        worker_deadline = Deadline(max(MAX_READING_SECONDS, settings.MOPSI_DEADLINE))
        outcome = page_workers.run(task, document, deadline=worker_deadline)
        if not isinstance(outcome, _MissingPages):
            return outcome
        for address in outcome.urls:
            fetched[address] = None
            with suppress(FetchError):
                fetched[address] = fetch_page(address, deadline)


def _work_on(
    work: Callable[[Page], Result], fetched: dict[str, Document | None], document: Document
) -> Result | _MissingPages:
    missing: list[str] = []

    def load(address: str) -> Document | None:
        if address not in fetched:
            missing.append(address)
        return fetched.get(address)

    page = with_refresh_and_frames(_parse(document), load)
    if missing:
        return _MissingPages(missing)
    return work(page)


def _summary(wanted: Filter | None, page: Page) -> ReaderSummary:
    return read_page(page, current_gazetteer(), wanted, swap_link_fingerprints(page))


def with_refresh_and_frames(page: Page, load: Loader) -> Page:
    """Returns the page after its meta refresh and with its frames, within the same site."""
    site = site_of(page.url)
    page = _load_from_site(refresh_target(page) or "", site, load) or page
    tried: set[str] = set()
    for _ in range(MAX_FRAME_DEPTH):
        urls = [url for url in frame_addresses(page) if url not in tried]
        urls = urls[: MAX_FRAMES - len(tried)]
        tried.update(urls)
        frames = {}
        for url in urls:
            frame = _load_from_site(url, site, load)
            if frame:
                frames[url] = frame
        page = with_frames(page, frames)
    return page


def swap_link_fingerprints(page: Page) -> LinkFingerprints:
    """Remembers this page's link fingerprints, and returns those of the site's previous page."""
    key = f"reader:links:1:{salted_hmac('reader', site_of(page.url)).hexdigest()}"
    url_checksum = zlib.crc32(page.url.encode(errors="replace"))
    text_checksum = zlib.crc32(page.text.encode(errors="replace"))
    remembered = [(url_checksum, text_checksum, link_fingerprints(page))]
    previous_links: LinkFingerprints = frozenset()
    for other_url, other_text, other_links in cache.get(key, []):
        # Compared with itself, a page would be all navigation.
        if other_url != url_checksum and other_text != text_checksum:
            remembered.append((other_url, other_text, other_links))
            previous_links = frozenset(other_links)
            break
    cache.set(key, remembered, REMEMBER_SECONDS)
    return previous_links


def _load_from_site(url: str, site: str, load: Loader) -> Page | None:
    """Returns the page at the URL, or None if it cannot be read or is on another site."""
    if not url or site_of(url) != site:
        return None
    document = load(url)
    if not document or site_of(document.url) != site:
        return None
    try:
        return _parse(document)
    except PageError:
        return None


def _parse(document: Document) -> Page:
    return Page.parse(document.body, document.url, document.content_type)

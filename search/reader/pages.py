"""Gets a page ready for the reader: parsed, with its frames in place."""

import zlib
from collections.abc import Callable
from contextlib import suppress

from django.core.cache import cache
from django.utils.crypto import salted_hmac

from extractors.html.urls import site_of
from extractors.page import Page, PageError
from extractors.reader.filtering import Filter
from extractors.reader.frames import MOST_FRAMES, frame_addresses, with_frames
from extractors.reader.navigation import LinkPrints, link_prints
from extractors.reader.summary import ReaderSummary, read_page
from extractors.signposts import refresh_target
from gazetteer.current import current_gazetteer
from search.fetching import Document, FetchError, fetch_page
from search.runtime.deadline import Deadline

PAGE_SECONDS = 12
FRAME_LEVELS = 2
REMEMBER_SECONDS = 24 * 3600

Loader = Callable[[str], Document | None]


def read_url(url: str, wanted: Filter | None = None) -> ReaderSummary:
    """What `mopsi read --json` gives. Raises FetchError or PageError; checks no permission."""
    page = open_page(url, Deadline(PAGE_SECONDS))
    reading = read_page(page, current_gazetteer(), wanted, swap_second_page(page))
    reading["url"] = url
    return reading


def open_page(url: str, deadline: Deadline) -> Page:
    def load(address: str) -> Document | None:
        with suppress(FetchError):
            return fetch_page(address, deadline)
        return None

    return completed(_parse(fetch_page(url, deadline)), load)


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

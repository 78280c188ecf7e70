"""Finds the content of pages that only wrap it: behind a meta refresh, or in frames."""

import re

from extractors.html.lines import Element
from extractors.html.urls import site_of
from extractors.page import Page

MAX_WRAPPER_CHARS = 400
"""A page with more text is read itself, even if it later sends the browser elsewhere."""
MAX_FRAMES = 4

_REFRESH = re.compile(r"\d{1,2}(?:\.\d*)? ?[;,] ?(?:url ?= ?)?['\"]?([^'\"]+)", re.IGNORECASE)


def refresh_target(page: Page) -> str | None:
    """Returns the URL that a short page's meta refresh leads to, unless it is the page itself."""
    refresh = _REFRESH.match(page.meta.get("refresh", ""))
    if not refresh or len(page.text) > MAX_WRAPPER_CHARS:
        return None
    url = page.resolve(refresh[1])
    if url == page.url:
        return None
    return url


def inner_pages(page: Page) -> list[str]:
    """Returns the URLs of what a browser shows in place of the page, or inside it.

    Another site's page counts only where it is all there is to see: elsewhere it is a map, a video
    or an advertisement.
    """
    target = refresh_target(page)
    if target:
        return [target.partition("#")[0]]
    urls = dict.fromkeys([*_framed_urls(page), *_embedded_pdfs(page)])
    urls.pop(page.url, None)
    return list(urls)[:MAX_FRAMES]


def _framed_urls(page: Page) -> list[str]:
    frames = list(page.root.iter("frame", "iframe"))
    is_wrapper = len(frames) == 1 and not page.lines
    urls = []
    for frame in frames:
        source = frame.get("src") or frame.get("data-src")
        url = source and page.resolve(source)
        if not url or _is_in_noscript(frame):
            continue
        if site_of(url) == site_of(page.url) or frame.tag == "frame" or is_wrapper:
            urls.append(url.partition("#")[0])
    return urls


def _is_in_noscript(element: Element) -> bool:
    return next(element.iterancestors("noscript"), None) is not None


def _embedded_pdfs(page: Page) -> list[str]:
    urls = []
    for tag in page.root.iter("embed", "object"):
        source = tag.get("src") or tag.get("data", "")
        url = page.resolve(source.partition("#")[0])
        if url and url.lower().partition("?")[0].endswith(".pdf"):
            urls.append(url)
    return urls

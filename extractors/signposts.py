"""Pages whose content is elsewhere: behind a meta refresh, or in frames."""

import re

from extractors.html.urls import site_of
from extractors.page import Page

LONGEST_SIGNPOST = 400
"""In characters. A page with more to say is read itself, wherever it sends a browser later."""
MOST_FRAMES = 4

_REFRESH = re.compile(r"\d{1,2}(?:\.\d*)? ?[;,] ?(?:url ?= ?)?['\"]?([^'\"]+)", re.IGNORECASE)


def refresh_target(page: Page) -> str | None:
    refresh = _REFRESH.match(page.meta.get("refresh", ""))
    url = page.resolve(refresh[1]) if refresh and len(page.text) <= LONGEST_SIGNPOST else None
    return url if url != page.url else None


def inner_pages(page: Page) -> list[str]:
    """What a browser shows in the page's place, or within it.

    Another site's page counts only where it is all there is to see: elsewhere it is a map, a video
    or an advertisement.
    """
    if target := refresh_target(page):
        return [target.partition("#")[0]]
    frames = list(page.root.iter("frame", "iframe"))
    is_wrapper = len(frames) == 1 and not page.lines
    urls = (
        url.partition("#")[0]
        for frame in frames
        if (address := frame.get("src") or frame.get("data-src")) and (url := page.resolve(address))
        if site_of(url) == site_of(page.url) or frame.tag == "frame" or is_wrapper
        if next(frame.iterancestors("noscript"), None) is None
    )
    embedded = (tag.get("src") or tag.get("data", "") for tag in page.root.iter("embed", "object"))
    files = (page.resolve(address.partition("#")[0]) for address in embedded)
    pdfs = (url for url in files if url and url.lower().partition("?")[0].endswith(".pdf"))
    return [url for url in dict.fromkeys([*urls, *pdfs]) if url != page.url][:MOST_FRAMES]

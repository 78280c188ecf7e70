"""Finds the link from an entry of a list to the entry's own page."""

from bisect import bisect_left
from collections.abc import Iterator
from urllib.parse import urldefrag

from extractors.html.urls import site_of
from extractors.page import Page
from extractors.services.entries import Entry
from extractors.services.vocabulary import MAP_AND_SHARING_LINKS

MAX_LINKS = 12


def entry_link(page: Page, entry: Entry) -> str | None:
    """Returns the link on the entry's title, or else one to another site, or else its only link."""
    links = list(_links(page, entry.lines))
    for line, url in links:
        if entry.title and line == entry.title.line:
            return url
    site = site_of(page.url)
    for _, url in links:
        if site_of(url) != site:
            return url
    urls = {url for _, url in links}
    if len(urls) == 1:
        return urls.pop()
    return None


def _links(page: Page, lines: range) -> Iterator[tuple[int, str]]:
    first = bisect_left(page.links, lines.start, key=lambda link: link.line)
    for link in page.links[first : first + MAX_LINKS]:
        if link.line not in lines:
            return
        if MAP_AND_SHARING_LINKS.search(link.href):
            continue
        url = page.resolve(link.href)
        if url and urldefrag(url).url != page.url:
            yield link.line, url

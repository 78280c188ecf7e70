"""The link from a list's entry to the entry's own page."""

from bisect import bisect_left
from collections.abc import Iterator
from urllib.parse import urldefrag

from extractors.html.urls import site_of
from extractors.page import Page
from extractors.services.entries import Entry
from extractors.services.vocabulary import MAP_AND_SHARING_LINKS

MOST_LINKS = 12


def entry_link(page: Page, entry: Entry) -> str | None:
    """The link on its title, or else one to another site, or else its only link."""
    links = list(_links(page, entry.lines))
    site = site_of(page.url)
    on_title = [url for line, url in links if entry.title and line == entry.title.line]
    elsewhere = [url for _, url in links if site_of(url) != site]
    only = [url for _, url in links] if len({url for _, url in links}) == 1 else []
    return next(iter(on_title + elsewhere + only), None)


def _links(page: Page, lines: range) -> Iterator[tuple[int, str]]:
    first = bisect_left(page.links, lines.start, key=lambda link: link.line)
    for link in page.links[first : first + MOST_LINKS]:
        if link.line not in lines:
            return
        url = None if MAP_AND_SHARING_LINKS.search(link.href) else page.resolve(link.href)
        if url and urldefrag(url).url != page.url:
            yield link.line, url

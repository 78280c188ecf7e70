"""Reads the pages that the command line names."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from extractors.html.urls import site_of
from extractors.page import PageError
from extractors.reader.filtering import Filter
from extractors.reader.navigation import LinkPrints, link_prints
from extractors.reader.page_type import PageType
from extractors.reader.summary import ReaderSummary, read_page
from gazetteer.current import current_gazetteer
from mopsi.management.inputs import SourcePage
from search.errors import SearchError
from search.reader.pages import completed

REMEMBERED_SITES = 32

Pair = tuple[SourcePage, SourcePage | None]


def with_second_pages(sources: Iterable[SourcePage]) -> Iterator[Pair]:
    """Each page with another of its site: a recent one, or else the very next."""
    recent: dict[str, SourcePage] = {}
    waiting: list[SourcePage] = []
    try:
        for source in sources:
            site = site_of(source.url)
            if waiting:
                first = waiting.pop()
                yield first, source if site_of(first.url) == site else None
            if earlier := recent.pop(site, None):
                yield source, earlier
            else:
                waiting.append(source)
            recent[site] = source
            if len(recent) > REMEMBERED_SITES:
                del recent[next(iter(recent))]
    except (SearchError, OSError):
        yield from ((source, None) for source in waiting)
        raise
    yield from ((source, None) for source in waiting)


def read_source(pair: Pair, wanted: Filter | None) -> ReaderSummary:
    source, second = pair
    lookup = current_gazetteer()
    try:
        page = completed(source.parse(), source.load_page)
        reading = read_page(page, lookup, wanted, _prints(source, second))
    except Exception as error:  # One broken page must not cost the others their lines.
        reason = str(error) if isinstance(error, PageError) else f"Reading failed: {error!r}"
        return given_up(pair, reason)
    reading["url"] = source.url
    return reading


def given_up(pair: Pair, reason: str) -> ReaderSummary:
    return ReaderSummary(
        url=pair[0].url, kind=PageType.CONTENT, title="", text="", html="", menu=[], error=reason
    )


def _prints(source: SourcePage, second: SourcePage | None) -> LinkPrints:
    if second and second.document.body != source.document.body:
        with suppress(PageError):
            return link_prints(second.parse())
    return frozenset()

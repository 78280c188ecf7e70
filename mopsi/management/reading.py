"""Makes the reader's version of each page for `mopsi read`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from extractors.html.urls import site_of
from extractors.page import PageError
from extractors.reader.filtering import Filter
from extractors.reader.navigation import LinkFingerprints, link_fingerprints
from extractors.reader.page_type import PageType
from extractors.reader.summary import ReaderSummary, read_page
from gazetteer.current import current_gazetteer
from mopsi.management.inputs import SourcePage
from search.errors import SearchError
from search.reader.pages import with_refresh_and_frames

MAX_REMEMBERED_SITES = 32

Pair = tuple[SourcePage, SourcePage | None]


def pair_by_site(sources: Iterable[SourcePage]) -> Iterator[Pair]:
    """Pairs each page with a recent or the very next page of its site, if there is one.

    The links that two pages of a site share are its navigation.
    """
    recent: dict[str, SourcePage] = {}
    unpaired: SourcePage | None = None
    try:
        for source in sources:
            site = site_of(source.url)
            if unpaired and site_of(unpaired.url) == site:
                yield unpaired, source
            elif unpaired:
                yield unpaired, None
            unpaired = None
            if site in recent:
                yield source, recent.pop(site)
            else:
                unpaired = source
            recent[site] = source
            if len(recent) > MAX_REMEMBERED_SITES:
                oldest = next(iter(recent))
                del recent[oldest]
    except (SearchError, OSError):
        if unpaired:
            yield unpaired, None
        raise
    if unpaired:
        yield unpaired, None


def read_source(pair: Pair, text_filter: Filter | None) -> ReaderSummary:
    source, second = pair
    lookup = current_gazetteer()
    try:
        page = with_refresh_and_frames(source.parse(), source.load_page)
        reading = read_page(page, lookup, text_filter, _navigation_fingerprints(source, second))
    except PageError as error:
        return error_summary(pair, str(error))
    except Exception as error:  # One broken page must not stop the others.
        return error_summary(pair, f"Reading failed: {error!r}")
    reading["url"] = source.url
    return reading


def error_summary(pair: Pair, reason: str) -> ReaderSummary:
    return ReaderSummary(
        url=pair[0].url, kind=PageType.CONTENT, title="", text="", html="", menu=[], error=reason
    )


def _navigation_fingerprints(source: SourcePage, second: SourcePage | None) -> LinkFingerprints:
    if second and second.document.body != source.document.body:
        with suppress(PageError):
            return link_fingerprints(second.parse())
    return frozenset()

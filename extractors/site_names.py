"""Improves the names in a stream of pages with those of the same site, in bounded memory."""

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator

from extractors.extract import renamed
from extractors.html.urls import site_of
from extractors.names.site import is_doubtful, with_site_names
from extractors.results import Extraction

MAX_PAGES_AHEAD = 32
MAX_SITES = 2000
MAX_NAMES_PER_SITE = 16


def share_site_names(extractions: Iterable[Extraction]) -> Iterator[Extraction]:
    """Yields the pages in order, each renamed with the help of its site's other pages.

    Those are the earlier pages, and the next few.
    """
    sites = _SiteNames()
    waiting: deque[Extraction] = deque()
    try:
        for extraction in extractions:
            sites.learn(extraction)
            waiting.append(extraction)
            if len(waiting) > MAX_PAGES_AHEAD:
                yield sites.apply(waiting.popleft())
    except Exception:  # The pages read before a damaged part of the source are still yielded.
        yield from map(sites.apply, waiting)
        raise
    yield from map(sites.apply, waiting)


class _SiteNames:
    def __init__(self) -> None:
        self._given: OrderedDict[str, deque[tuple[str, str]]] = OrderedDict()

    def learn(self, extraction: Extraction) -> None:
        site = site_of(extraction.url)
        if not site or not extraction.name or is_doubtful(extraction.names):
            return
        given = self._given.setdefault(site, deque(maxlen=MAX_NAMES_PER_SITE))
        given.append((extraction.url, extraction.name))
        self._given.move_to_end(site)
        if len(self._given) > MAX_SITES:
            self._given.popitem(last=False)

    def apply(self, extraction: Extraction) -> Extraction:
        given = self._given.get(site_of(extraction.url), ())
        names = [name for url, name in given if url != extraction.url]
        if not names or extraction.error or extraction.is_third_party:
            return extraction
        return renamed(extraction, with_site_names(extraction.names, names))

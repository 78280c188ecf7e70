"""A page's text as the passages that a search scores, by the service that they tell of."""

from collections.abc import Iterable, Iterator

from extractors.page import Page
from extractors.results import Extraction, Function, Service
from extractors.segmentation import segment
from search.ranking.content import LINKS_MARK

# In characters. Every branch of a brand keeps a copy of the text that they share.
MOST_TEXT, MOST_SHARED_TEXT = 30_000, 2_000
MOST_HURRIED_TEXT = 4_000
"""Stemming more would delay a search's first result. The page is read in full just after."""
LONGEST_FIELD = 300
MOSTLY_LINKS = 0.6


class Passages:
    def __init__(self, page: Page, found: Extraction, segmented: bool) -> None:
        self._page = page
        self._function = found.function
        self._shared: list[str] = []
        if found.function is Function.BRAND:
            whole = range(len(page.lines))
            lines = (service.lines for service in found.services if service.lines != whole)
            taken = frozenset(number for block in lines for number in block)
            room = max(MOST_SHARED_TEXT, MOST_TEXT // len(found.services))
            self._shared = page_passages(page, segmented, taken, room)
        elif found.function is not Function.DIRECTORY:
            self._shared = page_passages(page, segmented)

    def about(self, service: Service) -> list[str]:
        if self._function is Function.SINGLE:
            return self._shared
        return [*self._shared, *_within(MOST_SHARED_TEXT, [_passage(self._page, service.lines)])]


def page_passages(
    page: Page, segmented: bool = True, without: frozenset[int] = frozenset(), room: int = MOST_TEXT
) -> list[str]:
    """The page's own summary, and then its blocks, `without` some of their lines."""
    summary = page.meta.get("description") or page.meta.get("og:description")
    blocks = segment(page) if segmented else [range(len(page.lines))]
    texts = (_passage(page, (n for n in block if n not in without)) for block in blocks)
    room = room if segmented else min(room, MOST_HURRIED_TEXT)
    return list(_within(room, [storable(summary), *texts]))


def storable(text: str | None) -> str:
    """Markup can hold what no database takes: zero bytes, and half a surrogate pair."""
    return " ".join("".join(c for c in (text or "")[:LONGEST_FIELD] if c.isprintable()).split())


def _passage(page: Page, numbers: Iterable[int]) -> str:
    lines = [page.lines[number] for number in numbers]
    text = " ".join(line.text + " ·" * (line.text[-1] not in ".!?:,;|·") for line in lines)
    linked = sum(line.link_length for line in lines)
    is_menu = linked > MOSTLY_LINKS * sum(len(line.text) for line in lines)
    return LINKS_MARK * is_menu + text.removesuffix(" ·")


def _within(room: int, passages: Iterable[str]) -> Iterator[str]:
    for passage in filter(None, passages):
        if room > 0:
            yield passage[:room]
        room -= len(passage)

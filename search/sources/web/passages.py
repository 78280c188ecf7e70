"""A page's text as the passages that a search scores."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from extractors.page import Page
from extractors.prices import is_bare_price, priced_items
from extractors.results import Extraction
from extractors.script_data import script_lines
from extractors.segmentation import segment
from search.models import LINKS_MARK

# In characters.
MOST_TEXT = 30_000
MOST_ENTRY_TEXT = 2_000
"""Of one branch, or of one entry in a directory."""
LONGEST_FIELD = 300
LONGEST_SHOWN_ITEM = 80
MOSTLY_LINKS = 0.6


def page_passages(
    page: Page, segmented: bool = True, without: frozenset[int] = frozenset()
) -> list[str]:
    """The page's summary, its blocks `without` some lines, and the text in its scripts' data.

    An item with a price is a passage by itself, so that a snippet shows no other item's price.
    """
    summary = page.meta.get("description") or page.meta.get("og:description")
    blocks = segment(page) if segmented else [range(len(page.lines))]
    items = dict.fromkeys(priced_items(page))
    part_of = {number: part for part in (*blocks, *items) for number in part}
    parts = groupby((number for number in part_of if number not in without), part_of.get)
    texts = (
        _passage(page, _price_early(page, list(numbers)) if part in items else numbers)
        for part, numbers in parts
    )
    return list(within(MOST_TEXT, [storable(summary), *texts, *script_lines(page)]))


def entry_passages(page: Page, lines: range) -> list[str]:
    return list(within(MOST_ENTRY_TEXT, [_passage(page, lines)]))


def branch_lines(page: Page, found: Extraction) -> frozenset[int]:
    """Those that tell of one service, and not of all on the page."""
    whole = range(len(page.lines))
    return frozenset(n for one in found.services if one.lines != whole for n in one.lines)


def within(room: int, passages: Iterable[str]) -> Iterator[str]:
    for passage in filter(None, passages):
        if room > 0:
            yield passage[:room]
        room -= len(passage)


def storable(text: str | None) -> str:
    """Markup can hold what no database takes: zero bytes, and half a surrogate pair."""
    return " ".join("".join(c for c in (text or "")[:LONGEST_FIELD] if c.isprintable()).split())


def _price_early(page: Page, item: list[int]) -> list[int]:
    """A card has no room for a price that comes after a long description."""
    if sum(len(page.lines[number].text) for number in item) <= LONGEST_SHOWN_ITEM:
        return item
    return [item[0], *sorted(item[1:], key=lambda n: not is_bare_price(page.lines[n].text))]


def _passage(page: Page, numbers: Iterable[int]) -> str:
    lines = [page.lines[number] for number in numbers]
    text = " ".join(line.text + " ·" * (line.text[-1] not in ".!?:,;|·") for line in lines)
    linked = sum(line.link_length for line in lines)
    is_menu = linked > MOSTLY_LINKS * sum(len(line.text) for line in lines)
    return LINKS_MARK * is_menu + text.removesuffix(" ·")

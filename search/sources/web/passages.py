"""Cuts a page's text into the passages that a search scores, and makes text fit to store."""

from collections.abc import Iterable
from itertools import groupby

from extractors.items.item import Item
from extractors.page import Page
from extractors.prices import is_bare_price
from extractors.results import Extraction
from extractors.script_data import script_lines
from extractors.segmentation import segment
from search.models import LINKS_MARK

MAX_PAGE_CHARS = 30_000
MAX_ENTRY_CHARS = 2_000
"""The limit for the text of one branch, or of one entry in a directory."""
MAX_FIELD_CHARS = 300
MAX_URL_CHARS = 2_000
MAX_SHOWN_ITEM_CHARS = 80
MAX_LINK_SHARE = 0.6
"""A passage with more of its text in links is marked as navigation."""


def page_passages(
    page: Page, items: Iterable[Item] = (), without: frozenset[int] = frozenset()
) -> list[str]:
    """Returns the page's summary, its blocks `without` some lines, and its scripts' text.

    An item with a price is a passage by itself, so that a snippet shows no other item's price.
    """
    blocks = segment(page)
    priced = dict.fromkeys(item.lines for item in items if item.price)
    part_of_line = {}
    for part in (*blocks, *priced):
        for number in part:
            part_of_line[number] = part
    kept_lines = [number for number in part_of_line if number not in without]

    passages = [storable(page.meta.get("description") or page.meta.get("og:description"))]
    for part, run in groupby(kept_lines, part_of_line.__getitem__):
        numbers = list(run)
        if part in priced:
            numbers = _with_price_early(page, numbers)
        passages.append(_passage(page, numbers))
    passages.extend(script_lines(page))
    return cut_passages(passages, MAX_PAGE_CHARS)


def entry_passages(page: Page, lines: range) -> list[str]:
    return cut_passages([_passage(page, lines)], MAX_ENTRY_CHARS)


def branch_lines(page: Page, found: Extraction) -> frozenset[int]:
    """Returns the numbers of the lines that tell of one service, and not of all on the page."""
    all_lines = range(len(page.lines))
    numbers: set[int] = set()
    for service in found.services:
        if service.lines != all_lines:
            numbers.update(service.lines)
    return frozenset(numbers)


def cut_passages(passages: Iterable[str], max_chars: int) -> list[str]:
    """Returns the first `max_chars` characters of the passages, leaving out the empty ones."""
    kept = []
    room = max_chars
    for passage in filter(None, passages):
        if room <= 0:
            break
        kept.append(passage[:room])
        room -= len(passage)
    return kept


def storable(text: str | None) -> str:
    """Returns one short line, without the zero bytes and lone surrogates that databases refuse."""
    start = (text or "")[:MAX_FIELD_CHARS]
    printable = "".join(filter(str.isprintable, start))
    return " ".join(printable.split())


def storable_url(url: str | None) -> str:
    """Returns the URL, or "" if it cannot be stored as it is."""
    if url and len(url) <= MAX_URL_CHARS and url.isprintable():
        return url
    return ""


def _with_price_early(page: Page, item: list[int]) -> list[int]:
    """Puts a long item's price right after its name, since a card shows only the start."""
    if sum(len(page.lines[number].text) for number in item) <= MAX_SHOWN_ITEM_CHARS:
        return item
    name, *rest = item
    rest.sort(key=lambda number: not is_bare_price(page.lines[number].text))
    return [name, *rest]


def _passage(page: Page, numbers: Iterable[int]) -> str:
    """Joins the lines, with a dot after each that ends in no punctuation."""
    parts = []
    length = link_length = 0
    for number in numbers:
        line = page.lines[number]
        parts.append(line.text)
        if line.text[-1] not in ".!?:,;|·":
            parts.append("·")
        length += len(line.text)
        link_length += line.link_length
    text = " ".join(parts).removesuffix(" ·")
    if link_length > MAX_LINK_SHARE * length:
        return LINKS_MARK + text
    return text

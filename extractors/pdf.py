"""A PDF's text as a page, so that a menu or a price list is read like any other."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

from lxml import etree

from extractors.page import Page, PageError
from extractors.prices import PRICE, is_bare_price

MOST_SHEETS, MOST_CHARACTERS_A_SHEET = 12, 10_000
"""A longer file is a catalogue or a report."""
MOST_LOOSE_PRICES = 300
_SIGNATURE_WITHIN = 1024

_LINE = re.compile(r"[^\r\n]*[^\s]")
_LEADER = re.compile(r"(?:[.·…_] ?){3,}")
_BROKEN_WORD = str.maketrans("", "", "\ufffe\x02")
"""PDFium's marks for a hyphen at the end of a line."""


@dataclass(slots=True)
class _Row:
    text: str
    left: float
    bottom: float
    top: float


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:_SIGNATURE_WITHIN].partition(b"<")[0]


def pdf_page(content: bytes, url: str) -> Page:
    """A paragraph for each printed line. PDFium must not be used by two threads at once."""
    import pypdfium2  # Few pages need it.

    root = etree.Element("html")
    body = etree.SubElement(root, "body")
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            for sheet in islice(document, MOST_SHEETS):
                for row in _with_their_prices(list(_rows(sheet.get_textpage()))):
                    for text in _columns(row.text):
                        etree.SubElement(body, "p").text = text
    except pypdfium2.PdfiumError:
        raise PageError("The PDF is damaged, or needs a password.") from None
    return Page(url, root)


def _rows(sheet: Any) -> Iterator[_Row]:
    count = min(sheet.count_chars(), MOST_CHARACTERS_A_SHEET)
    for line in _LINE.finditer(sheet.get_text_range(0, count) if count else ""):
        first = min(line.end() - len(line[0].lstrip()), count - 1)
        left, bottom, _, top = sheet.get_charbox(first, loose=True)
        written = _LEADER.sub(" ", line[0].translate(_BROKEN_WORD))
        if words := "".join(c if c.isprintable() else " " for c in written).split():
            yield _Row(" ".join(words), left, bottom, top)


def _with_their_prices(rows: list[_Row]) -> list[_Row]:
    """A column of prices is often drawn by itself. Each goes to the nearest text on its left."""
    loose = [row for row in rows if is_bare_price(row.text)][:MOST_LOOSE_PRICES]
    named = [row for row in rows if not is_bare_price(row.text)]
    for price in sorted(loose, key=lambda row: row.left):
        middle = (price.bottom + price.top) / 2
        beside = (row for row in named if row.bottom < middle < row.top and row.left < price.left)
        if item := max(beside, key=lambda row: row.left, default=None):
            item.text, price.text = f"{item.text} {price.text}", ""
    return [row for row in rows if row.text]


def _columns(text: str) -> Iterator[str]:
    """Items that are printed side by side may come as one line."""
    start = 0
    for price in PRICE.finditer(text):
        item, rest = text[start : price.end()], text[price.end() :].lstrip()
        if rest[:1].isupper() and not is_bare_price(item) and PRICE.search(rest):
            yield item
            start = price.end()
    yield text[start:]

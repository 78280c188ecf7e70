"""Turns a PDF's text into a page, so that a menu or a price list is read like any other."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

from lxml import etree

from extractors.html.lines import Element
from extractors.page import Page, PageError
from extractors.pdf_columns import day_columns
from extractors.prices import PRICE, is_bare_price

MAX_CHARS_PER_PDF_PAGE = 10_000
MAX_PDF_PAGES = 12
"""A longer file is a catalogue or a report."""
MAX_LOOSE_PRICES = 300
MAX_FONT_NAME_BYTES = 128
_MAX_SIGNATURE_OFFSET = 1024

_LINE = re.compile(r"[^\r\n]*[^\s]")
_NAME = re.compile(r"[^\W\d_]{3}")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)
_LEADER = re.compile(r"(?:[.·…_] ?){3,}")
_BROKEN_WORD = str.maketrans("", "", "\ufffe\x02")
"""PDFium marks a hyphen at the end of a line with these characters."""


@dataclass(slots=True)
class _Row:
    text: str
    left: float
    bottom: float
    top: float
    bold: str = ""
    """This is the start of the text, as far as it is bold."""


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:_MAX_SIGNATURE_OFFSET].partition(b"<")[0]


def pdf_page(content: bytes, url: str) -> Page:
    """Returns a page with a paragraph for each printed line.

    PDFium must not be used by two threads at once.
    """
    import pypdfium2  # Few pages need it.

    root = etree.Element("html")
    body = etree.SubElement(root, "body")
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            for sheet in islice(document, MAX_PDF_PAGES):
                _add_sheet(body, sheet.get_textpage())
    except pypdfium2.PdfiumError:
        raise PageError("The PDF is damaged, or needs a password.") from None
    return Page(url, root)


def _add_sheet(body: Element, sheet: Any) -> None:
    rows = list(_rows(sheet))
    by_day = day_columns(sheet, " ".join(row.text for row in rows))
    for text in by_day:
        _add_paragraph(body, _cleaned(text), "")
    if by_day:
        return
    for row in _with_their_prices(rows):
        for text in _columns(row.text):
            _add_paragraph(body, text, row.bold)


def _add_paragraph(body: Element, text: str, bold: str) -> None:
    paragraph = etree.SubElement(body, "p")
    if bold and text.startswith(bold):
        start = etree.SubElement(paragraph, "b")
        start.text, start.tail = bold, text[len(bold) :]
    else:
        paragraph.text = text


def _rows(sheet: Any) -> Iterator[_Row]:
    count = min(sheet.count_chars(), MAX_CHARS_PER_PDF_PAGE)
    if not count:
        return
    for line in _LINE.finditer(sheet.get_text_range(0, count)):
        first = min(line.end() - len(line[0].lstrip()), count - 1)
        left, bottom, _, top = sheet.get_charbox(first, loose=True)
        text = _cleaned(line[0])
        if text:
            yield _Row(text, left, bottom, top, _cleaned(_bold_start(sheet, line)))


def _bold_start(sheet: Any, line: re.Match[str]) -> str:
    from pypdfium2.raw import FPDFText_GetFontInfo

    font = ctypes.create_string_buffer(MAX_FONT_NAME_BYTES)
    end = 0
    for word in re.finditer(r"\S+", line[0]):
        font.value = b""
        FPDFText_GetFontInfo(sheet, line.start() + word.start(), font, len(font), None)
        if not _BOLD_FONT.search(font.value):
            break
        end = word.end()
    return line[0][:end]


def _cleaned(text: str) -> str:
    return " ".join(_printable(_LEADER.sub(" ", text.translate(_BROKEN_WORD))).split())


def _printable(text: str) -> str:
    """Returns the text with a space for each character that cannot be printed."""
    chars = []
    for char in text:
        if char.isprintable():
            chars.append(char)
        else:
            chars.append(" ")
    return "".join(chars)


def _with_their_prices(rows: list[_Row]) -> list[_Row]:
    """Joins each price that stands alone to the nearest text on its left.

    A column of prices is often drawn separately from its items.
    """
    prices, named = [], []
    for above, row in zip([None, *rows], rows, strict=False):
        if not is_bare_price(row.text):
            named.append(row)
        elif not (named and above is named[-1] and _is_wrapped(named[-1], row)):
            prices.append(row)
    for price in sorted(prices[:MAX_LOOSE_PRICES], key=lambda row: row.left):
        middle = (price.bottom + price.top) / 2
        beside = []
        for row in named:
            if row.bottom < middle < row.top and row.left < price.left and _NAME.search(row.text):
                beside.append(row)
        item = max(beside, key=lambda row: row.left, default=None)
        if item:
            item.text, price.text = f"{item.text} {price.text}", ""
    return [row for row in rows if row.text]


def _is_wrapped(above: _Row, row: _Row) -> bool:
    """Returns whether the row only goes on from the one above, in the same column."""
    height = row.top - row.bottom
    return abs(above.left - row.left) < height and 0 < above.bottom - row.bottom < 2 * height


def _columns(text: str) -> Iterator[str]:
    """Splits a line into priced items. Those printed side by side may come as one line."""
    start = 0
    for price in PRICE.finditer(text):
        item, rest = text[start : price.end()], text[price.end() :].lstrip()
        if rest[:1].isupper() and not is_bare_price(item) and PRICE.search(rest):
            yield item
            start = price.end()
    yield text[start:]

"""Text that a page ships as data, for its scripts to show: a menu, or all that the site says."""

import json
import re
from collections.abc import Iterator
from html import unescape
from itertools import islice

from lxml import etree

from extractors.html.lines import BLOCK_TAGS
from extractors.js_literals import LiteralReader
from extractors.page import Page

MAX_SHELL_CHARS = 400
"""A page that shows less text than this is a shell: it leaves its content to scripts."""
MAX_SOURCE_CHARS = 1_500_000
MAX_LITERALS = 40
MAX_VALUES = 40_000
MAX_DEPTH = 40
MAX_MARKUP_CHARS = 100_000
MAX_LINES = 1_000
MAX_LINE_CHARS = 2_000

# These are programmers' names for things, and the same in every language.
_NAMES = ("name", "title", "label", "dish", "item")
_DESCRIPTIONS = ("description", "desc", "ingredients", "details", "text")
_PRICE_KEY = re.compile(r"(?:formatted|display|base)?_?price|price_?(?:text|formatted)|cost|offers")
_CONTENT_KEY = re.compile(
    r"name|title|heading|text|body|content|description|ingredients|html|rendered|children"
    r"|(?:menu|dishe?|item|service|product|treatment|special|offering)s?|lunch"
)
_PHONE_KEY = re.compile(r"tel|(?:tele)?phone_?(?:number)?")
_MACHINERY_KEY = re.compile(
    r"i18n|l10n|locale|translat|messages|strings|labels|consent|cookie|gdpr|error|config|setting"
    r"|style|class|css|font|theme|analytics|tracking|countries|currencies|validat|experiment"
    r"|review|comment|author|breadcrumb|^@(?!graph)"
)
_SIGNS = {"EUR": "{} €", "USD": "${}", "GBP": "£{}"}

_IN_ATTRIBUTES = etree.XPath("//@data-page | //@data-props | //@data-react-props")
_LITERAL = re.compile(
    r"""[=(]\s{0,99}(?=\{\s{0,99}["']?[\w$-]{1,60}["']?\s?:|\[\s{0,99}(?:[{"']|\d,"))"""
    r"""|JSON\.parse\(("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
)
_NESTED_DATA = re.compile(r"""^(?:[0-9a-f]{1,4}:)?(?=\{"|\[[\[{"])(.+)""", re.MULTILINE)
"""Finds JSON in a string, also in the numbered rows that React streams."""
_BREAK = re.compile(rf"\n|</?(?:br|{'|'.join(sorted(BLOCK_TAGS))})\b[^<>]*>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_CODE = re.compile(r"[{}<>=\\_]|://|^[/#.$@]|\w\(|[a-z][A-Z]\w*[A-Z]|\S{40}|\d(?:px|rem)\b|%[sd]")
_PHRASE = re.compile(r"[^\W\d_]{2}\S* \S|^[^\W\d_a-z][^\W\d_A-Z]{2,}$")
_NUMBER = re.compile(r"\d{1,6}(?:\.\d+)?")
_WRITTEN_PRICE = re.compile(r"\D{0,8}\d.{0,12}")


def is_shell(page: Page) -> bool:
    return len(page.text) < MAX_SHELL_CHARS


def script_lines(page: Page) -> list[str]:
    """Returns the lines of data that the page does not show. An item and its price are one line.

    Beside a page's own text, data mostly configures its scripts, so only what is named as content
    is taken. In a shell, all that reads like words is taken.
    """
    return list(_collected(page).lines)


def priced_records(page: Page) -> list[tuple[str, str, str]]:
    """Returns the name, price and description of each item that the page does not show."""
    return _collected(page).records


def _collected(page: Page) -> "_Collector":
    collector = _Collector(page.text, takes_all=is_shell(page))
    for data, is_markup in _data(page):
        collector.visit(data, "", 0, items_only=is_markup)
    return collector


def filled_in(shell: Page) -> Page:
    """Returns the page with the lines of its data at its end. It takes over the shell's tree."""
    collected = _collected(shell)
    if not collected.lines:
        return shell
    names = {name for name, _price, _description in collected.records}
    holder = etree.SubElement(shell.root, "main")
    for line in collected.lines:
        paragraph = etree.SubElement(holder, "p")
        name = line.partition(" · ")[0]
        if name in names:  # Bold type tells the reader of items which words are the name.
            bold = etree.SubElement(paragraph, "b")
            bold.text, bold.tail = name, line.removeprefix(name)
        else:
            paragraph.text = line
    return Page(shell.url, shell.root)


def _data(page: Page) -> Iterator[tuple[object, bool]]:
    """Yields each value, and whether it is schema.org's markup, which has readers of its own."""
    chars_left = MAX_SOURCE_CHARS
    literals_left = MAX_LITERALS
    reader = LiteralReader()
    for script_type, source in _sources(page):
        if len(source) > chars_left:
            continue
        chars_left -= len(source)
        if "json" in script_type:
            yield _from_json(source), "ld+json" in script_type
        elif script_type in ("", "module") or "javascript" in script_type:
            for start in islice(_LITERAL.finditer(source), literals_left):
                literals_left -= 1
                literal = source[start.end() :]
                if start[1]:  # This is the string that JSON.parse is given.
                    literal = f"[{start[1]}]"
                yield _from_json(literal) or reader.read(literal), False


def _sources(page: Page) -> list[tuple[str, str]]:
    """Returns the type and text of each script and attribute with data, with JSON first."""
    sources = []
    for tag in page.tags("script"):
        sources.append((tag.get("type", "").lower(), tag.text or ""))
    for value in _IN_ATTRIBUTES(page.root):
        sources.append(("json", str(value)))
    return sorted(sources, key=lambda source: "json" not in source[0])


def _from_json(source: str) -> object:
    try:
        return json.JSONDecoder(strict=False).raw_decode(source.lstrip())[0]
    except (ValueError, RecursionError):
        return None


class _Collector:
    """Walks through data and gathers its lines, each once and in order."""

    def __init__(self, shown: str, takes_all: bool) -> None:
        self.lines: dict[str, None] = {}
        self.records: list[tuple[str, str, str]] = []
        self._shown = shown
        self._takes_all = takes_all
        self._values_left = MAX_VALUES

    def visit(self, value: object, key: str, depth: int, items_only: bool) -> None:
        self._values_left -= 1
        if self._values_left < 0 or depth > MAX_DEPTH or len(self.lines) >= MAX_LINES:
            return
        if isinstance(value, dict):
            self._visit_fields(_with_lower_keys(value), depth, items_only)
        elif isinstance(value, list):
            for element in value:
                self.visit(element, key, depth + 1, items_only)
        elif isinstance(value, str):
            self._visit_text(value, key, depth, items_only)

    def _visit_fields(self, fields: dict[str, object], depth: int, items_only: bool) -> None:
        if self._take_item(fields):
            return
        for key, value in fields.items():
            if not _MACHINERY_KEY.search(key):
                self.visit(value, key, depth + 1, items_only)

    def _visit_text(self, text: str, key: str, depth: int, items_only: bool) -> None:
        if text and _PHONE_KEY.fullmatch(key):
            text = f"Tel. {text}"
        rows = _NESTED_DATA.findall(text)
        for row in rows:
            self.visit(_from_json(row), "", depth + 1, items_only)
        if rows or items_only:
            return
        if self._takes_all or _CONTENT_KEY.fullmatch(key):
            for line in _plain_lines(text):
                if _reads_like_words(line) and line not in self._shown:
                    self.lines[line] = None

    def _take_item(self, fields: dict[str, object]) -> bool:
        """Takes a name with a price as one line, and returns whether the fields were that."""
        price = _price(fields)
        if not price:
            return False
        name = _first_text(fields, _NAMES)
        if name and name not in self._shown:
            parts = (name, price, _first_text(fields, _DESCRIPTIONS))
            self.records.append(parts)
            self.lines[" · ".join(filter(None, parts))] = None
        return bool(name)


def _with_lower_keys(fields: dict[object, object]) -> dict[str, object]:
    return {str(key).lower(): value for key, value in fields.items()}


def _first_text(fields: dict[str, object], keys: tuple[str, ...]) -> str:
    for key in keys:
        value = fields.get(key)
        if value and isinstance(value, str):
            return " ".join(_plain_lines(value))
    return ""


def _price(fields: dict[str, object]) -> str:
    """Returns the price as a menu would write it, or nothing if the fields have none."""
    value = _price_field(fields)
    if value and isinstance(value, list):
        value = value[0]
    if isinstance(value, dict):
        fields = _with_lower_keys(value)
        value = fields.get("price") or fields.get("amount") or fields.get("value")
    if type(value) not in (str, int, float):
        return ""
    written = " ".join(_plain_lines(str(value)))
    if _NUMBER.fullmatch(written):
        currency = _first_text(fields, ("pricecurrency", "currency", "currencycode"))
        return _format_price(written, currency[:3])
    if _WRITTEN_PRICE.fullmatch(written):
        return written
    return ""


def _price_field(fields: dict[str, object]) -> object:
    for key, value in fields.items():
        if _PRICE_KEY.fullmatch(key):
            return value
    return None


def _format_price(amount: str, currency: str) -> str:
    if "." in amount:
        amount = f"{float(amount):.2f}"
    if currency.upper() in _SIGNS:
        return _SIGNS[currency.upper()].format(amount)
    return f"{amount} {currency}".strip()


def _plain_lines(markup: str) -> Iterator[str]:
    for piece in _BREAK.split(markup[:MAX_MARKUP_CHARS]):
        text = unescape(_TAG.sub("", piece))[:MAX_LINE_CHARS]
        if not text.isprintable():
            text = "".join(char if char.isprintable() else " " for char in text)
        words = text.split()
        if words:
            yield " ".join(words)


def _reads_like_words(line: str) -> bool:
    return bool(_PHRASE.search(line)) and not _CODE.search(line)

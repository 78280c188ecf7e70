"""Text that a page ships as data, for its scripts to show: a menu, or all that the site says."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from itertools import islice

import chompjs
from lxml import etree

from extractors.html.lines import BLOCK_TAGS
from extractors.page import Page

LONGEST_SHELL = 400
"""A page that shows less text than this leaves its content to scripts."""
MOST_SOURCE, MOST_LITERALS, MOST_VALUES, MOST_DEPTH = 1_500_000, 40, 40_000, 40
MOST_LINES, LONGEST_LINE = 1_000, 2_000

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
"""JSON in a string, also in the numbered rows that React streams."""
_BREAK = re.compile(rf"\n|</?(?:br|{'|'.join(sorted(BLOCK_TAGS))})\b[^<>]*>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_CODE = re.compile(r"[{}<>=\\_]|://|^[/#.$@]|\w\(|[a-z][A-Z]\w*[A-Z]|\S{40}|\d(?:px|rem)\b|%[sd]")
_PHRASE = re.compile(r"[^\W\d_]{2}\S* \S|^[^\W\d_a-z][^\W\d_A-Z]{2,}$")
_NUMBER = re.compile(r"\d{1,6}(?:\.\d+)?")


def is_shell(page: Page) -> bool:
    return len(page.text) < LONGEST_SHELL


def script_lines(page: Page) -> list[str]:
    """Those that the page does not show itself. An item and its price are one line.

    Beside a page's own text, data is mostly the machinery's, so only what is named as content is
    taken. In a shell, all that reads like words is.
    """
    collector = _Collector(page.text, takes_all=is_shell(page))
    for data, is_markup in _data(page):
        collector.visit(data, "", 0, items_only=is_markup)
    return list(collector.lines)


def filled_in(shell: Page, lines: list[str]) -> Page:
    """The page with these lines at its end. It takes over the shell's tree."""
    holder = etree.SubElement(shell.root, "main")
    for line in lines:
        etree.SubElement(holder, "p").text = line
    return Page(shell.url, shell.root)


def _data(page: Page) -> Iterator[tuple[object, bool]]:
    """Each value, and whether it is schema.org's markup, which has readers of its own."""
    room, tries = MOST_SOURCE, MOST_LITERALS
    sources = [(tag.get("type", "").lower(), tag.text or "") for tag in page.tags("script")]
    sources += [("json", str(value)) for value in _IN_ATTRIBUTES(page.root)]
    for kind, source in sorted(sources, key=lambda one: "json" not in one[0]):
        if len(source) > room:
            continue
        room -= len(source)
        if "json" in kind:
            yield _from_json(source), "ld+json" in kind
        elif kind in ("", "module") or "javascript" in kind:
            for start in islice(_LITERAL.finditer(source), tries):
                tries -= 1
                yield _from_literal(f"[{start[1]}]" if start[1] else source[start.end() :]), False


def _from_json(source: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.JSONDecoder(strict=False).raw_decode(source.lstrip())[0]
    return None


def _from_literal(source: str) -> object:
    with suppress(ValueError, RecursionError):
        return _from_json(source) or chompjs.parse_js_object(
            source, loader_kwargs={"strict": False}
        )
    return None


class _Collector:
    def __init__(self, shown: str, takes_all: bool) -> None:
        self.lines: dict[str, None] = {}
        self._shown, self._takes_all = shown, takes_all
        self._room = MOST_VALUES

    def visit(self, value: object, key: str, depth: int, items_only: bool) -> None:
        self._room -= 1
        if self._room < 0 or depth > MOST_DEPTH or len(self.lines) >= MOST_LINES:
            return
        inner: list[tuple[str, object]] = []
        if isinstance(value, dict):
            fields = {str(name).lower(): field for name, field in value.items()}
            if not self._take_item(fields):
                inner = [pair for pair in fields.items() if not _MACHINERY_KEY.search(pair[0])]
        elif isinstance(value, list):
            inner = [(key, each) for each in value]
        elif isinstance(value, str):
            value = f"Tel. {value}" if _PHONE_KEY.fullmatch(key) and value else value
            inner = [("", _from_json(row)) for row in _NESTED_DATA.findall(value)]
            if not (inner or items_only) and (self._takes_all or _CONTENT_KEY.fullmatch(key)):
                self.lines |= {line: None for line in _readable(value) if line not in self._shown}
        for name, field in inner:
            self.visit(field, name, depth + 1, items_only)

    def _take_item(self, fields: dict[str, object]) -> bool:
        price = _price(fields)
        name = price and _first_text(fields, _NAMES)
        if name and name not in self._shown:
            parts = (name, price, _first_text(fields, _DESCRIPTIONS))
            self.lines[" · ".join(filter(None, parts))] = None
        return bool(name)


def _first_text(fields: dict[str, object], keys: tuple[str, ...]) -> str:
    values = (fields.get(key) for key in keys)
    return next((" ".join(_plain(one)) for one in values if isinstance(one, str) and one), "")


def _price(fields: dict[str, object]) -> str:
    value = next((field for key, field in fields.items() if _PRICE_KEY.fullmatch(key)), None)
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        fields = {str(name).lower(): field for name, field in value.items()}
        value = fields.get("price") or fields.get("amount") or fields.get("value")
    written = " ".join(_plain(str(value))) if type(value) in (str, int, float) else ""
    if not _NUMBER.fullmatch(written):
        return written if re.fullmatch(r"\D{0,8}\d.{0,12}", written) else ""
    amount = f"{float(written):.2f}" if "." in written else written
    currency = _first_text(fields, ("pricecurrency", "currency", "currencycode"))[:3]
    return _SIGNS.get(currency.upper(), "").format(amount) or f"{amount} {currency}".strip()


def _plain(markup: str) -> Iterator[str]:
    for piece in _BREAK.split(markup[: MOST_LINES * 100]):
        text = unescape(_TAG.sub("", piece))[:LONGEST_LINE]
        if not text.isprintable():
            text = "".join(c if c.isprintable() else " " for c in text)
        if words := text.split():
            yield " ".join(words)


def _readable(markup: str) -> Iterator[str]:
    return (line for line in _plain(markup) if _PHRASE.search(line) and not _CODE.search(line))

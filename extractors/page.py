"""Decodes, parses and walks a page once. Every extractor works from the result."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from string import punctuation

from lxml import etree
from w3lib.encoding import html_to_unicode

from extractors.html.lines import Element, Line, Walk
from extractors.html.urls import web_url

MAX_PAGE_BYTES = 10_000_000
MAX_ELEMENTS = 200_000
MAX_ATTRIBUTES = 500
"""This limits one tag. Parsing time grows with the square of the number, so it is checked first."""
_ATTRIBUTES = rf"""(?: [\s/]*+ [^\s/>][^\s/>=]*+ (?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+
    ){{0,{MAX_ATTRIBUTES}}}+ [\s/]*+ (?:>|\Z)"""
_PLAIN_TAG = r"""(?:[^>=]{0,40}+="[^"]*+"){0,20}+ [^>=]{0,40}+ >"""  # The usual case, quickly.
_WITHIN_LIMIT = re.compile(
    rf"""(?: [^<]*+ < (?: (?![a-zA-Z])
        | (?i:script)\b {_ATTRIBUTES} (?:[^<]*+<(?!/(?i:script)))*+
        | {_PLAIN_TAG} | [^\s/>]++ {_ATTRIBUTES} ))*+ [^<]*+""".encode(),
    re.VERBOSE,
)
# Browsers show what follows these tags; lxml would drop it.
_DOCUMENT_END = re.compile(rb"</(?i:body|html)>")
_PUNCTUATION_AS_SPACES = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
_WIDE_PUNCTUATION = re.compile(rb"\xe2..|\xc2[^\xad]|\xf0\x9f..")
"""This matches dashes, quotes, arrows and emoji in UTF-8."""


class PageError(Exception):
    """The page cannot be read; the message says why in one line."""


@dataclass(slots=True)
class Link:
    element: Element
    href: str
    """This is the URL as written. `Page.resolve` makes it absolute, which is too slow for all
    links.
    """
    text: str
    line: int


def _decode(html: bytes, content_type: str | None) -> str:
    """Decodes a page as it declares, unless its bytes show that it is or is not in UTF-8."""
    if not html.isascii():
        with suppress(UnicodeDecodeError):
            return html.decode("utf-8-sig")
    encoding, text = html_to_unicode(content_type, html)
    if encoding == "utf-8" and "\ufffd" in text and text.replace("\ufffd", "").isascii():
        return html.decode("cp1252", "replace")
    return text


class Page:
    """A page's tree, and its visible text as numbered lines. Extractors never change either."""

    def __init__(self, url: str, root: Element, source: bytes | None = None) -> None:
        self.url = url
        self.root = root
        self._source = source
        self._walk = Walk(root)
        self.lines: list[Line] = self._walk.lines

    @classmethod
    def parse(cls, html: bytes | str, url: str = "", content_type: str | None = None) -> "Page":
        """Parses HTML. Raises PageError if the page is past one of the limits."""
        if len(html) > MAX_PAGE_BYTES:
            raise PageError(f"The page is larger than {MAX_PAGE_BYTES // 1_000_000} MB.")
        text = html if isinstance(html, str) else _decode(html, content_type)
        # huge_tree lifts the nesting limit from 256, which unclosed <font> tags reach, to 2,048.
        parser = etree.HTMLParser(
            encoding="utf-8",
            remove_comments=True,
            remove_pis=True,
            huge_tree=True,
            collect_ids=False,
        )
        source = _DOCUMENT_END.sub(b"", text.encode("utf-8", "replace"))
        if len(source) > 2 * MAX_ELEMENTS and source.count(b"<") > 2 * MAX_ELEMENTS:
            raise PageError(f"The page has more than {MAX_ELEMENTS:,} elements.")
        if not _WITHIN_LIMIT.fullmatch(source):
            raise PageError(f"A tag of the page has more than {MAX_ATTRIBUTES} attributes.")
        root = etree.fromstring(source, parser)
        if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
            raise PageError("The page's elements are nested too deeply.")
        if root is None:
            root = etree.Element("html")
        return cls(url, root, source)

    @classmethod
    def of_lines(cls, texts: Iterable[str], url: str = "") -> "Page":
        """Returns plain text as a page without markup. Blank lines are left out."""
        page, start = cls(url, etree.Element("html")), 0
        for raw in texts:
            text = " ".join(raw.split())
            if not text:
                continue
            page.lines.append(Line(len(page.lines), text, start, page.root, 0, 1))
            start += len(text) + 1
        return page

    @cached_property
    def text(self) -> str:
        """Returns the lines, joined by line feeds."""
        return "\n".join([line.text for line in self.lines])

    @cached_property
    def lower_text(self) -> str:
        """Returns `text` in lower case, with the same offsets."""
        # "İ" is the only letter that gets longer in lower case.
        return self.text.replace("İ", "I").lower()

    @cached_property
    def title(self) -> str:
        titles = self.tags("title")
        if not titles:
            return ""
        return " ".join((titles[0].text or "").split())

    @cached_property
    def main_heading(self) -> range:
        """Returns the lines of the first h1 that has text, or an empty range."""
        for heading in self.tags("h1"):
            lines = self.span(heading)
            if lines:
                return lines
        return range(0)

    @cached_property
    def meta(self) -> dict[str, str]:
        """Returns each meta tag's first content, by its name or property in lower case."""
        found: dict[str, str] = {}
        for tag in self.tags("meta"):
            key = tag.get("property") or tag.get("name") or tag.get("http-equiv")
            if not key:
                continue
            content = " ".join(tag.get("content", "").split())
            if content:
                found.setdefault(key.strip().lower(), content)
        return found

    @cached_property
    def language(self) -> str | None:
        """Returns the declared language without its region, such as "fi"."""
        declared = self.root.get("lang") or self.meta.get("content-language", "")
        return declared.strip()[:2].lower() or None

    @cached_property
    def links(self) -> list[Link]:
        return [Link(*anchor) for anchor in self._walk.anchors]

    @cached_property
    def base_url(self) -> str:
        bases = self.tags("base")
        if not bases:
            return self.url
        declared = bases[0].get("href")
        return (declared and web_url(declared, self.url)) or self.url

    def tags(self, name: str) -> list[Element]:
        """Returns the elements of one of INDEXED_TAGS, in order, except those in hidden tags."""
        return self._walk.by_tag[name]

    def may_have(self, markup: str) -> bool:
        """Returns whether the source may contain this lower-case text.

        If it does not, the caller need not search the tree.
        """
        return not self._lower_source or markup.encode() in self._lower_source

    @cached_property
    def _lower_source(self) -> bytes | None:
        return self._source and self._source.lower()

    def resolve(self, href: str) -> str | None:
        """Returns the absolute form of a link on this page, or None if it is not http or https."""
        return web_url(href, self.base_url)

    def span(self, element: Element) -> range:
        """Returns the lines that the element's text is on.

        For an element without text the range is empty, and its start is the element's position.
        """
        spans = self._walk.spans
        span = spans.get(element)
        if span is not None:
            return span
        for ancestor in element.iterancestors():
            if ancestor in spans:
                start = spans[ancestor].start
                return range(start, start)
        return range(0)

    def text_of(self, lines: range) -> str:
        return "\n".join([line.text for line in self.lines[lines.start : lines.stop]])

    def lines_with(self, words: frozenset[bytes]) -> list[Line]:
        """Returns the lines that may have one of the words, which are given in lower case.

        A page that has none of them costs only one pass.
        """
        text = _WIDE_PUNCTUATION.sub(b" ", self.lower_text.encode(errors="replace"))
        text = text.translate(_PUNCTUATION_AS_SPACES)
        found = words.intersection(text.split())
        if not found:
            return []
        rows = zip(self.lines, text.split(b"\n"), strict=True)
        lines = []
        for line, row in rows:
            if not found.isdisjoint(row.split()):
                lines.append(line)
        return lines

    def line_at(self, offset: int) -> Line:
        """Returns the line that holds `text[offset]`."""
        return self.lines[bisect_right(self.lines, offset, key=lambda line: line.start) - 1]

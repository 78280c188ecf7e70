"""A page decoded, parsed and walked once. Every extractor works from the result."""

import re
from bisect import bisect_right
from collections.abc import Iterable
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
"""On one tag. Parsing takes the square of their number in time, so they are counted first."""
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
"""In UTF-8: dashes, quotes, arrows and emoji."""


class PageError(Exception):
    """The page cannot be read; the message says why in one line."""


@dataclass(slots=True)
class Link:
    element: Element
    href: str
    """As written. `Page.resolve` makes it absolute, which is too slow to do for every link."""
    text: str
    line: int


class Page:
    """The tree, and its visible text as numbered lines. Extractors never change either."""

    def __init__(self, url: str, root: Element, source: bytes | None = None) -> None:
        self.url = url
        self.root = root
        self._source = source
        self._walk = Walk(root)
        self.lines: list[Line] = self._walk.lines

    @classmethod
    def parse(cls, html: bytes | str, url: str = "", content_type: str | None = None) -> "Page":
        if len(html) > MAX_PAGE_BYTES:
            raise PageError(f"The page is larger than {MAX_PAGE_BYTES // 1_000_000} MB.")
        text = html if isinstance(html, str) else html_to_unicode(content_type, html)[1]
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
        return cls(url, etree.Element("html") if root is None else root, source)

    @classmethod
    def of_lines(cls, texts: Iterable[str], url: str = "") -> "Page":
        """Plain text as a page with no markup. Blank lines are left out."""
        page, start = cls(url, etree.Element("html")), 0
        for text in filter(None, (" ".join(text.split()) for text in texts)):
            page.lines.append(Line(len(page.lines), text, start, page.root, 0, 1))
            start += len(text) + 1
        return page

    @cached_property
    def text(self) -> str:
        """The lines, joined by line feeds."""
        return "\n".join([line.text for line in self.lines])

    @cached_property
    def lower_text(self) -> str:
        """With the same offsets: "İ" is the one letter whose lower case is longer."""
        return self.text.replace("İ", "I").lower()

    @cached_property
    def title(self) -> str:
        return next((" ".join((title.text or "").split()) for title in self.tags("title")), "")

    @cached_property
    def meta(self) -> dict[str, str]:
        """Each meta tag's first content, by its name or property in lower case."""
        found: dict[str, str] = {}
        for tag in self.tags("meta"):
            key = tag.get("property") or tag.get("name") or tag.get("http-equiv")
            if key and (content := " ".join(tag.get("content", "").split())):
                found.setdefault(key.strip().lower(), content)
        return found

    @cached_property
    def language(self) -> str | None:
        """The declared language without its region, such as "fi"."""
        declared = self.root.get("lang") or self.meta.get("content-language", "")
        return declared.strip()[:2].lower() or None

    @cached_property
    def links(self) -> list[Link]:
        return [Link(*anchor) for anchor in self._walk.anchors]

    @cached_property
    def base_url(self) -> str:
        declared = next((tag.get("href") for tag in self.tags("base")), None)
        return (declared and web_url(declared, self.url)) or self.url

    def tags(self, name: str) -> list[Element]:
        """The elements of one of INDEXED_TAGS, in order, but for those inside unseen elements."""
        return self._walk.by_tag[name]

    def may_have(self, markup: str) -> bool:
        """Whether the source has this lower-case text. A no spares a search of the whole tree."""
        return not self._lower_source or markup.encode() in self._lower_source

    @cached_property
    def _lower_source(self) -> bytes | None:
        return self._source and self._source.lower()

    def resolve(self, href: str) -> str | None:
        """The absolute form of a link on this page, if that is http or https."""
        return web_url(href, self.base_url)

    def span(self, element: Element) -> range:
        """The lines that the element's text is on. Without text, `start` still tells its place."""
        spans = self._walk.spans
        if (span := spans.get(element)) is not None:
            return span
        start = next((spans[up].start for up in element.iterancestors() if up in spans), 0)
        return range(start, start)

    def text_of(self, lines: range) -> str:
        return "\n".join([line.text for line in self.lines[lines.start : lines.stop]])

    def lines_with(self, words: frozenset[bytes]) -> list[Line]:
        """Those that may have one of the words, given in lower case. Most pages cost one pass."""
        text = _WIDE_PUNCTUATION.sub(b" ", self.lower_text.encode(errors="replace"))
        text = text.translate(_PUNCTUATION_AS_SPACES)
        if not (found := words.intersection(text.split())):
            return []
        rows = zip(self.lines, text.split(b"\n"), strict=True)
        return [line for line, row in rows if not found.isdisjoint(row.split())]

    def line_at(self, offset: int) -> Line:
        """The line that holds `text[offset]`."""
        return self.lines[bisect_right(self.lines, offset, key=lambda line: line.start) - 1]

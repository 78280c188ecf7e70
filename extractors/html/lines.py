"""Walks a page's tree once, and cuts its visible text where a browser would start a new line."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from gazetteer.locales import languages

Element: TypeAlias = etree._Element

BLOCK_TAGS = frozenset(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main
    menu nav ol p pre section summary table tbody td tfoot th thead tr ul""".split()
)
UNSEEN_TAGS = frozenset(
    """audio canvas datalist iframe noembed noframes script select style svg template textarea
    title video""".split()
)
INDEXED_TAGS = "base frame h1 iframe img link meta script style time title".split()
"""The walk collects these, since each search of the tree would cost a tenth of parsing it."""
_INLINE, _BLOCK, _ANCHOR, _BREAK, _UNSEEN = range(5)
_KINDS: dict[object, int] = {
    **dict.fromkeys(BLOCK_TAGS, _BLOCK),
    **dict.fromkeys(UNSEEN_TAGS, _UNSEEN),
    "a": _ANCHOR,
    "br": _BREAK,
}
_ICON_FONT = re.compile(r"(?:material|google)-(?:icons?|symbols)|\b(?:mat|md|q)-icon\b")
_ICON_NAME = re.compile(r"\s*+[a-z0-9]++(_[a-z0-9_]++)?\s*+")
_ORDINAL_ENDING = re.compile(rf"{languages.any_as_written('text.ordinal_suffixes')}(?![\w@.-])")


@dataclass(slots=True)
class Line:
    """Text between two block boundaries or line breaks. Each table cell is at least one line."""

    index: int
    text: str
    """White space is collapsed, and the text is never empty."""
    start: int
    """This is the line's offset in `Page.text`."""
    element: Element
    """This is the innermost block element around the line."""
    link_length: int
    """This counts the line's characters that are inside links."""
    text_nodes: int


def parts_words(before: str, after: str) -> bool:
    """Returns whether the texts of two adjacent elements need a space between them.

    A style sheet separates <span>7</span><span>80100</span>, but not the halves of one word.
    """
    if before.isdigit() and _ORDINAL_ENDING.match(after):
        return False
    return after[0].isalnum() and not (before.isalpha() and after[0].islower())


def is_icon_name(text: str, element: Element) -> bool:
    """Returns whether the element's text is a word that an icon font draws as a picture."""
    name = _ICON_NAME.fullmatch(text)
    if not name:
        return False
    tag, classes = element.tag, element.get("class", "")
    has_icon_class = "icon" in classes
    is_hidden = element.get("aria-hidden") == "true"
    has_underscore = bool(name[1])
    if has_icon_class and (is_hidden or has_underscore):
        return True
    if is_hidden and (tag == "i" or has_underscore):
        return True
    return bool(_ICON_FONT.search(f"{tag!s} {classes}"))


class Walk:
    """Visits each element once, and notes the lines, the links and where each element lies."""

    def __init__(self, root: Element) -> None:
        self.lines: list[Line] = []
        self.anchors: list[tuple[Element, str, str, int]] = []
        """Each link has its element, its URL, its text and its first line."""
        self.spans: dict[Element, range] = {}
        self.by_tag: dict[object, list[Element]] = {tag: [] for tag in INDEXED_TAGS}
        self._visit(root)

    def _visit(self, root: Element) -> None:  # noqa: C901 - calls would slow it
        lines, spans, by_tag, kind_of = self.lines, self.spans, self.by_tag, _KINDS.get
        block = root
        opened: list[tuple[int, int, Element]] = []
        """Each open element has its kind, its first line and the block around it."""
        pieces: list[str] = []
        link_pieces: list[str] | None = None
        count = offset = link_length = 0
        href, abuts_sibling = "", False
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            is_start = event == "start"
            if is_start:
                tag = element.tag
                kind = kind_of(tag, _INLINE)
                if tag in by_tag:
                    by_tag[tag].append(element)
            else:
                kind, first, outer = opened.pop()
            if pieces and (kind == _BLOCK or (kind == _BREAK and is_start)):
                line = " ".join("".join(pieces).split())
                link_length = link_length and min(link_length, len(line))
                lines.append(Line(count, line, offset, block, link_length, len(pieces)))
                count, offset = count + 1, offset + len(line) + 1
                pieces, link_length = [], 0
                if link_pieces:
                    link_pieces.append(" ")
            if is_start:
                opened.append((kind, count, block))
                if kind == _UNSEEN:
                    walker.skip_subtree()
                    continue
                text = element.text
                if kind == _BLOCK:
                    block = element
                elif kind == _ANCHOR:
                    target = element.get("href")
                    if target is not None:
                        href, link_pieces = target.strip(), []
                if text and text.islower() and is_icon_name(text, element):
                    text = " "
            else:
                if kind == _ANCHOR and link_pieces is not None:
                    label = " ".join("".join(link_pieces).split())
                    self.anchors.append((element, href, label, first))
                    link_pieces = None
                spans[element] = range(first, count + 1 if pieces else count)
                block, text = outer, element.tail
                abuts_sibling = not text
            if text and (pieces or not text.isspace()):
                if abuts_sibling and pieces and parts_words(pieces[-1][-1], text):
                    text = " " + text
                pieces.append(text)
                if link_pieces is not None:
                    link_pieces.append(text)
                    link_length += len(text.strip())
                abuts_sibling = False

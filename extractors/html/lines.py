"""The one walk over a page's tree: its visible text, cut where a browser would start a new line."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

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
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th|er|e|ème)(?![\w@.-])")


@dataclass(slots=True)
class Line:
    """Text between two block boundaries or line breaks. Each table cell is at least one line."""

    index: int
    text: str
    """With white space collapsed; never empty."""
    start: int
    """Where it begins in `Page.text`."""
    element: Element
    """The innermost block element around it."""
    link_length: int
    """How many of its characters are inside links."""
    pieces: list[str]
    """Its text nodes, as written."""


def parts_words(before: str, after: str) -> bool:
    """Style sheets part <span>7</span><span>80100</span>, but not the halves of one word."""
    if before.isdigit() and _ORDINAL_ENDING.match(after):
        return False
    return after[0].isalnum() and not (before.isalpha() and after[0].islower())


class Walk:
    """Visits each element once, and notes the lines, the links and where each element lies."""

    def __init__(self, root: Element) -> None:
        self.lines: list[Line] = []
        self.anchors: list[tuple[Element, str]] = []
        self.spans: dict[Element, tuple[int, int]] = {}
        self._blocks = [root]
        self._pieces: list[str] = []
        self._link_length = 0
        self._offset = 0
        self._link_pieces: list[str] | None = None
        self._visit(root)

    def _visit(self, root: Element) -> None:  # noqa: C901 - the hot loop; calls would slow it
        lines, spans, blocks = self.lines, self.spans, self._blocks
        first_lines: list[int] = []
        abuts_sibling = False
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            tag = element.tag
            if event == "start":
                if tag in BLOCK_TAGS:
                    if self._pieces:
                        self._end_line()
                    blocks.append(element)
                elif tag == "a" and element.get("href") is not None:
                    self._link_pieces = []
                elif tag == "br" and self._pieces:
                    self._end_line()
                first_lines.append(len(lines))
                if tag in UNSEEN_TAGS:
                    walker.skip_subtree()
                    continue
                text = element.text
            else:
                if tag in BLOCK_TAGS:
                    if self._pieces:
                        self._end_line()
                    blocks.pop()
                elif tag == "a" and self._link_pieces is not None:
                    self.anchors.append((element, " ".join("".join(self._link_pieces).split())))
                    self._link_pieces = None
                spans[element] = (first_lines.pop(), len(lines) + bool(self._pieces))
                text = element.tail
                abuts_sibling = not text
            if text and (self._pieces or not text.isspace()):
                if abuts_sibling and self._pieces and parts_words(self._pieces[-1][-1], text):
                    text = " " + text
                self._pieces.append(text)
                if self._link_pieces is not None:
                    self._link_pieces.append(text)
                    self._link_length += len(text.strip())
                abuts_sibling = False

    def _end_line(self) -> None:
        text = " ".join("".join(self._pieces).split())
        link_length = self._link_length and min(self._link_length, len(text))
        self.lines.append(
            Line(len(self.lines), text, self._offset, self._blocks[-1], link_length, self._pieces)
        )
        self._offset += len(text) + 1
        self._pieces, self._link_length = [], 0
        if self._link_pieces:
            self._link_pieces.append(" ")

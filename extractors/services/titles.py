"""Finds and scores the texts that may be the name of an address's entry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from lxml import etree

from extractors.html.lines import BLOCK_TAGS, Element, Line
from extractors.names.text import (
    MAX_NAME_CHARS,
    capitalised_runs,
    core_name_key,
    is_capitalised,
    is_generic,
    plain_words,
    segments,
    tidy,
)
from extractors.names.vocabulary import JOINING_WORDS
from extractors.page import Page
from extractors.services.vocabulary import LINKING_WORDS, NAME_CLASS, NAME_LABELS
from gazetteer.lookup import Address

# These say how strongly each style marks a name. They were set on the test layouts, and checked on
# the directories of the evaluation pages.
STYLE_SCORES = {
    "h1": 2.0, "h2": 3.4, "h3": 3.2, "h4": 3.0, "h5": 2.8, "h6": 2.8, "dt": 2.5, "summary": 2.5,
    "labelled": 5.0, "name class": 2.5, "bold": 2.0, "link": 1.5, "plain": 0.5,
}  # fmt: skip
SAME_LINE_BONUS = 1.5
SAME_LINE_STYLE = "same line"
MAX_USUAL_WORDS = 5
EXTRA_WORD_PENALTY = 0.3
SENTENCE_PENALTY = 3.0
"""Text wholly in lower case gets all of this, and other text gets it in proportion."""
MAX_WORDS = 10
MAX_CHARS_BEFORE_ADDRESS = 1500
STREET_STEM_CHARS = 6
MAX_CHARS_TO_NUMBER = 16

_NUMBERING = re.compile(r"^(?:#\d{1,3}[.:)]?|\d{1,3}[.):]|\d{1,3} [-–—]|No\. ?\d{1,3}[.:]?) +")
_DETAIL = re.compile(
    r"\w@\w|://|^www\.|\d[\d ()./-]{5,}\d|[$€£%]|\d ?[-–] ?\d|^[a-z\d-]+\.[a-z.]{2,6}$"
)
_REMARK = re.compile(r" \([^()]*\)$")
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "dt", "summary"))


@dataclass(slots=True)
class Title:
    text: str
    line: int
    style: tuple[str, ...]
    """This is the same for the titles of entries that were made from one template."""
    scores: dict[str, float] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return sum(self.scores.values())

    @property
    def kind(self) -> tuple[str, ...]:
        """Returns a looser form of the style, which even a list typed by hand keeps to."""
        if SAME_LINE_STYLE in self.style:
            return (SAME_LINE_STYLE,)
        if self.is_styled:
            return self.style[:1]
        return self.style

    @property
    def is_styled(self) -> bool:
        return self.style[0] != "plain"


class TitleReader:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._read_up_to: dict[int, int] = {}
        """For a line with several addresses, this holds the offset after the last one read."""
        self._line_starts: dict[Element, dict[int, tuple[str, str]]] = {}

    def of_line(self, line: Line) -> Title | None:
        """Returns the name that a line without an address consists of, or begins with."""
        style, text = self._styled_start(line)
        return self._title(text, line, style)

    def before_address(self, line: Line, address: Address) -> Title | None:
        """Returns the name in "Acme, 12 High Street" or "Acme is at 12 High Street"."""
        is_first_on_line = line.index not in self._read_up_to
        start = self._read_up_to.get(line.index, 0)
        before = line.text[start : start + MAX_CHARS_BEFORE_ADDRESS]
        before = before[: _address_start(before, address)]
        self._read_up_to[line.index] = start + len(before) + len(address.street or "")
        style, text = "plain", ""
        if is_first_on_line:
            style, text = self._styled_start(line)
        if style == "plain" or len(text) > len(before):
            text = _name_before(before, is_first_on_line)
        title = self._title(text, line, style)
        if title:
            title.style = (title.style[0], SAME_LINE_STYLE)
            title.scores["on the address's line"] = SAME_LINE_BONUS
        return title

    def _title(self, text: str, line: Line, style: str) -> Title | None:
        text = _NUMBERING.sub("", text[: 4 * MAX_NAME_CHARS])
        if text.startswith("©"):
            return None
        parts = segments(text)
        if not parts:
            return None
        if len(parts) > 1 and core_name_key(parts[0]) in NAME_LABELS:
            style, parts = "labelled", parts[1:]
        elif line.element.tag == "td" and _is_in_name_column(line.element):
            style = "labelled"
        name = tidy(_REMARK.sub("", parts[0]))
        words = name.split()
        if not 0 < len(words) <= MAX_WORDS or len(name) > MAX_NAME_CHARS:
            return None
        if _DETAIL.search(name) or is_generic(name) or len(core_name_key(name)) < 2:
            return None
        lower_case = 0
        for word in words:
            if word.isalpha() and word not in JOINING_WORDS and not is_capitalised(word):
                lower_case += 1
        lower_share = lower_case / len(words)
        scores = {
            style: STYLE_SCORES[style],
            "reads as a sentence": -SENTENCE_PENALTY * lower_share,
        }
        scores["long"] = -EXTRA_WORD_PENALTY * max(0, len(words) - MAX_USUAL_WORDS)
        template: tuple[str, ...] = (style, str(line.element.tag))
        classes = line.element.get("class", "").split()
        if classes:
            template += (classes[0].rstrip("0123456789"),)
        return Title(name, line.index, template, scores)

    def _styled_start(self, line: Line) -> tuple[str, str]:
        """Returns the style in which the line begins, and the text that has that style."""
        element = line.element
        if element.tag in _HEADINGS:
            return str(element.tag), line.text
        if element not in self._line_starts:
            self._line_starts[element] = dict(reversed(list(self._inline_starts(element))))
        style, text = self._line_starts[element].get(line.index, ("plain", line.text))
        if core_name_key(text[:MAX_NAME_CHARS]) in NAME_LABELS:
            return "plain", line.text
        if NAME_CLASS.search(element.get("class", "").lower()):
            return "name class", text
        if style == "plain" and line.link_length == len(text):
            return "link", text
        return style, text

    def _inline_starts(self, block: Element) -> Iterator[tuple[int, tuple[str, str]]]:
        """Yields the index, style and styled text of each line that begins with emphasis."""
        lines = self._page.lines
        for inline in _emphasised(block):
            style = "link" if inline.tag == "a" else "bold"
            if inline.tag == "span":
                if not NAME_CLASS.search(f"{inline.get('class')} {inline.get('itemprop')}".lower()):
                    continue
                style = "name class"
            span = self._page.span(inline)
            if not span or lines[span.start].element is not block:
                continue
            line = _NUMBERING.sub("", lines[span.start].text[:MAX_CHARS_BEFORE_ADDRESS])
            text = " ".join("".join(map(str, islice(inline.itertext(), 8))).split())
            text = _NUMBERING.sub("", text + " ").strip()
            if not text:
                continue
            if line.startswith(text):
                yield span.start, (style, text)
            elif len(span) > 1:
                yield span.start, (style, line)


def _emphasised(block: Element) -> Iterator[Element]:
    """Yields the inline elements that may mark a name, except those of inner blocks."""
    walker = etree.iterwalk(block, events=("start",))
    for _, element in islice(walker, 1, None):
        if element.tag in BLOCK_TAGS:
            walker.skip_subtree()
        elif element.tag in ("b", "strong", "a", "span"):
            yield element


def _address_start(text: str, address: Address) -> int:
    """Returns where the address begins in its first line, or 0 if it is not found there."""
    text, street = text.lower(), (address.street or "").lower()
    number = (address.housenumber or "").lower()
    start = text.find(street)
    if start < 0:  # It is inflected, or abbreviated in another way.
        start = max(0, text.find(street.partition(" ")[0][:STREET_STEM_CHARS]))
    if number:
        number_start = text.rfind(number, max(0, start - MAX_CHARS_TO_NUMBER), start)
        if number_start >= 0:
            return number_start
    return start


def _name_before(text: str, opens_line: bool) -> str:
    """Returns the first clause if the text opens its line, and otherwise the name that ends it."""
    words = text.rstrip(" (").split()
    while words and words[-1] in LINKING_WORDS:
        words.pop()
    runs = list(capitalised_runs(words))
    if not opens_line:
        if not runs or runs[-1].stop != len(words):
            return ""
        words = words[runs[-1].start :]
    elif len(words) > MAX_WORDS:
        if not runs or runs[0].start >= 2:
            return ""
        words = words[: runs[0].stop]
    first, _, rest = " ".join(words).partition(", ")
    if rest and not core_name_key(rest):  # The rest is a legal form, as in "Acme, Inc."
        return f"{first}, {rest}"
    return first


def _is_in_name_column(cell: Element) -> bool:
    """Returns whether the cell's column has a header such as "Name"."""
    table, row = next(cell.iterancestors("table"), None), cell.getparent()
    if table is None:
        return False
    header = next(table.iter("tr"), None)
    if row is None or header is None or header is row or len(header) != len(row):
        return False
    words = plain_words("".join(map(str, islice(header[row.index(cell)].itertext(), 4))))
    return 0 < len(words) <= 2 and words[-1] in NAME_LABELS

"""The text that may name the entry to which an address belongs."""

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

# How strongly each kind of styling marks a name. They were set on the test layouts, and checked on
# the directories of the evaluation pages.
STYLES = {
    "h1": 2.0, "h2": 3.4, "h3": 3.2, "h4": 3.0, "h5": 2.8, "h6": 2.8, "dt": 2.5, "summary": 2.5,
    "labelled": 5.0, "name class": 2.5, "bold": 2.0, "link": 1.5, "plain": 0.5,
}  # fmt: skip
SAME_LINE, SAME_LINE_STYLE = 1.5, "same line"
USUAL_WORDS, EXTRA_WORD_COST = 5, 0.3
SENTENCE_COST = 3.0
"""For text wholly in lower case; less in proportion."""
MOST_WORDS = 10
LONGEST_LEAD = 1500
STREET_STEM, NUMBER_REACH = 6, 16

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
    """Equal for the titles of entries that were made from one template."""
    scores: dict[str, float] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return sum(self.scores.values())

    @property
    def kind(self) -> tuple[str, ...]:
        """The style, as far as a list that was typed by hand keeps to it."""
        if SAME_LINE_STYLE in self.style:
            return (SAME_LINE_STYLE,)
        return self.style[:1] if self.is_styled else self.style

    @property
    def is_styled(self) -> bool:
        return self.style[0] != "plain"


class TitleReader:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._read_up_to: dict[int, int] = {}
        """For a line with several addresses, where the last one read was."""
        self._leads: dict[Element, dict[int, tuple[str, str]]] = {}

    def of_line(self, line: Line) -> Title | None:
        """The name that a line without an address is, or begins with."""
        style, text = self._styled_start(line)
        return self._title(text, line, style)

    def before_address(self, line: Line, address: Address) -> Title | None:
        """The name in "Acme, 12 High Street" or "Acme is at 12 High Street"."""
        is_first_on_line = line.index not in self._read_up_to
        start = self._read_up_to.get(line.index, 0)
        before = line.text[start : start + LONGEST_LEAD]
        before = before[: _address_start(before, address)]
        self._read_up_to[line.index] = start + len(before) + len(address.street or "")
        style, text = self._styled_start(line) if is_first_on_line else ("plain", "")
        if style == "plain" or len(text) > len(before):
            text = _name_before(before, is_first_on_line)
        if title := self._title(text, line, style):
            title.style = (title.style[0], SAME_LINE_STYLE)
            title.scores["on the address's line"] = SAME_LINE
        return title

    def _title(self, text: str, line: Line, style: str) -> Title | None:
        text = _NUMBERING.sub("", text[: 4 * MAX_NAME_CHARS])
        parts = [] if text.startswith("©") else segments(text)
        if len(parts) > 1 and core_name_key(parts[0]) in NAME_LABELS:
            style, parts = "labelled", parts[1:]
        elif line.element.tag == "td" and _is_in_name_column(line.element):
            style = "labelled"
        name = tidy(_REMARK.sub("", parts[0])) if parts else ""
        words = name.split()
        if not 0 < len(words) <= MOST_WORDS or len(name) > MAX_NAME_CHARS:
            return None
        if _DETAIL.search(name) or is_generic(name) or len(core_name_key(name)) < 2:
            return None
        telling = [word for word in words if word.isalpha() and word not in JOINING_WORDS]
        lower_share = sum(not is_capitalised(word) for word in telling) / len(words)
        scores = {style: STYLES[style], "reads as a sentence": -SENTENCE_COST * lower_share}
        scores["long"] = -EXTRA_WORD_COST * max(0, len(words) - USUAL_WORDS)
        classes = line.element.get("class", "").split()[:1]
        template = (style, str(line.element.tag), *(c.rstrip("0123456789") for c in classes))
        return Title(name, line.index, template, scores)

    def _styled_start(self, line: Line) -> tuple[str, str]:
        """How the line begins, and the text that is styled so."""
        element = line.element
        if element.tag in _HEADINGS:
            return str(element.tag), line.text
        if element not in self._leads:
            self._leads[element] = dict(reversed(list(self._inline_starts(element))))
        style, text = self._leads[element].get(line.index, ("plain", line.text))
        if core_name_key(text[:MAX_NAME_CHARS]) in NAME_LABELS:
            return "plain", line.text
        if NAME_CLASS.search(element.get("class", "").lower()):
            return "name class", text
        return "link" if style == "plain" and line.link_length == len(text) else style, text

    def _inline_starts(self, block: Element) -> Iterator[tuple[int, tuple[str, str]]]:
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
            line = _NUMBERING.sub("", lines[span.start].text[:LONGEST_LEAD])
            text = " ".join("".join(map(str, islice(inline.itertext(), 8))).split())
            text = _NUMBERING.sub("", text + " ").strip()
            if text and (line.startswith(text) or len(span) > 1):
                yield span.start, (style, text if line.startswith(text) else line)


def _emphasised(block: Element) -> Iterator[Element]:
    """The inline elements that may mark a name, without those of inner blocks."""
    walker = etree.iterwalk(block, events=("start",))
    for _, element in islice(walker, 1, None):
        if element.tag in BLOCK_TAGS:
            walker.skip_subtree()
        elif element.tag in ("b", "strong", "a", "span"):
            yield element


def _address_start(text: str, address: Address) -> int:
    """Where in its first line the address begins; 0 if it is written otherwise there."""
    text, street = text.lower(), (address.street or "").lower()
    number = (address.housenumber or "").lower()
    start = text.find(street)
    if start < 0:  # It is inflected, or abbreviated in another way.
        start = max(0, text.find(street.partition(" ")[0][:STREET_STEM]))
    number_start = text.rfind(number, max(0, start - NUMBER_REACH), start) if number else -1
    return start if number_start < 0 else number_start


def _name_before(text: str, opens_line: bool) -> str:
    """The first clause if the text opens its line, and otherwise the last name in it."""
    words = text.rstrip(" (").split()
    while words and words[-1] in LINKING_WORDS:
        words.pop()
    runs = list(capitalised_runs(words))
    if not opens_line:
        words = words[runs[-1].start :] if runs and runs[-1].stop == len(words) else []
    elif len(words) > MOST_WORDS:
        words = words[: runs[0].stop] if runs and runs[0].start < 2 else []
    first, _, rest = " ".join(words).partition(", ")
    return f"{first}, {rest}" if rest and not core_name_key(rest) else first


def _is_in_name_column(cell: Element) -> bool:
    table, row = next(cell.iterancestors("table"), None), cell.getparent()
    header = next(table.iter("tr"), None) if table is not None else None
    if row is None or header is None or header is row or len(header) != len(row):
        return False
    words = plain_words("".join(map(str, islice(header[row.index(cell)].itertext(), 4))))
    return 0 < len(words) <= 2 and words[-1] in NAME_LABELS

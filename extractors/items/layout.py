"""Tells how each line of a page is set: its style, its rank, and the record that it lies in."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice

from extractors.html.lines import Element, Line
from extractors.items.vocabulary import PRICE_PAGE
from extractors.page import Page
from gazetteer.folding import fold

MAX_CLIMB = 12
MAX_LINES_IN_ELEMENT = 3
"""Only so short an element is searched for its inline parts."""
STYLE_DEPTH = 3
NO_HEADING = 9

_RANKS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6}
_BOLD_TAGS = frozenset({"b", "strong"})
# These are programmers' names for things, and the same in every language.
_ROLES = {
    "price": re.compile(r"price|preis|prix|prijs|amount|cost"),
    "detail": re.compile(
        r"desc|sub-?_?(?:title|head)|ingredient|excerpt|teaser|summary|tagline|support|presen"
        r"|promot|venue|location|allergen|meta\b|caption|badge|\btags?\b|genre|status|address"
    ),
    "group": re.compile(r"categor|__group|section-?_*(?:title|head)"),
    "title": re.compile(r"title|titel|name|headlin|heading|artist|dish\b"),
}
_TYPED_BREAK = re.compile(r"\n[A-ZÀ-Þ\d*•-]")
_FIRST_CLASS = re.compile(r"[^\s\d]*")


class Layout:
    """A page with what is known of its origin. Each answer is worked out when first asked for."""

    def __init__(self, page: Page, country: str | None, language: str | None) -> None:
        self.page = page
        self.lines: list[Line] = page.lines
        self.country = country
        self.language = language
        self._paths: dict[Element, str] = {}
        self._line_roles: dict[int, str] = {}
        self._roles: dict[str, str] = {}
        self._leads: dict[Element, dict[int, tuple[Element, str]]] = {}

    @cached_property
    def is_price_page(self) -> bool:
        """Returns whether the page's address, title or heading calls it a menu or a price list."""
        page = self.page
        file_name = page.url.rstrip("/").rpartition("/")[2]
        titles = f"{file_name} {page.title} {page.text_of(page.main_heading)}"
        return bool(PRICE_PAGE.search(fold(titles)))

    def text(self, number: int) -> str:
        return self.lines[number].text

    def ancestors(self, number: int) -> list[Element]:
        """Returns the line's element and the nearest of those around it."""
        element = self.lines[number].element
        return list(islice(chain([element], element.iterancestors()), MAX_CLIMB))

    def style(self, number: int) -> str:
        """Returns a key that lines in the same place of like records share."""
        element = self.lines[number].element
        if element not in self._paths:
            steps = []
            for outer in islice(chain([element], element.iterancestors()), STYLE_DEPTH):
                steps.append(str(outer.tag))
            first_class = _FIRST_CLASS.match(element.get("class", ""))
            self._paths[element] = f"{' '.join(steps)}.{first_class and first_class[0]}"
        return self._paths[element]

    def rank(self, number: int) -> int:
        """Returns 1 for an h1, and so on."""
        element = self.lines[number].element
        parent = element.getparent()
        if element.tag not in _RANKS and parent is not None:
            element = parent
        return _RANKS.get(str(element.tag), NO_HEADING)

    def is_heading(self, number: int) -> bool:
        return self.rank(number) < NO_HEADING

    def is_link(self, number: int) -> bool:
        line = self.lines[number]
        return line.link_length > 0.7 * len(line.text)

    def role(self, number: int) -> str:
        """Returns what the line's classes call it: "title", "detail", "group", "price" or ""."""
        if number not in self._line_roles:
            self._line_roles[number] = self._read_role(number)
        return self._line_roles[number]

    def _read_role(self, number: int) -> str:
        element = self.lines[number].element
        role = self._role_of(element)
        lead, text = self._lead(number)
        if role != "group" and lead is not None and text == self.text(number):
            role = self._role_of(lead) or role
        parent = element.getparent()
        if not role and parent is not None and len(self.page.span(parent)) == 1:
            return self._role_of(parent)
        return role

    def _role_of(self, element: Element) -> str:
        classes = element.get("class", "")
        if classes not in self._roles:
            self._roles[classes] = ""
            for role, pattern in _ROLES.items():
                if pattern.search(classes.lower()):
                    self._roles[classes] = role
                    break
        return self._roles[classes]

    def emphasis(self, number: int) -> str:
        """Returns the start of the line, as far as it is bold or marked as a name."""
        if "bold" in self.lines[number].element.get("class", ""):
            return self.text(number)
        lead, text = self._lead(number)
        if lead is None:
            return ""
        if (
            lead.tag in _BOLD_TAGS
            or self._role_of(lead) == "title"
            or "bold" in lead.get("class", "")
        ):
            return text
        if len(lead) and lead[0].tag in _BOLD_TAGS and not (lead.text or "").strip():
            return _text_of(lead[0])
        return ""

    def marked_title(self, number: int) -> str:
        """Returns the part of the line that an inline element's class calls a title."""
        line = self.lines[number]
        if line.text_nodes > 1 and len(self.page.span(line.element)) <= MAX_LINES_IN_ELEMENT:
            own = " ".join((line.element.text or "").split())
            if len(line.element) and line.element[0].tag == "small" and line.text.startswith(own):
                return own
            for inner in line.element.iterdescendants():
                if self._role_of(inner) == "title":
                    text = _text_of(inner)
                    if len(text) > 3 and text in line.text:
                        return text
        return ""

    def typed_lines(self, number: int) -> list[str]:
        """Returns the line as it was typed, since a style sheet may keep its line feeds."""
        element = self.lines[number].element
        text = (element.text or "").strip()
        if (
            not _TYPED_BREAK.search(text)
            or len(self.page.span(element)) > 1
            or len(element)
            or "\n " in text
        ):
            return [self.text(number)]
        return [" ".join(piece.split()) for piece in text.splitlines() if piece.strip()]

    def sets_apart(self, number: int, piece: str) -> bool:
        """Returns whether this piece of the line has an inline element to itself."""
        element = self.lines[number].element
        if len(self.page.span(element)) > MAX_LINES_IN_ELEMENT:
            return False
        return any((inner.text or "").strip() == piece for inner in element.iterdescendants())

    def column_head(self, number: int) -> str:
        """Returns the text at the top of the table's column that the line is in."""
        cell = self.lines[number].element
        row, table = cell.getparent(), next(cell.iterancestors("table"), None)
        if cell.tag != "td" or row is None or table is None:
            return ""
        top = next(table.iter("tr"), row)
        if top is row or len(top) != len(row):
            return ""
        return self.page.text_of(self.page.span(top[row.index(cell)])).replace("\n", " ")

    def _lead(self, number: int) -> tuple[Element | None, str]:
        """Returns the inline element with which the line begins, and its text."""
        block = self.lines[number].element
        if block not in self._leads:
            self._leads[block] = leads = {}
            for child in block:
                span = self.page.span(child)
                if len(span) != 1 or span.start in leads:
                    continue
                line = self.lines[span.start]
                if line.element is block:
                    text = _text_of(child)
                    if text and line.text.startswith(text):
                        leads[span.start] = (child, text)
        return self._leads[block].get(number, (None, ""))

    def holder(self, lines: range) -> Element | None:
        """Returns the largest element that has these lines and no others."""
        found = None
        for element in self.ancestors(lines.start):
            if self.page.span(element) == lines:
                found = element
        return found

    def closeness(self, one: int, other: int) -> int:
        """Returns a number that is higher when a smaller element holds both lines."""
        if other < len(self.lines):
            for element in self.ancestors(one):
                span = self.page.span(element)
                if other in span:
                    return -len(span)
        return -len(self.lines) - 1

    def record(self, lines: range, peers: Sequence[int], max_lines: int) -> tuple[range, range]:
        """Returns the largest element around the lines that holds no peer, and the next around it.

        `peers` are the sorted lines that stand for like records. Both elements come as ranges.
        """
        place = bisect_left(peers, lines.start)
        low = peers[place - 1] if place else -1
        place = bisect_left(peers, lines.stop)
        high = peers[place] if place < len(peers) else len(self.lines)
        record = lines
        for element in self.ancestors(lines.start):
            span = self.page.span(element)
            if span.start <= low or span.stop > high or len(span) > max_lines:
                return record, span
            if span.stop >= lines.stop:
                record = span
        return record, record

    def section(self, number: int, reach: int = 80) -> str:
        """Returns the nearest heading above the line that outranks it."""
        rank = self.rank(number)
        for above in range(number - 1, max(-1, number - reach), -1):
            if _RANKS.get(str(self.lines[above].element.tag), NO_HEADING) < rank:
                return self.text(above)
        return ""


def _text_of(element: Element) -> str:
    if not len(element):
        return " ".join((element.text or "").split())
    return " ".join("".join(map(str, element.itertext())).split())

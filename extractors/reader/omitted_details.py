"""Finds the phones, hours and addresses that neither the card nor the main text has."""

import re
from collections.abc import Iterator

import numpy as np

from extractors.details.hours.text import read_timetables
from extractors.details.hours.tokens import TokenType, tokenise
from extractors.details.phones import written_phones
from extractors.reader.card import ContactCard
from extractors.reader.layout import Layout, Mask
from extractors.reader.vocabulary import Part

MAX_DETAIL_CHARS = 300
MAX_LABEL_CHARS = 60
MAX_LABEL_LINES = 3
MAX_BLOCK_LINES = 25
"""Lines further up than the first are a label only within an element this small."""
MAX_TRIED_LINES = 1000

_DIGIT = re.compile(r"\d")
_SUBJECTS = frozenset({TokenType.DAYS, TokenType.OPEN, TokenType.MEAL, TokenType.DINNER})
_OF_TIMETABLE = _SUBJECTS | {TokenType.SPAN, TokenType.CLOSED, TokenType.APPOINTMENT}
_ON_CARD = frozenset(
    {TokenType.DAYS, TokenType.SPAN, TokenType.UNTIL, TokenType.OPEN, TokenType.CLOSED}
)


def omitted_details(layout: Layout, keep: Mask, card: ContactCard) -> Mask:
    """Marks their lines, and the labels above that say whose they are."""
    page = layout.page
    allowed = ~layout.within(Part.ADVERT, Part.CONSENT, Part.COMMENT)
    dropped = allowed & ~keep & (layout.lengths <= MAX_DETAIL_CHARS)
    found = np.zeros_like(keep)
    seen = set()
    for lines in (*_other_phones(layout, keep, card), *_Timetables(layout, dropped).others(card)):
        start = _label_start(layout, lines.start)
        text = page.text_of(range(max(start, lines.start - 1), lines.stop))
        if text not in seen and allowed[lines.start]:  # A page may have a footer for each screen.
            seen.add(text)
            found[start : lines.stop] = True
    for lines in card.listed:
        found[lines.start : lines.stop] = True
    return found & ~keep


def _other_phones(layout: Layout, keep: Mask, card: ContactCard) -> Iterator[range]:
    """Yields the last line of each number that is not shown. A footer says best whose it is."""
    on_card = [re.sub(r"\D", "", contact.phone or "") for contact in card.contacts]
    in_text = set()
    lines = {}
    for line, ending in sorted(written_phones(layout.page, card.country_code)):
        if keep[line]:
            in_text.add(ending)
        if layout.lengths[line] <= MAX_DETAIL_CHARS:
            lines[ending] = line
    for ending, line in lines.items():
        if ending not in in_text and not any(phone.endswith(ending) for phone in on_card):
            yield range(line, line + 1)


def _label_start(layout: Layout, line: int) -> int:
    """Returns the first of the short lines above, up to a heading or a link of the navigation."""
    block = layout.box_of_line[line]
    while block and _size(layout, layout.parents[block]) <= MAX_BLOCK_LINES:
        block = layout.parents[block]
    top = max(0, line - MAX_LABEL_LINES, min(layout.starts[block], line - 1))
    start = line
    while start > top and not layout.headings[start]:
        is_link = layout.linked[start - 1] and "@" not in layout.page.lines[start - 1].text
        if is_link or layout.lengths[start - 1] > MAX_LABEL_CHARS:
            break
        start -= 1
    return start


def _size(layout: Layout, box: np.intp) -> int:
    return int(layout.stops[box] - layout.starts[box])


class _Timetables:
    """Finds runs of days and times, including those that cannot be read as a week."""

    def __init__(self, layout: Layout, dropped: Mask) -> None:
        self._layout, self._page, self._dropped = layout, layout.page, dropped
        self._kinds: dict[int, set[TokenType]] = {}

    def others(self, card: ContactCard) -> Iterator[range]:
        """Yields each run that says more than the card does."""
        start = len(self._dropped)
        for number in reversed(np.flatnonzero(self._dropped).tolist()):
            if len(self._kinds) > MAX_TRIED_LINES:
                return
            if number >= start or not _DIGIT.search(self._page.lines[number].text):
                continue
            if not (self._is_row(number) or TokenType.SPAN in self._kinds_of(number)):
                continue
            run = self._run_around(number)
            start = run.start
            if self._gives_hours(run) and not self._is_on_card(run, card):
                yield run

    def _kinds_of(self, number: int) -> set[TokenType]:
        if number not in self._kinds:
            tokens = tokenise({number: self._page.lines[number].text}, self._page.language)
            self._kinds[number] = {token.kind for token in tokens} - {TokenType.FILLER}
        return self._kinds[number]

    def _is_row(self, number: int) -> bool:
        """Tells whether the line may be a row, a cell or the heading of a timetable."""
        layout = self._layout
        if not 0 <= number < len(layout.lengths) or layout.lengths[number] > MAX_LABEL_CHARS:
            return False
        kinds = self._kinds_of(number)
        if layout.linked[number]:
            return TokenType.SPAN in kinds
        return TokenType.WORD not in kinds or not kinds.isdisjoint(_OF_TIMETABLE)

    def _run_around(self, number: int) -> range:
        start, stop = number, number + 1
        while number - start < MAX_BLOCK_LINES and self._is_row(start - 1):
            start -= 1
        while stop - number < MAX_BLOCK_LINES and self._is_row(stop):
            stop += 1
        return range(start, stop)

    def _kinds_in(self, run: range) -> set[TokenType]:
        return set().union(*map(self._kinds_of, run))

    def _gives_hours(self, run: range) -> bool:
        kinds = self._kinds_in(run)
        if TokenType.SPAN not in kinds:
            return kinds >= {TokenType.OPEN, TokenType.DAYS, TokenType.NUMBER}  # "Friday from 18"
        return not kinds.isdisjoint(_SUBJECTS)

    def _is_on_card(self, run: range, card: ContactCard) -> bool:
        lines = {}
        for number in run:
            kinds = self._kinds_of(number)
            if kinds != {TokenType.NUMBER}:  # A phone number may stand next to the hours.
                lines[number] = self._page.lines[number].text
                if not kinds <= _ON_CARD:
                    return False
        weeks = [contact.week for contact in card.contacts if contact.week]
        tables = read_timetables(lines, self._page.language)
        return bool(tables) and all(table.week in weeks for table in tables)

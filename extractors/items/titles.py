"""Judges which line near a date is its event's title."""

import re
from dataclasses import dataclass
from functools import lru_cache

from extractors.items.amounts import Priced
from extractors.items.days import Day
from extractors.items.layout import Layout
from extractors.items.names import MAX_NAME_CHARS, tidy, words_of
from extractors.items.vocabulary import (
    CONTROLS,
    EVENTS,
    PRESENTERS,
    TEXTS_REMEMBERED,
    WORD,
    months,
    weekdays,
)
from extractors.items.written_dates import find_times
from gazetteer.folding import fold

MAX_RECORD_LINES = 150
MAX_LINES_FROM_DATE = 14
MAX_TITLE_CHARS = 160
MAX_TITLE_WORDS = 16
MAX_FACT_CHARS = 110
"""A longer line is prose, whose times and prices may be of anything."""
MAX_SAMPLED_RECORDS = 24
NO_TITLE_SCORE = -2.0
SURE_TITLE_SCORE = 2.0
BEST_TITLE_SCORE = 4.0
"""No line after one that scores so much is looked at."""
_TITLE_END = re.compile(r" [-–—|] | ?[(\[]|[.!] |, ")


@dataclass(slots=True)
class Record:
    """The lines that belong to one date."""

    day: Day
    lines: range
    is_flat: bool
    """No element holds it, and it runs from one date to the next."""


def near(day: Day, lines: range, reach: int = 1) -> range:
    """Returns those of the lines that are near enough to the date to be about it."""
    distance = reach * MAX_LINES_FROM_DATE
    start = max(lines.start, day.lines.start - distance)
    return range(start, min(lines.stop, day.lines.stop + distance))


class Titles:
    def __init__(self, layout: Layout, days: list[Day], prices: dict[int, Priced]) -> None:
        self._layout = layout
        self._prices = prices
        self.day_at: dict[int, Day] = {}
        for day in days:
            if not day.is_bare or day.is_weekly or not day.after:
                self.day_at.update(dict.fromkeys(day.lines, day))
        self._titles: dict[int, tuple[str, float] | None] = {}
        self._page_words = words_of(layout.page.title)

    def at(self, number: int) -> tuple[str, float] | None:
        """Returns the title that the line would give, and how much it is set like one."""
        if number not in self._titles:
            self._titles[number] = self._read_title(number)
        return self._titles[number]

    def score(self, number: int) -> float:
        title = self.at(number)
        return title[1] if title else NO_TITLE_SCORE

    def penalties(self, records: list[Record]) -> dict[str, float]:
        """Returns a penalty for each style whose texts repeat, as venues and genres do."""
        texts: dict[str, list[str]] = {}
        records = records[:: len(records) // MAX_SAMPLED_RECORDS + 1]
        for record in records:
            for number in near(record.day, record.lines):
                title = self.at(number)
                if title:
                    texts.setdefault(self._layout.style(number), []).append(title[0])
        penalties = {}
        for style, own in texts.items():
            repeated = 1 - len(set(own)) / len(own)
            missing = max(0, 1 - len(own) / len(records))
            penalties[style] = 2.5 * repeated + 1.5 * missing
        return penalties

    def scores(
        self, record: Record, penalties: dict[str, float], is_alone: bool
    ) -> dict[int, float]:
        day = record.day
        scores = {}
        passed = 0
        for number in near(day, record.lines, reach=3 if is_alone else 1):
            title = self.at(number)
            if not title:
                continue
            text, score = title
            other = self.day_at.get(number)
            if other and other is not day and other.first != day.first:
                continue
            score -= penalties.get(self._layout.style(number), 0)
            if number >= day.lines.stop:
                score -= 0.25 * passed
                passed += 1
            elif number < day.lines.start:
                score -= min(1.5, 0.1 * (day.lines.start - number))
            if EVENTS.are_all_of(text):
                score -= 3  # It is the list's heading.
            elif is_alone:
                score += 1.5 * (words_of(text) <= self._page_words) + (
                    self._layout.rank(number) == 1
                )
            scores[number] = score
            if score >= BEST_TITLE_SCORE and not is_alone:
                break
        return scores

    def shared(self, day: Day) -> int | None:
        """Returns the title above a list of dates, such as a film's above its showings."""
        layout = self._layout
        dates_start = day.lines.start
        for element in layout.ancestors(day.lines.start):
            span = layout.page.span(element)
            scores = {}
            for number in range(span.start, min(dates_start, span.start + 2 * MAX_LINES_FROM_DATE)):
                if number in self.day_at and not self.at(number):
                    break
                title = self.at(number)
                if title and title[1] >= SURE_TITLE_SCORE:
                    scores[number] = title[1]
            if scores:
                best = max(scores, key=scores.__getitem__)
                rest = range(dates_start, min(span.stop, dates_start + MAX_LINES_FROM_DATE))
                return None if max(map(self.score, rest)) >= SURE_TITLE_SCORE else best
            if len(span) > MAX_RECORD_LINES:
                break
        return None

    def _is_candidate(self, number: int, day: Day | None) -> bool:
        """Rules out prose, prices and the later lines of a date, before the slower work."""
        written = self._layout.text(number)
        priced = self._prices.get(number)
        if priced and priced.amount.is_marked and len(priced.before.split()) < 3:
            return False
        if day:
            return number == day.lines.start
        is_prose = len(written) > MAX_TITLE_CHARS and not written[0].isdigit()
        return not is_prose or self._layout.is_heading(number)

    def _read_title(self, number: int) -> tuple[str, float] | None:
        layout = self._layout
        written = layout.text(number)
        day = self.day_at.get(number)
        if not self._is_candidate(number, day):
            return None
        score = 0.0
        if day:
            text = max(map(without_times, (day.before, day.after)), key=len)
            score -= 0.5 + 1.5 * (len(text.split()) == 1)
        else:
            text = without_times(written)
        if not text:
            return None
        score += _style_score(layout, number)
        marked = layout.marked_title(number)
        if marked and marked in text:
            text, score = marked, score + 3
        elif len(text.split()) > MAX_TITLE_WORDS:
            if text == written and not layout.is_heading(number):
                return None
            text = _TITLE_END.split(text)[0]
        if not may_be_title(text) or len(text.split()) > 2 * MAX_TITLE_WORDS:
            return None
        if PRESENTERS.end(text) or (written.endswith(":") and not day):
            score -= 3
        if text.endswith((".", "!")) or text[0].islower() or written[0] in "+(/":
            score -= 1
        return text[:MAX_NAME_CHARS], score - (len(written) > MAX_FACT_CHARS) * 1.5


def _style_score(layout: Layout, number: int) -> float:
    score = {"title": 2.0, "detail": -2.0, "group": -2.0}.get(layout.role(number), 0)
    if layout.is_heading(number):
        score += 3 - 0.25 * layout.rank(number)
    elif layout.emphasis(number):
        score += 1
    return score + 0.7 * layout.is_link(number)


@lru_cache(TEXTS_REMEMBERED)
def without_times(text: str) -> str:
    """Returns the text without the times at its start and end."""
    times = find_times(text[:MAX_TITLE_CHARS])
    pieces = []
    start = 0
    for written in times:
        pieces.append(text[start : written.start])
        start = written.end
    pieces.append(text[start:])
    for piece in pieces:
        if may_be_title(piece):
            return tidy(piece).lstrip(". ")
    return ""


@lru_cache(TEXTS_REMEMBERED)
def may_be_title(text: str) -> bool:
    words = WORD.findall(fold(text))
    for word in words:
        if (
            word not in CONTROLS
            and word not in weekdays()
            and word not in months()
            and len(word) > 1
        ):
            return "@" not in text[1:-1].replace(" @ ", "") and "://" not in text
    return False

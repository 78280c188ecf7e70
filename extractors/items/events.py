"""Reads a programme: finds each coming date's record, and the title and time in it."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date, time
from functools import lru_cache
from itertools import pairwise
from math import log2
from statistics import fmean, median_low

from extractors.items.amounts import Priced, currency_code
from extractors.items.days import Day
from extractors.items.item import Item
from extractors.items.layout import NO_HEADING, Layout
from extractors.items.names import MAX_DESCRIPTION_CHARS, MAX_NAME_CHARS, tidy, words_of
from extractors.items.vocabulary import (
    CONTROLS,
    EVENTS,
    NOT_EVENTS,
    NOTES,
    PRESENTERS,
    TEXTS_REMEMBERED,
    WORD,
    has_only,
    months,
    weekdays,
)
from extractors.items.written_dates import find_times
from gazetteer.folding import fold

MAX_RECORD_LINES = 150
MAX_LINES_FROM_DATE = 14
MAX_LINES_BEFORE_DATE = 4
MAX_WORDS_BESIDE_DATE = 12
MAX_TITLE_CHARS = 160
MAX_SAMPLED_RECORDS = 24
MAX_TITLE_WORDS = 16
MAX_FACT_CHARS = 110
"""A longer line is prose, whose times and prices may be of anything."""
MAX_YEARS_AHEAD = 3
MIN_TITLE_SCORE = -0.5
NO_TITLE_SCORE = -2.0
MAX_CONTEXT_CHARS = 1_500
BEST_TITLE_SCORE = 4.0
"""No line after one that scores so much is looked at."""
SURE_TITLE_SCORE = 2.0
MIN_LIST_LENGTH = 3

_TITLE_END = re.compile(r" [-–—|] | ?[(\[]|[.!] |, ")


@dataclass(slots=True)
class _Record:
    day: Day
    lines: range
    is_flat: bool
    """No element holds it, and it runs from one date to the next."""


def event_items(
    layout: Layout, days: list[Day], prices: dict[int, Priced], today: date
) -> tuple[list[Item], set[int]]:
    """Returns the events that have not ended before `today`, and the lines of past ones too."""
    groups: dict[str, list[Day]] = {}
    for day in days:
        if (not day.is_bare or (day.is_weekly and day.is_known)) and not _is_prose(day):
            group = groups.setdefault(layout.style(day.lines.start), [])
            if not (group and _repeats(group[-1], day)):
                group.append(day)
    reader = _Reader(layout, days, prices, today)
    readings = []
    for group in sorted(groups.values(), key=_reliability, reverse=True):
        readings.append(reader.read(group))
    return _best_readings(readings), reader.used


def _repeats(previous: Day, day: Day) -> bool:
    """Returns whether a date is written twice in a row, in a short form and a long one."""
    is_next = previous.lines.stop == day.lines.start and not previous.after and not previous.before
    return is_next and previous.first == day.first


def _best_readings(readings: list[list[tuple[float, Item]]]) -> list[Item]:
    """A page names a date in several styles. After the best, each must bring a clear new title."""
    items: list[Item] = []
    names: dict[date | None, list[frozenset[str]]] = {}
    for reading in sorted(filter(None, readings), key=_quality, reverse=True):
        new = []
        for score, item in reading:
            words = words_of(item.name)
            known = names.get(item.date, [])
            is_same = any(words <= other or other <= words for other in known)
            if not known or (score >= SURE_TITLE_SCORE and not is_same):
                new.append(item)
        for item in new:
            names.setdefault(item.date, []).append(words_of(item.name))
        items += new
    return items


def _quality(reading: list[tuple[float, Item]]) -> float:
    scores = [score + bool(item.time) for score, item in reading]
    return fmean(scores) + log2(len(scores))


def _is_prose(day: Day) -> bool:
    before, after = day.before.split(), day.after.split()
    if len(before) > MAX_WORDS_BESIDE_DATE:
        return True
    is_inside = bool(before) and before[-1].islower() and day.after[:1].islower()
    return (
        is_inside
        and len(before) + len(after) > MAX_WORDS_BESIDE_DATE / 2
        and not find_times(day.after[:20])
    )


def _runs_backwards(group: list[Day]) -> bool:
    """Returns whether dates without a year run from new to old, as those of news do."""
    dates = [day.first for day in group if day.first and not day.is_sure]
    steps = [(later - earlier).days for earlier, later in pairwise(dates) if later != earlier]
    return len(dates) > len(group) / 2 and sum(step < 0 for step in steps) > 0.7 * len(steps)


def _reliability(group: list[Day]) -> float:
    """A style whose lines hold little but dates is read first, and so gets the first pick."""
    plain = 0.0
    for day in group:
        plain += 1 if len(day.before) + len(day.after) < 30 else 0.4
    return plain


class _Reader:
    def __init__(
        self, layout: Layout, days: list[Day], prices: dict[int, Priced], today: date
    ) -> None:
        self._layout = layout
        self._prices = prices
        self._today = today
        self._day_at: dict[int, Day] = {}
        for day in days:
            if not day.is_bare or day.is_weekly or not day.after:
                self._day_at.update(dict.fromkeys(day.lines, day))
        self._read_lines: set[int] = set()
        self.used: set[int] = set()
        """These lines are events', so their prices are no menu's."""
        self._titles: dict[int, tuple[str, float] | None] = {}
        self._page_words = words_of(layout.page.title)

    def is_coming(self, day: Day) -> bool:
        if not day.first:
            return day.is_weekly
        last = max([day.last or day.first, *day.others])
        return last >= self._today and day.first.year <= self._today.year + MAX_YEARS_AHEAD

    def read(self, group: list[Day]) -> list[tuple[float, Item]]:
        """Returns the coming events of one style's dates, each with its title's score."""
        is_priced_list = len(group) >= MIN_LIST_LENGTH and bool(self._prices)
        if not is_priced_list and not any(map(self.is_coming, group)):
            return []
        if all(day.lines.start in self._read_lines for day in group):
            return []
        records = []
        for record in self._records(group):
            if self.is_coming(record.day):
                if record.day.lines.start not in self._read_lines:
                    records.append(record)
            elif is_priced_list and record.day.is_sure:
                self.used.update(
                    record.lines[:MAX_LINES_FROM_DATE] if record.is_flat else record.lines
                )
        if not records or _runs_backwards(group):
            return []
        is_list = self._is_programme(records)
        penalties = self._penalties(records)
        found = []
        for record in records:
            for number, lines in self._entries(record, penalties, is_alone=len(group) == 1):
                items = self._items(record.day, number, lines)
                if not items or not (is_list or self._is_event(items[0], record)):
                    continue
                found += [(self._score(number), item) for item in items]
                self.used.update(items[0].lines)
                if len(group) > 1 and not record.is_flat:
                    self.used.update(record.lines)
                    if self._score(number) >= SURE_TITLE_SCORE:
                        self._read_lines.update(record.lines)
        return found

    def _is_programme(self, records: list[_Record]) -> bool:
        """Returns whether the dates are enough to be a programme, and are no section numbers."""
        dates = {record.day.first for record in records if record.day.first}
        sure = sum(record.day.is_sure for record in records)
        if sure >= 2 and len(dates) >= 2:
            return True
        return len(dates) >= MIN_LIST_LENGTH and self._speaks_of_events(records[0])

    def _speaks_of_events(self, record: _Record) -> bool:
        page = self._layout.page
        start = record.day.lines.start
        near = page.text_of(
            range(
                max(0, start - MAX_LINES_BEFORE_DATE * 2), self._near(record.day, record.lines).stop
            )
        )
        return EVENTS.occur_in(f"{page.url} {page.title} {near[:MAX_CONTEXT_CHARS]}")

    def _score(self, number: int) -> float:
        title = self._title(number)
        return title[1] if title else NO_TITLE_SCORE

    def _entries(
        self, record: _Record, penalties: dict[str, float], is_alone: bool
    ) -> list[tuple[int, range]]:
        """Returns the title's line and all the lines of each event under the date."""
        day = record.day
        if is_alone and not day.before:
            programme = self._programme(day)
            if programme:
                return programme
        scores = self._title_scores(record, penalties, is_alone)
        title = max(scores, key=scores.__getitem__, default=None)
        is_weak = title is None or (title not in day.lines and scores[title] < MIN_TITLE_SCORE)
        if is_weak and not is_alone and self._time(record.lines[:MAX_LINES_BEFORE_DATE]):
            shared = self._shared_title(day)
            if shared is not None:
                return [(shared, record.lines)]
        if title is None or scores[title] < MIN_TITLE_SCORE - 2 * (not is_alone):
            return []
        below = range(day.lines.stop, record.lines.stop)
        showings = self._showings(below, self._layout.style(title)) if title in below else []
        if len(showings) > 1 or (showings and showings[0][0] != title):
            return showings
        return [(title, record.lines)]

    def _programme(self, day: Day) -> list[tuple[int, range]]:
        """Returns the events of a page that lists one day's, each with its time."""
        stop = min(len(self._layout.lines), day.lines.stop + MAX_RECORD_LINES)
        styles: Counter[str] = Counter()
        for number in range(day.lines.stop, stop):
            if number in self._day_at:
                stop = number
                break
            if self._layout.is_heading(number) or self._layout.marked_title(number):
                styles[self._layout.style(number)] += 1
        for style, count in styles.most_common(2):
            showings = self._showings(range(day.lines.stop, stop), style)
            if len(showings) >= max(MIN_LIST_LENGTH, 0.7 * count):
                return showings
        return []

    def _shared_title(self, day: Day) -> int | None:
        """Returns the title above a list of dates, such as a film's above its showings."""
        layout = self._layout
        dates_start = day.lines.start
        for element in layout.ancestors(day.lines.start):
            span = layout.page.span(element)
            scores = {}
            for number in range(span.start, min(dates_start, span.start + 2 * MAX_LINES_FROM_DATE)):
                if number in self._day_at and not self._title(number):
                    break
                title = self._title(number)
                if title and title[1] >= SURE_TITLE_SCORE:
                    scores[number] = title[1]
            if scores:
                best = max(scores, key=scores.__getitem__)
                rest = range(dates_start, min(span.stop, dates_start + MAX_LINES_FROM_DATE))
                return None if max(map(self._score, rest)) >= SURE_TITLE_SCORE else best
            if len(span) > MAX_RECORD_LINES:
                break
        return None

    def _records(self, group: list[Day]) -> list[_Record]:
        layout = self._layout
        starts = [day.lines.start for day in group]
        records = []
        for place, day in enumerate(group):
            lines, outer = layout.record(day.lines, starts, MAX_RECORD_LINES)
            low = max(outer.start, group[place - 1].lines.stop if place else 0)
            high = min(outer.stop, starts[place + 1] if place + 1 < len(group) else outer.stop)
            if len(group) == 1:
                lines = self._around(day)
            is_one_block = layout.lines[lines.start].element is layout.lines[lines.stop - 1].element
            near = (
                day.lines
                if is_one_block and layout.is_heading(lines.start)
                else self._near(day, lines)
            )
            if any(map(self._title, near)):
                records.append(_Record(day, lines, is_flat=False))
            else:
                records.append(_Record(day, range(low, high), is_flat=True))
        self._part_flat_records([record for record in records if record.is_flat])
        return records

    def _around(self, day: Day) -> range:
        """Returns the smallest element around a lone date that has a heading."""
        layout = self._layout
        span = day.lines
        for element in layout.ancestors(day.lines.start):
            span = layout.page.span(element)
            for number in self._near(day, span, reach=3):
                score = self._score(number)
                is_above = number < day.lines.stop + MAX_LINES_BEFORE_DATE // 2
                if (score >= SURE_TITLE_SCORE and is_above) or (number in day.lines and score > -1):
                    return range(span.start, max(span.stop, day.lines.stop))
        return range(span.start, max(span.stop, day.lines.stop))

    def _part_flat_records(self, records: list[_Record]) -> None:
        """Decides whether a list without elements has each title above its date or below it."""
        above = below = 0.0
        for record in records:
            lines = record.day.lines
            above += self._best_score(record, range(lines.start - 2, lines.start))
            below += self._best_score(record, range(lines.stop, lines.stop + 2))
        # Where the titles lie between the dates, only the list's two ends tip the balance.
        is_above = above > below + 1 and self._is_like_others(records)
        for record in records:
            lines = record.day.lines
            start, stop = lines.start, max(record.lines.stop, lines.stop)
            if is_above:
                start = max(record.lines.start, start - 2)
                stop = lines.stop
                while stop < record.lines.stop and self._score(stop) < 1:
                    stop += 1
            for number in range(lines.stop, stop):
                other = self._day_at.get(number)
                if (
                    other
                    and other.first not in (None, record.day.first)
                    and not self._title(number)
                ):
                    stop = number  # A date in another style begins the next record.
                    break
            record.lines = range(start, stop)

    def _is_like_others(self, records: list[_Record]) -> bool:
        """A heading above only the first date is the list's own."""
        styles = [self._layout.style(max(0, record.day.lines.start - 1)) for record in records]
        if len(styles) == 1 or styles.count(styles[0]) > 1:
            return True
        ranks = [self._layout.rank(max(0, record.day.lines.start - 1)) for record in records]
        return median_low(ranks) < self._layout.rank(records[0].day.lines.start) < NO_HEADING

    def _best_score(self, record: _Record, lines: range) -> float:
        scores = [self._score(number) for number in lines if number in record.lines]
        return max(scores, default=NO_TITLE_SCORE)

    def _near(self, day: Day, lines: range, reach: int = 1) -> range:
        distance = reach * MAX_LINES_FROM_DATE
        return range(
            max(lines.start, day.lines.start - distance), min(lines.stop, day.lines.stop + distance)
        )

    def _title(self, number: int) -> tuple[str, float] | None:
        """Returns the title that the line would give, and how much it is set like one."""
        if number not in self._titles:
            self._titles[number] = self._read_title(number)
        return self._titles[number]

    def _read_title(self, number: int) -> tuple[str, float] | None:
        layout = self._layout
        written = layout.text(number)
        day = self._day_at.get(number)
        if (day and number != day.lines.start) or not WORD.search(written):
            return None
        is_prose = len(written) > MAX_TITLE_CHARS and not written[0].isdigit()
        if is_prose and not day and not layout.is_heading(number):
            return None
        score = 0.0
        if day:
            text = max(map(_without_times, (day.before, day.after)), key=len)
            score -= 0.5 + 1.5 * (len(text.split()) == 1)
        else:
            text = _without_times(written)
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
        priced = self._prices.get(number)
        if priced and priced.amount.is_marked and len(priced.before.split()) < 3:
            return None
        if not _may_be_title(text) or len(text.split()) > 2 * MAX_TITLE_WORDS:
            return None
        if PRESENTERS.end(text) or (written.endswith(":") and not day):
            score -= 3
        if text.endswith((".", "!")) or text[0].islower() or written[0] in "+(/":
            score -= 1
        return text[:MAX_NAME_CHARS], score - (len(written) > MAX_FACT_CHARS) * 1.5

    def _penalties(self, records: list[_Record]) -> dict[str, float]:
        """Returns a penalty for each style whose texts repeat, as venues and genres do."""
        texts: dict[str, list[str]] = {}
        records = records[:: len(records) // MAX_SAMPLED_RECORDS + 1]
        for record in records:
            for number in self._near(record.day, record.lines):
                title = self._title(number)
                if title:
                    texts.setdefault(self._layout.style(number), []).append(title[0])
        penalties = {}
        for style, own in texts.items():
            repeated = 1 - len(set(own)) / len(own)
            missing = max(0, 1 - len(own) / len(records))
            penalties[style] = 2.5 * repeated + 1.5 * missing
        return penalties

    def _title_scores(
        self, record: _Record, penalties: dict[str, float], is_alone: bool
    ) -> dict[int, float]:
        day = record.day
        scores = {}
        passed = 0
        for number in self._near(day, record.lines, reach=3 if is_alone else 1):
            title = self._title(number)
            if not title:
                continue
            text, score = title
            other = self._day_at.get(number)
            if other and other is not day and other.first != day.first:
                continue
            score -= penalties.get(self._layout.style(number), 0)
            if number >= day.lines.stop:
                score -= 0.25 * passed
                passed += 1
            elif number < day.lines.start:
                score -= min(1.5, 0.1 * (day.lines.start - number))
            if is_alone:
                score += 1.5 * (words_of(text) <= self._page_words) + (
                    self._layout.rank(number) == 1
                )
            scores[number] = score
            if score >= BEST_TITLE_SCORE and not is_alone:
                break
        return scores

    def _showings(self, below: range, style: str) -> list[tuple[int, range]]:
        """Returns each title of the style that has a time of its own, with its lines."""
        layout = self._layout
        titles = [
            number for number in below if layout.style(number) == style and self._title(number)
        ]
        if len(titles) < 2:
            return []
        is_time_first = (
            bool(self._time(range(titles[0] - 1, titles[0]))) and titles[0] > below.start
        )
        showings = []
        for number, following in zip(titles, [*titles[1:], below.stop], strict=True):
            lines, _ = layout.record(range(number, number + 1), titles, MAX_RECORD_LINES)
            lines = range(max(lines.start, below.start), min(lines.stop, below.stop))
            if len(lines) == 1 and not self._time(lines):
                if is_time_first and number - 1 not in titles:
                    lines = range(number - 1, number + 1)
                elif layout.is_heading(number):
                    lines = range(number, following)
            if self._time(lines) or self._is_card(number, lines):
                showings.append((number, lines))
        return showings

    def _is_card(self, title: int, lines: range) -> bool:
        """Returns whether a title without a time is a linked heading with an element of its own."""
        return len(lines) > 1 and self._layout.is_link(title) and self._layout.is_heading(title)

    def _time(self, lines: range) -> time | None:
        """Returns the first time at which something begins."""
        for number in lines:
            text = self._layout.text(number)
            day = self._day_at.get(number)
            if day:
                text = f"{day.before} | {day.after}"
            if len(text) > MAX_FACT_CHARS:
                text = text[:20]
            dots = "." in text and (bool(day) or has_only(CONTROLS, text))
            for written in find_times(text, dots):
                if written.value:
                    return written.value
        return None

    def _items(self, day: Day, number: int, lines: range) -> list[Item]:
        layout = self._layout
        title = self._title(number)
        if not title:
            return []
        anchor = number if day.lines.start not in lines else day.lines.start
        start = max(lines.start, min(number, anchor) - MAX_LINES_BEFORE_DATE)
        near = range(start, min(lines.stop, max(number, anchor) + MAX_LINES_FROM_DATE))
        facts = [line for line in near if len(layout.text(line)) <= MAX_FACT_CHARS]
        for line in facts:
            is_status = len(layout.text(line).split()) <= 2 and abs(line - number) <= 3
            if (line in (number, anchor) or is_status) and NOT_EVENTS.occur_in(layout.text(line)):
                return []
        begins = self._time(range(anchor, near.stop)) or self._time(range(near.start, anchor))
        price = currency = None
        for line in facts:
            if line in self._prices and self._prices[line].amount.is_marked:
                amount = self._prices[line].amount
                price, currency = amount.value, currency_code(amount.unit, layout.country)
                break
        details = []
        for line in range(number + 1, min(near.stop, number + 4)):
            if line not in self._day_at and _may_be_title(_without_times(layout.text(line)[:80])):
                details.append(layout.text(line))
        items = []
        for first in [day.first, *day.others]:
            if first and (day.last or first) < self._today:
                continue
            items.append(
                Item(
                    title[0],
                    " · ".join(details)[:MAX_DESCRIPTION_CHARS],
                    price=price,
                    currency=currency,
                    date=first,
                    end_date=day.last,
                    weekday=first.weekday() if first else day.weekday,
                    time=begins,
                    event=True,
                    lines=near,
                )
            )
        return items

    def _is_event(self, item: Item, record: _Record) -> bool:
        """Judges a date that stands in no list. It may be an article's, or an offer's."""
        if NOTES.occur_in(item.name) and not item.time:
            return False
        if not item.date:
            return bool(item.time) and EVENTS.occur_in(f"{item.name} {item.description}")
        has_words = self._speaks_of_events(record)
        if item.date == self._today or not record.day.is_sure:
            return has_words and bool(item.time or item.price or item.date > self._today)
        return has_words or bool(item.time)


def _style_score(layout: Layout, number: int) -> float:
    score = {"title": 2.0, "detail": -2.0, "group": -2.0}.get(layout.role(number), 0)
    if layout.is_heading(number):
        score += 3 - 0.25 * layout.rank(number)
    elif layout.emphasis(number):
        score += 1
    return score + 0.7 * layout.is_link(number)


@lru_cache(TEXTS_REMEMBERED)
def _without_times(text: str) -> str:
    """Returns the text without the times at its start and end."""
    times = find_times(text[:MAX_TITLE_CHARS])
    pieces = []
    start = 0
    for written in times:
        pieces.append(text[start : written.start])
        start = written.end
    pieces.append(text[start:])
    for piece in pieces:
        if _may_be_title(piece):
            return tidy(piece).lstrip(". ")
    return ""


@lru_cache(TEXTS_REMEMBERED)
def _may_be_title(text: str) -> bool:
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

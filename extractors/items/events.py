"""Reads a programme: finds each coming date's record, and the title and time in it."""

from collections import Counter
from datetime import date, time
from itertools import pairwise
from math import log2
from statistics import fmean

from extractors.items.amounts import Priced, currency_code
from extractors.items.days import Day
from extractors.items.event_records import find_records
from extractors.items.item import Item, Reading
from extractors.items.layout import Layout
from extractors.items.names import MAX_DESCRIPTION_CHARS, words_of
from extractors.items.titles import (
    MAX_FACT_CHARS,
    MAX_LINES_FROM_DATE,
    MAX_RECORD_LINES,
    SURE_TITLE_SCORE,
    Record,
    Titles,
    may_be_title,
    near,
    without_times,
)
from extractors.items.vocabulary import (
    CONTROLS,
    EVENTS,
    NOT_EVENTS,
    NOTES,
    has_only,
)
from extractors.items.written_dates import find_times

MAX_LINES_BEFORE_DATE = 4
MAX_WORDS_BESIDE_DATE = 12
MAX_YEARS_AHEAD = 3
MIN_TITLE_SCORE = -0.5
MAX_CONTEXT_CHARS = 1_500
MIN_LIST_LENGTH = 3


def event_items(layout: Layout, days: list[Day], prices: dict[int, Priced], today: date) -> Reading:
    """Returns the events that have not ended before `today`."""
    groups: dict[str, list[Day]] = {}
    for day in days:
        if (not day.is_bare or (day.is_weekly and day.is_known)) and not _is_prose(day):
            group = groups.setdefault(layout.style(day.lines.start), [])
            if not (group and _repeats(group[-1], day)):
                group.append(day)
    reader = _Reader(layout, days, prices, today)
    versions = []
    for group in sorted(groups.values(), key=_reliability, reverse=True):
        versions.append(reader.read(group))
    return Reading(_best_versions(versions), reader.used | reader.ended, reader.ended - reader.used)


def _repeats(previous: Day, day: Day) -> bool:
    """Returns whether a date is written twice in a row, in a short form and a long one."""
    is_next = previous.lines.stop == day.lines.start and not previous.after and not previous.before
    return is_next and previous.first == day.first


def _best_versions(versions: list[list[tuple[float, Item]]]) -> list[Item]:
    """A page names a date in several styles. After the best, each must bring a clear new title."""
    items: list[Item] = []
    names: dict[date | None, list[frozenset[str]]] = {}
    for version in sorted(filter(None, versions), key=_quality, reverse=True):
        new = []
        for score, item in version:
            words = words_of(item.name)
            known = names.get(item.date, [])
            is_same = any(words <= other or other <= words for other in known)
            if not known or (score >= SURE_TITLE_SCORE and not is_same):
                new.append(item)
        for item in new:
            names.setdefault(item.date, []).append(words_of(item.name))
        items += new
    return items


def _quality(version: list[tuple[float, Item]]) -> float:
    scores = [score + bool(item.time) for score, item in version]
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
        self._titles = Titles(layout, days, prices)
        self._read_lines: set[int] = set()
        """These records have given a clear title, so their other dates need no reading."""
        self.used: set[int] = set()
        """These lines are coming events', so their prices are no menu's."""
        self.ended: set[int] = set()

    def _is_coming(self, day: Day) -> bool:
        if not day.first:
            return day.is_weekly
        last = max([day.last or day.first, *day.others])
        return last >= self._today and day.first.year <= self._today.year + MAX_YEARS_AHEAD

    def read(self, group: list[Day]) -> list[tuple[float, Item]]:
        """Returns the coming events of one style's dates, each with its title's score."""
        records = self._coming_records(group)
        if not records or _runs_backwards(group):
            return []
        is_list = self._is_programme(records)
        penalties = self._titles.penalties(records)
        found = []
        for record in records:
            for number, lines in self._entries(record, penalties, is_alone=len(group) == 1):
                items = self._items(record.day, number, lines)
                if not items or not (is_list or self._is_event(items[0], record)):
                    continue
                found += [(self._titles.score(number), item) for item in items]
                self.used.update(items[0].lines)
                if len(group) > 1 and not record.is_flat:
                    self.used.update(record.lines)
                    if self._titles.score(number) >= SURE_TITLE_SCORE:
                        self._read_lines.update(record.lines)
        return found

    def _coming_records(self, group: list[Day]) -> list[Record]:
        """Returns the records that are still to be read, and notes the lines of ended ones."""
        if all(day.lines.start in self._read_lines for day in group):
            return []
        past = [day for day in group if self._has_ended(day)]
        has_ended = bool(past) and self._speaks_of_events(past[0])
        if has_ended and len(group) == 1:  # Without a time it may be the date of an article.
            start = past[0].lines.start
            has_ended = bool(self._time(range(len(self._layout.lines))[start : start + 3]))
        if not has_ended and not any(map(self._is_coming, group)):
            return []
        records = []
        for record in find_records(self._layout, self._titles, group):
            if has_ended and self._has_ended(record.day):
                self.ended.update(self._own_lines(record, is_alone=len(group) == 1))
            elif self._is_coming(record.day) and record.day.lines.start not in self._read_lines:
                records.append(record)
        return records

    def _has_ended(self, day: Day) -> bool:
        """A date that fits no near year has ended too, unless it is a deadline."""
        if not day.first:
            return day.is_sure
        return max([day.last or day.first, *day.others]) < self._today

    def _own_lines(self, record: Record, is_alone: bool) -> range:
        if is_alone:
            return near(record.day, record.lines)
        if record.is_flat:
            return record.lines[:MAX_LINES_BEFORE_DATE]
        return record.lines

    def _is_programme(self, records: list[Record]) -> bool:
        """Returns whether the dates are enough to be a programme, and are no section numbers."""
        dates = {record.day.first for record in records if record.day.first}
        sure = sum(record.day.is_sure for record in records)
        if sure >= 2 and len(dates) >= 2:
            return True
        return len(dates) >= MIN_LIST_LENGTH and self._speaks_of_events(records[0].day)

    def _speaks_of_events(self, day: Day) -> bool:
        page = self._layout.page
        start = max(0, day.lines.start - 2 * MAX_LINES_BEFORE_DATE)
        around = page.text_of(range(start, day.lines.stop + MAX_LINES_FROM_DATE))
        return EVENTS.occur_in(f"{page.url} {page.title} {around[:MAX_CONTEXT_CHARS]}")

    def _entries(
        self, record: Record, penalties: dict[str, float], is_alone: bool
    ) -> list[tuple[int, range]]:
        """Returns the title's line and all the lines of each event under the date."""
        day = record.day
        if is_alone and not day.before:
            programme = self._programme(day)
            if programme:
                return programme
        scores = self._titles.scores(record, penalties, is_alone)
        title = max(scores, key=scores.__getitem__, default=None)
        is_weak = title is None or (title not in day.lines and scores[title] < MIN_TITLE_SCORE)
        if is_weak and not is_alone and self._time(record.lines[:MAX_LINES_BEFORE_DATE]):
            shared = self._titles.shared(day)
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
            if number in self._titles.day_at:
                stop = number
                break
            if self._layout.is_heading(number) or self._layout.marked_title(number):
                styles[self._layout.style(number)] += 1
        for style, count in styles.most_common(2):
            showings = self._showings(range(day.lines.stop, stop), style)
            if len(showings) >= max(MIN_LIST_LENGTH, 0.7 * count):
                return showings
        return []

    def _showings(self, below: range, style: str) -> list[tuple[int, range]]:
        """Returns each title of the style that has a time of its own, with its lines."""
        layout = self._layout
        titles = [
            number for number in below if layout.style(number) == style and self._titles.at(number)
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
            day = self._titles.day_at.get(number)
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
        title = self._titles.at(number)
        if not title:
            return []
        anchor = number if day.lines.start not in lines else day.lines.start
        start = max(lines.start, min(number, anchor) - MAX_LINES_BEFORE_DATE)
        own = range(start, min(lines.stop, max(number, anchor) + MAX_LINES_FROM_DATE))
        facts = [line for line in own if len(layout.text(line)) <= MAX_FACT_CHARS]
        for line in facts:
            is_status = len(layout.text(line).split()) <= 2 and abs(line - number) <= 3
            if (line in (number, anchor) or is_status) and NOT_EVENTS.occur_in(layout.text(line)):
                return []
        begins = self._time(range(anchor, own.stop)) or self._time(range(own.start, anchor))
        price = currency = None
        for line in facts:
            if line in self._prices and self._prices[line].amount.is_marked:
                amount = self._prices[line].amount
                price, currency = amount.value, currency_code(amount.unit, layout.country)
                break
        details = []
        for line in range(number + 1, min(own.stop, number + 4)):
            if line not in self._titles.day_at and may_be_title(
                without_times(layout.text(line)[:80])
            ):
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
                    lines=own,
                )
            )
        return items

    def _is_event(self, item: Item, record: Record) -> bool:
        """Judges a date that stands in no list. It may be an article's, or an offer's."""
        if NOTES.occur_in(item.name) and not item.time:
            return False
        if not item.date:
            return bool(item.time) and EVENTS.occur_in(f"{item.name} {item.description}")
        has_words = self._speaks_of_events(record.day)
        if item.date == self._today or not record.day.is_sure:
            return has_words and bool(item.time or item.price or item.date > self._today)
        return has_words or bool(item.time)

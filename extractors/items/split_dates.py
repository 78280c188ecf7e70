"""Finds the dates that no one line gives: those of a calendar's leaf, and of a month's grid."""

import re
from functools import lru_cache

from extractors.items import vocabulary
from extractors.items.layout import Layout
from extractors.items.vocabulary import (
    TEXTS_REMEMBERED,
    WORD,
)
from extractors.items.written_dates import lower
from gazetteer.locales import languages

MAX_PIECE_CHARS = 16
ORDINAL = re.compile(rf"(?<=\d){languages.any_as_written('text.ordinal_suffixes')}\b")
DAYS_IN_WEEK = 7
MIN_DAYS_IN_MONTH = 28


def date_lines(layout: Layout, number: int, earliest: int) -> range:
    """Returns the lines of one date, which a calendar's leaf may print as "Fri", "3", "May"."""
    parts = _parts_at(layout, number)
    start, stop = number, number + 1
    if not parts:
        return range(start, stop)
    if start > earliest and "day" not in parts and _parts_at(layout, start - 1) == {"day"}:
        is_own = layout.closeness(start - 1, start) >= layout.closeness(start, stop)
        if is_own or _parts_at(layout, stop) != {"day"}:
            parts |= {"day"}
            start -= 1
    while (more := _parts_at(layout, stop)) and more.isdisjoint(parts):
        is_apart = layout.closeness(stop - 1, stop) < layout.closeness(stop, stop + 1)
        if is_apart and _parts_at(layout, stop + 1) & parts:
            break
        parts |= more
        stop += 1
    return range(start, stop)


def _parts_at(layout: Layout, number: int) -> frozenset[str]:
    if number >= len(layout.lines) or len(layout.text(number)) > MAX_PIECE_CHARS:
        return frozenset()
    return _date_parts(lower(layout.text(number)), layout.language)


@lru_cache(TEXTS_REMEMBERED)
def _date_parts(text: str, language: str | None) -> frozenset[str]:
    """Returns which parts of a date the text has, or nothing if it has anything else."""
    kinds = set()
    for token in re.findall(r"[^\W\d_]+|\d+(?:[./:]\d+)*", ORDINAL.sub("", text)):
        if token in vocabulary.months(language):
            kinds.add("month")
        elif token in vocabulary.weekdays():
            kinds.add("weekday")
        elif re.fullmatch(r"\d\d?", token):
            kinds.add("day")
        elif re.fullmatch(r"20\d\d", token):
            kinds.add("year")
        elif re.fullmatch(r"\d\d?[./](?:0?[1-9]|1[012])(?:[./]\d+)?|\d\d?/[\d/]+", token):
            kinds |= {"day", "month"}
        else:
            return frozenset()
    return frozenset(kinds)


def grid_numbers(layout: Layout) -> dict[int, int]:
    """Returns the lines that count the days in a table, each with -1, 0 or 1 for its month."""
    runs: list[list[tuple[int, int]]] = [[]]
    for line in layout.lines:
        if len(line.text) > 2 or not (line.text.isascii() and line.text.isdigit()):
            continue
        day, last = int(line.text), runs[-1][-1][1] if runs[-1] else 0
        if day != last + 1 and not (day == 1 and last >= MIN_DAYS_IN_MONTH):
            runs.append([])
        runs[-1].append((line.index, day))
    months = {}
    for run in runs:
        if len(run) < DAYS_IN_WEEK or not _has_weekday_row(layout, run[0][0]):
            continue
        offset = -1 if run[0][1] > 20 and len(run) > MIN_DAYS_IN_MONTH else 0
        for place, (number, day) in enumerate(run):
            offset += day == 1 and place > 0
            months[number] = offset
    return months


def _has_weekday_row(layout: Layout, start: int) -> bool:
    above = lower(layout.page.text_of(range(max(0, start - 8), start)))
    return sum(word in vocabulary.weekdays() for word in WORD.findall(above)) >= 5

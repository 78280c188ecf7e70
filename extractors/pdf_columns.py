"""Reads a PDF sheet that has a column for each weekday, one column after the other."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from extractors.items.vocabulary import MIN_FULL_WEEKDAY_CHARS, WORD, weekdays

MAX_RUNS = 600
MIN_COLUMNS = 3
MAX_INDENT = 4
"""Text that begins within so many points of a heading's left edge is in its column."""
MAX_LINE_GAP = 0.9
"""Lines that are at most this many heights apart are of one paragraph."""


@dataclass(slots=True)
class _Run:
    """A piece of text that was drawn at once."""

    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def day_columns(sheet: Any, text: str) -> list[str]:
    """Returns the sheet's paragraphs day by day, or nothing if its days are not side by side."""
    if len(set(filter(_is_weekday, WORD.findall(text)))) < MIN_COLUMNS:
        return []
    runs = []
    for number in range(min(sheet.count_rects(), MAX_RUNS)):
        box = sheet.get_rect(number)
        runs.append(_Run(sheet.get_text_bounded(*box).strip(), *box))
    heads = _heads(runs)
    if not heads:
        return []
    width = min(right.middle - left.middle for left, right in pairwise(heads))
    columns = [[head] for head in heads]
    others = []
    for run in sorted(runs, key=lambda run: (-round(run.top / MAX_INDENT), run.left)):
        place = _column_of(run, heads, width)
        if place is not None:
            columns[place].append(run)
        elif run not in heads:
            others.append(run)
    paragraphs = [run.text for run in others]
    for head, *cells in columns:
        paragraphs += [head.text, *_paragraphs(cells)]
    return paragraphs


def _is_weekday(word: str) -> bool:
    return len(word) >= MIN_FULL_WEEKDAY_CHARS and word.lower() in weekdays()


def _heads(runs: list[_Run]) -> list[_Run]:
    named = [run for run in runs if any(map(_is_weekday, WORD.findall(run.text)[:1]))]
    for first in named:
        row = [run for run in named if abs(run.top - first.top) < MAX_INDENT]
        if len(row) >= MIN_COLUMNS:
            return sorted(row, key=lambda run: run.left)
    return []


def _column_of(run: _Run, heads: list[_Run], width: float) -> int | None:
    """Returns the column of a run below the headings, whether they are centred or not."""
    if run.top > heads[0].bottom or run.right - run.left > 1.1 * width:
        return None
    for place, head in enumerate(heads):
        if abs(run.left - head.left) < MAX_INDENT:
            return place
    for place, head in enumerate(heads):
        if abs(run.middle - head.middle) < width / 2:
            return place
    return None


def _paragraphs(runs: list[_Run]) -> list[str]:
    paragraphs: list[str] = []
    for above, run in zip([None, *runs], runs, strict=False):
        if above and above.bottom - run.top < MAX_LINE_GAP * (run.top - run.bottom):
            paragraphs[-1] += f" {run.text}"
        else:
            paragraphs.append(run.text)
    return paragraphs

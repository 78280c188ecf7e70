"""Parts a programme into records, by its elements or else from one date to the next."""

from statistics import median_low

from extractors.items.days import Day, first_lines
from extractors.items.layout import NO_HEADING, Layout
from extractors.items.titles import (
    MAX_RECORD_LINES,
    NO_TITLE_SCORE,
    SURE_TITLE_SCORE,
    Record,
    Titles,
    near,
)


def find_records(layout: Layout, titles: Titles, group: list[Day]) -> list[Record]:
    """Returns a record for each of the dates of one style."""
    starts = first_lines(group)
    records = []
    for place, day in enumerate(group):
        lines, outer = layout.record(day.lines, starts, MAX_RECORD_LINES)
        low = max(outer.start, group[place - 1].lines.stop if place else 0)
        high = min(outer.stop, starts[place + 1] if place + 1 < len(group) else outer.stop)
        if len(group) == 1:
            lines = _around(layout, titles, day)
        is_one_block = layout.lines[lines.start].element is layout.lines[lines.stop - 1].element
        reach = day.lines if is_one_block and layout.is_heading(lines.start) else near(day, lines)
        if any(map(titles.at, reach)):
            records.append(Record(day, lines, is_flat=False))
        else:
            records.append(Record(day, range(low, high), is_flat=True))
    _part_flat_records(layout, titles, [record for record in records if record.is_flat])
    return records


def _around(layout: Layout, titles: Titles, day: Day) -> range:
    """Returns the smallest element around a lone date that has a heading."""
    span = day.lines
    for element in layout.ancestors(day.lines.start):
        span = layout.page.span(element)
        for number in near(day, span, reach=3):
            score = titles.score(number)
            is_above = number < day.lines.stop + 2
            if (score >= SURE_TITLE_SCORE and is_above) or (number in day.lines and score > -1):
                return range(span.start, max(span.stop, day.lines.stop))
    return range(span.start, max(span.stop, day.lines.stop))


def _part_flat_records(layout: Layout, titles: Titles, records: list[Record]) -> None:
    """Decides whether a list without elements has each title above its date or below it."""
    above = below = 0.0
    for record in records:
        lines = record.day.lines
        above += _best_score(titles, record, range(lines.start - 2, lines.start))
        below += _best_score(titles, record, range(lines.stop, lines.stop + 2))
    # Where the titles lie between the dates, only the list's two ends tip the balance.
    is_above = above > below + 1 and _is_like_others(layout, records)
    for record in records:
        lines = record.day.lines
        start, stop = lines.start, max(record.lines.stop, lines.stop)
        if is_above:
            start = max(record.lines.start, start - 2)
            stop = lines.stop
            while stop < record.lines.stop and titles.score(stop) < 1:
                stop += 1
        for number in range(lines.stop, stop):
            other = titles.day_at.get(number)
            if other and other.first not in (None, record.day.first) and not titles.at(number):
                stop = number  # A date in another style begins the next record.
                break
        record.lines = range(start, stop)


def _is_like_others(layout: Layout, records: list[Record]) -> bool:
    """A heading above only the first date is the list's own."""
    styles = [layout.style(max(0, record.day.lines.start - 1)) for record in records]
    if len(styles) == 1 or styles.count(styles[0]) > 1:
        return True
    ranks = [layout.rank(max(0, record.day.lines.start - 1)) for record in records]
    return median_low(ranks) < layout.rank(records[0].day.lines.start) < NO_HEADING


def _best_score(titles: Titles, record: Record, lines: range) -> float:
    scores = [titles.score(number) for number in lines if number in record.lines]
    return max(scores, default=NO_TITLE_SCORE)

"""Gives each day's heading its lines: those below it, in its table's column, or in its tab."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import chain, islice

from extractors.html.lines import Element
from extractors.items.days import Day, first_lines
from extractors.items.layout import Layout
from extractors.items.names import says_something
from extractors.items.vocabulary import FOOD, NOT_EVENTS, WHOLE_WEEK
from extractors.page import Page
from gazetteer.folding import fold

MAX_BLOCK_LINES = 90
MAX_COLUMNS = 20
MAX_LINES_TO_PANELS = 6
MAX_MORE_LINES_ON_LAST_DAY = 4
MIN_DAYS_SIDE_BY_SIDE = 3

_HOURS = re.compile(r"\d[^\d,€]{0,8}[-–] ?\d|\d:\d\d")

Block = tuple[Day, list[int]]


def day_blocks(layout: Layout, headings: list[Day], all_days: list[Day]) -> list[Block]:
    """Returns each heading with the numbers of its lines."""
    blocks: list[Block] = []
    stacked = []
    starts = set(first_lines(headings))
    for row in _adjacent(headings):
        if len(row) < MIN_DAYS_SIDE_BY_SIDE:
            stacked += row
            continue
        side_by_side = _columns(layout, row, starts) or _panels(layout, row, starts)
        blocks += side_by_side
        if not side_by_side and (row[-1].weekday or 0) < (row[-2].weekday or 0):
            stacked.append(row[-1])  # A row of links to the days is followed by the first of them.
    return blocks + _stacked(layout, stacked, all_days)


def _adjacent(headings: list[Day]) -> list[list[Day]]:
    """Groups the headings that follow one another with nothing between them."""
    rows: list[list[Day]] = []
    for day in headings:
        previous = rows[-1][-1] if rows else None
        if previous and previous.lines.stop == day.lines.start and not previous.after.strip(".:"):
            if previous.weekday == day.weekday is not None:
                rows[-1].pop()  # The day is named twice, as in two languages.
            rows[-1].append(day)
        else:
            rows.append([day])
    return rows


def _columns(layout: Layout, row: list[Day], starts: set[int]) -> list[Block]:
    """Reads a table with a column for each day. Each cell comes with its row's label and price."""
    top = next(layout.lines[row[0].lines.start].element.iterancestors("tr"), None)
    if top is None:
        return []
    day_at = {day.lines.start: day for day in row}
    blocks: dict[int, Block] = {}
    for cells in _grid(_rows_from(layout, top, starts)):
        spans = {column: layout.page.span(cell) for column, cell in cells.items()}
        for column, span in spans.items():
            if span and span.start in day_at:
                blocks.setdefault(column, (day_at[span.start], []))
        for column, (_, lines) in blocks.items():
            span = spans.get(column, range(0))
            if not span or span.start < row[-1].lines.stop or span.start in lines:
                continue
            shared = [other for place, other in sorted(spans.items()) if place not in blocks]
            if span not in shared and len(lines) < MAX_BLOCK_LINES:
                lines += sorted(chain(span, *shared))
    if len(blocks) < MIN_DAYS_SIDE_BY_SIDE:
        return []
    return list(blocks.values())


def _rows_from(layout: Layout, top: Element, starts: set[int]) -> list[Element]:
    """Returns the row of days and those below it, as far as the next week's days."""
    below = [top.itersiblings("tr")]
    group = top.getparent()
    if group is not None and group.tag == "thead":
        below += [body.iterchildren("tr") for body in islice(group.itersiblings(), MAX_COLUMNS)]
    rows = [top]
    for row in islice(chain(*below), MAX_BLOCK_LINES):
        if len(starts.intersection(layout.page.span(row))) >= MIN_DAYS_SIDE_BY_SIDE:
            break
        rows.append(row)
    return rows


def _grid(rows: list[Element]) -> list[dict[int, Element]]:
    """Returns each row's cells by their columns. A cell is in each place that it spans."""
    grid: list[dict[int, Element]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in islice(row.iterchildren("td", "th"), MAX_COLUMNS):
            while column in grid[number]:
                column += 1
            columns = range(column, column + _extent(cell, "colspan"))
            for cells in grid[number : number + _extent(cell, "rowspan")]:
                cells.update(dict.fromkeys(columns, cell))
    return grid


def _extent(cell: Element, attribute: str) -> int:
    written = cell.get(attribute, "").strip()[:3]
    if not written.isdecimal():
        return 1
    return max(1, min(int(written), MAX_COLUMNS))


def _panels(layout: Layout, row: list[Day], starts: set[int]) -> list[Block]:
    """Finds the tabs' panels: as many like elements as there are days, just after them."""
    page = layout.page
    first = row[-1].lines.stop
    for number in range(first, min(first + MAX_LINES_TO_PANELS, len(layout.lines))):
        for element in reversed(layout.ancestors(number)):
            parent = element.getparent()
            if parent is None or page.span(element).start < first:
                continue
            panels = _like_spans(page, parent, element, first)
            has_more_tabs = 0 < len(panels) - len(row) == panels[0].start - first
            if has_more_tabs:
                del panels[len(row) :]
            if len(panels) == len(row) and not any(starts.intersection(span) for span in panels):
                return _with_further_rows(page, row, panels, parent)
    return []


def _like_spans(page: Page, parent: Element, element: Element, first: int) -> list[range]:
    """Returns the lines of each child that has the element's tag, from the `first` line on."""
    spans = []
    for child in parent:
        if child.tag == element.tag and page.span(child).start >= first:
            spans.append(page.span(child))
    return spans


def _with_further_rows(
    page: Page, row: list[Day], panels: list[range], holder: Element
) -> list[Block]:
    """Adds the rows of a grid of boxes, which are like the first and follow it."""
    blocks = [(day, list(span[:MAX_BLOCK_LINES])) for day, span in zip(row, panels, strict=True)]
    for sibling in islice(holder.itersiblings(), MAX_COLUMNS):
        if sibling.attrib != holder.attrib or len(sibling) != len(row):
            break
        for (_, lines), cell in zip(blocks, sibling, strict=True):
            lines += page.span(cell)[:MAX_BLOCK_LINES]
    return blocks


def _stacked(layout: Layout, headings: list[Day], all_days: list[Day]) -> list[Block]:
    """Gives each heading the lines down to the next, or to where the list ends."""
    stops = set(first_lines(headings))
    ends = {day.lines.stop for day in headings}
    for day in all_days:
        if day.lines.start in ends:
            continue  # It is a second line of the heading.
        is_alone = not day.before and not says_something(day.after)
        if day.last or (is_alone and day.is_known) or (day.is_bare and not day.is_known):
            stops.add(day.lines.start)
    headings = _without_hours(layout, headings)
    spans = _spans(layout, headings, sorted(stops))
    styles: Counter[str] = Counter()
    for span in spans:
        styles.update({_look(layout, number) for number in span})
    starts = set(first_lines(headings))
    blocks = []
    for day, span in zip(headings, spans, strict=True):
        if all(styles[_look(layout, number)] == 1 for number in span[:3]):
            lines = _only_block(layout, day, span)
        else:
            lines = _until_strange(layout, day, span, styles, span.stop not in starts)
        blocks.append((day, lines))
    if len(blocks) > 2:
        longest = max(len(lines) for _, lines in blocks[:-1])
        del blocks[-1][1][longest + MAX_MORE_LINES_ON_LAST_DAY :]
    return blocks


def _spans(layout: Layout, headings: list[Day], stops: list[int]) -> list[range]:
    """Returns the lines from each heading to the next stop, within its element or the list's."""
    starts = first_lines(headings)
    ends = [*stops, len(layout.lines)]
    holders = [layout.record(day.lines, starts, len(layout.lines)) for day in headings]
    filling = 0
    for (record, _), following in zip(holders, starts[1:], strict=False):
        filling += record.stop >= following - 1 and len(record) > 1
    has_elements = filling >= len(headings) / 2
    spans = []
    for day, (record, outer) in zip(headings, holders, strict=True):
        stop = min(ends[bisect_right(ends, day.lines.start)], day.lines.stop + MAX_BLOCK_LINES)
        holder = record if has_elements and record.stop > day.lines.stop else outer
        if holder.stop > day.lines.stop or says_something(day.after):
            stop = min(stop, holder.stop)
        spans.append(range(day.lines.stop, stop))
    return spans


def _without_hours(layout: Layout, headings: list[Day]) -> list[Day]:
    """Leaves out the days that are closed, and those in a table of opening hours."""
    kept = []
    hours_end = -MAX_LINES_TO_PANELS
    stops = [*first_lines(headings), len(layout.lines)]
    for day, stop in zip(headings, stops[1:], strict=True):
        text = day.after.strip(" :.-–")
        if not text and day.lines.stop < len(layout.lines):
            text = layout.text(day.lines.stop)
        if len(text.split()) <= 2 and NOT_EVENTS.occur_in(text):
            continue
        if day.is_bare and not says_something(text) and _HOURS.search(text):
            following = layout.page.text_of(range(day.lines.stop, min(stop, day.lines.stop + 3)))
            if day.lines.start <= hours_end + 1 or not FOOD.search(fold(following)):
                hours_end = day.lines.stop
                continue
        kept.append(day)
    return kept


def _until_strange(
    layout: Layout, day: Day, span: range, styles: Counter[str], is_last: bool
) -> list[int]:
    """Returns the lines before the first that is set as no other day's are."""
    lines: list[int] = []
    for number in span:
        is_strange = styles[_look(layout, number)] == 1
        is_peer = layout.is_heading(number) and layout.rank(number) <= layout.rank(day.lines.start)
        if lines and is_strange and WHOLE_WEEK.occur_in(layout.text(number)):
            return lines + _whole_week(layout, range(number, span.stop))
        if lines and is_strange and (is_last or is_peer):
            break
        lines.append(number)
    return lines


def _whole_week(layout: Layout, span: range) -> list[int]:
    """Returns the lines of the week's own dishes, which follow the last day in its element."""
    closeness = layout.closeness(span.start - 1, span.start)
    lines = [span.start]
    for number in span[1:]:
        is_other = layout.is_heading(number) and not WHOLE_WEEK.occur_in(layout.text(number))
        if is_other or layout.closeness(span.start, number) < closeness:
            break
        lines.append(number)
    return lines


def _look(layout: Layout, number: int) -> str:
    """Returns the line's style, in which a line that is all bold counts as a heading does."""
    is_bold = layout.emphasis(number) == layout.text(number)
    return layout.style(number) + " bold" * is_bold


def _only_block(layout: Layout, day: Day, span: range) -> list[int]:
    """Returns the lines of a page's only day, within the smallest element that holds a few."""
    for element in layout.ancestors(day.lines.start):
        holder = layout.page.span(element)
        if holder.stop > day.lines.stop + 2:
            span = range(span.start, min(span.stop, holder.stop))
            break
    lines: list[int] = []
    for number in span:
        if lines and layout.rank(number) <= min(2, layout.rank(day.lines.start)):
            break
        lines.append(number)
    return lines

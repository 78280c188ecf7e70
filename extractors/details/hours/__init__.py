"""Finds a service's opening hours, in OpenStreetMap's syntax. Ambiguous hours are left out."""

from extractors.details.hours.markup import declared_week
from extractors.details.hours.text import Timetable, timetables
from extractors.details.hours.week import Week, to_osm
from extractors.markup import Thing
from extractors.page import Page

MAX_LINES_FROM_ADDRESS = 12
"""Of timetables that disagree, one this near the address wins, if the others are twice as far."""


def find_opening_hours(
    page: Page, lines: range, thing: Thing | None = None, near_line: int | None = None
) -> str | None:
    week = find_week(page, lines, thing, near_line)
    if not week:
        return None
    return to_osm(week)


def find_week(
    page: Page, lines: range, thing: Thing | None = None, near_line: int | None = None
) -> Week | None:
    """Returns the markup's hours, or else those in `lines`. The address is on `near_line`."""
    declared = thing and declared_week(thing)
    if declared:
        return declared
    return _choose(list(timetables(page, lines)), near_line)


def _choose(tables: list[Timetable], near_line: int | None) -> Week | None:
    """Returns the week that the timetables agree on, or else the one nearest to the address."""
    labelled = [table for table in tables if table.is_labelled]
    tables = labelled or tables
    if not tables:
        return None
    fullest: Week = {}
    for table in tables:
        if table.week and len(table.week) > len(fullest):
            fullest = table.week
    # A header may repeat a part of the week: "Open today", or the weekdays alone.
    if all(table.week and table.week.items() <= fullest.items() for table in tables):
        return fullest
    if near_line is None:
        return None

    def distance(table: Timetable) -> int:
        return max(table.first_line - near_line, near_line - table.last_line, 1)

    nearest = min(tables, key=distance)
    for rival in tables:
        if rival.week != nearest.week and distance(rival) < 2 * distance(nearest) + 2:
            return None
    if distance(nearest) > MAX_LINES_FROM_ADDRESS:
        return None
    return nearest.week

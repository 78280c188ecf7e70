"""Finds a service's opening hours, in OpenStreetMap's syntax. Ambiguous hours are left out."""

from dataclasses import dataclass
from enum import IntEnum

from extractors.details.hours import remarks
from extractors.details.hours.markup import declared_week
from extractors.details.hours.text import MIN_UNLABELLED_DAYS, Subject, Timetable, timetables
from extractors.details.hours.week import APPOINTMENT_COMMENT, Week, joined, open_days, to_osm
from extractors.markup import Thing
from extractors.page import Page

MAX_LINES_FROM_ADDRESS = 12
"""Of timetables that disagree, one this near the address wins, if the others are twice as far."""


class Certainty(IntEnum):
    """How sure it is that some hours are those of the door."""

    MEALS = 0
    """Food is served then, and nothing is known of other times."""
    UNLABELLED = 1
    LABELLED = 2


@dataclass(frozen=True, slots=True)
class FoundHours:
    week: Week | None
    """It is None if the page gives hours that cannot be read."""
    certainty: Certainty
    has_appointments: bool = False
    """The times that are not listed can be had by appointment."""

    @property
    def osm(self) -> str | None:
        if not self.week:
            return None
        if self.certainty is Certainty.MEALS:
            return to_osm(self.week, otherwise="unknown")
        if self.has_appointments:
            return to_osm(self.week, otherwise=f'unknown "{APPOINTMENT_COMMENT}"')
        return to_osm(self.week)


def find_opening_hours(
    page: Page, lines: range, thing: Thing | None = None, near_line: int | None = None
) -> str | None:
    found = find_hours(page, lines, thing, near_line)
    if found is None or found.certainty is Certainty.MEALS:
        return None
    return found.osm


def find_week(
    page: Page, lines: range, thing: Thing | None = None, near_line: int | None = None
) -> Week | None:
    found = find_hours(page, lines, thing, near_line)
    if found is None or found.certainty is Certainty.MEALS:
        return None
    return found.week


def find_hours(
    page: Page, lines: range, thing: Thing | None = None, near_line: int | None = None
) -> FoundHours | None:
    """Returns the hours in `lines` or in the markup. The address is on `near_line`."""
    tables = list(timetables(page, lines))
    written = _door_hours(page, tables, near_line) or _meal_hours(page, tables)
    declared = thing and declared_week(thing)
    if declared and not (written and _outdates(written, declared)):
        return FoundHours(declared, Certainty.LABELLED)
    return written


def _outdates(written: FoundHours, declared: Week) -> bool:
    """Tells whether the text is to be believed. Owners update what they see, and not the markup."""
    if written.certainty is not Certainty.LABELLED or not written.week:
        return False
    if open_days(written.week) < MIN_UNLABELLED_DAYS:
        return False
    return written.has_appointments or not _is_part_of(written.week, declared)


def _door_hours(page: Page, tables: list[Timetable], near_line: int | None) -> FoundHours | None:
    tables = [table for table in tables if table.subject is Subject.DOOR]
    if not tables:
        return None
    table = _choose(tables, near_line)
    if table is None:
        return FoundHours(None, Certainty.UNLABELLED)
    certainty = Certainty.LABELLED if table.is_labelled else Certainty.UNLABELLED
    has_appointments = remarks.offers_other_times(page, table.first_line, table.last_line)
    return FoundHours(table.week, certainty, has_appointments)


def _meal_hours(page: Page, tables: list[Timetable]) -> FoundHours | None:
    """Returns the hours of all meals together, which are the door's if the page says so."""
    weeks = [table.week for table in tables if table.week]
    if not weeks or len(weeks) < len(tables):
        return None
    week = joined(weeks)
    if open_days(week) < MIN_UNLABELLED_DAYS:
        return None
    for table in tables:
        if remarks.has_longer_hours(page, table.first_line, table.last_line, week):
            return FoundHours(None, Certainty.UNLABELLED)
    if any(table.is_labelled for table in tables):
        return FoundHours(week, Certainty.LABELLED)
    subjects = {table.subject for table in tables}
    if subjects == {Subject.MEAL, Subject.DINNER} or remarks.is_canteen(page):
        return FoundHours(week, Certainty.UNLABELLED)
    return FoundHours(week, Certainty.MEALS)


def _is_part_of(part: Week | None, whole: Week | None) -> bool:
    if not (part and whole):
        return False
    return all(whole.get(day, ()) == hours for day, hours in part.items())


def _choose(tables: list[Timetable], near_line: int | None) -> Timetable | None:
    """Returns the timetable that the others agree with, or else the one nearest to the address."""
    labelled = [table for table in tables if table.is_labelled]
    tables = labelled or tables
    fullest = max(tables, key=lambda table: _fullness(table.week or {}))
    # A header may repeat a part of the week: "Open today", or the weekdays alone.
    if all(_is_part_of(table.week, fullest.week) for table in tables):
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
    return nearest


def _fullness(week: Week) -> tuple[int, int]:
    return open_days(week), len(week)

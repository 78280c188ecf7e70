"""A place's opening hours in words, by its own clock."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from django.utils import dateformat
from django.utils.translation import gettext as _

from search.clock import clock_time
from search.places.place import Place
from search.ranking.timeliness import MOST_CHANGES, schedule_of

DAY = timedelta(days=1)
DAYS_SHOWN = 7
SOON = timedelta(minutes=30)


@dataclass(frozen=True, slots=True)
class Spell:
    start: datetime
    end: datetime
    is_open: bool | None


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    hours: list[str]


@dataclass(frozen=True, slots=True)
class Change:
    words: str = ""
    """What follows "Open" or "Closed", such as "until 22:00". Empty where it is not soon known."""
    closes_soon: bool = False


def next_change(place: Place, now: datetime) -> Change:
    spells = _spells(place, now, now + (DAYS_SHOWN - 1) * DAY)
    if len(spells) < 2:
        return Change(_("around the clock") if spells and spells[0].is_open else "")
    current, following = spells[:2]
    time = clock_time(current.end, place.address.country_code, closing=bool(current.is_open))
    if current.is_open and current.end - current.start < DAY:
        return Change(_("until %(time)s") % {"time": time}, current.end - current.start <= SOON)
    if not following.is_open:
        return Change()
    if current.end.date() != current.start.date():
        time = f"{dateformat.format(current.end, 'D')} {time}"
    return Change(_("opens %(time)s") % {"time": time})


def coming_week(place: Place, now: datetime) -> list[Day]:
    """From today. Hours that run past midnight stand on the day when they began."""
    spells = _spells(place, now - 2 * DAY, now + (DAYS_SHOWN + 1) * DAY)
    if not spells or any(one.is_open is None for one in spells):
        return []
    today = now.astimezone(spells[0].start.tzinfo).replace(
        hour=0, minute=0, second=0, microsecond=0
    )
    opened = [spell for spell in spells if spell.is_open]
    midnights = (today + count * DAY for count in range(DAYS_SHOWN))
    return [Day(each.date(), _hours_from(each, opened, place)) for each in midnights]


def _hours_from(midnight: datetime, opened: list[Spell], place: Place) -> list[str]:
    hours, country = [], place.address.country_code
    for spell in opened:
        start, end = spell.start, spell.end
        if end - start >= DAY:
            start, end = max(start, midnight), min(end, midnight + DAY)
        if end - start >= DAY:
            return [_("Open all day")]
        if start < end and start.date() == midnight.date():
            hours.append(f"{clock_time(start, country)}–{clock_time(end, country, closing=True)}")
    return hours


def _spells(place: Place, start: datetime, end: datetime) -> list[Spell]:
    from opening_hours import State

    if (schedule := schedule_of(place.opening_hours or "", place.point)) is None:
        return []
    # The library knows only named time zones.
    start, end = (moment.astimezone(ZoneInfo("UTC")) for moment in (start, end))
    spells: list[Spell] = []
    changes = list(islice(schedule.intervals(start, end), MOST_CHANGES))
    if len(changes) == MOST_CHANGES:
        return []
    for begins, ends, state, _comment in changes:
        is_open = None if state == State.UNKNOWN else state == State.OPEN
        if spells and spells[-1].is_open == is_open:  # Only the comment changed.
            begins = spells.pop().start
        spells.append(Spell(begins, ends, is_open))
    return spells

"""A place's opening hours in words, by its own clock."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from django.utils import dateformat
from django.utils.dates import WEEKDAYS
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from search.clock import clock_time
from search.places.place import Place
from search.query.times import NOW, When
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
class NextChange:
    words: str = ""
    """What follows "Open" or "Closed", such as "until 22:00". Empty where it is not soon known."""
    closes_soon: bool = False


def next_change(place: Place, now: datetime) -> NextChange:
    spells = _spells(place, now, now + (DAYS_SHOWN - 1) * DAY)
    if len(spells) < 2:
        return NextChange(_("around the clock") if spells and spells[0].is_open else "")
    current, following = spells[:2]
    clock = clock_time(current.end, place.address.country_code, closing=bool(current.is_open))
    if current.is_open and current.end - current.start < DAY:
        return NextChange(
            _("until %(time)s") % {"time": clock}, current.end - current.start <= SOON
        )
    if not following.is_open:
        return NextChange()
    if current.end.date() != current.start.date():
        day = dateformat.format(current.end, "D")
        return NextChange(_("opens %(day)s %(time)s") % {"day": day, "time": clock})
    return NextChange(_("opens %(time)s") % {"time": clock})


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


def hours_then(place: Place, when: When, now: datetime) -> str:
    """ "Sun 12:00–20:00": those of the day that was asked about, if it is in the coming week."""
    spells = _spells(place, now - 2 * DAY, now + (DAYS_SHOWN + 1) * DAY)
    if when == NOW or when.always or not (opened := [one for one in spells if one.is_open]):
        return ""
    start, end = when.span(now.astimezone(opened[0].start.tzinfo))
    for spell in opened:
        if spell.start < end and start < spell.end:
            day = spell.start if spell.end - spell.start < DAY else start
            hours = _hours_from(datetime.combine(day, time(), day.tzinfo), opened, place)
            return f"{capfirst(dateformat.format(day, 'D'))} {', '.join(hours).lower()}"
    return ""


def time_label(when: When, country_code: str | None) -> str:
    """ "Open now", "Sunday 12:00"."""
    if when == NOW:
        return _("Open now")
    if when.always:
        return str(capfirst(_("around the clock")))
    if isinstance(when.day, int):
        day = str(capfirst(WEEKDAYS[when.day]))
    elif when.day:
        day = date_format(when.day)
    else:
        day = _("Tomorrow") if when.days_ahead else _("Today")
    return f"{day} {hour_label(when.clock, country_code)}" if when.clock else day


def hour_label(clock: time, country_code: str | None) -> str:
    return clock_time(datetime.combine(date.min, clock), country_code)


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

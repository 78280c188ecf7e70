"""Puts a place's opening hours into words, in its local time."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from django.utils import dateformat
from django.utils.dates import WEEKDAYS
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from extractors.details.hours.week import APPOINTMENT_COMMENT
from search.clock import clock_time
from search.hours import Period, Schedule
from search.places.place import Place
from search.query.when import NOW, Bound, Part, When

DAY = timedelta(days=1)
DAYS_SHOWN = 7
SOON = timedelta(minutes=30)
MAX_LINES_A_DAY = 12
"""Hours come from anyone's page, and may be written to change every few minutes."""


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    hours: list[str]
    holiday: str = ""
    """This names a public holiday on which the hours may differ."""


@dataclass(frozen=True, slots=True)
class NextChange:
    words: str = ""
    """This follows "Open" or "Closed", as in "until 22:00". It is empty if no change is near."""
    closes_soon: bool = False


def next_change(place: Place, now: datetime) -> NextChange:
    schedule = place.schedule
    if schedule is None:
        return NextChange()
    now = schedule.local_time(now)
    is_open, following = schedule.state(now), schedule.next_change(now)
    if following is None:
        if is_open:
            return NextChange(_("around the clock"))
        return NextChange()
    clock = clock_time(following.start, place.address.country_code, closing=bool(is_open))
    if is_open:
        time_left = following.start - now
        if time_left >= DAY or following.is_open_end:
            return NextChange()
        return NextChange(_("until %(time)s") % {"time": clock}, time_left <= SOON)
    if not (following.is_open or following.is_open_end):
        return NextChange()
    if following.start.date() != now.date():
        day = dateformat.format(following.start, "D")
        return NextChange(_("opens %(day)s %(time)s") % {"day": day, "time": clock})
    return NextChange(_("opens %(time)s") % {"time": clock})


def coming_week(place: Place, now: datetime) -> list[Day]:
    """Returns seven days from today, or none if a table would tell nothing."""
    schedule = place.schedule
    if schedule is None or schedule.is_only_a_remark:
        return []
    today = schedule.local_time(now).date()
    week = []
    for count in range(DAYS_SHOWN):
        day = today + count * DAY
        lines = _hours_on(day, schedule, place.address.country_code)
        if len(lines) > MAX_LINES_A_DAY:
            return []
        week.append(Day(day, lines, schedule.holiday_warning(day, get_language() or "en")))
    return week


def hours_then(place: Place, when: When, now: datetime) -> str:
    """Returns the hours of the day that was asked about, such as "Sun 12:00–20:00"."""
    schedule = place.schedule
    if schedule is None or when == NOW or when.always:
        return ""
    days = []
    for start, end in when.spans(schedule.local_time(now)):
        day = _day_of_opening(schedule, start, end)
        if day:
            lines = _hours_on(day, schedule, place.address.country_code, only_open=True)
            days.append(f"{_day_label(day, when)} {', '.join(lines).lower()}")
    return " · ".join(days)


def hours_asked_about(place: Place, when: When, now: datetime) -> list[tuple[str, str]]:
    """Returns the name and the hours of each day asked about, whether the place is open or not."""
    schedule = place.schedule
    if schedule is None:
        return []
    now = schedule.local_time(now)
    days = []
    for day in when.dates(now):
        lines = _hours_on(day, schedule, place.address.country_code)[:MAX_LINES_A_DAY]
        label = _day_label(day, when)
        if isinstance(when.day, int) or when.is_weekend:
            label = str(capfirst(WEEKDAYS[day.weekday()]))
        elif when.day is None and day == now.date():
            label = _("Today")
        elif when.day is None and day == now.date() + DAY:
            label = _("Tomorrow")
        days.append((label.removesuffix(","), ", ".join(lines) or _("Closed")))
    return days


def _day_of_opening(schedule: Schedule, start: datetime, end: datetime) -> date | None:
    """Returns the day under which the first opening in that time stands."""
    for period in _open_periods(schedule.periods(start - DAY, end + DAY)):
        if period.start < end and start < period.end:
            if period.end - period.start < DAY:
                return period.start.date()
            return start.date()
    return None


def _day_label(day: date, when: When) -> str:
    """Names the day of the week, and the date too if one was asked for."""
    label = str(capfirst(dateformat.format(day, "D")))
    if when.day is None or isinstance(when.day, int):
        return label
    return f"{label} {date_format(day, 'MONTH_DAY_FORMAT')},"


def comment_label(comment: str) -> str:
    """Translates the one comment that Mopsi writes itself. Others stay as they were written."""
    if comment == APPOINTMENT_COMMENT:
        return _("By appointment")
    return comment


def time_label(when: When, country_code: str | None) -> str:
    """Returns a label such as "Open now" or "Sunday 12:00". The time must be `dated`."""
    if when == NOW:
        return _("Open now")
    if when == When(days_ahead=0, part=Part.EVENING):
        return _("Tonight")
    pieces = [_day_asked(when), _hours_asked(when, country_code)]
    return str(capfirst(" ".join(filter(None, pieces))))


def _day_asked(when: When) -> str:
    if when.is_weekend:
        return _("Weekend")
    if isinstance(when.day, int):
        return str(WEEKDAYS[when.day])
    if isinstance(when.day, date):
        return date_format(when.day)
    if when.days_ahead:
        return _("Tomorrow")
    if when.days_ahead == 0:
        return _("Today")
    return ""


def _hours_asked(when: When, country_code: str | None) -> str:
    if when.always:
        return _("around the clock")
    parts = {
        Part.MORNING: _("morning"),
        Part.AFTERNOON: _("afternoon"),
        Part.EVENING: _("evening"),
        Part.NIGHT: _("night"),
        None: "",
    }
    if when.clock is None:
        return parts[when.part]
    clock = hour_label(when.clock, country_code)
    if when.end:
        return f"{clock}–{hour_label(when.end, country_code)}"
    bounds = {
        Bound.AFTER: _("after %(time)s"),
        Bound.BEFORE: _("before %(time)s"),
        Bound.UNTIL: _("until %(time)s"),
        None: "%(time)s",
    }
    return bounds[when.bound] % {"time": clock}


def hour_label(clock: time, country_code: str | None) -> str:
    return clock_time(datetime.combine(date.min, clock), country_code)


def _open_periods(periods: list[Period]) -> list[Period]:
    """Returns the open periods, joined where only the comment changes."""
    joined: list[Period] = []
    for period in periods:
        if not period.is_open:
            continue
        if joined and joined[-1].end == period.start:
            joined[-1] = replace(joined[-1], end=period.end, comment="")
        else:
            joined.append(period)
    return joined


def _hours_on(
    day: date, schedule: Schedule, country_code: str | None, only_open: bool = False
) -> list[str]:
    """Returns a day's lines. Hours that run past midnight stand on the day when they began."""
    midnight = datetime.combine(day, time())
    periods = schedule.periods(midnight - DAY, midnight + 2 * DAY)
    shown = _open_periods(periods)
    if not only_open:
        shown.extend(filter(_needs_remark, periods))
    lines, remarks = [], []
    for period in sorted(shown, key=lambda period: period.start):
        if period.end <= midnight or period.start >= midnight + DAY:
            continue
        if period.is_open is False or (period.is_fallback and period.is_open is None):
            remarks.append(_remark(period))
            continue
        if period.end - period.start >= DAY:
            start, end = max(period.start, midnight), min(period.end, midnight + DAY)
            period = replace(period, start=start, end=end)
        if only_open:
            period = replace(period, comment="")
        if period.start >= midnight:
            lines.append(_period_in_words(period, country_code))
    for remark in dict.fromkeys(remarks):
        if lines:
            lines.append(_("Otherwise: %(remark)s") % {"remark": remark})
        else:
            lines.append(remark)
    return lines


def _needs_remark(period: Period) -> bool:
    return period.is_open is None or (not period.is_open and bool(period.comment))


def _period_in_words(period: Period, country_code: str | None) -> str:
    start = clock_time(period.start, country_code)
    if period.is_open_end:
        times = _("from %(time)s") % {"time": start}
    elif period.end - period.start < DAY:
        times = f"{start}–{clock_time(period.end, country_code, closing=True)}"
    elif period.is_open:
        times = _("Open all day")
    else:
        return _remark(period)
    if period.comment or (period.is_open is None and not period.is_open_end):
        return f"{times} ({_remark(period)})"
    return times


def _remark(period: Period) -> str:
    if period.is_open is False:
        return f"{_('Closed')} ({period.comment})"
    return comment_label(period.comment) or _("Not known")

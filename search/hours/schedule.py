"""A place's opening hours over time. Every datetime here is local, and has no time zone."""

from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from gazetteer.geometry import Point
from search.hours.day_plan import DAY, Slot, day_plan
from search.hours.locality import Locality, locality_at, region_at
from search.hours.rules import WHOLE_DAY, follows_sun, parse_rules

MINUTE = timedelta(minutes=1)
LOOKAHEAD = timedelta(days=6)
"""Within six days, a weekday's name is enough to tell which day is meant."""


@dataclass(frozen=True, slots=True)
class Period:
    start: datetime
    end: datetime
    is_open: bool | None
    """None means unknown."""
    comment: str = ""
    is_open_end: bool = False
    """The place opened, or stayed open, at the start, and does not say when it closes."""
    is_fallback: bool = False
    """It is the time that the usual hours leave over, as in `|| "by appointment"`."""


@dataclass(frozen=True, slots=True)
class Status:
    is_open: bool | None = None
    comment: str = ""
    holiday: str = ""
    """This names the day's public holiday, if the hours may differ because of it."""


class Schedule(NamedTuple):
    hours: str
    locality: Locality

    @property
    def is_only_a_remark(self) -> bool:
        """Tells whether the hours give no time at all, as with a lone comment."""
        rules = parse_rules(self.hours)
        return all(rule.is_open is None and rule.spans == (WHOLE_DAY,) for rule in rules)

    def local_time(self, moment: datetime) -> datetime:
        return self.locality.local_time(moment).replace(second=0, microsecond=0)

    def state(self, when: datetime) -> bool | None:
        """Returns True for open, False for closed and None for unknown."""
        return self._slot_at(when).is_open

    def status(self, when: datetime, language: str = "en") -> Status:
        slot = self._slot_at(when)
        return Status(slot.is_open, slot.comment, self.holiday_warning(when.date(), language))

    def periods(self, start: datetime, end: datetime) -> list[Period]:
        """Returns periods that cover the time. Each differs from the one before it."""
        periods: list[Period] = []
        midnight = datetime.combine(start, time())
        while midnight < end:
            for slot in day_plan(self.hours, self.locality, midnight.date()):
                begins = max(start, midnight + slot.start * MINUTE)
                ends = min(end, midnight + slot.end * MINUTE)
                if begins >= ends:
                    continue
                period = Period(
                    begins, ends, slot.is_open, slot.comment, slot.is_open_end, slot.is_fallback
                )
                if periods and replace(periods[-1], start=begins, end=ends) == period:
                    period = replace(period, start=periods.pop().start)
                periods.append(period)
            midnight += DAY
        return periods

    def next_change(self, when: datetime) -> Period | None:
        """Returns the first period with another state, if one begins within `LOOKAHEAD`."""
        state = self.state(when)
        for reach in (DAY, LOOKAHEAD):
            for period in self.periods(when, when + reach):
                if period.is_open != state:
                    return period
        return None

    def holiday_warning(self, day: date, language: str = "en") -> str:
        """Returns the name of the day's public holiday, unless the hours provide for it."""
        holiday = self.locality.holiday_on(day, language)
        if holiday is None or self.is_only_a_remark:
            return ""
        for rule in parse_rules(self.hours):
            if holiday.is_certain and rule.days.single_out(day):
                return ""
        return holiday.name

    def _slot_at(self, when: datetime) -> Slot:
        minute = when.hour * 60 + when.minute
        plan = day_plan(self.hours, self.locality, when.date())
        return next(slot for slot in plan if minute < slot.end)


def schedule_at(hours: str, point: Point, country_code: str | None = None) -> Schedule | None:
    """Returns None unless the hours can be read."""
    if not parse_rules(hours):
        return None
    # Places within a kilometre share their sun, and a whole region shares its cached days.
    lat, lon = round(point.lat, 2), round(point.lon, 2)
    if follows_sun(hours):
        return Schedule(hours, locality_at(Point(lat, lon), country_code))
    return Schedule(hours, region_at(lat, lon, country_code))

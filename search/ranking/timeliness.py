"""Time: how recent a place's information is, whether it is in season, and whether it is open."""

from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import get_language

from search.hours import Period, Schedule, Status
from search.places.place import Place
from search.query.when import When

# A business outlives its page's last edit by years; a post tells of one day.
HALF_LIFE_DAYS, POST_HALF_LIFE_DAYS = 730, 90
UNDATED = 0.4
"""The recency of a page three years old. Most small firms' pages give no date."""
RECENCY_SHARE = 0.5
_OPENNESS = {True: 1.0, None: 0.6, False: 0.0}
_MONTHS_IN_THE_NORTH = {"winter": (11, 12, 1, 2, 3, 4), "summer": (4, 5, 6, 7, 8, 9, 10)}
MIN_LATITUDE_WITH_SEASONS = 30
MAX_CACHED_STATES = 2048
"""Many places have the same hours, and a search asks about them by the whole minute."""


class Timeliness(NamedTuple):
    recency: float
    in_season: bool
    open_now: bool | None

    @property
    def score(self) -> float:
        if not self.in_season:
            return 0.0
        return RECENCY_SHARE * self.recency + (1 - RECENCY_SHARE) * _OPENNESS[self.open_now]


def timeliness(place: Place, now: datetime) -> Timeliness:
    return Timeliness(_recency(place, now.date()), _in_season(place, now), is_open(place, now))


def is_open(place: Place, now: datetime) -> bool | None:
    """Goes by the clock and the holidays where the place is. None means that it is unknown."""
    schedule = place.schedule
    if schedule is None:
        return None
    return _state_at(schedule, now)


@lru_cache(maxsize=MAX_CACHED_STATES)
def _state_at(schedule: Schedule, now: datetime) -> bool | None:
    return schedule.state(schedule.local_time(now))


def state_when(place: Place, when: When, now: datetime) -> bool | None:
    return state_in(place.schedule, when, now)


@lru_cache(maxsize=MAX_CACHED_STATES)
def state_in(schedule: Schedule | None, when: When, now: datetime) -> bool | None:
    """Tells whether it is open at some time that was asked for, or throughout for `always`."""
    if schedule is None:
        return None
    states = {period.is_open for period in periods_when(schedule, when, now)}
    deciding = not when.always
    if deciding in states:
        return deciding
    if None in states:
        return None
    return not deciding


def periods_when(schedule: Schedule, when: When, now: datetime) -> list[Period]:
    """Returns the periods that cover a time which was asked for."""
    periods = []
    for start, end in when.spans(schedule.local_time(now)):
        periods += schedule.periods(start, end)
    return periods


def hours_status(place: Place, now: datetime, when: When | None = None) -> Status:
    """Returns the state, comment and holiday at the time that was asked for, or else now."""
    schedule = place.schedule
    if schedule is None or place.closed:
        return Status()
    return _status(schedule, now.replace(second=0, microsecond=0), when, get_language() or "en")


@lru_cache(maxsize=MAX_CACHED_STATES)
def _status(schedule: Schedule, now: datetime, when: When | None, language: str) -> Status:
    if when is None:
        return schedule.status(schedule.local_time(now), language)
    periods = periods_when(schedule, when, now)
    start = periods[0].start
    for period in periods:
        if period.is_open:
            start = period.start
            break
    return schedule.status(start, language)


def _recency(place: Place, today: date) -> float:
    if place.updated is None:
        return UNDATED
    half_life = POST_HALF_LIFE_DAYS if place.is_post else HALF_LIFE_DAYS
    return float(0.5 ** (max(0, (today - place.updated).days) / half_life))


def _in_season(place: Place, now: datetime) -> bool:
    if not (place.kinds and place.kinds[0].season):
        return True
    seasons = {kind.season for kind in place.kinds}
    if None in seasons or abs(place.point.lat) < MIN_LATITUDE_WITH_SEASONS:
        return True
    month = now.month
    if place.point.lat < 0:  # The south is half a year apart.
        month = (month + 5) % 12 + 1
    return any(month in _MONTHS_IN_THE_NORTH[season] for season in seasons if season)

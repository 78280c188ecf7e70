"""Time: how recent a place's information is, whether it is in season, and whether it is open."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from django.utils import timezone

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Town
from search.places.place import Place
from search.query.times import NOW, When

if TYPE_CHECKING:
    from opening_hours import OpeningHours

# A business outlives its page's last edit by years; a post tells of one day.
HALF_LIFE_DAYS, POST_HALF_LIFE_DAYS = 730, 90
UNDATED = 0.4
"""As a page three years old. Most small firms' pages give no date, and are no worse for it."""
RECENCY_SHARE = 0.5
_OPENNESS = {True: 1.0, None: 0.6, False: 0.0}
_MONTHS_IN_THE_NORTH = {"winter": (11, 12, 1, 2, 3, 4), "summer": (4, 5, 6, 7, 8, 9, 10)}
SEASONS_BEGIN_AT_LATITUDE = 30
MOST_CHANGES = 100
"""Hours come from anyone's page, and may be written to change every minute."""
_UTC = ZoneInfo("UTC")
_DAY = "(?:Mo|Tu|We|Th|Fr|Sa|Su)"
_ON_HOLIDAYS = re.compile(rf"\bPH +({_DAY}(?:[-,]{_DAY})*)\b")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()


@dataclass(frozen=True, slots=True)
class Timeliness:
    recency: float
    in_season: bool
    open_now: bool | None

    @property
    def score(self) -> float:
        current = RECENCY_SHARE * self.recency + (1 - RECENCY_SHARE) * _OPENNESS[self.open_now]
        return current if self.in_season else 0.0


def timeliness(place: Place, now: datetime) -> Timeliness:
    return Timeliness(_recency(place, now.date()), _in_season(place, now), is_open(place, now))


def is_open(place: Place, now: datetime) -> bool | None:
    """By the clock and the public holidays where the place is. None if its hours don't say."""
    if not place.opening_hours:
        return None
    return hours_say_open(place.opening_hours, _area(place), now.replace(second=0, microsecond=0))


def is_open_when(place: Place, when: When, now: datetime) -> bool:
    """Whether its hours say that it is: at some time in the span, or throughout for `always`."""
    from opening_hours import State

    if when == NOW or not place.opening_hours:
        return bool(is_open(place, now))
    if (schedule := schedule_of(place.opening_hours, _area(place))) is None:
        return False
    start = now.astimezone(_UTC)
    # With no end, the library would look for the next change of some hours up to the year 9999.
    local_now = next(schedule.intervals(start, start + timedelta(minutes=1)))[0]
    spells = islice(schedule.intervals(*when.span(local_now)), MOST_CHANGES)
    return (all if when.always else any)(state == State.OPEN for _, _, state, _ in spells)


def _area(place: Place) -> Point:
    return Point(round(place.point.lat, 2), round(place.point.lon, 2))


def _recency(place: Place, today: date) -> float:
    if place.updated is None:
        return UNDATED
    half_life = POST_HALF_LIFE_DAYS if place.is_post else HALF_LIFE_DAYS
    return float(0.5 ** (max(0, (today - place.updated).days) / half_life))


def _in_season(place: Place, now: datetime) -> bool:
    seasons = {kind.season for kind in place.kinds}
    if not seasons or None in seasons or abs(place.point.lat) < SEASONS_BEGIN_AT_LATITUDE:
        return True
    month = now.month if place.point.lat > 0 else (now.month + 5) % 12 + 1
    return any(month in _MONTHS_IN_THE_NORTH[season] for season in seasons if season)


@lru_cache(maxsize=4096)
def hours_say_open(hours: str, area: Point, minute: datetime) -> bool | None:
    from opening_hours import State

    if (schedule := schedule_of(hours, area)) is None:
        return None
    state, _comment = schedule.state(minute.astimezone(_UTC))
    return None if state == State.UNKNOWN else bool(state == State.OPEN)


@lru_cache(maxsize=4096)
def schedule_of(hours: str, area: Point) -> "OpeningHours | None":
    """In the area's time zone, with its holidays. None unless the hours are in OSM's syntax."""
    from opening_hours import ParserError  # type: ignore[attr-defined]

    try:
        dated = _ON_HOLIDAYS.sub(lambda found: _holidays(found[1], area), hours)
        return _local(dated, area)
    except ParserError:
        return None


def _local(hours: str, area: Point) -> "OpeningHours":
    """By the nearest town. The library's own maps of zones and countries would take 100 MB."""
    from opening_hours import OpeningHours, UnknownCountryError  # type: ignore[attr-defined]

    town, coords = _town_at(area), (area.lat, area.lon)
    if town is None:
        return OpeningHours(hours, coords=coords)
    zone = ZoneInfo(town.timezone)
    try:
        return OpeningHours(hours, zone, town.country_code, coords, auto_country=False)
    except UnknownCountryError:  # It knows no holidays there.
        return OpeningHours(hours, zone, None, coords, auto_country=False)


@lru_cache(maxsize=4096)
def _town_at(area: Point) -> Town | None:
    return current_gazetteer().reverse(area).town


def _holidays(weekdays: str, area: Point) -> str:
    """ "PH Su" means holidays that fall on a Sunday, which the library takes for both."""
    today = datetime.combine(timezone.now().date(), time(12))
    rules = [_local(rule, area) for rule in ("PH", weekdays)]
    days = (today + timedelta(days=count) for count in range(-7, 400))
    dates = [day for day in days if all(rule.is_open(day) for rule in rules)]
    never = datetime.combine(date(1999, 1, 1), time())
    return ",".join(f"{day.year} {_MONTHS[day.month - 1]} {day.day:02}" for day in dates or [never])

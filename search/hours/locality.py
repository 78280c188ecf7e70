"""The clock, the sun and the public holidays where a place is."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

import holidays
from opening_hours import OpeningHours, State

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.regions import region_of
from search.hours.holiday_names import translate_holiday

PARTLY_KEPT_CATEGORIES = ("catholic", "de_facto")
"""These holidays are kept only by custom, or in some towns, like Bavaria's Assumption Day."""


@dataclass(frozen=True, slots=True)
class Holiday:
    name: str
    is_certain: bool


@dataclass(frozen=True, slots=True, eq=False)
class Locality:
    point: Point
    zone: ZoneInfo
    country_code: str = ""
    region: str = ""

    def local_time(self, moment: datetime) -> datetime:
        """Returns what the clocks there show, without a time zone."""
        return moment.astimezone(self.zone).replace(tzinfo=None)

    def holiday_on(self, day: date, language: str = "en") -> Holiday | None:
        """Returns the day's holiday, named in that language if possible and else in English."""
        return public_holidays(self.country_code, self.region, day.year, language).get(day)

    def sun_minutes(self, event: str, day: date) -> int | None:
        """Returns the minutes from midnight to "dawn", "sunrise", "sunset" or "dusk"."""
        # The library's own rules for named zones are old, so it is given a fixed offset.
        solar_zone = _solar_zone(self.point)
        coords = (self.point.lat, self.point.lon)
        hours = OpeningHours(f"{event}-24:00", solar_zone, None, coords, auto_country=False)
        midnight = datetime.combine(day, time())
        for start, _, state, _ in hours.intervals(midnight, midnight + timedelta(days=1)):
            if state == State.OPEN:
                return (self.local_time(start) - midnight) // timedelta(minutes=1)
        return None


@lru_cache(maxsize=4096)
def locality_at(point: Point, country_code: str | None) -> Locality:
    """Returns the locality of the town there. Near a border, the place's own country wins."""
    town = current_gazetteer().reverse(point).town
    if town is None:
        return Locality(point, _solar_zone(point), country_code or "")
    zone = ZoneInfo(town.timezone)
    if country_code and country_code != town.country_code:
        return Locality(point, zone, country_code, region_of(country_code, point))
    region = town.region or region_of(town.country_code, town.point)
    return Locality(point, zone, town.country_code, region)


@lru_cache(maxsize=4096)
def region_at(lat: float, lon: float, country_code: str | None) -> Locality:
    """Returns one locality for all that share its clock and holidays. Its sun is not theirs."""
    here = locality_at(Point(lat, lon), country_code)
    return _region(here.zone, here.country_code, here.region)


@lru_cache(maxsize=256)
def _region(zone: ZoneInfo, country_code: str, region: str) -> Locality:
    return Locality(Point(0, 0), zone, country_code, region)


@lru_cache(maxsize=256)
def public_holidays(
    country_code: str, region: str, year: int, language: str
) -> dict[date, Holiday]:
    """Returns a year's national and regional holidays. Only that country's rules are imported."""
    try:
        country = holidays.country_holidays(country_code)
    except NotImplementedError:
        return {}
    subdivision = region if region in country.subdivisions else None
    source_language = "en_US"
    for variant in (language, f"{language}_{country_code}"):
        if language != "en" and variant in country.supported_languages:
            source_language = variant
    found = {}
    for category in (*PARTLY_KEPT_CATEGORIES, "public"):
        if category not in country.supported_categories:
            continue
        names = holidays.country_holidays(
            country_code, subdivision, year, language=source_language, categories=(category,)
        )
        for day, name in names.items():
            if source_language == "en_US":
                name = translate_holiday(name, language)
            found[day] = Holiday(name, is_certain=category == "public")
    return found


def _solar_zone(point: Point) -> ZoneInfo:
    """Returns the whole-hour zone of that longitude. These zones' names have the sign reversed."""
    return ZoneInfo(f"Etc/GMT{-round(point.lon / 15):+d}")

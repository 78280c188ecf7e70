"""Parses and checks coordinates, and converts them if the file names their system."""

import re
from collections.abc import Callable
from functools import lru_cache
from math import isfinite

from gazetteer.datasets.formats.base import RowError
from gazetteer.datasets.formats.spreadsheet import parse_number
from gazetteer.geometry import Box, Point
from gazetteer.index.combined import CombinedIndex
from gazetteer.names.countries import same_country

SWAPPED = "latitude and longitude are swapped"
PROJECTED = (
    "the coordinates are projected or out of range: give degrees, or name their system"
    " in an EPSG column"
)
OUTSIDE = "the coordinates lie outside the area of the coordinate system that is named"
# If most rows have one of these faults, the others are not to be trusted either.
SYSTEMATIC_FAULTS = (SWAPPED, PROJECTED, OUTSIDE)

AREA_MARGIN_DEGREES = 12  # A country often uses one UTM zone for all of its width.
TOWN_REACH_M = 100_000
# With no town or country to go by: nowhere near a town as given, and in one the other way round.
WILDERNESS_M, SETTLED_M = 30_000, 10_000

_WKT = re.compile(r"(?:SRID=(\d+);)?\s*POINT\s*Z?\s*\(\s*(\S+)\s+([^\s)]+)[^)]*\)", re.IGNORECASE)
_HEMISPHERE = re.compile(r"([NSEW]?)\s*([-−+\d.,\s]+?)\s*°?\s*([NSEW]?)", re.IGNORECASE)
_EPSG = re.compile(r"(?:EPSG\W*|^)(\d{4,5})\b", re.IGNORECASE)
_SYSTEM_NAMES = {"TM35": 3067, "SWEREF99TM": 3006, "SWEREF 99 TM": 3006, "OSGB": 27700}


def coordinate(cell: str) -> float:
    try:
        value = float(cell)
    except ValueError:
        if not cell:
            raise RowError("it has no coordinates") from None
        try:
            value = _with_hemisphere(cell)
        except ValueError:
            raise RowError(f"the coordinate {cell[:30]!r} is not a decimal number") from None
    if not isfinite(value):
        raise RowError(f"the coordinate {cell[:30]!r} is not a decimal number")
    return value


def _with_hemisphere(cell: str) -> float:
    parts = _HEMISPHERE.fullmatch(cell)
    if parts is None:
        raise ValueError(cell)
    value = parse_number(parts[2])
    hemisphere = (parts[1] or parts[3]).upper()
    if hemisphere in ("S", "W"):
        return -value
    return value


def parse_position(cell: str) -> tuple[float, float, int | None]:
    """Returns east, north and EPSG code from "POINT (east north)" or from "north, east"."""
    if not cell:
        raise RowError("it has no coordinates")
    point = _WKT.fullmatch(cell)
    if point:
        system = int(point[1]) if point[1] else None
        return coordinate(point[2]), coordinate(point[3]), system
    separator = ","
    if re.search(r"[;\s]", cell):  # A comma between digits is then a decimal comma.
        separator = r"\s*;\s*|,\s+|\s+"
    parts = re.split(separator, cell)
    if len(parts) != 2:
        raise RowError(f"{cell[:40]!r} is not a position")
    return coordinate(parts[1]), coordinate(parts[0]), None


@lru_cache(maxsize=100)
def system_named(text: str) -> int | None:
    """Returns the EPSG code that a text such as "3067", "EPSG:3067" or "ETRS-TM35FIN" names."""
    match = _EPSG.search(text)
    if match:
        return int(match[1])
    for name, code in _SYSTEM_NAMES.items():
        if name in text.upper():
            return code
    return None


def to_degrees(east: float, north: float, system: int | None) -> tuple[float, float]:
    """Returns latitude and longitude. Small numbers are degrees whatever system is named.

    Ryhti's file needs that rule.
    """
    if abs(east) > 180 or abs(north) > 180:
        if system is not None:
            east, north = _converter(system)(east, north)
        if not (abs(east) <= 180 and abs(north) <= 90):
            raise RowError(PROJECTED)
    if abs(north) > 90:
        raise RowError(SWAPPED if abs(east) <= 90 else PROJECTED)
    if north == east == 0:
        raise RowError("its coordinates are 0, 0")
    return north, east


@lru_cache(maxsize=100)
def _converter(system: int) -> Callable[[float, float], tuple[float, float]]:
    import pyproj

    try:
        transform = pyproj.Transformer.from_crs(system, 4326, always_xy=True).transform
        area = pyproj.CRS(system).area_of_use
    except pyproj.exceptions.ProjError:
        raise RowError(f"EPSG:{system} is not a known coordinate system") from None
    west, south, east, north = area.bounds if area else (-180, -90, 180, 90)
    margin = AREA_MARGIN_DEGREES
    box = Box(west - margin, south - margin, east + margin, north + margin)

    def convert(x: float, y: float) -> tuple[float, float]:
        """Tries both orders of the axes, since surveyors in many countries call the northing X."""
        for given in ((x, y), (y, x)):
            lon, lat = transform(*given)
            if Point(lat, lon) in box:
                return lon, lat
        raise RowError(OUTSIDE)

    return convert


class Plausibility:
    """Checks positions against the built-in towns, and caches results by the tenth of a degree."""

    def __init__(self, known: CombinedIndex) -> None:
        self._known = known
        self._countries: dict[tuple[int, int, str, str], str | None] = {}

    def country_at(self, lat: float, lon: float, city: str, country: str) -> str:
        """Returns a row's country, or "" if unknown. Raises RowError for swapped coordinates."""
        cell = int(lat * 10), int(lon * 10), city, country
        if cell not in self._countries:
            self._countries[cell] = self._find_country(Point(lat, lon), city, country)
        verdict = self._countries[cell]
        if verdict is None:
            raise RowError(SWAPPED)
        return verdict

    def _find_country(self, point: Point, city: str, country: str) -> str | None:
        """Returns the country at the point, or None if its coordinates seem to be swapped."""
        named = self._known.place_called(city, point, TOWN_REACH_M)
        if named:
            return country or named.town.country_code
        here = self._known.town_at(point)
        if country and here and same_country(here.country_code, country):
            return country
        swapped = Point(point.lon, point.lat)
        if abs(swapped.lat) <= 90 and self._fits_better(swapped, point, city, country):
            return None
        if here and not country:
            return here.country_code
        return country

    def _fits_better(self, swapped: Point, given: Point, city: str, country: str) -> bool:
        if self._known.place_called(city, swapped, TOWN_REACH_M):
            return True
        there, here = self._known.place_at(swapped), self._known.place_at(given)
        if there is None:
            return False
        if country:
            return same_country(there.town.country_code, country)
        is_remote = here is None or here.town.point.distance_to(given) > WILDERNESS_M
        return is_remote and there.town.point.distance_to(swapped) < SETTLED_M

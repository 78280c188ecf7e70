"""The three tables of an index file: towns, postcodes, and streets with their houses."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import cos, hypot, radians
from typing import NamedTuple

from gazetteer.geometry import EARTH_RADIUS_M, Box, Point
from gazetteer.index.file import IndexFile, KeyIndex, TextColumn
from gazetteer.lookup import Postcode, Town

UNITS_PER_DEGREE = 1_000_000
METRES_PER_UNIT = radians(EARTH_RADIUS_M) / UNITS_PER_DEGREE
# Points are ordered by band of latitude, and by longitude within it: a box is a few short runs.
TOWN_BAND = 100_000
HOUSE_BAND = 1_000
NO_NUMBER = -1


class Positions:
    def __init__(self, file: IndexFile, name: str) -> None:
        self.lats = file.column(f"{name}.lat")
        self.lons = file.column(f"{name}.lon")

    def __len__(self) -> int:
        return len(self.lats)

    def __getitem__(self, row: int) -> Point:
        return Point(self.lats[row] / UNITS_PER_DEGREE, self.lons[row] / UNITS_PER_DEGREE)

    def within(
        self, centre: Point, reach_m: float, order: Sequence[int], band: int
    ) -> Iterator[tuple[float, int]]:
        """Yields (metres, row) for each point in reach. `order` is by band, then longitude."""
        lats, lons = self.lats, self.lons

        def rank(row: int) -> tuple[int, int]:
            return lats[row] // band, lons[row]

        margin = band + reach_m / METRES_PER_UNIT
        north_of_all = order and centre.lat * UNITS_PER_DEGREE > lats[order[-1]] + margin
        if not order or north_of_all or centre.lat * UNITS_PER_DEGREE < lats[order[0]] - margin:
            return
        lat, lon_scale = centre.lat * UNITS_PER_DEGREE, cos(radians(centre.lat))
        for box in Box.around(centre, reach_m).split_at_date_line():
            turn = round((box.centre.lon - centre.lon) / 360) * 360
            lon = (centre.lon + turn) * UNITS_PER_DEGREE
            edges = (box.west, box.south, box.east, box.north)
            west, south, east, north = (round(edge * UNITS_PER_DEGREE) for edge in edges)
            stop = 0
            for strip in range(south // band, north // band + 1):
                start = bisect_left(order, (strip, west), stop, key=rank)
                stop = bisect_right(order, (strip, east), start, key=rank)
                for row in order[start:stop]:
                    metres = hypot(lats[row] - lat, (lons[row] - lon) * lon_scale) * METRES_PER_UNIT
                    if metres <= reach_m:
                        yield metres, row


@dataclass(frozen=True, slots=True)
class Settlement:
    """A town, a district or a locality."""

    town: Town
    part_of: Town | None
    name_only: bool

    @property
    def whole(self) -> Town:
        return self.part_of or self.town


class TownTable:
    def __init__(self, file: IndexFile) -> None:
        self.names = KeyIndex(file, "towns")
        self.populations = file.column("towns.population")
        self.name_only = file.column("towns.name_only")
        self._positions = Positions(file, "towns")
        self._display_names = TextColumn(file, "towns.name")
        self._zones = TextColumn(file, "towns.zone")
        self._districts = file.column("towns.districts")
        self._parents = file.column("towns.parents")

    def __getitem__(self, row: int) -> Settlement:
        at = bisect_left(self._districts, row)
        is_district = at < len(self._districts) and self._districts[at] == row
        parent = self._town(self._parents[at]) if is_district else None
        return Settlement(self._town(row), parent, bool(self.name_only[row]))

    def within(self, centre: Point, reach_m: float) -> Iterator[tuple[float, int]]:
        return self._positions.within(centre, reach_m, range(len(self._positions)), TOWN_BAND)

    def point(self, row: int) -> Point:
        return self._positions[row]

    def country(self, row: int) -> str:
        return self._zones[row].partition("|")[0]

    def _town(self, row: int) -> Town:
        country, region, timezone = self._zones[row].split("|")
        point, population = self._positions[row], self.populations[row]
        return Town(self._display_names[row], country, point, population, timezone, region or None)


class PositionSource(IntEnum):
    """Where a postcode's position comes from."""

    TOWN = 0
    """Only its town is known, as for a code of post office boxes."""
    LIST = 1
    ADDRESSES = 2


class PostalArea(NamedTuple):
    postcode: Postcode
    position_source: PositionSource


class PostcodeTable:
    def __init__(self, file: IndexFile) -> None:
        self.codes = KeyIndex(file, "postcodes")
        self._positions = Positions(file, "postcodes")
        self._display_names = TextColumn(file, "postcodes.code")
        self._places = TextColumn(file, "postcodes.place")
        self._zones = TextColumn(file, "postcodes.zone")
        self._placed = file.column("postcodes.placed")

    def __getitem__(self, row: int) -> PostalArea:
        country, region = self._zones[row].split("|")
        code, place, point = self._display_names[row], self._places[row], self._positions[row]
        return PostalArea(
            Postcode(code, country, place, point, region or None), PositionSource(self._placed[row])
        )


class House(NamedTuple):
    number: int
    label: str
    point: Point


class StreetSegment(NamedTuple):
    """Up to about two kilometres of a street, with one town and postcode. Either may be empty."""

    street: str
    postcode: str
    city: str
    country: str
    point: Point
    table: "StreetTable"
    houses: range
    """These are the rows of its houses, in order of house number."""


class StreetTable:
    """A table of street segments, stored from south to north, and of their houses."""

    def __init__(self, file: IndexFile) -> None:
        self.names = KeyIndex(file, "streets")
        self._centres = Positions(file, "streets")
        self._display_names = TextColumn(file, "streets.name")
        self._areas = TextColumn(file, "streets.area")
        self._first_houses = file.column("streets.first_house")
        self._positions = Positions(file, "houses")
        self._numbers = file.column("houses.number")
        self._labels = TextColumn(file, "houses.label")
        self._by_position = file.column("houses.by_position")

    def __len__(self) -> int:
        return len(self._centres)

    def __getitem__(self, row: int) -> StreetSegment:
        country, postcode, city = self._areas[row].split("|", 2)
        houses = range(self._first_houses[row], self._first_houses[row + 1])
        return StreetSegment(
            self._display_names[row], postcode, city, country, self._centres[row], self, houses
        )

    def segments(self, key: str, box: Box) -> Iterator[StreetSegment]:
        rows, lats, lons = self.names[key], self._centres.lats, self._centres.lons
        start = bisect_left(rows, box.south * UNITS_PER_DEGREE, key=lats.__getitem__)
        stop = bisect_right(rows, box.north * UNITS_PER_DEGREE, start, key=lats.__getitem__)
        for part in box.split_at_date_line():
            west, east = part.west * UNITS_PER_DEGREE, part.east * UNITS_PER_DEGREE
            for row in rows[start:stop]:
                if west <= lons[row] <= east:
                    yield self[row]

    def centre(self, row: int) -> Point:
        return self._centres[row]

    def corners(self, segment: StreetSegment) -> tuple[Point, Point]:
        """Returns the south-west and north-east corners of the box around a segment."""
        rows = slice(segment.houses.start, segment.houses.stop)
        lats, lons = self._positions.lats[rows], self._positions.lons[rows]
        return (
            Point(min(lats) / UNITS_PER_DEGREE, min(lons) / UNITS_PER_DEGREE),
            Point(max(lats) / UNITS_PER_DEGREE, max(lons) / UNITS_PER_DEGREE),
        )

    def point(self, house_row: int) -> Point:
        return self._positions[house_row]

    def house(self, row: int) -> House:
        return House(self._numbers[row], self._labels[row], self._positions[row])

    def numbered(self, segment: StreetSegment, lowest: int, highest: int) -> list[House]:
        start = bisect_left(self._numbers, lowest, segment.houses.start, segment.houses.stop)
        stop = bisect_right(self._numbers, highest, start, segment.houses.stop)
        return [self.house(row) for row in range(start, stop)]

    def within(self, centre: Point, reach_m: float) -> Iterator[tuple[float, int]]:
        """Yields (metres, row) for each house and street point in reach."""
        return self._positions.within(centre, reach_m, self._by_position, HOUSE_BAND)

    def is_house(self, row: int) -> bool:
        return self._numbers[row] != NO_NUMBER

    def segment_of(self, house_row: int) -> StreetSegment:
        return self[bisect_right(self._first_houses, house_row) - 1]


class Tables:
    def __init__(self, file: IndexFile) -> None:
        self.towns = TownTable(file)
        self.postcodes = PostcodeTable(file)
        self.streets = StreetTable(file)

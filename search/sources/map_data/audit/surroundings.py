"""The listings of one area, arranged so that a record's neighbours are found quickly."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import date
from math import cos, hypot, radians

from gazetteer.geometry import Point
from gazetteer.lookup import Address
from gazetteer.names.keys import house_keys, street_key
from search.places.cells import cells_around
from search.places.identity.profile import METRES_PER_DEGREE
from search.query.kinds import Kind, kinds_tagged

NEIGHBOURHOOD_M = 300
PILE_DECIMALS = 5
"""Pins that agree to this many decimals are within about a metre."""

House = tuple[str, int]
"""A house is the key of its street, and its number."""


@dataclass(eq=False)
class Record:
    """The fields are a listing's."""

    pk: int
    key: str
    place_id: str
    source: str
    name: str
    street: str
    housenumber: str
    postcode: str
    city: str
    region: str
    country_code: str
    cell: int
    lat: float
    lon: float
    precision: str
    categories: str
    updated: date | None
    findings: str

    def __post_init__(self) -> None:
        self.street_key = street_key(self.street) if self.street else ""
        self.spot = round(self.lat, PILE_DECIMALS), round(self.lon, PILE_DECIMALS)
        self.house: House | None = None
        if self.street_key and self.housenumber:
            for number, _letter in house_keys(self.housenumber)[:1]:
                self.house = self.street_key, number

    @property
    def point(self) -> Point:
        return Point(self.lat, self.lon)

    @property
    def address(self) -> Address:
        return Address(*(getattr(self, part) or None for part in Address.__match_args__))

    @property
    def main_tag(self) -> str:
        return self.categories.partition(" ")[0]

    @property
    def kind(self) -> Kind | None:
        return next(iter(kinds_tagged(self.main_tag)), None)

    def metres_to(self, other: "Record | Point") -> float:
        across = ((self.lon - other.lon + 180) % 360 - 180) * cos(radians(self.lat))
        return METRES_PER_DEGREE * hypot(across, self.lat - other.lat)


COLUMNS = tuple(field.name for field in fields(Record))


class Surroundings:
    def __init__(self, records: Iterable[Record]) -> None:
        self.at_spot: dict[tuple[float, float], list[Record]] = defaultdict(list)
        self.at_house: dict[House, list[Record]] = defaultdict(list)
        self.on_street: dict[str, list[Record]] = defaultdict(list)
        self.of_place: dict[str, list[Record]] = defaultdict(list)
        self._in_cell: dict[int, list[Record]] = defaultdict(list)
        self._near_cell: dict[int, list[Record]] = {}
        self._postcodes: dict[int, Counter[str]] = {}
        for record in records:
            self.at_spot[record.spot].append(record)
            self.of_place[record.place_id].append(record)
            self._in_cell[record.cell].append(record)
            if record.street_key:
                self.on_street[record.street_key].append(record)
            if record.house:
                self.at_house[record.house].append(record)

    def around(self, record: Record) -> list[Record]:
        """Returns the records of its cell and of the cells that adjoin it."""
        if record.cell not in self._near_cell:
            near: list[Record] = []
            for cell in cells_around([record.cell], NEIGHBOURHOOD_M):
                near += self._in_cell.get(cell, ())
            self._near_cell[record.cell] = near
        return self._near_cell[record.cell]

    def districts_around(self, record: Record) -> Counter[str]:
        """Counts the records around it by postcode, or by town where they have none."""
        if record.cell not in self._postcodes:
            districts = [one.postcode or one.city for one in self.around(record)]
            self._postcodes[record.cell] = Counter(districts)
        return self._postcodes[record.cell]

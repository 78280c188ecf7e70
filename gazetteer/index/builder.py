"""Gathers records and packs them into an index file."""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import marisa_trie
import numpy as np
from numpy.typing import ArrayLike, NDArray

from gazetteer.geometry import Box, Point
from gazetteer.index.combined import CombinedIndex
from gazetteer.index.file import TRIE, Section, write_index
from gazetteer.index.localities import Localities
from gazetteer.index.records import HouseRecord, PostcodeRecord, TownRecord
from gazetteer.index.tables import (
    HOUSE_BAND,
    NO_NUMBER,
    TOWN_BAND,
    UNITS_PER_DEGREE,
    PositionSource,
)
from gazetteer.names.keys import house_keys, postcode_key, street_key, town_keys

# A street is cut into segments at the lines of this grid, which are about 2 km apart.
SEGMENT_LAT, SEGMENT_LON = 20_000, 30_000

Sections = dict[str, Section]
# Street, postcode, city, country, and the row and column in the grid.
SegmentKey = tuple[str, str, str, str, int, int]


class IndexBuilder:
    """Keeps 20 bytes for each house, so that a country fits in memory."""

    def __init__(self, known: CombinedIndex) -> None:
        self._localities = Localities(known)
        self._segments: dict[SegmentKey, int] = {}
        self._labels: dict[str, int] = {}
        self._texts: dict[str, str] = {}
        self._other_names: defaultdict[tuple[str, int, int], set[str]] = defaultdict(set)
        self._places = array("d")  # Latitude and longitude of each.
        self._houses = array("i")  # StreetSegment, number, label, latitude and longitude of each.

    def add(self, record: HouseRecord | PostcodeRecord | TownRecord) -> None:
        if isinstance(record, HouseRecord):
            self._add_house(record)
        else:
            self._localities.add(record)

    def extend_area(self, point: Point) -> None:
        """Adds a point of interest to the covered area, which a source without houses needs."""
        if not self._houses:
            self._places.extend((point.lat, point.lon))

    def write(self, path: Path) -> Box | None:
        """Writes the index, and returns the area that it covers."""
        houses = np.frombuffer(self._houses, dtype=np.int32).reshape(-1, 5)
        sections = self._street_sections(houses)
        postcodes, towns = self._localities.finish()
        write_index(path, sections | _postcode_sections(postcodes) | _town_sections(towns))
        if len(houses):
            positions = houses[:, 3:]
            corners = [
                positions.min(axis=0) / UNITS_PER_DEGREE,
                positions.max(axis=0) / UNITS_PER_DEGREE,
            ]
        else:
            corners = [code[:2] for code, _ in postcodes] + [town[:2] for town in towns]
        points = np.array(corners or self._places).reshape(-1, 2)
        if not len(points):
            return None
        (south, west), (north, east) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return Box(west, south, east, north)

    def _add_house(self, house: HouseRecord) -> None:
        lat, lon = round(house.lat * UNITS_PER_DEGREE), round(house.lon * UNITS_PER_DEGREE)
        row, column = lat // SEGMENT_LAT, lon // SEGMENT_LON
        texts = house.street, house.postcode, house.city, house.country
        segment = self._segments.get((*texts, row, column))
        if segment is None:
            street, postcode, city, country = (self._texts.setdefault(t, t) for t in texts)
            segment = len(self._segments)
            self._segments[street, postcode, city, country, row, column] = segment
        if house.other_street_names:
            self._other_names[street_key(house.street), row, column].update(
                house.other_street_names
            )
        label = self._labels.setdefault(house.number, len(self._labels))
        for number, _ in house_keys(house.number) or [(NO_NUMBER, "")]:
            self._houses.extend((segment, number, label, lat, lon))

    def _street_sections(self, houses: NDArray[np.int32]) -> Sections:
        """Works one part at a time, since each column of a country takes tens of megabytes."""
        owners, _, _, lats, lons = houses.T
        sizes = np.bincount(owners)
        centres = _central_rows(owners, lats, lons, sizes)
        northwards = np.argsort(lats[centres], kind="stable")
        centres, sizes = centres[northwards], sizes[northwards]
        sections = self._segment_sections(northwards, lats[centres], lons[centres], sizes)
        return sections | self._house_sections(houses, ranks=np.argsort(northwards))

    def _segment_sections(
        self, order: NDArray[Any], lats: NDArray[Any], lons: NDArray[Any], sizes: NDArray[Any]
    ) -> Sections:
        unsorted = list(self._segments)
        self._segments, self._texts = {}, {}
        segments = [unsorted[at] for at in order]
        names, areas = [], []
        for at, (street, postcode, city, country, _, _) in enumerate(segments):
            lat, lon = int(lats[at]) / UNITS_PER_DEGREE, int(lons[at]) / UNITS_PER_DEGREE
            where = PostcodeRecord(lat, lon, postcode, city, country)
            self._localities.add_houses(where, int(sizes[at]))
            names.append(street)
            areas.append(sys.intern(f"{country}|{postcode.replace('|', '')}|{city}"))
        return {
            **_key_index("streets", self._street_keys(segments)),
            **_text_column("streets.name", names),
            **_text_column("streets.area", areas),
            "streets.lat": _column(lats),
            "streets.lon": _column(lons),
            "streets.first_house": _column(np.concatenate(([0], np.cumsum(sizes)))),
        }

    def _house_sections(self, houses: NDArray[np.int32], ranks: NDArray[Any]) -> Sections:
        """Sorts the houses in place by street and number. `ranks` has each segment's position."""
        owners, numbers, labels, lats, lons = houses.T
        order = _sorted_rows(ranks[owners], numbers)
        for column in (numbers, labels, lats, lons):
            column[:] = column[order]
        del order
        label_texts, label_ids = _text_ids(list(self._labels))
        by_position = _column(_sorted_rows((lats // HOUSE_BAND).astype(np.int64), lons))
        return {
            "houses.lat": _column(lats),
            "houses.lon": _column(lons),
            "houses.number": _column(numbers),
            "houses.label": _column(label_ids.astype(np.int32)[labels]),
            "houses.label.texts": label_texts,
            "houses.by_position": by_position,
        }

    def _street_keys(self, segments: Sequence[SegmentKey]) -> Iterator[set[str]]:
        """Yields the keys of each segment.

        Another name of a street counts only near where it was given, not for namesakes elsewhere.
        """
        renamed = {key for key, _, _ in self._other_names}
        for street, _, _, _, row, column in segments:
            key = street_key(street)
            keys = {key}
            if key in renamed:
                for up, right in product((-1, 0, 1), repeat=2):
                    for name in self._other_names.get((key, row + up, column + right), ()):
                        keys.add(street_key(name))
            yield keys - {""}


def _central_rows(
    owners: NDArray[Any], lats: NDArray[Any], lons: NDArray[Any], sizes: NDArray[Any]
) -> NDArray[Any]:
    """Returns the house nearest to each segment's mean, since the mean may lie off the street."""
    offsets = _offsets(owners, lats, sizes)
    offsets += _offsets(owners, lons, sizes)
    least = np.full(len(sizes), np.inf)
    np.minimum.at(least, owners, offsets)
    rows = np.flatnonzero(offsets == least[owners])
    _, firsts = np.unique(owners[rows], return_index=True)
    return np.asarray(rows[firsts])


def _offsets(owners: NDArray[Any], values: NDArray[Any], sizes: NDArray[Any]) -> NDArray[Any]:
    """Returns how far each value is from the mean of its segment."""
    sums = np.zeros(len(sizes), dtype=np.int64)
    np.add.at(sums, owners, values)
    offsets: NDArray[Any] = (sums / sizes)[owners]
    offsets -= values
    np.abs(offsets, out=offsets)
    return offsets


def _sorted_rows(first: NDArray[np.int64], second: NDArray[np.int32]) -> NDArray[Any]:
    """Orders the rows by two columns in half the memory of `lexsort`. It overwrites `first`."""
    first <<= 32
    first += second
    return np.argsort(first, kind="stable")


def _postcode_sections(areas: Sequence[tuple[PostcodeRecord, PositionSource]]) -> Sections:
    codes = [code for code, _ in areas]
    return {
        **_key_index("postcodes", ({postcode_key(code.code)} for code in codes)),
        **_position_columns("postcodes", codes),
        **_text_column("postcodes.code", [code.code for code in codes]),
        **_text_column("postcodes.place", [code.place for code in codes]),
        **_text_column("postcodes.zone", [_zone(code.country, code.region) for code in codes]),
        "postcodes.placed": _column([position_source for _, position_source in areas]),
    }


def _town_sections(unsorted: Sequence[TownRecord]) -> Sections:
    towns = sorted(unsorted, key=lambda t: (round(t.lat * UNITS_PER_DEGREE) // TOWN_BAND, t.lon))
    rows = {town[:3]: row for row, town in enumerate(towns)}
    parents = {}
    for row, town in enumerate(towns):
        if town.part_of:
            parents[row] = rows[town.part_of[:3]]
    return {
        **_key_index("towns", (_keys_of_town(town) for town in towns)),
        **_position_columns("towns", towns),
        **_text_column("towns.name", [town.name for town in towns]),
        **_text_column("towns.zone", [_zone(t.country, t.region, t.timezone) for t in towns]),
        "towns.population": _column([town.population for town in towns]),
        "towns.name_only": _column([town.name_only for town in towns]),
        "towns.districts": _column(list(parents)),
        "towns.parents": _column(list(parents.values())),
    }


def _keys_of_town(town: TownRecord) -> set[str]:
    keys: set[str] = set()
    for name in (town.name, *town.other_names):
        keys.update(town_keys(name))
    return keys


def _zone(*parts: str) -> str:
    return "|".join(part.replace("|", "") for part in parts)


def _column(values: ArrayLike) -> Section:
    """Packs the values in the narrowest integer type that holds them."""
    numbers = np.asarray(values)
    low, high = int(numbers.min(initial=0)), int(numbers.max(initial=0))
    for kind in "Bhiq":
        if np.iinfo(kind).min <= low and high <= np.iinfo(kind).max:
            break
    return kind, numbers.astype(kind).tobytes()


def _position_columns(name: str, records: Sequence[PostcodeRecord | TownRecord]) -> Sections:
    return {
        f"{name}.lat": _column([round(record.lat * UNITS_PER_DEGREE) for record in records]),
        f"{name}.lon": _column([round(record.lon * UNITS_PER_DEGREE) for record in records]),
    }


def _text_ids(texts: Sequence[str]) -> tuple[Section, NDArray[np.int64]]:
    trie = marisa_trie.Trie(set(texts))
    return (TRIE, trie.tobytes()), np.array([trie[text] for text in texts], dtype=np.int64)


def _text_column(name: str, texts: Sequence[str]) -> Sections:
    trie, ids = _text_ids(texts)
    return {f"{name}.texts": trie, name: _column(ids)}


def _key_index(name: str, keys_of_rows: Iterable[set[str]]) -> Sections:
    keys: list[str] = []
    rows = array("i")
    for row, own in enumerate(keys_of_rows):
        keys += own
        rows.extend([row] * len(own))
    trie, ids = _text_ids(keys)
    return {
        f"{name}.keys": trie,
        f"{name}.starts": _column(np.concatenate(([0], np.cumsum(np.bincount(ids))))),
        f"{name}.rows": _column(np.asarray(rows)[np.argsort(ids, kind="stable")]),
    }

"""Lists the houses, streets and towns around a point, the nearest first."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

from gazetteer.geocode.features.areas import town_around
from gazetteer.geocode.features.feature import Feature, Layer, Scope
from gazetteer.geocode.features.making import (
    HOUSE_TAG,
    STREET_TAG,
    country_feature,
    house_feature,
    region_feature,
    settlement_feature,
    street_feature,
)
from gazetteer.geometry import Point
from gazetteer.index.combined import TOWN_SEARCH_M, CombinedIndex, radius_m
from gazetteer.index.tables import Settlement, StreetTable, TownTable
from gazetteer.names.countries import countries
from gazetteer.names.keys import street_key

FIRST_REACH_M = 40
MAX_STREET_REACH_M = 20_000
MAX_POINTS = 20_000
MAX_SETTLEMENTS = 300

Table = TypeVar("Table", StreetTable, TownTable)


def houses_near(
    index: CombinedIndex, point: Point, reach_m: float, scope: Scope
) -> Iterator[Feature]:
    if not scope.wants(Layer.HOUSE, HOUSE_TAG):
        return
    for table, row in street_rows(index, point, reach_m):
        if table.is_house(row):
            segment = table.segment_of(row)
            town = town_around(index, segment.city, segment.point)
            yield house_feature(segment, table.house(row), town)


def streets_near(
    index: CombinedIndex, point: Point, reach_m: float, scope: Scope
) -> Iterator[Feature]:
    """Yields each street at its nearest point. A list of addresses knows a street by its houses."""
    if not scope.wants(Layer.STREET, STREET_TAG):
        return
    seen = set()
    for table, row in street_rows(index, point, reach_m):
        if table.is_house(row) and scope.wants(Layer.HOUSE, HOUSE_TAG):
            continue
        segment = table.segment_of(row)
        if street_key(segment.street) not in seen:
            seen.add(street_key(segment.street))
            town = town_around(index, segment.city, segment.point)
            yield street_feature(segment, table.point(row), town)


def settlements_near(index: CombinedIndex, point: Point, reach_m: float) -> Iterator[Feature]:
    rows = _rows_outwards(index.towns, point, TOWN_SEARCH_M[0], reach_m)
    for table, row in islice(rows, MAX_SETTLEMENTS):
        yield settlement_feature(index, table[row])


def areas_at(index: CombinedIndex, point: Point) -> Iterator[Feature]:
    """Yields the town, the region and the country that a point is taken to lie in."""
    town = index.town_at(point)
    if town is None or town.point.distance_to(point) > TOWN_SEARCH_M[0] + radius_m(town.population):
        return
    yield settlement_feature(index, Settlement(town, None, name_only=False))
    country = countries().get(town.country_code)
    if country is None:
        return
    if town.region and town.region in country.seats:
        yield region_feature(town.region, town.country_code)
    yield from filter(None, [country_feature(town.country_code)])


def street_rows(
    index: CombinedIndex, point: Point, reach_m: float
) -> Iterator[tuple[StreetTable, int]]:
    reach_m = min(reach_m, MAX_STREET_REACH_M)
    return islice(_rows_outwards(index.streets, point, FIRST_REACH_M, reach_m), MAX_POINTS)


def _rows_outwards(
    tables: Sequence[Table], point: Point, first_m: float, reach_m: float
) -> Iterator[tuple[Table, int]]:
    """Yields the rows ring by ring, so that a caller who needs a few does not pay for them all."""
    inner, outer = -1.0, min(first_m, reach_m)
    while inner < reach_m:
        ring = []
        for at, table in enumerate(tables):
            for metres, row in table.within(point, outer):
                if metres > inner:
                    ring.append((metres, at, row))
        for _, at, row in sorted(ring):
            yield tables[at], row
        inner, outer = outer, min(2 * outer, reach_m)

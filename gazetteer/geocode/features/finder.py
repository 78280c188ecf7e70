"""Provides `FeatureFinder`, the entry point to this package."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gazetteer.geocode.features import areas, nearby
from gazetteer.geocode.features.feature import Candidate, Feature, Scope
from gazetteer.geocode.features.name_costs import Typed
from gazetteer.geocode.features.qualifiers import Qualifiers
from gazetteer.geocode.features.streets import Streets
from gazetteer.geometry import Point
from gazetteer.index.combined import CombinedIndex
from gazetteer.lookup import Address, Town

STREET_REACH_M = 100


class FeatureFinder:
    """Its look-ups use the scope to spare work. The caller still checks `Scope.accepts`."""

    def __init__(self, index: CombinedIndex) -> None:
        self._index = index
        self.streets = Streets(index)

    def settlements_called(self, typed: Typed, scope: Scope) -> Iterator[Candidate]:
        return areas.settlements_called(self._index, typed, scope)

    def postcodes_called(self, typed: Typed, scope: Scope) -> Iterator[Candidate]:
        return areas.postcodes_called(self._index, typed, scope)

    def qualifiers(
        self, words: Sequence[str], first: int = 0, unfinished: bool = False
    ) -> Qualifiers:
        return Qualifiers(self._index, words, first, unfinished)

    def around(self, point: Point, reach_m: float, scope: Scope) -> list[Iterator[Feature]]:
        """Returns the houses, the streets and the towns in reach, each with the nearest first."""
        return [
            nearby.houses_near(self._index, point, reach_m, scope),
            nearby.streets_near(self._index, point, reach_m, scope),
            nearby.settlements_near(self._index, point, reach_m),
        ]

    def areas_at(self, point: Point) -> Iterator[Feature]:
        return nearby.areas_at(self._index, point)

    def completed(self, address: Address, point: Point) -> tuple[Address, Town | None]:
        """Adds the town to a place's address, and the nearest street if it names none."""
        if not address.street:
            rows = nearby.street_rows(self._index, point, STREET_REACH_M)
            for table, row in rows:
                segment = table.segment_of(row)
                city = address.city or segment.city
                address = replace(address, street=segment.street, housenumber=None, city=city)
                break
        town = areas.town_around(self._index, address.city or "", point)
        if town:
            address = replace(
                address, city=town.name, region=town.region, country_code=town.country_code
            )
        return address, town

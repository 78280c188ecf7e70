"""Finds streets and their houses by a street line that may be unfinished."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import nsmallest

from gazetteer.geocode.features.areas import town_around
from gazetteer.geocode.features.feature import Candidate, Feature, Layer, Scope
from gazetteer.geocode.features.making import (
    HOUSE_TAG,
    STREET_TAG,
    house_feature,
    street_feature,
)
from gazetteer.geocode.features.name_costs import OTHER_NAME_COST, PARTIAL_COST, Typed
from gazetteer.geocode.features.street_names import StreetNames
from gazetteer.geocode.parser import is_postcode, street_lines
from gazetteer.geocode.pinning import NEIGHBOURHOOD_M
from gazetteer.geometry import Box, Point
from gazetteer.index.combined import CombinedIndex
from gazetteer.index.tables import House, StreetSegment, StreetTable
from gazetteer.lookup import FICTIONAL_COUNTRY, Town
from gazetteer.names.keys import house_keys, street_key, town_key

MAX_SEGMENTS = 300
MAX_STREETS = 30
MAX_NUMBERS = 15
MAX_ADDED_DIGITS = 2
SEGMENT_MARGIN_M = 3_000  # A segment's houses may lie this far from its middle.

# A house that is not the one asked for comes after its street, which is at least not wrong.
PART_OF_HOUSE_COST = 0.3
UNKNOWN_NUMBER_COST = 0.9
OTHER_LETTER_COST = 1.1
LONGER_NUMBER_COST = 1.3
SAMPLE_TOWN_COST = 1.0
"""The sample town shares the names of its streets with real ones."""


@dataclass(slots=True)
class _Street:
    """The segments of one name that adjoin one another."""

    cost: float
    segments: list[StreetSegment]

    def continues_with(self, segment: StreetSegment) -> bool:
        is_adjoining = False
        for own in self.segments:
            if own.city and segment.city and town_key(own.city) != town_key(segment.city):
                return False
            if not is_adjoining:
                is_adjoining = own.point.distance_to(segment.point) <= NEIGHBOURHOOD_M
        return is_adjoining


class Streets:
    def __init__(self, index: CombinedIndex) -> None:
        self._index = index
        self._names = StreetNames(index)

    def called(self, typed: Typed, scope: Scope) -> Iterator[Candidate]:
        if not (scope.wants(Layer.STREET, STREET_TAG) or scope.wants(Layer.HOUSE, HOUSE_TAG)):
            return
        for street in self._streets(typed, scope):
            yield Candidate(street.cost, self._feature(street, scope))
        for name, number in street_lines(typed.text):
            if number.startswith("0"):  # It is a postcode.
                continue
            ends_with_number = typed.text.endswith(number)
            own = Typed(name, typed.unfinished and not ends_with_number, typed.typos)
            yield from self.numbered(own, number, scope, typed.unfinished and ends_with_number)

    def numbered(
        self, typed: Typed, number: str, scope: Scope, is_number_unfinished: bool = False
    ) -> Iterator[Candidate]:
        """Yields the houses of that number, and each street that lacks it."""
        for street in self._streets(typed, scope):
            whole = self._feature(street, scope)
            houses = list(_houses(street, number))
            is_known = any(cost < UNKNOWN_NUMBER_COST for cost, _, _ in houses)
            # "10115 Berlin" is no house in Berliner Ring.
            is_postal_line = street.cost >= PARTIAL_COST and is_postcode(number)
            if not (is_known or is_postal_line):
                yield Candidate(street.cost + UNKNOWN_NUMBER_COST, whole)
            if is_number_unfinished and number.isdecimal():
                houses += _longer_numbers(street, int(number))
            for cost, segment, house in houses:
                town = self._town(segment) if segment.city else whole.town
                yield Candidate(street.cost + cost, house_feature(segment, house, town))

    def _streets(self, typed: Typed, scope: Scope) -> list[_Street]:
        streets: list[_Street] = []
        by_name: dict[str, list[_Street]] = {}
        for cost, segment in self._segments(typed, scope):
            namesakes = by_name.setdefault(street_key(segment.street), [])
            for street in namesakes:
                if street.continues_with(segment):
                    street.segments.append(segment)
                    break
            else:
                if len(streets) < MAX_STREETS and self._is_in_countries(segment, scope):
                    if segment.country == FICTIONAL_COUNTRY:
                        cost += SAMPLE_TOWN_COST
                    namesakes.append(_Street(cost, [segment]))
                    streets.append(namesakes[-1])
        return streets

    def _segments(self, typed: Typed, scope: Scope) -> Iterator[tuple[float, StreetSegment]]:
        """Yields the likeliest segments first, each with the cost of its name."""
        costs = self._names.keys(typed)
        rated: dict[tuple[StreetTable, int], tuple[float, float]] = {}
        for key, cost in costs.items():
            for table in self._index.streets:
                for row in table.names[key]:
                    centre = table.centre(row)
                    if scope.box is None or scope.box.meets(Box.around(centre, SEGMENT_MARGIN_M)):
                        rated.setdefault((table, row), (cost + scope.distance_cost(centre), cost))
        for table, row in nsmallest(MAX_SEGMENTS, rated, key=rated.__getitem__):
            segment, cost = table[row], rated[table, row][1]
            if costs.get(street_key(segment.street)) != cost:
                cost += OTHER_NAME_COST
            yield cost, segment

    def _is_in_countries(self, segment: StreetSegment, scope: Scope) -> bool:
        if not scope.countries:
            return True
        town = self._town(segment)
        return scope.allows_country(town.country_code if town else segment.country)

    def _town(self, segment: StreetSegment) -> Town | None:
        return town_around(self._index, segment.city, segment.point)

    def _feature(self, street: _Street, scope: Scope) -> Feature:
        """Returns the whole street. It has a postcode only if all its houses share one."""
        segments = street.segments
        addressed = max(segments, key=lambda segment: (bool(segment.city), len(segment.houses)))
        fullest = max(segments, key=lambda segment: len(segment.houses))
        if len({segment.postcode for segment in segments if segment.postcode}) > 1:
            addressed = addressed._replace(postcode="")
        point = fullest.point
        if not scope.holds(point):
            point = next(filter(scope.holds, _points(street)), point)
        # The road's own name is better kept than the spellings in its addresses.
        road = min(segments, key=lambda segment: segment.table.is_house(segment.houses.start))
        named = addressed._replace(street=road.street)
        feature = street_feature(named, point, self._town(addressed))
        corners: list[Point] = []
        for segment in segments:
            corners += segment.table.corners(segment)
        return replace(feature, extent=_box_of(corners))


def _houses(street: _Street, label: str) -> Iterator[tuple[float, StreetSegment, House]]:
    """Yields the houses that have the number, whatever their letters, with their costs."""
    wanted = house_keys(label)
    for number, letter in wanted[:1]:
        for segment in street.segments:
            for house in segment.table.numbered(segment, number, number):
                keys = house_keys(house.label)
                if town_key(house.label).replace(" ", "") == town_key(label).replace(" ", ""):
                    yield 0, segment, house
                elif (number, letter) in keys:
                    yield PART_OF_HOUSE_COST / 2, segment, house
                elif not letter or (number, "") in keys:
                    yield PART_OF_HOUSE_COST, segment, house
                else:
                    yield OTHER_LETTER_COST, segment, house


def _longer_numbers(street: _Street, number: int) -> Iterator[tuple[float, StreetSegment, House]]:
    """Yields the lowest numbers that begin with its digits: 50 and 51 for 5."""
    found = []
    for digits in range(1, MAX_ADDED_DIGITS + 1):
        lowest = number * 10**digits
        for segment in street.segments:
            for house in segment.table.numbered(segment, lowest, lowest + 10**digits - 1):
                found.append((segment, house))
    for segment, house in nsmallest(MAX_NUMBERS, found, key=lambda each: each[1].number):
        yield LONGER_NUMBER_COST, segment, house


def _points(street: _Street) -> Iterator[Point]:
    for segment in street.segments:
        for row in segment.houses:
            yield segment.table.point(row)


def _box_of(points: list[Point]) -> Box:
    lats, lons = [point.lat for point in points], [point.lon for point in points]
    return Box(min(lons), min(lats), max(lons), max(lats))

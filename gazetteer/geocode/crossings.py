"""Finds where two streets cross.

The index holds only points along each street, so lines are fitted to those points.
"""

import re
from cmath import sqrt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, product
from math import cos, radians

from gazetteer.folding import fold
from gazetteer.geocode.parser import queries_in
from gazetteer.geocode.pinning import (
    MAX_SEGMENTS,
    NEAR_USER_M,
    NEIGHBOURHOOD_M,
    Pinner,
    address_in,
)
from gazetteer.geometry import EARTH_RADIUS_M, Box, Point
from gazetteer.index.combined import POSTAL_REACH_M, WORLD, CombinedIndex
from gazetteer.index.tables import NO_NUMBER, StreetSegment
from gazetteer.locales import languages
from gazetteer.lookup import Address, Pin, Precision
from gazetteer.names.keys import street_key

AND = " & "
"""This separates the two names in a crossing's `street`."""
# Points are 80 m apart, so a street may end nearly that far beyond its last one.
MAX_GAP_M = 125
FIT_REACH_M = 90  # The points this near give a street's direction.
MAX_CROSSING_DISTANCE_M = 90
MIN_ANGLE_SINE = 0.3  # Streets that meet at a smaller angle count as parallel.
SAME_LINE_M = 30
TOUCHING_M = 50  # Streets this close are taken to meet, however they wind.
MAX_POINT_PAIRS = 3
MAX_SPLITS = 3


def crossings_in(text: str) -> Iterator[tuple[str, Address]]:
    """Yields each way to read the text as a street and an address on a second street."""
    around, between = _patterns()
    whole = " ".join(fold(text).split())
    for text in dict.fromkeys((around.sub("", whole), whole)):  # Amen Corner is a street.
        for cut in islice(between.finditer(text), MAX_SPLITS):
            for query in queries_in(text[cut.end() :]):
                if query.address.street and not (query.address.housenumber or query.skipped):
                    yield text[: cut.start()], query.address


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Returns patterns for the words around two street names, and for those between them."""
    leads = languages.any_of("streets.crossing_leads")
    ends = languages.any_of("streets.crossing_ends")
    joins = languages.any_of("streets.crossing_joins")
    return re.compile(rf"^{leads} | {ends}\b"), re.compile(rf" ?[&/@+×] ?| {joins} ")


class Crossings:
    def __init__(self, index: CombinedIndex, pinner: Pinner) -> None:
        self._index = index
        self._pinner = pinner

    def pins(self, other: str, address: Address, near: Point | None) -> Iterator[Pin]:
        """Yields a pin wherever the street of the address crosses the other street."""
        keys = self._keys(other), self._keys(address.street or "")
        if not all(keys):
            return
        if not address.city and not address.postcode:
            close = []
            if near:
                close = list(self._within(keys, Box.around(near, NEAR_USER_M)))
            for point, one, two in close or self._within(keys, WORLD):
                town = self._pinner.town_for(one, address, near)
                if town:
                    yield _pin(point, one, two, address_in(town))
            return
        for vicinity in self._pinner.vicinities(address, near):
            for point, one, two in self._within(keys, Box.around(vicinity.point, POSTAL_REACH_M)):
                if self._pinner.belongs(one, vicinity) or self._pinner.belongs(two, vicinity):
                    yield _pin(point, one, two, self._pinner.pin_on_area(address, vicinity).address)

    def _keys(self, street: str) -> list[str]:
        """Returns the keys of the known streets that the name may stand for.

        People who name a corner leave out street types and compass points: "Houston & Essex".
        """
        names = [key for key in self._index.street_keys(street) if key]
        sides = _optional_word_keys("address.compass_points")
        types = _optional_word_keys("address.final")
        keys = []
        for parts in product(sides, names, reversed(types)):
            key = "".join(parts)
            if self._index.has_street(key):
                keys.append(key)
        return keys

    def _within(
        self, keys: tuple[list[str], list[str]], box: Box
    ) -> Iterator[tuple[Point, StreetSegment, StreetSegment]]:
        """Yields each crossing in the box, with the nearest segment of both streets."""
        first_streets = [self._segments(key, box) for key in keys[0]]
        second_streets = [self._segments(key, box) for key in keys[1]]
        found: list[Point] = []
        for remaining, second in product(first_streets, second_streets):
            while remaining:
                centre = remaining[0].point
                nearby, remaining = _split(remaining, centre, NEIGHBOURHOOD_M)
                others, _ = _split(second, centre, 2 * NEIGHBOURHOOD_M)
                own_key = street_key(nearby[0].street)
                others = [other for other in others if street_key(other.street) != own_key]
                point = _meeting_point(nearby, others)
                if point and all(point.distance_to(other) > MAX_GAP_M for other in found):
                    found.append(point)
                    yield point, _nearest(nearby, point), _nearest(others, point)

    def _segments(self, key: str, box: Box) -> list[StreetSegment]:
        return list(islice(self._index.segments(key, box), MAX_SEGMENTS))


def _optional_word_keys(list_name: str) -> list[str]:
    """Returns the sorted street keys of a word list, with "" for a word that is left out."""
    keys = {street_key(word) for word in languages.words(list_name)}
    return sorted(keys | {""})


def _pin(point: Point, one: StreetSegment, two: StreetSegment, area: Address) -> Pin:
    address = replace(area, street=one.street + AND + two.street, postcode=None)
    return Pin(point, Precision.STREET, address)


def _split(
    segments: Sequence[StreetSegment], centre: Point, reach_m: float
) -> tuple[list[StreetSegment], list[StreetSegment]]:
    """Returns the segments within reach of the centre, and those beyond it."""
    near, far = [], []
    for segment in segments:
        if segment.point.distance_to(centre) <= reach_m:
            near.append(segment)
        else:
            far.append(segment)
    return near, far


def _nearest(segments: Sequence[StreetSegment], point: Point) -> StreetSegment:
    return min(segments, key=lambda segment: segment.point.distance_to(point))


def _meeting_point(ones: Sequence[StreetSegment], twos: Sequence[StreetSegment]) -> Point | None:
    """Returns the point where two streets meet, or None if they do not.

    It works in a plane of metres, where a complex number is a point or a direction.
    """
    origin = ones[0].point
    north = radians(EARTH_RADIUS_M)
    east = north * cos(radians(origin.lat))

    def to_plane(point: Point) -> complex:
        return complex((point.lon - origin.lon) * east, (point.lat - origin.lat) * north)

    def to_globe(spot: complex) -> Point:
        return Point(origin.lat + spot.imag / north, origin.lon + spot.real / east)

    first = [to_plane(point) for point in _street_points(ones)]
    second = [to_plane(point) for point in _street_points(twos)]
    pairs = _close_pairs(first, second)[:MAX_POINT_PAIRS]
    for a, b in pairs:
        spot = _intersection(_line(first, a), _line(second, b))
        if spot is not None:
            return to_globe(spot)
    for a, b in pairs:
        if abs(a - b) <= TOUCHING_M:
            return to_globe((a + b) / 2)
    return None


def _street_points(segments: Sequence[StreetSegment]) -> list[Point]:
    """Returns the points along a street, or its houses if only addresses are loaded."""
    houses = []
    for segment in segments:
        houses += segment.table.numbered(segment, NO_NUMBER, NO_NUMBER)
    if not houses:
        for segment in segments:
            for row in segment.houses:
                houses.append(segment.table.house(row))
    return [house.point for house in houses]


def _close_pairs(first: list[complex], second: list[complex]) -> list[tuple[complex, complex]]:
    """Returns the pairs of nearby points, one from each street, closest first."""
    bands = defaultdict(list)
    for b in second:
        bands[b.imag // MAX_GAP_M].append(b)
    pairs = []
    for a in first:
        band = a.imag // MAX_GAP_M
        for b in bands[band - 1] + bands[band] + bands[band + 1]:
            if abs(a - b) <= MAX_GAP_M:
                pairs.append((a, b))
    return sorted(pairs, key=lambda pair: abs(pair[0] - pair[1]))


def _line(points: list[complex], at: complex) -> tuple[complex, complex]:
    """Returns the point and the street's direction there, which is 0 if no other point is near."""
    squares = 0j
    for point in points:
        offset = point - at
        if 0 < abs(offset) <= FIT_REACH_M:
            # Opposite offsets add up when they are squared, instead of cancelling out.
            squares += offset**2 / abs(offset) ** 2
    direction = sqrt(squares)
    if direction:
        direction /= abs(direction)
    return at, direction


def _intersection(one: tuple[complex, complex], two: tuple[complex, complex]) -> complex | None:
    """Returns where two lines meet, if that is close to both of their points."""
    (a, u), (b, v) = one, two
    sine = _cross(u, v)
    if abs(sine) >= MIN_ANGLE_SINE:
        spot = a + u * _cross(b - a, v) / sine
    elif u and not v:  # A very short street meets the other at its nearest point.
        spot = a + u * ((b - a) / u).real
    elif v and not u:
        spot = b + v * ((a - b) / v).real
    elif abs(_cross(b - a, u)) <= SAME_LINE_M:  # One street continues as the other.
        spot = (a + b) / 2
    else:
        return None
    if max(abs(spot - a), abs(spot - b)) > MAX_CROSSING_DISTANCE_M:
        return None
    return spot


def _cross(a: complex, b: complex) -> float:
    return (a.conjugate() * b).imag

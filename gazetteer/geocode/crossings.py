"""Where two streets meet. The index has only points along each, so lines are fitted to those."""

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
    MOST_STRETCHES,
    NEAR_USER_M,
    NEIGHBOURHOOD_M,
    Pinner,
    address_in,
)
from gazetteer.geometry import EARTH_RADIUS_M, Box, Point
from gazetteer.index.combined import POSTAL_REACH_M, WORLD, CombinedIndex
from gazetteer.index.tables import NO_NUMBER, Stretch
from gazetteer.locales import languages
from gazetteer.lookup import Address, Pin, Precision
from gazetteer.names.keys import street_key

AND = " & "
"""Between the two names, in a crossing's `street`."""
# Points are 80 m apart, so a street may end nearly that far beyond its last one.
WIDEST_GAP_M = 125
FIT_REACH_M = 90  # The points this near give a street's direction.
FARTHEST_MEETING_M = 90
LEAST_SINE = 0.3  # Of the angle between the two. Below it, they run the same way.
SAME_LINE_M = 30
TOUCHING_M = 50  # Streets this close are taken to meet, however they wind.
MOST_TRIES = 3
MOST_CUTS = 3


def crossings_in(text: str) -> Iterator[tuple[str, Address]]:
    """Each way to read the text as one street, and another with perhaps its town."""
    around, between = _patterns()
    whole = " ".join(fold(text).split())
    for text in dict.fromkeys((around.sub("", whole), whole)):  # Amen Corner is a street.
        for cut in islice(between.finditer(text), MOST_CUTS):
            for query in queries_in(text[cut.end() :]):
                if query.address.street and not (query.address.housenumber or query.skipped):
                    yield text[: cut.start()], query.address


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    leads, ends, joins = (
        languages.any_of(f"streets.crossing_{key}") for key in ("leads", "ends", "joins")
    )
    return re.compile(rf"^{leads} | {ends}\b"), re.compile(rf" ?[&/@+×] ?| {joins} ")


class Crossings:
    def __init__(self, index: CombinedIndex, pinner: Pinner) -> None:
        self._index = index
        self._pinner = pinner

    def pins(self, other: str, address: Address, near: Point | None) -> Iterator[Pin]:
        """Where the street of an address crosses the other one."""
        keys = self._keys(other), self._keys(address.street or "")
        if not all(keys):
            return
        if not address.city and not address.postcode:
            close = list(self._within(keys, Box.around(near, NEAR_USER_M))) if near else []
            for point, one, two in close or self._within(keys, WORLD):
                if town := self._pinner.town_for(one, address, near):
                    yield _pin(point, one, two, address_in(town))
            return
        for vicinity in self._pinner.vicinities(address, near):
            for point, one, two in self._within(keys, Box.around(vicinity.point, POSTAL_REACH_M)):
                if any(self._pinner.belongs(stretch, vicinity) for stretch in (one, two)):
                    yield _pin(point, one, two, self._pinner.pin_on_area(address, vicinity).address)

    def _keys(self, street: str) -> list[str]:
        """At a corner, people leave out a street's type and side: "Houston & Essex"."""
        names = [key for key in self._index.street_keys(street) if key]
        sides, types = (
            {street_key(word) for word in languages.words(key)} | {""}
            for key in ("address.compass_points", "address.final")
        )
        longer = ("".join(parts) for parts in product(sorted(sides), names, sorted(types)[::-1]))
        return list(filter(self._index.has_street, longer))

    def _within(
        self, keys: tuple[list[str], list[str]], box: Box
    ) -> Iterator[tuple[Point, Stretch, Stretch]]:
        streets = [[self._stretches(key, box) for key in own] for own in keys]
        found: list[Point] = []
        for ones, twos in product(*streets):
            while ones:
                around = ones[0].point
                nearby, ones = _split(ones, around, NEIGHBOURHOOD_M)
                others, _ = _split(twos, around, 2 * NEIGHBOURHOOD_M)
                others = [s for s in others if street_key(s.street) != street_key(nearby[0].street)]
                point = _meeting_point(nearby, others)
                if point and all(point.distance_to(other) > WIDEST_GAP_M for other in found):
                    found.append(point)
                    yield point, _nearest(nearby, point), _nearest(others, point)

    def _stretches(self, key: str, box: Box) -> list[Stretch]:
        return list(islice(self._index.stretches(key, box), MOST_STRETCHES))


def _pin(point: Point, one: Stretch, two: Stretch, area: Address) -> Pin:
    address = replace(area, street=one.street + AND + two.street, postcode=None)
    return Pin(point, Precision.STREET, address)


def _split(
    stretches: Sequence[Stretch], centre: Point, reach_m: float
) -> tuple[list[Stretch], list[Stretch]]:
    near = [s for s in stretches if s.point.distance_to(centre) <= reach_m]
    return near, [s for s in stretches if s.point.distance_to(centre) > reach_m]


def _nearest(stretches: Sequence[Stretch], point: Point) -> Stretch:
    return min(stretches, key=lambda stretch: stretch.point.distance_to(point))


def _meeting_point(ones: Sequence[Stretch], twos: Sequence[Stretch]) -> Point | None:
    """Works in a plane of metres, where a complex number is a point or a direction."""
    origin = ones[0].point
    north = radians(EARTH_RADIUS_M)
    east = north * cos(radians(origin.lat))
    first, second = (
        [complex((p.lon - origin.lon) * east, (p.lat - origin.lat) * north) for p in _course(own)]
        for own in (ones, twos)
    )
    pairs = _close_pairs(first, second)[:MOST_TRIES]
    spots = [_meeting(_line(first, a), _line(second, b)) for a, b in pairs]
    spots += [(a + b) / 2 for a, b in pairs if abs(a - b) <= TOUCHING_M]
    points = (
        Point(origin.lat + s.imag / north, origin.lon + s.real / east)
        for s in spots
        if s is not None
    )
    return next(points, None)


def _course(stretches: Sequence[Stretch]) -> list[Point]:
    """The points along a street or, where only its addresses are loaded, its houses."""
    along = [h for s in stretches for h in s.table.numbered(s, NO_NUMBER, NO_NUMBER)]
    return [
        house.point for house in along or (s.table.house(r) for s in stretches for r in s.houses)
    ]


def _close_pairs(first: list[complex], second: list[complex]) -> list[tuple[complex, complex]]:
    """Closest first."""
    bands = defaultdict(list)
    for b in second:
        bands[b.imag // WIDEST_GAP_M].append(b)
    pairs = (
        (a, b) for a in first for step in (-1, 0, 1) for b in bands[a.imag // WIDEST_GAP_M + step]
    )
    return sorted(
        (p for p in pairs if abs(p[0] - p[1]) <= WIDEST_GAP_M), key=lambda p: abs(p[0] - p[1])
    )


def _line(points: list[complex], at: complex) -> tuple[complex, complex]:
    """A street's place and direction there. The direction is 0 if it has no other point near."""
    # Squared, opposite offsets add up instead of cancelling out.
    direction = sqrt(
        sum((p - at) ** 2 / abs(p - at) ** 2 for p in points if 0 < abs(p - at) <= FIT_REACH_M)
    )
    return at, direction and direction / abs(direction)


def _meeting(one: tuple[complex, complex], two: tuple[complex, complex]) -> complex | None:
    (a, u), (b, v) = one, two
    if abs(sine := _cross(u, v)) >= LEAST_SINE:
        spot = a + u * _cross(b - a, v) / sine
    elif bool(u) != bool(v):  # A short street meets the other where that is nearest.
        start, way, point = (a, u, b) if u else (b, v, a)
        spot = start + way * ((point - start) / way).real
    elif abs(_cross(b - a, u)) <= SAME_LINE_M:  # One goes on as the other.
        spot = (a + b) / 2
    else:
        return None
    return spot if max(abs(spot - a), abs(spot - b)) <= FARTHEST_MEETING_M else None


def _cross(a: complex, b: complex) -> float:
    return (a.conjugate() * b).imag

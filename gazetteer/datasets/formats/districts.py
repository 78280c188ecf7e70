"""Tells districts from towns in GeoNames, which lists both as populated places."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gazetteer.geometry import Point
from gazetteer.index.combined import radius_m
from gazetteer.index.records import TownRecord

LEAST_CITY_POPULATION = 10_000
DISTRICT_FEATURE = "PPLX"

# Which administrative division, from the second to the fourth, is the municipality.
MUNICIPAL_LEVELS = (
    dict.fromkeys("BR DK EE IS LT MX NL NO PT RO SE".split(), 2)
    | dict.fromkeys("AT CH CZ ES FI GR IT PL".split(), 3)
    | dict.fromkeys("BE DE FR".split(), 4)
)
# Where a town beside a city is its own, unless GeoNames says otherwise.
SUBURBS_ARE_TOWNS = frozenset("CA GB US".split())
# Cities that are made of whole divisions, whose seats GeoNames lists as towns. By first-level
# division: the city, and its second-level divisions unless it has them all.
COMPOSITE_CITIES = {
    "BE.BRU": ("Brussels", ""),
    "GB.ENG": ("London", "GLA"),
    "HU.05": ("Budapest", ""),
    "MC.00": ("Monaco", ""),
    "MX.09": ("Mexico City", ""),
    "US.DC": ("Washington", ""),
    "US.NY": ("New York", "005 047 061 081 085"),
}

# How far out a place may lie and be a part of a city, in radii of the city, by what else is known.
PROBABLY_A_DISTRICT = 4.0
NO_EVIDENCE = 1.0
PROBABLY_A_TOWN = 0.6
FARTHEST_OUTSKIRTS_M = 12_000  # Beyond the radius.
LEAST_SIZE_RATIO = 3  # Where it is a guess.
NEIGHBOUR_M = 12_000


class Listed(NamedTuple):
    town: TownRecord
    division: str
    """Its country and first administrative division, which a town does not cross."""
    feature: str = ""
    """GeoNames' feature code, if known."""
    subdivisions: tuple[str, ...] = ("", "", "")
    """Its second, third and fourth administrative divisions."""


def usual_names(names: Iterable[str]) -> tuple[str, ...]:
    """Without airport codes, numbers, and the machine transliterations in lower case."""
    return tuple(
        name
        for name in names
        if len(name) > 1 and not (name.isupper() or name.islower() or any(map(str.isdigit, name)))
    )


def with_districts(places: Sequence[Listed]) -> Iterator[TownRecord]:
    """The same places, with each district's town filled in."""
    coded, cities = _Grid(), _Grid()
    for place in places:
        if place.feature:
            coded.add(place)
    for place in sorted(places, key=lambda place: -place.town.population):
        if not place.feature:
            place = _with_neighbours_divisions(place, coded)
        around = [
            (metres / radius, city.town)
            for metres, city in cities.around(place)
            if metres < (radius := radius_m(city.town.population)) + FARTHEST_OUTSKIRTS_M
            and metres < radius * _reach(place, city)
        ]
        if around:
            yield place.town._replace(part_of=min(around, key=lambda each: each[0])[1])
            continue
        yield place.town
        if place.town.population >= LEAST_CITY_POPULATION:
            cities.add(place)


class _Grid:
    """Places by division and third of a degree of latitude."""

    def __init__(self) -> None:
        self._bands: defaultdict[tuple[str, int], list[Listed]] = defaultdict(list)

    def add(self, place: Listed) -> None:
        self._bands[place.division, round(place.town.lat * 3)].append(place)

    def around(self, place: Listed) -> Iterator[tuple[float, Listed]]:
        town = place.town
        point, middle = Point(town.lat, town.lon), round(town.lat * 3)
        for band in (middle - 1, middle, middle + 1):
            for other in self._bands[place.division, band]:
                if abs(other.town.lon - town.lon) < 0.5:
                    yield point.distance_to(Point(other.town.lat, other.town.lon)), other


def _with_neighbours_divisions(place: Listed, coded: _Grid) -> Listed:
    metres, nearest = min(coded.around(place), key=lambda each: each[0], default=(0, place))
    return place._replace(subdivisions=nearest.subdivisions) if metres < NEIGHBOUR_M else place


def _reach(place: Listed, city: Listed) -> float:
    name, parts = COMPOSITE_CITIES.get(place.division, ("", ""))
    if name in (city.town.name, *city.town.other_names):
        return PROBABLY_A_DISTRICT if not parts or place.subdivisions[0] in parts.split() else 0
    if level := MUNICIPAL_LEVELS.get(place.town.country):
        own, other = place.subdivisions[level - 2], city.subdivisions[level - 2]
        if own and other:
            return PROBABLY_A_DISTRICT if own == other else 0
    if place.feature == DISTRICT_FEATURE:
        return PROBABLY_A_DISTRICT
    if city.town.population < LEAST_SIZE_RATIO * place.town.population:
        return 0
    own, other = place.subdivisions[0], city.subdivisions[0]
    is_across_a_border = bool(own and other) and own != other
    if not place.feature:  # GeoNames has had the towns for long: what it adds are districts.
        return 0 if is_across_a_border else 2 * NO_EVIDENCE
    if place.town.country in SUBURBS_ARE_TOWNS or level:
        return 0 if place.feature.startswith("PPLA") or is_across_a_border else PROBABLY_A_TOWN
    return NO_EVIDENCE

"""Tells districts from towns in GeoNames, which lists both as populated places."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gazetteer.atlas import radius_m
from gazetteer.geometry import Point
from gazetteer.records import TownRecord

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
# Cities that are made of whole divisions, whose seats GeoNames lists as towns.
COMPOSITE_CITIES = {
    "BE.BRU": ("Brussels", {"BRU"}),
    "GB.ENG": ("London", {"GLA"}),
    "MC.00": ("Monaco", {""}),
    "US.DC": ("Washington", {"001"}),
    "US.NY": ("New York", {"005", "047", "061", "081", "085"}),
}

# How far out a place may lie and be a part of a city, in radii of the city, by what else is known.
MARKED_AS_DISTRICT = 4.0
SAME_MUNICIPALITY = 2.5
UNCODED = 1.6
NO_EVIDENCE = 1.0
PROBABLY_A_TOWN = 0.6
LEAST_SIZE_RATIO = 3  # Where it is a guess.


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
    cities: defaultdict[tuple[str, int], list[Listed]] = defaultdict(list)
    for place in sorted(places, key=lambda place: -place.town.population):
        town, division = place.town, place.division
        point = Point(town.lat, town.lon)
        around = [
            (depth, city.town)
            for band in {int((town.lat + step) * 2) for step in (-0.4, 0, 0.4)}
            for city in cities[division, band]
            if abs(city.town.lon - town.lon) < 1
            and (depth := _depth(point, city.town)) < _reach(place, city)
        ]
        if around:
            yield town._replace(part_of=min(around, key=lambda each: each[0])[1])
            continue
        yield town
        if town.population >= LEAST_CITY_POPULATION:
            cities[division, int(town.lat * 2)].append(place)


def _depth(point: Point, city: TownRecord) -> float:
    return point.distance_to(Point(city.lat, city.lon)) / radius_m(city.population)


def _reach(place: Listed, city: Listed) -> float:
    name, parts = COMPOSITE_CITIES.get(place.division, ("", set()))
    if place.feature and name in (city.town.name, *city.town.other_names):
        return MARKED_AS_DISTRICT if place.subdivisions[0] in parts else 0
    if level := MUNICIPAL_LEVELS.get(place.town.country):
        own, other = place.subdivisions[level - 2], city.subdivisions[level - 2]
        if own and other:
            reach = MARKED_AS_DISTRICT if place.feature == DISTRICT_FEATURE else SAME_MUNICIPALITY
            return reach if own == other else 0
    if place.feature == DISTRICT_FEATURE:
        return MARKED_AS_DISTRICT
    if city.town.population < LEAST_SIZE_RATIO * place.town.population:
        return 0
    if not place.feature:
        return UNCODED
    if place.town.country in SUBURBS_ARE_TOWNS or level:
        is_seat = place.feature.startswith("PPLA")
        is_across_a_border = place.subdivisions[0] != city.subdivisions[0]
        return 0 if is_seat or is_across_a_border else PROBABLY_A_TOWN
    return NO_EVIDENCE

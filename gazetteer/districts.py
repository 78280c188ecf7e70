"""Tells districts from towns in GeoNames, which lists both as populated places."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gazetteer.atlas import radius_m
from gazetteer.geometry import Point
from gazetteer.records import TownRecord

LEAST_CITY_POPULATION = 20_000
LEAST_SIZE_RATIO = 3


class Listed(NamedTuple):
    town: TownRecord
    division: str
    """Its country and first administrative division, which a town does not cross."""
    feature: str = ""
    """GeoNames' feature code."""
    subdivisions: tuple[str, ...] = ()
    """Its second, third and fourth administrative divisions."""


def usual_names(names: Iterable[str]) -> tuple[str, ...]:
    """Without airport codes, numbers, and the machine transliterations in lower case."""
    return tuple(
        name
        for name in names
        if len(name) > 1 and not (name.isupper() or name.islower() or any(map(str.isdigit, name)))
    )


def with_districts(places: Sequence[Listed]) -> Iterator[TownRecord]:
    """The same places, where each that lies within a much larger one is a part of it."""
    cities: defaultdict[tuple[str, int], list[TownRecord]] = defaultdict(list)
    for town, division, *_ in sorted(places, key=lambda place: -place.town.population):
        point = Point(town.lat, town.lon)
        around = [
            (point.distance_to(Point(city.lat, city.lon)) / radius_m(city.population), city)
            for band in {int((town.lat + step) * 2) for step in (-0.4, 0, 0.4)}
            for city in cities[division, band]
            if city.population >= LEAST_SIZE_RATIO * town.population
            and abs(city.lon - town.lon) < 1
        ]
        depth, city = min(around, key=lambda each: each[0], default=(1, None))
        if depth < 1:
            yield town._replace(part_of=city)
            continue
        yield town
        if town.population >= LEAST_CITY_POPULATION:
            cities[division, int(town.lat * 2)].append(town)

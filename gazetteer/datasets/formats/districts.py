"""Tells districts from towns in GeoNames, which lists both as populated places."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gazetteer.geometry import Point
from gazetteer.index.combined import radius_m
from gazetteer.index.records import TownRecord

MIN_CITY_POPULATION = 10_000
DISTRICT_FEATURE = "PPLX"

# Which administrative division, from the second to the fourth, is the municipality.
MUNICIPAL_LEVELS = (
    dict.fromkeys("BR DK EE IS LT MX NL NO PT RO SE".split(), 2)
    | dict.fromkeys("AT CH CZ ES FI GR IT PL".split(), 3)
    | dict.fromkeys("BE DE FR".split(), 4)
)
# In these countries a suburb is a separate town, unless GeoNames says otherwise.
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
LIKELY_DISTRICT_RADII = 4.0
NO_EVIDENCE_RADII = 1.0
LIKELY_TOWN_RADII = 0.6
MAX_OUTSKIRTS_M = 12_000  # This is measured from the edge of the city's radius.
MIN_SIZE_RATIO = 3  # Without other evidence, a city is this much larger than its district.
MAX_NEIGHBOUR_DISTANCE_M = 12_000


class GeoNamesPlace(NamedTuple):
    town: TownRecord
    division: str
    """Its country and first administrative division, which a town does not cross."""
    feature: str = ""
    """GeoNames' feature code, if known."""
    subdivisions: tuple[str, ...] = ("", "", "")
    """Its second, third and fourth administrative divisions."""


def usual_names(names: Iterable[str]) -> tuple[str, ...]:
    """Returns the names without airport codes, numbers and lower-case transliterations."""
    kept = []
    for name in names:
        if len(name) < 2 or name.isupper() or name.islower():
            continue
        if not any(map(str.isdigit, name)):
            kept.append(name)
    return tuple(kept)


def with_districts(places: Sequence[GeoNamesPlace]) -> Iterator[TownRecord]:
    """Yields the same places, with each district's town filled in."""
    coded, cities = _Grid(), _Grid()
    for place in places:
        if place.feature:
            coded.add(place)
    for place in sorted(places, key=lambda place: -place.town.population):
        if not place.feature:
            place = _with_neighbours_divisions(place, coded)
        around = []
        for metres, city in cities.around(place):
            radius = radius_m(city.town.population)
            if metres < radius + MAX_OUTSKIRTS_M and metres < radius * _max_radii(place, city):
                around.append((metres / radius, city.town))
        if around:
            yield place.town._replace(part_of=min(around, key=lambda each: each[0])[1])
            continue
        yield place.town
        if place.town.population >= MIN_CITY_POPULATION:
            cities.add(place)


class _Grid:
    """Places by division and third of a degree of latitude."""

    def __init__(self) -> None:
        self._bands: defaultdict[tuple[str, int], list[GeoNamesPlace]] = defaultdict(list)

    def add(self, place: GeoNamesPlace) -> None:
        self._bands[place.division, round(place.town.lat * 3)].append(place)

    def around(self, place: GeoNamesPlace) -> Iterator[tuple[float, GeoNamesPlace]]:
        town = place.town
        point, middle = Point(town.lat, town.lon), round(town.lat * 3)
        for band in (middle - 1, middle, middle + 1):
            for other in self._bands[place.division, band]:
                if abs(other.town.lon - town.lon) < 0.5:
                    yield point.distance_to(Point(other.town.lat, other.town.lon)), other


def _with_neighbours_divisions(place: GeoNamesPlace, coded: _Grid) -> GeoNamesPlace:
    """Gives a place the administrative divisions of the nearest place that has them."""
    metres, nearest = min(coded.around(place), key=lambda each: each[0], default=(0, place))
    return (
        place._replace(subdivisions=nearest.subdivisions)
        if metres < MAX_NEIGHBOUR_DISTANCE_M
        else place
    )


def _max_radii(place: GeoNamesPlace, city: GeoNamesPlace) -> float:
    """Returns how many radii from the city the place may lie and still be its district."""
    name, parts = COMPOSITE_CITIES.get(place.division, ("", ""))
    if name in (city.town.name, *city.town.other_names):
        is_inside = not parts or place.subdivisions[0] in parts.split()
        return LIKELY_DISTRICT_RADII if is_inside else 0
    level = MUNICIPAL_LEVELS.get(place.town.country)
    if level:
        own, other = place.subdivisions[level - 2], city.subdivisions[level - 2]
        if own and other:
            return LIKELY_DISTRICT_RADII if own == other else 0
    if place.feature == DISTRICT_FEATURE:
        return LIKELY_DISTRICT_RADII
    if city.town.population < MIN_SIZE_RATIO * place.town.population:
        return 0
    own, other = place.subdivisions[0], city.subdivisions[0]
    is_across_a_border = bool(own and other) and own != other
    if not place.feature:  # GeoNames has had the towns for long: what it adds are districts.
        return 0 if is_across_a_border else 2 * NO_EVIDENCE_RADII
    if place.town.country in SUBURBS_ARE_TOWNS or level:
        is_administrative_seat = place.feature.startswith("PPLA")
        if is_administrative_seat or is_across_a_border:
            return 0
        return LIKELY_TOWN_RADII
    return NO_EVIDENCE_RADII

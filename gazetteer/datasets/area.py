"""The surroundings of one place, which can be loaded without the rest of its country."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.formats.base import OVERTURE_PLACES
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Location

USUAL_RADIUS_M = 10_000
LEAST_RADIUS_M, GREATEST_RADIUS_M = 100, 200_000
LONGEST_NAME = 50
FRINGE_M = 2_000  # The outermost places of an area lie some way inside its edge.

Geocode = Callable[[str], list[Location]]


@dataclass(frozen=True, slots=True)
class Area:
    name: str
    centre: Point
    radius_m: int = USUAL_RADIUS_M

    def __post_init__(self) -> None:
        if not LEAST_RADIUS_M <= self.radius_m <= GREATEST_RADIUS_M:
            raise GazetteerError(
                f"Give the radius in metres, from {LEAST_RADIUS_M} to {GREATEST_RADIUS_M}."
            )

    def __str__(self) -> str:
        return f"{self.radius_m / 1000:g} km around {self.name}"


def find_area(geocode: Geocode, place: str | Point, radius_m: int = USUAL_RADIUS_M) -> Area:
    """Around a position, or a text that the gazetteer can place."""
    text = place.strip() if isinstance(place, str) else f"{place.lat:.5f}, {place.lon:.5f}"
    if not (found := geocode(text)):
        raise GazetteerError(f"No place called {text} is known. Try a town, or a position.")
    location = found[0]
    if re.search(r"[^\W\d]{2}", text) or not location.town:
        return Area(location.label.partition(",")[0][:LONGEST_NAME], location.point, radius_m)
    # Two positions in one town are two areas, and must not pass for editions of each other.
    centre = location.point if isinstance(place, str) else place
    name = f"{location.town.name[:LONGEST_NAME]} {centre.lat:.2f} {centre.lon:.2f}"
    return Area(name, centre, radius_m)


def area_for(geocode: Geocode, location: Location) -> str:
    """What to give `mopsi gazetteer load --around` to cover a place. Needs no network."""
    point = location.point
    if town := location.town:
        for text in (town.name, f"{town.name}, {town.region or town.country_code}"):
            if any(f.point.distance_to(point) < USUAL_RADIUS_M / 2 for f in geocode(text)[:1]):
                return text
    return f"{point.lat:.2f}, {point.lon:.2f}"


def has_businesses(datasets: Iterable[Dataset], point: Point) -> bool:
    """Whether Overture's places are loaded around there."""
    near = Box.around(point, FRINGE_M)
    return any(d.kind == OVERTURE_PLACES and d.area and d.area.meets(near) for d in datasets)

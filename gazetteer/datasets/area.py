"""Describes the area around one place, which can be loaded without the rest of its country."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.formats.base import OVERTURE_PLACES
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Box, Point
from gazetteer.lookup import Location

DEFAULT_AREA_RADIUS_M = 10_000
MIN_AREA_RADIUS_M = 100
MAX_AREA_RADIUS_M = 200_000
MAX_NAME_CHARS = 50
EDGE_MARGIN_M = 2_000  # The outermost places of an area lie some way inside its edge.
PLURALS = {"place": "places", "address": "addresses"}
"""The data set of each of Overture's subjects is named by its area and this word."""

Geocode = Callable[[str], list[Location]]


@dataclass(frozen=True, slots=True)
class Area:
    name: str
    centre: Point
    radius_m: int = DEFAULT_AREA_RADIUS_M

    def __post_init__(self) -> None:
        if not MIN_AREA_RADIUS_M <= self.radius_m <= MAX_AREA_RADIUS_M:
            raise GazetteerError(
                f"Give the radius in metres, from {MIN_AREA_RADIUS_M} to {MAX_AREA_RADIUS_M}."
            )

    def __str__(self) -> str:
        return f"{self.radius_m / 1000:g} km around {self.name}"


def find_area(geocode: Geocode, place: str | Point, radius_m: int = DEFAULT_AREA_RADIUS_M) -> Area:
    """Returns the area around a position, or around a place that the gazetteer can geocode."""
    text = place.strip() if isinstance(place, str) else f"{place.lat:.5f}, {place.lon:.5f}"
    found = geocode(text)
    if not found:
        raise GazetteerError(f"No place called {text} is known. Try a town, or a position.")
    location = found[0]
    if re.search(r"[^\W\d]{2}", text) or not location.town:
        return Area(location.label.partition(",")[0][:MAX_NAME_CHARS], location.point, radius_m)
    # Two positions in one town are two areas, and must not pass for editions of each other.
    centre = location.point if isinstance(place, str) else place
    name = f"{location.town.name[:MAX_NAME_CHARS]} {centre.lat:.2f} {centre.lon:.2f}"
    return Area(name, centre, radius_m)


def area_of(dataset: Dataset) -> Area | None:
    """Returns the area for which a data set was downloaded from Overture, if it was."""
    origin = dataset.origin
    if not (origin and origin.centre):
        return None
    name = dataset.name.removesuffix(f" {PLURALS[origin.subject]}")
    radius_m = min(max(origin.radius_m, MIN_AREA_RADIUS_M), MAX_AREA_RADIUS_M)
    return Area(name, origin.centre, radius_m)


def area_for(geocode: Geocode, location: Location) -> str:
    """Returns the text to give `mopsi gazetteer load --around` so that it covers the location."""
    point = location.point
    town = location.town
    if town:
        for text in (town.name, f"{town.name}, {town.region or town.country_code}"):
            found = geocode(text)
            if found and found[0].point.distance_to(point) < DEFAULT_AREA_RADIUS_M / 2:
                return text
    return f"{point.lat:.2f}, {point.lon:.2f}"


def has_businesses(datasets: Iterable[Dataset], point: Point) -> bool:
    """Tells whether Overture's places are loaded around the point."""
    near = Box.around(point, EDGE_MARGIN_M)
    for dataset in datasets:
        if dataset.kind == OVERTURE_PLACES and dataset.area and dataset.area.meets(near):
            return True
    return False

"""Finds the state, canton or province of a town, in countries whose addresses name none."""

import json
import math
from functools import cache
from pathlib import Path

from gazetteer.geometry import Point

REGIONS_FILE = Path(__file__).parent / "data" / "regions.json"

Marker = tuple[float, float, str]
"""A latitude, a longitude and the code of the region there."""


def region_of(country_code: str, point: Point) -> str:
    """Returns the region's ISO 3166-2 code without the country, or "" if it is not known."""
    return nearest_region(_markers().get(country_code, []), point)


def nearest_region(markers: list[Marker], point: Point) -> str:
    scale = math.cos(math.radians(point.lat))

    def distance(marker: Marker) -> float:
        return math.hypot(marker[0] - point.lat, (marker[1] - point.lon) * scale)

    return min(markers, key=distance)[2] if markers else ""


@cache
def _markers() -> dict[str, list[Marker]]:
    markers: dict[str, list[Marker]] = json.loads(REGIONS_FILE.read_text(encoding="utf-8"))
    return markers

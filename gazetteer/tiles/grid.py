"""The grid of tiles, on a square Web Mercator world whose origin is in the north-west."""

from math import atan, degrees, pi, sinh
from typing import NamedTuple

from gazetteer.geometry import Point

MIN_ZOOM = 7
"""Loaded maps are drawn from this zoom on. Farther out, the built-in world is."""
MAX_ZOOM = 15
EXTENT = 4096
"""A tile is this many steps wide."""
TILE_PIXELS = 512
WORLD = EXTENT << MAX_ZOOM
"""The world is this many units wide. A unit is 30 cm on the equator."""
MAX_LATITUDE = 85.0511

Bounds = tuple[float, float, float, float]
"""These are the left, top, right and bottom edges, in units."""


class Tile(NamedTuple):
    z: int
    x: int
    y: int

    @property
    def exists(self) -> bool:
        return 0 <= self.x < 2**self.z and 0 <= self.y < 2**self.z

    @property
    def width(self) -> int:
        return WORLD >> self.z

    @property
    def centre(self) -> Point:
        return unproject((self.x + 0.5) * self.width, (self.y + 0.5) * self.width)

    def bounds(self, margin: float = 0) -> Bounds:
        left, top = self.x * self.width, self.y * self.width
        return (left - margin, top - margin, left + self.width + margin, top + self.width + margin)


def pixel(zoom: int) -> float:
    """Returns the units in a pixel."""
    return (WORLD >> zoom) / TILE_PIXELS


def unproject(x: float, y: float) -> Point:
    return Point(degrees(atan(sinh(pi * (1 - 2 * y / WORLD)))), 360 * x / WORLD - 180)

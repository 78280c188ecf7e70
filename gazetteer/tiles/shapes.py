"""Works on whole arrays of geometries, since a call to GEOS for each one would be too slow."""

from collections.abc import Iterable, Iterator
from math import cos, radians
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry, GeometryType

from gazetteer.geometry import EARTH_RADIUS_M
from gazetteer.tiles.grid import MAX_LATITUDE, WORLD, unproject

MAX_PIECE_POINTS = 2000
"""A larger shape is stored in pieces, so that a tile need not read all of a lake."""

Shapes = NDArray[Any]
"""This is an array of geometries."""
Coordinates = NDArray[np.float64]

SIMPLE_TYPES = (GeometryType.POINT, GeometryType.LINESTRING, GeometryType.POLYGON)
"""Each stands at the index of its dimension."""


def as_array(shapes: Iterable[Geometry]) -> Shapes:
    return np.fromiter(shapes, dtype=object)


def project(lon_lat: Coordinates) -> Coordinates:
    latitudes = np.radians(lon_lat[:, 1].clip(-MAX_LATITUDE, MAX_LATITUDE))
    x = (lon_lat[:, 0] + 180) / 360
    y = (1 - np.arcsinh(np.tan(latitudes)) / np.pi) / 2
    return np.column_stack([x, y]) * WORLD


def units_per_metre(shape: Geometry) -> float:
    _, top, _, bottom = shapely.bounds(shape)
    latitude = unproject(0, (top + bottom) / 2).lat
    return WORLD / (2 * np.pi * EARTH_RADIUS_M * cos(radians(latitude)))


def simple_parts(shapes: Shapes, dimension: int) -> tuple[Shapes, NDArray[np.intp]]:
    """Returns the points, lines or polygons in the shapes, and the index of each one's shape."""
    owners = np.arange(len(shapes))
    while (is_multiple := shapely.get_type_id(shapes) > GeometryType.POLYGON).any():
        parts, index = shapely.get_parts(shapes[is_multiple], return_index=True)
        shapes = np.concatenate([shapes[~is_multiple], parts])
        owners = np.concatenate([owners[~is_multiple], owners[is_multiple][index]])
    is_wanted = (shapely.get_type_id(shapes) == SIMPLE_TYPES[dimension]) & ~shapely.is_empty(shapes)
    return shapes[is_wanted], owners[is_wanted]


def parts_of(shape: Geometry, dimension: int) -> Shapes:
    return simple_parts(as_array([shape]), dimension)[0]


def area_of(shape: Geometry) -> Geometry:
    """Drops the lines and points that are left where two areas only touch."""
    return shapely.MultiPolygon(list(parts_of(shape, 2)))


def merged(lines: Shapes) -> Shapes:
    """Joins the lines that continue each other."""
    if len(lines) < 2:
        return lines
    return parts_of(shapely.line_merge(shapely.multilinestrings(lines)), 1)


def repaired(shapes: Shapes) -> Shapes:
    """Returns valid shapes. Mappers make a few invalid ones, and rounding makes more."""
    shapes = shapes.copy()
    is_invalid = ~shapely.is_valid(shapes)
    shapes[is_invalid] = shapely.make_valid(
        shapes[is_invalid], method="structure", keep_collapsed=False
    )
    return shapes


def pieces(shape: Geometry, dimension: int) -> Iterator[Geometry]:
    """Halves a valid shape until each piece has few enough points."""
    for part in parts_of(shape, dimension):
        left, top, right, bottom = part.bounds
        if shapely.get_num_coordinates(part) <= MAX_PIECE_POINTS or part.envelope.length < 100:
            yield part
            continue
        if right - left > bottom - top:
            middle = round((left + right) / 2)
            halves = [
                (left - 1, top - 1, middle, bottom + 1),
                (middle, top - 1, right + 1, bottom + 1),
            ]
        else:
            middle = round((top + bottom) / 2)
            halves = [
                (left - 1, top - 1, right + 1, middle),
                (left - 1, middle, right + 1, bottom + 1),
            ]
        for half in halves:
            yield from pieces(part.intersection(shapely.box(*half)), dimension)

"""Cuts a Mapbox Vector Tile out of the stored maps."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import shapely
from shapely import Geometry

from gazetteer.tiles import store
from gazetteer.tiles.encoding import TileEncoder
from gazetteer.tiles.generalising import generalised
from gazetteer.tiles.grid import EXTENT, MIN_ZOOM, Tile, pixel
from gazetteer.tiles.layers import Language, Layer, Style
from gazetteer.tiles.library import WORLD_MAP
from gazetteer.tiles.shapes import Shapes, as_array, repaired, simple_parts
from gazetteer.tiles.store import Features

MARGIN_PIXELS = 8
"""Shapes reach this far past a tile's edge, so that a wide line has no notch there."""
MAX_FAR_CITY_ZOOM = 9


def render(paths: Sequence[Path], tile: Tile, language: Language) -> bytes:
    """Returns the tile, which is empty where none of the maps has anything."""
    encoder = TileEncoder(language)
    for features in _features(paths, tile):
        encoder.add(_on_grid(features, tile))
    return encoder.content()


def covers(paths: Sequence[Path], tile: Tile) -> bool:
    """Says whether the maps leave no part of the tile undrawn."""
    square = shapely.box(*tile.bounds())
    parts = [shapely.intersection(coverage_of(path), square) for path in paths]
    return bool(parts) and shapely.difference(square, shapely.union_all(parts)).area < 1


@lru_cache(maxsize=100)
def coverage_of(path: Path) -> Geometry:
    """Returns the area of a map. A file's name says what it was made from, so this is cached."""
    with store.reading(path) as reader:
        return reader.coverage()


def _features(paths: Sequence[Path], tile: Tile) -> Iterator[Features]:
    bounds = tile.bounds(MARGIN_PIXELS * pixel(tile.z))
    earth = Style(Layer.EARTH, "whole" if covers(paths, tile) else "part", 0)
    for path in paths:
        window = shapely.intersection(coverage_of(path), shapely.box(*bounds))
        if not window.area:
            continue
        shapely.prepare(window)
        yield Features(2, as_array([window]), [earth])
        with store.reading(path) as reader:
            blocks = list(reader.features(tile.z, bounds))
        for dimension in range(3):
            alike = [block for block in blocks if block.dimension == dimension]
            if alike:
                yield generalised(_clipped(_together(alike), window, tile), tile.z)
    if MIN_ZOOM <= tile.z <= MAX_FAR_CITY_ZOOM:
        yield from _cities_elsewhere(paths, tile)


def _cities_elsewhere(paths: Sequence[Path], tile: Tile) -> Iterator[Features]:
    """Yields the built-in world's cities where no map is loaded, to name its coarse picture."""
    with store.reading(WORLD_MAP) as reader:
        blocks = list(reader.features(MIN_ZOOM - 1, tile.bounds()))
    for block in blocks:
        if block.dimension:
            continue
        is_wanted = np.array([style.kind == "city" for style in block.styles])
        for path in paths:
            is_wanted &= ~shapely.intersects(coverage_of(path), block.shapes)
        cities = block.select(np.flatnonzero(is_wanted))
        yield cities._replace(styles=[style._replace(kind="far_city") for style in cities.styles])


def _together(blocks: Sequence[Features]) -> Features:
    styles: list[Style] = []
    for block in blocks:
        styles += block.styles
    return Features(blocks[0].dimension, np.concatenate([b.shapes for b in blocks]), styles)


def _clipped(features: Features, window: Geometry, tile: Tile) -> Features:
    shapes = features.shapes.copy()
    if features.dimension == 0:  # A label belongs to one tile only.
        window = shapely.intersection(window, shapely.box(*tile.bounds()))
    crosses = ~shapely.contains_properly(window, shapely.envelope(shapes))
    shapes[crosses] = shapely.intersection(repaired(shapes[crosses]), window)
    parts, owners = simple_parts(shapes, features.dimension)
    return features.select(owners, parts)


def _on_grid(features: Features, tile: Tile) -> Features:
    """Returns valid shapes in the tile's whole steps, with their rings turned the right way."""
    corner, scale = np.array(tile.bounds()[:2]), EXTENT / tile.width
    shapes: Shapes = shapely.transform(features.shapes, lambda xy: np.rint((xy - corner) * scale))
    is_invalid = ~shapely.is_valid(shapes)
    shapes[is_invalid] = shapely.set_precision(repaired(shapes[is_invalid]), 1)
    parts, owners = simple_parts(shapes, features.dimension)
    return features.select(owners, shapely.orient_polygons(shapely.remove_repeated_points(parts)))

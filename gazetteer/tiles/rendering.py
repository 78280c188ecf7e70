"""Cuts a Mapbox Vector Tile out of the stored maps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import mapbox_vector_tile
import numpy as np
import shapely
from shapely import Geometry

from gazetteer.tiles import store
from gazetteer.tiles.generalising import generalised
from gazetteer.tiles.grid import EXTENT, Tile, pixel
from gazetteer.tiles.layers import Language, Layer, Style
from gazetteer.tiles.shapes import Shapes, as_array, repaired, simple_parts
from gazetteer.tiles.store import Features

MARGIN_PIXELS = 8
"""Shapes reach this far past a tile's edge, so that a wide line has no notch there."""

_ENCODING = {"extents": EXTENT, "y_coord_down": True, "check_winding_order": False}


def render(paths: Sequence[Path], tile: Tile, language: Language) -> bytes:
    """Returns the tile, which is empty where none of the maps has anything."""
    layers: defaultdict[Layer, list[dict[str, Any]]] = defaultdict(list)
    for features in _features(paths, tile):
        features = _on_grid(features, tile)
        properties = {style: _properties(style, language) for style in set(features.styles)}
        for shape, style in zip(features.shapes, features.styles, strict=True):
            layers[style.layer].append({"geometry": shape, "properties": properties[style]})
    content = [{"name": layer.value, "features": layers[layer]} for layer in Layer if layers[layer]]
    encoded: bytes = mapbox_vector_tile.encode(content, default_options=_ENCODING)
    return encoded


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
    if features.dimension == 2:
        is_invalid = ~shapely.is_valid(shapes)
        shapes[is_invalid] = shapely.set_precision(repaired(shapes[is_invalid]), 1)
        shapes = shapely.orient_polygons(shapes)
    parts, owners = simple_parts(shapes, features.dimension)
    return features.select(owners, parts)


def _properties(style: Style, language: Language) -> dict[str, str | int]:
    properties: dict[str, str | int] = {"kind": style.kind}
    if style.level:
        properties["level"] = style.level
    if style.names:
        properties["name"] = style.name_in(language)
    if style.layer == Layer.PLACES:
        properties["min_zoom"] = style.min_zoom
        properties["population"] = style.population
    return properties

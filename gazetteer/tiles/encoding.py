"""Fills the messages of a Mapbox Vector Tile, which mapbox-vector-tile defines and writes.

The library's `encode` walks each shape in Python, and would take most of a tile's time.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from mapbox_vector_tile.Mapbox import vector_tile_pb2

from gazetteer.tiles.grid import EXTENT
from gazetteer.tiles.layers import Language, Layer, Style
from gazetteer.tiles.store import Features

MOVE_TO, LINE_TO, CLOSE_PATH = 1, 2, 7
COMMAND_BITS = 3


class TileEncoder:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._tile = vector_tile_pb2.tile()
        self._layers: dict[Layer, _LayerEncoder] = {}

    def add(self, features: Features) -> None:
        """Adds valid shapes that are in the tile's own steps, with no point repeated."""
        tags: dict[Style, list[int]] = {}
        for style, commands in zip(features.styles, _commands(features), strict=True):
            if style.layer not in self._layers:
                message = self._tile.layers.add(name=style.layer, version=2, extent=EXTENT)
                self._layers[style.layer] = _LayerEncoder(message)
            layer = self._layers[style.layer]
            if style not in tags:
                tags[style] = layer.tags(style.properties(self._language))
            layer.message.features.add(
                type=features.dimension + 1, tags=tags[style], geometry=commands
            )

    def content(self) -> bytes:
        return bytes(self._tile.SerializeToString())


class _LayerEncoder:
    def __init__(self, message: Any) -> None:
        self.message = message
        self._keys: dict[str, int] = {}
        self._values: dict[str | int, int] = {}

    def tags(self, properties: dict[str, str | int]) -> list[int]:
        """Returns the indexes of keys and values in the layer's tables, which it extends."""
        tags = []
        for key, value in properties.items():
            if key not in self._keys:
                self._keys[key] = len(self._keys)
                self.message.keys.append(key)
            if value not in self._values:
                self._values[value] = len(self._values)
                field = "string_value" if isinstance(value, str) else "int_value"
                self.message.values.add(**{field: value})
            tags += [self._keys[key], self._values[value]]
        return tags


def _commands(features: Features) -> Iterator[list[int]]:
    """Yields each shape as the commands that move a pen along its points, lines or rings."""
    if not len(features.shapes):
        return
    paths, owners = features.shapes, np.arange(len(features.shapes))
    is_polygon = features.dimension == 2
    if is_polygon:
        paths, owners = shapely.get_rings(paths, return_index=True)
    points = shapely.get_coordinates(paths).astype(np.int64)
    counts = shapely.get_num_coordinates(paths)
    if is_polygon:  # A command closes a ring, in place of its last point.
        points = np.delete(points, np.cumsum(counts) - 1, axis=0)
        counts = counts - 1
    starts = np.cumsum(counts) - counts

    moves = np.diff(points, axis=0, prepend=0)
    first_paths = np.flatnonzero(np.diff(owners, prepend=-1))
    moves[starts[first_paths]] = points[starts[first_paths]]  # Each shape starts at the origin.
    numbers = ((moves << 1) ^ (moves >> 63)).ravel()

    ones = np.ones_like(counts)
    commands = [(2 * starts, MOVE_TO + (ones << COMMAND_BITS))]
    if features.dimension:
        commands.append((2 * starts + 2, LINE_TO + (counts - 1 << COMMAND_BITS)))
    if is_polygon:
        commands.insert(0, (2 * (starts + counts), CLOSE_PATH + (ones << COMMAND_BITS)))
    positions, values = np.concatenate(commands, axis=1)
    stream = np.insert(numbers, positions, values).tolist()
    bounds = (2 * starts[first_paths] + len(commands) * first_paths).tolist()
    for start, end in zip(bounds, [*bounds[1:], None], strict=True):
        yield stream[start:end]

"""The file that holds a map's features: an SQLite database of compressed blocks.

A block holds neighbours of one dimension that appear at the same zoom. A feature is stored once
for each band of zooms in which it shows, simplified for the last zoom of that band.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from gazetteer.tiles.grid import EXTENT, WORLD, Bounds
from gazetteer.tiles.layers import Style, dump_style, load_style
from gazetteer.tiles.library import FORMAT, DamagedMapError
from gazetteer.tiles.shapes import SIMPLE_TYPES, Shapes

_TABLES = f"""
    PRAGMA page_size = 1024;
    PRAGMA user_version = {FORMAT};
    CREATE TABLE coverage (shape BLOB);
    CREATE TABLE blocks (id INTEGER PRIMARY KEY, content BLOB);
    CREATE VIRTUAL TABLE extents USING rtree_i32 (id, x0, x1, y0, y1, z0, z1);
"""


class Features(NamedTuple):
    """Points, lines or polygons, each with its style."""

    dimension: int
    shapes: Shapes
    styles: Sequence[Style]

    def select(self, index: Sequence[int] | Shapes, shapes: Shapes | None = None) -> "Features":
        """Returns the features at these indexes, with new shapes if those are given."""
        if shapes is None:
            shapes = self.shapes[index]
        return Features(self.dimension, shapes, [self.styles[at] for at in index])


class MapWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.executescript(_TABLES)

    def set_coverage(self, coverage: Geometry) -> None:
        packed = zlib.compress(shapely.to_wkb(coverage))
        self._connection.execute("INSERT INTO coverage VALUES (?)", [packed])

    def add(self, features: Features, min_zoom: int, max_zoom: int) -> None:
        content = _pack(features, (WORLD >> max_zoom) // EXTENT)
        row = self._connection.execute("INSERT INTO blocks (content) VALUES (?)", [content])
        left, top, right, bottom = map(round, shapely.total_bounds(features.shapes))
        self._connection.execute(
            "INSERT INTO extents VALUES (?, ?, ?, ?, ?, ?, ?)",
            [row.lastrowid, left, right, top, bottom, min_zoom, max_zoom],
        )


class MapReader:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def coverage(self) -> Geometry:
        """Returns the area that the map knows, which is empty if its file has no streets."""
        (packed,) = self._connection.execute("SELECT shape FROM coverage").fetchone()
        return shapely.from_wkb(zlib.decompress(packed))

    def features(self, zoom: int, bounds: Bounds) -> Iterator[Features]:
        """Yields the features of the zoom whose boxes meet the bounds."""
        left, top, right, bottom = bounds
        rows = self._connection.execute(
            "SELECT content FROM extents JOIN blocks USING (id)"
            " WHERE x1 >= ? AND x0 <= ? AND y1 >= ? AND y0 <= ? AND z0 <= ? AND z1 >= ?",
            [left, right, top, bottom, zoom, zoom],
        )
        for (content,) in rows:
            features = _unpack(content, bounds)
            if features:
                yield features


@contextmanager
def writing(path: Path) -> Iterator[MapWriter]:
    with closing(sqlite3.connect(path)) as connection:
        yield MapWriter(connection)
        connection.commit()


@contextmanager
def reading(path: Path) -> Iterator[MapReader]:
    """Opens a map without locks, since a published one never changes."""
    try:
        uri = f"{path.as_uri()}?mode=ro&immutable=1"
        with closing(sqlite3.connect(uri, uri=True)) as connection:
            yield MapReader(connection)
    except (sqlite3.DatabaseError, zlib.error) as error:
        raise DamagedMapError(path) from error


def _pack(features: Features, step: int) -> bytes:
    """Stores each number as its difference from the last, and like bytes together."""
    _, coordinates, offsets = shapely.to_ragged_array(features.shapes, include_z=False)
    styles = {style: at for at, style in enumerate(dict.fromkeys(features.styles))}
    x, y = np.rint(coordinates / step).T
    columns = [np.array([styles[style] for style in features.styles]), x, y, *offsets]
    differences = np.concatenate([np.diff(column, prepend=0) for column in columns]).astype("<i4")
    unsigned = (differences << 1) ^ (differences >> 31)
    lengths = [len(column) for column in columns]
    head = json.dumps([features.dimension, step, lengths])
    text = "\n".join([head, *map(dump_style, styles)])
    return zlib.compress(text.encode() + b"\0" + unsigned.view("u1").reshape(-1, 4).T.tobytes())


def _unpack(content: bytes, bounds: Bounds) -> Features | None:
    """Returns the block's features whose boxes meet the bounds, if there are any."""
    text, _, numbers = zlib.decompress(content).partition(b"\0")
    head, *lines = text.decode().split("\n")
    dimension, step, lengths = json.loads(head)
    unsigned = np.frombuffer(numbers, "u1").reshape(4, -1).T.copy().view("<i4").ravel()
    differences = (unsigned >> 1) ^ -(unsigned & 1)
    index, x, y, *offsets = map(np.cumsum, np.split(differences, np.cumsum(lengths)[:-1]))
    coordinates = np.column_stack([x, y]) * float(step)
    starts = np.arange(len(index))
    for level in reversed(offsets):
        starts = level[starts]
    ends_before = np.maximum.reduceat(coordinates, starts) < bounds[:2]
    begins_after = np.minimum.reduceat(coordinates, starts) > bounds[2:]
    is_near = ~(ends_before | begins_after).any(axis=1)
    if not is_near.any():
        return None
    shapes = shapely.from_ragged_array(SIMPLE_TYPES[dimension], coordinates, offsets or None)
    styles = [load_style(lines[at]) for at in index[is_near].tolist()]
    return Features(dimension, shapes[is_near], styles)

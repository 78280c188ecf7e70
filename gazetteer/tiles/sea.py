"""Makes the sea, of which OpenStreetMap has only the coast: lines with the land on their left."""

import sqlite3
from collections.abc import Iterator
from itertools import product

import numpy as np
import shapely
from shapely import Geometry

from gazetteer.tiles.cut_shapes import Position, closing_lines, faces
from gazetteer.tiles.grid import WORLD
from gazetteer.tiles.shapes import Shapes, area_of, as_array, parts_of

SQUARE_UNITS = WORLD >> 10
"""The sea is made square by square, so that a country's coast is never all in memory."""
PROBE_UNITS = 0.05


class Coast:
    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._scratch = scratch
        scratch.execute("CREATE VIRTUAL TABLE coast USING rtree (id, x0, x1, y0, y1, +shape)")
        self._starts: set[Position] = set()
        self._ends: set[Position] = set()
        """These two hold the ends that no other line continues."""

    def add(self, lines: Shapes) -> None:
        for line in lines:
            left, top, right, bottom = line.bounds
            row = [left, right, top, bottom, line.wkb]
            self._scratch.execute("INSERT INTO coast VALUES (NULL, ?, ?, ?, ?, ?)", row)
            points = shapely.get_coordinates(line)
            _note_end(tuple(points[0]), self._starts, self._ends)
            _note_end(tuple(points[-1]), self._ends, self._starts)

    def loose_ends(self) -> Shapes:
        return as_array(map(shapely.Point, self._starts | self._ends))

    def sea(self, frame: Geometry) -> Iterator[Geometry]:
        """Yields the sea within the frame, in pieces."""
        if not self._scratch.execute("SELECT 1 FROM coast LIMIT 1").fetchone():
            return
        closers = closing_lines(sorted(self._ends), sorted(self._starts), frame)
        undecided, wet_edges, dry_edges = [], [], []
        for square in _squares(frame):
            part = area_of(shapely.intersection(frame, square))
            if part.is_empty:
                continue
            lines = self._lines_in(square)
            polygons = faces(np.append(lines, closers[shapely.intersects(closers, square)]), part)
            votes = _votes_for_sea(polygons, lines)
            yield from polygons[votes > 0]
            undecided += list(polygons[votes == 0])
            edges = shapely.intersection(shapely.boundary(polygons), square.boundary)
            wet_edges += list(edges[votes > 0])
            dry_edges += list(edges[votes < 0])

        # What no coast borders is whatever it continues in the squares beside it.
        wet, dry = shapely.STRtree(wet_edges), shapely.STRtree(dry_edges)
        for region in parts_of(shapely.union_all(undecided), 2):
            if _shared_length(region, wet) > _shared_length(region, dry):
                yield region

    def _lines_in(self, square: Geometry) -> Shapes:
        left, top, right, bottom = shapely.bounds(square)
        rows = self._scratch.execute(
            "SELECT shape FROM coast WHERE x1 >= ? AND x0 <= ? AND y1 >= ? AND y0 <= ?",
            [left, right, top, bottom],
        )
        lines: Shapes = shapely.from_wkb(as_array(shape for (shape,) in rows))
        return lines


def _note_end(position: Position, own: set[Position], opposite: set[Position]) -> None:
    if position in opposite:
        opposite.remove(position)
    else:
        own.add(position)


def _squares(frame: Geometry) -> Iterator[Geometry]:
    shapely.prepare(frame)
    left, top, right, bottom = (shapely.bounds(frame) // SQUARE_UNITS).astype(int)
    for x, y in product(range(left, right + 1), range(top, bottom + 1)):
        square = shapely.box(*np.array([x, y, x + 1, y + 1]) * SQUARE_UNITS)
        if shapely.intersects(frame, square):
            yield square


def _votes_for_sea(polygons: Shapes, lines: Shapes) -> Shapes:
    """Returns for each polygon the length of coast that has it on the right, less that on the left.

    A vote outweighs a short line that was drawn the wrong way round.
    """
    points, owners = shapely.get_coordinates(lines, return_index=True)
    is_segment = owners[1:] == owners[:-1]
    steps = np.diff(points, axis=0)[is_segment]
    middles = points[:-1][is_segment] + steps / 2
    lengths = np.hypot(*steps.T).clip(min=PROBE_UNITS)
    rightwards = steps[:, ::-1] * [-1, 1] / lengths[:, np.newaxis]  # The y axis points south.
    votes = np.zeros(len(polygons))
    for sign in (1, -1):
        probes = shapely.STRtree(shapely.points(middles + sign * PROBE_UNITS * rightwards))
        polygon_index, probe_index = probes.query(polygons, "contains")
        np.add.at(votes, polygon_index, sign * lengths[probe_index])
    return votes


def _shared_length(region: Geometry, edges: shapely.STRtree) -> float:
    near = edges.geometries[edges.query(region)]
    return float(shapely.length(shapely.intersection(near, region)).sum())

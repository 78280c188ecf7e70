"""Notes where a file has data, in little memory whatever its size."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Geometry

from gazetteer.tiles.shapes import Coordinates, Shapes

MAX_CELLS = 30_000
MIN_CELL_UNITS = 128
ROW = 2**32

Keys = NDArray[np.int64]
"""A square's key is its column, plus `ROW` for each row above it. Keys are sorted."""


def cell_keys(points: Coordinates, width: int) -> Keys:
    columns, rows = (points // width).astype(np.int64).T
    keys: Keys = np.unique(rows * ROW + columns)
    return keys


class Cells:
    """The squares of a grid that hold a point. The grid grows coarser as they grow many."""

    def __init__(self) -> None:
        self.width = MIN_CELL_UNITS
        self._keys = np.empty(0, dtype=np.int64)

    def add(self, shapes: Shapes) -> None:
        self._keys = np.union1d(self._keys, cell_keys(shapely.get_coordinates(shapes), self.width))
        while len(self._keys) > MAX_CELLS:
            centres = self.centres()
            self.width *= 2
            self._keys = cell_keys(centres, self.width)

    def centres(self) -> Coordinates:
        rows, columns = np.divmod(self._keys, ROW)
        centres: Coordinates = (np.column_stack([columns, rows]) + 0.5) * self.width
        return centres

    def count_in(self, shape: Geometry) -> int:
        shapely.prepare(shape)
        return int(shapely.contains_xy(shape, self.centres()).sum())

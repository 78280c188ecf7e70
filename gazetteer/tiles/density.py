"""Notes where a file has data, in little memory whatever its size."""

import numpy as np
import shapely
from shapely import Geometry

from gazetteer.tiles.shapes import Coordinates, Shapes

MAX_CELLS = 30_000
MIN_CELL_UNITS = 128


class Cells:
    """The squares of a grid that hold a point. The grid grows coarser as they grow many."""

    def __init__(self) -> None:
        self.width = MIN_CELL_UNITS
        self._keys = np.empty(0, dtype=np.int64)

    def __len__(self) -> int:
        return len(self._keys)

    def add(self, shapes: Shapes) -> None:
        self._add(shapely.get_coordinates(shapes))
        while len(self._keys) > MAX_CELLS:
            centres = self.centres()
            self.width *= 2
            self._keys = self._keys[:0]
            self._add(centres)

    def centres(self) -> Coordinates:
        rows, columns = np.divmod(self._keys, 2**32)
        return (np.column_stack([columns, rows]) + 0.5) * self.width

    def count_in(self, shape: Geometry) -> int:
        shapely.prepare(shape)
        return int(shapely.contains_xy(shape, self.centres()).sum())

    def _add(self, points: Coordinates) -> None:
        columns, rows = (points // self.width).astype(np.int64).T
        self._keys = np.union1d(self._keys, (rows << 32) + columns)

"""The globe as cells numbered along a Z-order curve, so that an area is a few ranges of numbers.

A cell is about 300 m high, and 600 m wide at the equator.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil, cos, radians

from gazetteer.geometry import Box, Point

BITS_PER_AXIS = 16
_MAX_STEP = 2**BITS_PER_AXIS - 1
_CELL_HEIGHT_M = 305
_MAX_COLUMNS_AROUND = 20
COLUMN_BITS, ROW_BITS = 0x5555_5555, 0xAAAA_AAAA
"""A cell's number under one of these masks rises with its column, or with its row."""
ID_BITS = 31
"""The id of a place's row has its cell above this many bits."""
MAX_SQUARES_ACROSS = 3
"""Fewer squares make fewer runs of cells, but cover more outside a box."""


def cell_of(point: Point) -> int:
    return _interleave(*_column_and_row(point))


def cells_around(cells: Iterable[int], radius_m: float) -> set[int]:
    """Returns these cells and all others that have a point within the radius of them."""
    found: set[int] = set()
    for cell in cells:
        rows, across = _rows_around(cell & ROW_BITS, radius_m)
        columns = _steps_around(cell & COLUMN_BITS, across)
        found.update([row | column for row in rows for column in columns])
    return found


@lru_cache(maxsize=10_000)
def _rows_around(row: int, radius_m: float) -> tuple[list[int], int]:
    """Returns the rows within the radius, and the radius in columns at that latitude."""
    lat = _deinterleave(row >> 1) / (_MAX_STEP + 1) * 180 - 90
    cell_width_m = 2 * _CELL_HEIGHT_M * max(cos(radians(lat)), 0.01)
    columns = min(ceil(radius_m / cell_width_m), _MAX_COLUMNS_AROUND)
    steps = _steps_around(row >> 1, ceil(radius_m / _CELL_HEIGHT_M))
    return [step << 1 for step in steps], columns


@lru_cache(maxsize=10_000)
def _steps_around(column: int, count: int) -> list[int]:
    """Returns the column and `count` columns on each side of it, as bits of a cell's number."""
    middle = _deinterleave(column)
    return [_interleave(step & _MAX_STEP, 0) for step in range(middle - count, middle + count + 1)]


def _deinterleave(column: int) -> int:
    return int(f"{column:032b}"[1::2], 2)


def cell_edges(box: Box) -> tuple[int, int, int, int]:
    """Returns the masked west, east, south and north of a box that does not span the date line."""
    first, last = cell_of(Point(box.south, box.west)), cell_of(Point(box.north, box.east))
    return first & COLUMN_BITS, last & COLUMN_BITS, first & ROW_BITS, last & ROW_BITS


def cell_ranges(box: Box, max_gap: float = 0) -> list[tuple[int, int]]:
    """Returns the first and last cells of the runs that cover the box.

    Two runs are joined if the gap between them is at most `max_gap` times the cells of all runs.
    """
    merged: list[tuple[int, int]] = []
    for part in box.split_at_date_line():
        squares = sorted(_squares(part))
        max_cells = max_gap * len(squares) * (squares[0][1] - squares[0][0] + 1)
        for first, last in squares:
            if merged and 0 <= first - merged[-1][1] - 1 <= max_cells:
                first = merged.pop()[0]
            merged.append((first, last))
    return merged


def _squares(box: Box) -> list[tuple[int, int]]:
    """Returns the first and last cell of each of a few squares that together cover the box."""
    west, south = _column_and_row(Point(box.south, box.west))
    east, north = _column_and_row(Point(box.north, box.east))
    level = 0
    while max(east - west, north - south) >= MAX_SQUARES_ACROSS:
        west, south, east, north = west // 2, south // 2, east // 2, north // 2
        level += 1
    size = 4**level
    squares = []
    rows = [_spread(row) << 1 for row in range(south, north + 1)]
    for column in map(_spread, range(west, east + 1)):
        for row in rows:
            first = (column | row) * size
            squares.append((first, first + size - 1))
    return squares


def _column_and_row(point: Point) -> tuple[int, int]:
    column = int((point.lon + 180) / 360 * (_MAX_STEP + 1))
    row = int((point.lat + 90) / 180 * (_MAX_STEP + 1))
    return min(column, _MAX_STEP), min(row, _MAX_STEP)


def _interleave(column: int, row: int) -> int:
    return _spread(column) | _spread(row) << 1


def _spread(step: int) -> int:
    """Read in base 4, binary digits land on every other bit."""
    return int(f"{step:b}", 4)

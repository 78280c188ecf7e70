"""Works out the area that a file covers. The box in its header may hold other countries too."""

from collections.abc import Iterable

import numpy as np
import shapely
from shapely import Geometry

from gazetteer.tiles.density import ROW, Cells, Keys, cell_keys
from gazetteer.tiles.shapes import area_of, parts_of, units_per_metre

MAX_TOWN_WIDTH_M = 50_000
"""A box up to this size may be what the file was cut with."""
MIN_SHARE_OF_BOX = 0.85
"""A file was cut with its box if it has data on this share of the land in it."""
STEPS_ACROSS = 120
GAP_STEPS = 6
MIN_GAP_M = 200
"""Gaps of up to twice this, or twice `GAP_STEPS`, are fields and woods between the streets."""
MIN_SHARE_OF_TERRITORY = 0.5
"""A territory's border may be in a file that has little else of it. Much of one may be sea."""
RIM_STEPS = 4
BORDER_TOLERANCE_UNITS = 60
MIN_HOLE_SHARE = 0.02
"""A smaller hole is a lake or a wilderness. A larger one may be another country."""


def outline(cells: Cells, box: Geometry | None) -> Geometry:
    """Returns a smooth shape around the cells, within the box."""
    centres = cells.centres()
    if box is not None:
        centres = centres[shapely.contains_xy(box, centres)]
    if not len(centres):
        return shapely.Polygon()
    # A few far strays must not make the steps long.
    low, high = np.percentile(centres, [1, 99], axis=0)
    step = max(cells.width, round((high - low).max() / STEPS_ACROSS))
    min_gap = MIN_GAP_M * units_per_metre(shapely.Point(low))
    gap_steps = max(GAP_STEPS, round(min_gap / step))
    squares = _closed(cell_keys(centres, step), gap_steps)
    shape = _without_small_holes(_united(squares, step)).simplify(step * 0.9)
    shape = shape.buffer(step, quad_segs=2)
    return shape if box is None else area_of(shape.intersection(box))


def within_borders(outline: Geometry, territories: Iterable[Geometry]) -> Geometry | None:
    """Trims the outline to the borders that the file was cut along, if it has such.

    An outline is too coarse for that: it would blank out the towns just across the border.
    """
    mapped = []
    for territory in territories:
        if shapely.intersection(territory, outline).area > MIN_SHARE_OF_TERRITORY * territory.area:
            mapped.append(territory)
    if not mapped:
        return None
    inside = area_of(shapely.union_all(mapped))
    left, top, right, bottom = shapely.bounds(outline)
    rim = RIM_STEPS * max(right - left, bottom - top) / STEPS_ACROSS
    beyond_rim = shapely.difference(outline, inside.simplify(rim / 4).buffer(rim, quad_segs=2))
    # What is wider than a stray road is a further region, which keeps its part of the outline.
    further = beyond_rim.buffer(-rim / 2, quad_segs=2).buffer(3 * rim, quad_segs=2)
    return area_of(inside.simplify(BORDER_TOLERANCE_UNITS).union(further.intersection(outline)))


def is_town_sized(box: Geometry) -> bool:
    left, top, right, bottom = shapely.bounds(box)
    return bool(max(right - left, bottom - top) < MAX_TOWN_WIDTH_M * units_per_metre(box))


def fills(shape: Geometry, box: Geometry, water: Geometry) -> bool:
    """Says whether the shape covers nearly all the land in the box."""
    land = shapely.difference(box, water)
    return bool(shapely.intersection(shape, land).area >= MIN_SHARE_OF_BOX * land.area)


def _closed(keys: Keys, steps: int) -> Keys:
    """Fills the gaps between squares, by growing them and shrinking them again."""
    reach = np.arange(-steps, steps + 1)[:, np.newaxis]
    for direction in (1, ROW):
        keys = np.unique(keys + reach * direction)
    for direction in (1, ROW):
        shifted, counts = np.unique(keys + reach * direction, return_counts=True)
        keys = shifted[counts == len(reach)]
    return keys


def _united(keys: Keys, step: int) -> Geometry:
    """Unites squares. Those in a row are joined first, which is much quicker."""
    breaks = np.flatnonzero(np.diff(keys) != 1)
    rows, first = np.divmod(keys[np.append(0, breaks + 1)], ROW)
    last = keys[np.append(breaks, -1)] % ROW
    return shapely.union_all(shapely.box(*np.array([first, rows, last + 1, rows + 1]) * step))


def _without_small_holes(shape: Geometry) -> Geometry:
    polygons = []
    for polygon in parts_of(shape, 2):
        min_area = MIN_HOLE_SHARE * polygon.area
        holes = [ring for ring in polygon.interiors if shapely.Polygon(ring).area > min_area]
        polygons.append(shapely.Polygon(polygon.exterior, holes))
    return shapely.union_all(polygons)

"""Completes the outlines that an extract's edge has cut open."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Geometry

from gazetteer.tiles.density import Cells
from gazetteer.tiles.shapes import Shapes, as_array, merged, parts_of

OVERSHOOT_UNITS = 2
"""A line must end beyond the edge, or rounding might leave a gap between them."""
MAX_WET_DENSITY_RATIO = 0.1
"""The larger side of a shore is the water only if so much less is built on it."""
MIN_BUILT_CELLS = 30
"""Fewer than this may be a few bridges."""

Position = tuple[float, float]


def closing_lines(ends: Sequence[Position], starts: Sequence[Position], frame: Geometry) -> Shapes:
    """Joins each loose end in the frame to its edge, or to a loose start if that is nearer.

    Where lines have no direction, `ends` and `starts` are the same.
    """
    edge = shapely.boundary(frame)
    to_edge = {}
    for position in (*ends, *starts):
        if shapely.contains_xy(frame, *position):
            to_edge[position] = shapely.shortest_line(shapely.Point(position), edge)
    pairs = []
    tree = shapely.STRtree(shapely.points(np.reshape(starts, (-1, 2))))
    for end in to_edge.keys() & ends:
        point = shapely.Point(end)
        for at in tree.query(point, "dwithin", to_edge[end].length):
            if starts[at] != end:
                pairs.append((point.distance(tree.geometries[at]), end, starts[at]))
    lines = []
    for _, end, start in sorted(pairs):
        if end in to_edge and start in to_edge:
            lines.append(shapely.LineString([end, start]))
            del to_edge[end], to_edge[start]
    for line in to_edge.values():
        inner, outer = shapely.get_coordinates(line)
        beyond = outer + (outer - inner) / line.length * OVERSHOOT_UNITS
        lines.append(shapely.LineString([inner, beyond]))
    return as_array(lines)


def faces(lines: Shapes, frame: Geometry) -> Shapes:
    """Returns the polygons into which the lines divide the frame."""
    edges = parts_of(shapely.union_all([*lines, shapely.boundary(frame)]), 1)
    polygons = parts_of(shapely.polygonize(edges), 2)
    shapely.prepare(frame)
    inside: Shapes = polygons[shapely.contains(frame, shapely.point_on_surface(polygons))]
    return inside


def enclosed(rings: Shapes) -> Geometry:
    """Returns the area within closed lines, with those that lie inside others as holes."""
    if len(rings) == 1 and len(rings[0].coords) > 3:
        return shapely.Polygon(rings[0].coords)
    return shapely.build_area(shapely.node(shapely.multilinestrings(rings)))


def sides(lines: Shapes, frame: Geometry) -> list[Geometry]:
    """Returns the two parts into which an outline with gaps divides the frame, the smaller first.

    Nothing in the lines says which of them is the inside.
    """
    ends: list[Position] = []
    for line in lines[~shapely.is_closed(lines)]:
        ends += [line.coords[0], line.coords[-1]]
    closers = closing_lines(ends, ends, frame)
    return sorted(_two_sides(faces(np.append(lines, closers), frame)), key=shapely.area)


def water_within(shores: Shapes, frame: Geometry, built: Cells, has_outer: bool) -> Geometry:
    """Returns the smaller side of the shores, unless that is built up and so must be the land."""
    smaller, larger = sides(shores, frame)
    built_cells = built.count_in(smaller)
    if built_cells < MIN_BUILT_CELLS:
        return smaller if has_outer else shapely.Polygon()
    density_ratio = built.count_in(larger) / larger.area / (built_cells / smaller.area)
    if density_ratio < MAX_WET_DENSITY_RATIO:
        return larger
    if density_ratio > 1 and has_outer:
        return smaller
    return shapely.Polygon()  # A missing lake misleads less than a flooded town.


def closed_directly(lines: Shapes) -> Geometry:
    """Returns the area within the lines if each open one is closed by a straight line."""
    rings = []
    for line in merged(lines):
        if len(line.coords) > 2:
            rings.append(shapely.LineString(shapely.LinearRing(line.coords)))
    return enclosed(as_array(rings)) if rings else shapely.Polygon()


def _two_sides(polygons: Shapes) -> list[Geometry]:
    """Sorts polygons into two sides, so that neighbours are on different ones."""
    tree = shapely.STRtree(polygons)
    sides: dict[int, int] = {}
    for first in np.argsort(-shapely.area(polygons)):
        if first in sides:
            continue
        sides[first] = 0
        queue = [first]
        for at in queue:
            for other in tree.query(polygons[at], "intersects"):
                if other not in sides and polygons[at].intersection(polygons[other]).length:
                    sides[other] = 1 - sides[at]
                    queue.append(other)
    order = np.array([sides[at] for at in range(len(polygons))])
    return [shapely.union_all(polygons[order == side]) for side in (0, 1)]

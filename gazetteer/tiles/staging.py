"""Keeps features on disk while a file is read, and gives them back with their neighbours."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np
import shapely
from numpy.typing import NDArray

from gazetteer.tiles.generalising import generalised
from gazetteer.tiles.grid import MAX_ZOOM, WORLD, pixel
from gazetteer.tiles.layers import Layer, Style, dump_style, load_style
from gazetteer.tiles.shapes import (
    MAX_PIECE_POINTS,
    Shapes,
    as_array,
    pieces,
    repaired,
    simple_parts,
)
from gazetteer.tiles.store import Features, MapWriter

ZOOMS_PER_BAND = 3
MAX_BLOCK_FEATURES = 300
MAX_BLOCK_BYTES = 300_000
# An area shows once it is as large as a square of this many pixels a side.
MIN_AREA_PIXELS = {Layer.BUILDINGS: 9, Layer.WATER: 2.5}
DEFAULT_MIN_AREA_PIXELS = 4
MIN_NAMED_AREA_PIXELS = 45

_CURVE_BITS = 32
_ZOOM_BITS = 4


class Staging:
    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._scratch = scratch
        scratch.execute("CREATE TABLE features (position INTEGER, style TEXT, shape BLOB)")
        scratch.execute("CREATE INDEX features_in_order ON features (position)")
        self.count = 0

    def add(self, features: Features, min_zooms: Shapes | None = None) -> None:
        """Adds features. Each shows from its entry in `min_zooms`, or else from its style's."""
        if min_zooms is None:
            min_zooms = np.array([style.min_zoom for style in features.styles], dtype=int)
        shapes, owners = _in_pieces(features)
        groups = (features.dimension << _ZOOM_BITS) + min_zooms[owners].astype(np.int64)
        positions = (groups << _CURVE_BITS) + _along_z_curve(shapes)
        styles = [dump_style(features.styles[at]) for at in owners.tolist()]
        rows = zip(positions.tolist(), styles, shapely.to_wkb(shapes), strict=True)
        self._scratch.executemany("INSERT INTO features VALUES (?, ?, ?)", rows)
        self.count += len(shapes)

    def add_areas(self, areas: Features) -> None:
        """Adds areas from the zoom at which each can be seen, and their names as points."""
        sides = np.sqrt(shapely.area(areas.shapes)).clip(min=1)
        own_zooms, min_pixels, named = [], [], []
        styles = list(areas.styles)
        for at, style in enumerate(styles):
            own_zooms.append(style.min_zoom)
            min_pixels.append(MIN_AREA_PIXELS.get(style.layer, DEFAULT_MIN_AREA_PIXELS))
            if style.names:
                named.append(at)
                styles[at] = style._replace(names=())
        zooms = np.maximum(own_zooms, first_zoom(sides / min_pixels))
        self.add(Features(2, areas.shapes, styles), zooms.clip(max=MAX_ZOOM))

        labels, points = [], []
        for at in named:
            style = areas.styles[at]
            zoom = max(style.min_zoom, int(first_zoom(sides[at] / MIN_NAMED_AREA_PIXELS)))
            if zoom <= MAX_ZOOM + 2:
                labels.append(Style(Layer.PLACES, style.kind, zoom, names=style.names))
                points.append(areas.shapes[at].point_on_surface())
        zooms = np.array([min(label.min_zoom, MAX_ZOOM) for label in labels], dtype=int)
        self.add(Features(0, as_array(points), labels), zooms)

    def write(self, writer: MapWriter, max_zoom: int = MAX_ZOOM) -> Iterator[int]:
        """Writes the blocks of every band, and yields how many features each round took."""
        for min_zoom, features in self._blocks():
            yield len(features.shapes)
            # Each band is made from the one below it, which has fewer points than the source.
            for band in range(max_zoom, min_zoom - 1, -ZOOMS_PER_BAND):
                features = generalised(features, band)
                if len(features.shapes):
                    outermost = band - ZOOMS_PER_BAND + 1
                    writer.add(features, max(min_zoom, outermost), band)

    def _blocks(self) -> Iterator[tuple[int, Features]]:
        rows = self._scratch.execute(
            f"SELECT position >> {_CURVE_BITS}, style, shape FROM features ORDER BY position"
        )
        for group, members in groupby(rows, key=lambda row: row[0]):
            dimension, min_zoom = divmod(group, 1 << _ZOOM_BITS)
            while True:
                styles, shapes, size = [], [], 0
                for _, style, shape in islice(members, MAX_BLOCK_FEATURES):
                    styles.append(load_style(style))
                    shapes.append(shape)
                    size += len(shape)
                    if size > MAX_BLOCK_BYTES:
                        break
                if not shapes:
                    break
                yield min_zoom, Features(dimension, shapely.from_wkb(as_array(shapes)), styles)


def first_zoom(units_per_pixel: Shapes) -> Shapes:
    """Returns the first zoom at which a pixel is no wider than this."""
    zooms: Shapes = np.ceil(np.log2(pixel(0) / units_per_pixel))
    return zooms


def _in_pieces(features: Features) -> tuple[Shapes, NDArray[np.intp]]:
    shapes, owners = simple_parts(features.shapes, features.dimension)
    is_large = shapely.get_num_coordinates(shapes) > MAX_PIECE_POINTS
    all_shapes, all_owners = [shapes[~is_large]], [owners[~is_large]]
    for shape, owner in zip(repaired(shapes[is_large]), owners[is_large], strict=True):
        parts = as_array(pieces(shape, features.dimension))
        all_shapes.append(parts)
        all_owners.append(np.full(len(parts), owner))
    return np.concatenate(all_shapes), np.concatenate(all_owners)


def _along_z_curve(shapes: Shapes) -> NDArray[np.int64]:
    """Returns numbers that are mostly close together for shapes that are close together."""
    bounds = shapely.bounds(shapes).reshape(-1, 4)
    centres = (bounds[:, :2] + bounds[:, 2:]) / 2
    bits = _CURVE_BITS // 2
    x, y = (centres / WORLD * 2**bits).clip(0, 2**bits - 1).astype(np.int64).T
    positions = np.zeros(len(shapes), dtype=np.int64)
    for bit in range(bits):
        positions |= ((x >> bit & 1) << 2 * bit) | ((y >> bit & 1) << 2 * bit + 1)
    return positions

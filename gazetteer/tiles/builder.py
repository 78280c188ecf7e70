"""Builds the map of a data set from its kept source file."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import osmium
import shapely
from shapely import Geometry

from gazetteer.datasets.formats.recognition import SourceFile, unpacking
from gazetteer.datasets.progress import Progress, quietly
from gazetteer.index.combined import CombinedIndex
from gazetteer.tiles import coverage, cut_shapes, schema, store
from gazetteer.tiles.density import Cells
from gazetteer.tiles.grid import MIN_ZOOM
from gazetteer.tiles.layers import Layer, Style
from gazetteer.tiles.osm_reader import OsmReader, Outline
from gazetteer.tiles.sea import Coast
from gazetteer.tiles.shapes import area_of, as_array, merged, project, repaired, units_per_metre
from gazetteer.tiles.staging import Staging
from gazetteer.tiles.store import Features

SEA = Style(Layer.WATER, "sea", MIN_ZOOM)
SEA_MARGIN_M = 2000
"""The sea is drawn this far beyond a country's data. Farther out may be another country."""
MAX_LOOSE_END_M = 1500
"""If a coast breaks off farther than this from the edge of the box, the box is not the cut."""
MIN_LAKE_SHARE = 0.02
"""A lake that takes this share of the box counts as known ground, as the sea does."""
OUTLINES_PER_BATCH = 200
SCRATCH_CACHE_KB = 16_000


def build_map(source: Path, target: Path, workspace: Path, progress: Progress = quietly) -> None:
    """Writes the map to `target`. The folder `workspace` takes several times the source's size."""
    with closing(sqlite3.connect(workspace / "scratch")) as scratch:
        scratch.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;")
        scratch.execute(f"PRAGMA cache_size = -{SCRATCH_CACHE_KB}")
        builder = _Builder(scratch, workspace, progress)
        with unpacking():
            for content in SourceFile(source, workspace, CombinedIndex([])).contents():
                if content.osm_file:
                    builder.read(content.osm_file)
        with store.writing(target) as writer:
            builder.write(writer)


class _Builder:
    def __init__(self, scratch: sqlite3.Connection, workspace: Path, progress: Progress) -> None:
        self._progress = progress
        self._reader = OsmReader(scratch, workspace)
        self._staging = Staging(scratch)
        self._coast = Coast(scratch)
        self._mapped = Cells()
        self._built = Cells()
        self._has_roads = False
        self._boxes: list[Geometry | None] = []

    def read(self, file: osmium.io.File) -> None:
        self._boxes.append(_stated_box(file))
        for features in self._reader.features(file):
            self._progress("Reading", self._staging.count, None)
            layers = np.array([style.layer for style in features.styles], dtype=object)
            is_coast = np.array([style is schema.COAST for style in features.styles], dtype=bool)
            is_road = layers == Layer.ROADS
            is_building = layers == Layer.BUILDINGS
            self._has_roads |= bool(is_road.any())
            lines = shapely.segmentize(features.shapes[is_road | is_coast], 4 * self._mapped.width)
            self._mapped.add(np.append(lines, features.shapes[is_building]))
            self._built.add(features.shapes[is_road | is_building])
            self._coast.add(features.shapes[is_coast])
            if features.dimension == 2:
                self._staging.add_areas(features)
            else:
                self._staging.add(features.select(np.flatnonzero(~is_coast)))

    def write(self, writer: store.MapWriter) -> None:
        box = None if None in self._boxes else shapely.union_all(self._boxes)
        outline = coverage.outline(self._mapped, box)
        if outline.is_empty or not self._has_roads:
            writer.set_coverage(shapely.Polygon())
            return
        writer.set_coverage(self._complete(outline, box))
        done = 0
        for count in self._staging.write(writer):
            done += count
            self._progress("Drawing", done, self._staging.count)

    def _complete(self, outline: Geometry, box: Geometry | None) -> Geometry:
        """Adds the sea and the outlined areas, and returns all that the map covers."""
        metre = units_per_metre(outline)
        loose_ends = self._coast.loose_ends()
        territory = coverage.within_borders(outline, self._territories())
        if box is not None and coverage.is_town_sized(box):
            inner = shapely.buffer(box, -MAX_LOOSE_END_M * metre)
            if not shapely.intersects(inner, loose_ends).any():
                water = shapely.union_all([*self._added_sea(box), *self._add_outlines(box)])
                if coverage.fills(outline, box, water):
                    return box
                return _with_water(territory or outline, [water])

        frame = territory
        if frame is None:
            # Where the coast breaks off, nothing tells the sea from the land.
            unknown = shapely.union_all(shapely.buffer(loose_ends, 2 * SEA_MARGIN_M * metre))
            margin = shapely.buffer(outline, SEA_MARGIN_M * metre, quad_segs=3)
            frame = shapely.union(outline, margin.difference(unknown))
        covered = _with_water(territory or outline, self._added_sea(frame))
        self._add_outlines(covered)
        return covered

    def _added_sea(self, frame: Geometry) -> Iterator[Geometry]:
        for done, sea in enumerate(self._coast.sea(frame)):
            self._progress("Finding the sea", done, None)
            self._staging.add(Features(2, as_array([sea]), [SEA]))
            yield sea

    def _territories(self) -> Iterator[Geometry]:
        """Yields the parts of countries and regions whose whole border is in the file."""
        for outline in self._reader.outlines(of_territories=True):
            lines = merged(outline.lines)
            rings = lines[shapely.is_closed(lines)]
            if len(rings):
                yield repaired(as_array([cut_shapes.enclosed(rings)]))[0]

    def _add_outlines(self, frame: Geometry) -> list[Geometry]:
        """Adds the areas that need joining or closing, and returns the great lakes among them."""
        shapes, styles, lakes = [], [], []
        for done, outline in enumerate(self._reader.outlines()):
            try:
                shape = repaired(as_array([self._area(outline, frame)]))[0]
            except shapely.errors.GEOSException:  # One tangled outline must not cost the map.
                continue
            if outline.style.layer == Layer.WATER and shape.area > MIN_LAKE_SHARE * frame.area:
                lakes.append(area_of(shape.intersection(frame)))
            if not shape.is_empty:
                shapes.append(shape)
                styles.append(outline.style)
            if len(shapes) == OUTLINES_PER_BATCH:
                self._progress("Joining outlines", done, None)
                self._staging.add_areas(Features(2, as_array(shapes), styles))
                shapes, styles = [], []
        self._staging.add_areas(Features(2, as_array(shapes), styles))
        return lakes

    def _area(self, outline: Outline, frame: Geometry) -> Geometry:
        lines = merged(outline.lines)
        is_water = outline.style.layer == Layer.WATER
        if not (outline.has_outer or is_water):
            return shapely.Polygon()
        if shapely.is_closed(lines).all() and outline.has_outer:
            return cut_shapes.enclosed(lines)
        if is_water:
            return cut_shapes.water_within(lines, frame, self._built, outline.has_outer)
        if outline.style.layer == Layer.LANDUSE:
            return cut_shapes.sides(lines, frame)[0]
        return cut_shapes.closed_directly(lines)


def _stated_box(file: osmium.io.File) -> Geometry | None:
    box = osmium.FileProcessor(file, osmium.osm.NOTHING).header.box()
    if not box.valid() or box.size() <= 0:
        return None
    corners = [box.bottom_left.lon, box.bottom_left.lat, box.top_right.lon, box.top_right.lat]
    return shapely.transform(shapely.box(*corners), project)


def _with_water(land: Geometry, waters: Iterable[Geometry]) -> Geometry:
    offshore = [shapely.difference(area_of(water), land) for water in waters]
    # The buffer closes the slivers between the pieces.
    return shapely.union_all([land, *offshore]).buffer(1, quad_segs=1).simplify(1)

"""Reads what is drawn from an OpenStreetMap file, in batches."""

import json
import sqlite3
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import osmium
import shapely
from osmium.filter import KeyFilter
from osmium.osm import NODE, RELATION, WAY, Node, Relation, Way

from gazetteer.datasets.formats.node_positions import NodePositions
from gazetteer.tiles import schema
from gazetteer.tiles.layers import Layer, Style, dump_style, load_style
from gazetteer.tiles.shapes import Shapes, project, simple_parts
from gazetteer.tiles.store import Features

MAX_BATCH_SHAPES = 5_000
MAX_BATCH_BYTES = 4 * 2**20


class Outline(NamedTuple):
    """The lines around an area that is a relation, or that the extract's edge has cut."""

    style: Style
    lines: Shapes
    has_outer: bool
    """Without this, the file has only its islands."""


class _Batch:
    def __init__(self, dimension: int) -> None:
        self._dimension = dimension
        self._shapes: list[bytes] = []
        self._styles: list[Style] = []
        self._bytes = 0

    @property
    def is_full(self) -> bool:
        return len(self._shapes) >= MAX_BATCH_SHAPES or self._bytes >= MAX_BATCH_BYTES

    def add(self, style: Style, wkb: bytes) -> None:
        self._styles.append(style)
        self._shapes.append(wkb)
        self._bytes += len(wkb)

    def take(self) -> Features:
        """Empties the batch. Areas come as closed lines, and points as any shape around them."""
        shapes = _projected(self._shapes)
        if self._dimension == 0:
            shapes = shapely.centroid(shapes)
        elif self._dimension == 2 and len(shapes):
            points, owners = shapely.get_coordinates(shapes, return_index=True)
            shapes = shapely.polygons(shapely.linearrings(points, indices=owners))
        parts, owners = simple_parts(shapes, self._dimension)
        if self._dimension:
            has_length = shapely.length(parts) > 0
            parts, owners = parts[has_length], owners[has_length]
        features = Features(self._dimension, shapes, self._styles).select(owners, parts)
        self._shapes, self._styles, self._bytes = [], [], 0
        return features


class OsmReader:
    """Positions of nodes, relations and their members wait on disk, since a country has many."""

    def __init__(self, scratch: sqlite3.Connection, workspace: Path) -> None:
        self._scratch = scratch
        self._positions_path = workspace / "positions"
        scratch.execute("CREATE TABLE outlines (is_territory, style, outers, inners)")
        scratch.execute("CREATE TABLE members (id INTEGER PRIMARY KEY, border INTEGER, shape BLOB)")
        self._factory = osmium.geom.WKBFactory()
        self._points, self._lines, self._areas = self._batches = [_Batch(n) for n in range(3)]

    def features(self, file: osmium.io.File) -> Iterator[Features]:
        """Yields the points, the lines, and the areas that are one whole way."""
        stored = NodePositions(self._positions_path)
        positions = osmium.NodeLocationsForWays(stored.table)
        positions.ignore_errors()
        pool = osmium.io.ThreadPool(1, 2)  # Each further thread would hold blocks in memory.
        first_pass = osmium.FileProcessor(file, NODE | RELATION, pool).with_filter(positions)
        for kind, keys in ((NODE, schema.NODE_KEYS), (RELATION, schema.RELATION_KEYS)):
            wanted = KeyFilter(*keys)
            wanted.enable_for(kind)
            first_pass.with_filter(wanted)
        for element in first_pass:
            if isinstance(element, Relation):
                self._read_relation(element)
            elif isinstance(element, Node):
                self._read_node(element)
                if self._points.is_full:
                    yield self._points.take()

        members = array("q")
        members.extend(way for (way,) in self._scratch.execute("SELECT id FROM members ORDER BY 1"))
        for way in osmium.FileProcessor(file, WAY, pool).with_filter(positions):
            assert isinstance(way, Way)
            stored.note_use()
            at = bisect_left(members, way.id)
            self._read_way(way, at < len(members) and members[at] == way.id)
            for batch in self._batches:
                if batch.is_full:
                    yield batch.take()
        for batch in self._batches:
            yield batch.take()
        del first_pass, positions, stored  # Windows deletes no open file.
        self._positions_path.unlink()

    def outlines(self, of_territories: bool = False) -> Iterator[Outline]:
        """Yields the other areas, or else the countries and regions, once all files are read."""
        rows = self._scratch.execute(
            "SELECT style, outers, inners FROM outlines WHERE is_territory = ?", [of_territories]
        )
        for style, outers, inners in rows:
            outer_lines, inner_lines = self._members(outers), self._members(inners)
            if outer_lines or inner_lines:
                lines, _ = simple_parts(_projected(outer_lines + inner_lines), 1)
                yield Outline(load_style(style), lines, bool(outer_lines))

    def _members(self, ids: str) -> list[bytes]:
        shapes = []
        for way in json.loads(ids):
            (shape,) = self._scratch.execute(
                "SELECT shape FROM members WHERE id = ?", [way]
            ).fetchone()
            if shape:
                shapes.append(shape)
        return shapes

    def _read_node(self, node: Node) -> None:
        style = schema.point_style(node.tags) or schema.address_style(node.tags)
        if style and node.location.valid():
            self._points.add(style, bytes.fromhex(self._factory.create_point(node.location)))

    def _read_relation(self, relation: Relation) -> None:
        border = schema.border_style(relation.tags)
        area = None
        if relation.tags.get("type") == "multipolygon":
            area = schema.area_style(relation.tags, is_relation=True)
        if not (area or border):
            return
        outers, inners = set(), set()
        for member in relation.members:
            if member.type == "w" and member.role == "inner":
                inners.add(member.ref)
            elif member.type == "w" and member.role in ("outer", ""):
                outers.add(member.ref)
        for way in outers | inners:
            self._add_member(way, border)
        if area:
            self._add_outline(area, sorted(outers), sorted(inners - outers))
        if border and border.kind in ("country", "region"):
            self._add_outline(border, sorted(outers), sorted(inners - outers))

    def _add_member(self, way: int, border: Style | None) -> None:
        """Notes a way that is needed. Of the borders along it, the highest is drawn."""
        self._scratch.execute("INSERT OR IGNORE INTO members (id) VALUES (?)", [way])
        if border:
            rank = list(schema.BORDERS.values()).index(border)
            self._scratch.execute(
                "UPDATE members SET border = min(coalesce(border, ?1), ?1) WHERE id = ?2",
                [rank, way],
            )

    def _add_outline(self, style: Style, outers: list[int], inners: list[int]) -> None:
        row = [
            style.layer == Layer.BORDERS,
            dump_style(style),
            json.dumps(outers),
            json.dumps(inners),
        ]
        self._scratch.execute("INSERT INTO outlines VALUES (?, ?, ?, ?)", row)

    def _read_way(self, way: Way, is_member: bool) -> None:
        tags = way.tags
        area = line = None
        if way.is_closed() and len(way.nodes) > 3:
            area = schema.area_style(tags)
        if area is None or tags.get("natural") == "coastline":
            line = schema.line_style(tags)
        if not (area or line or is_member) or len(way.nodes) < 2:
            return
        shape, is_whole = self._shape(way)
        if shape is None:
            return
        if line:
            self._lines.add(line, shape)
        if area and is_whole:
            self._areas.add(area, shape)
        elif area:
            self._add_member(way.id, None)
            self._add_outline(area, [way.id], [])
            is_member = True
        if area is schema.BUILDING and (address := schema.address_style(tags)):
            self._points.add(address, shape)
        if is_member:
            self._scratch.execute("UPDATE members SET shape = ? WHERE id = ?", [shape, way.id])
            self._read_border(way, shape)

    def _read_border(self, way: Way, shape: bytes) -> None:
        (rank,) = self._scratch.execute(
            "SELECT border FROM members WHERE id = ?", [way.id]
        ).fetchone()
        is_at_sea = way.tags.get("maritime") == "yes" or way.tags.get("natural") == "coastline"
        if rank is not None and not is_at_sea:
            self._lines.add(list(schema.BORDERS.values())[rank], shape)

    def _shape(self, way: Way) -> tuple[bytes | None, bool]:
        """Returns the way as WKB, and whether the file has all its nodes."""
        try:
            return bytes.fromhex(self._factory.create_linestring(way, osmium.geom.ALL)), True
        except (osmium.InvalidLocationError, RuntimeError):
            runs = []
            for is_known, nodes in groupby(way.nodes, key=lambda node: node.location.valid()):
                if is_known:
                    runs.append([(node.lon, node.lat) for node in nodes])
            lines = [run for run in runs if len(run) > 1]
            return (shapely.MultiLineString(lines).wkb if lines else None), False


def _projected(wkbs: list[bytes]) -> Shapes:
    shapes: Shapes = shapely.transform(shapely.from_wkb(np.array(wkbs, dtype=object)), project)
    return shapes

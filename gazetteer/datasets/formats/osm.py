"""Reads addresses, streets, localities and points of interest from OpenStreetMap PBF or XML."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import islice, pairwise
from pathlib import Path

import osmium
from osmium.filter import KeyFilter, TagFilter

from gazetteer.datasets.formats import interpolation
from gazetteer.datasets.formats.base import (
    OPENSTREETMAP_MAP,
    FileFormat,
    ParsedFile,
    RowError,
    clean,
)
from gazetteer.datasets.formats.node_positions import NodePositions
from gazetteer.datasets.formats.osm_routes import Routes
from gazetteer.datasets.formats.osmtags import (
    CATEGORY_KEYS,
    OTHER_CATEGORIES,
    Tags,
    other_names,
    point_of_interest,
)
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Box, Point
from gazetteer.index.records import HouseRecord, Record, TownRecord

OPENSTREETMAP = FileFormat(
    OPENSTREETMAP_MAP, "ODbL 1.0", "© OpenStreetMap contributors (ODbL)", "osm"
)

STREET_POINT_SPACING_M = 80
MAX_SEGMENT_M = 20_000  # A longer straight line is a mapping error, or a ferry.
# A file past this size keeps its nodes' positions on disk: a country has a hundred million.
IN_MEMORY_BYTES = 50 * 2**20

_WANTED_KEYS = ("name", "bridge:name", "addr:housenumber", *CATEGORY_KEYS)
_NOT_STREETS = frozenset("bus_stop platform proposed construction elevator corridor".split())
_LOCALITIES = frozenset("city town village hamlet suburb borough quarter neighbourhood".split())

# osmium reads much faster than its objects are used, and would keep 40 blocks waiting.
for _queue in ("INPUT", "OSMDATA"):
    os.environ.setdefault(f"OSMIUM_MAX_{_queue}_QUEUE_SIZE", "4")

Element = osmium.osm.Node | osmium.osm.Way | osmium.osm.Relation


def read_osm(path: Path, syntax: str, workspace: Path) -> ParsedFile:
    """Opens a file for reading. `syntax` is osmium's name for its format, "pbf" or "osm"."""
    file = osmium.io.File(str(path), syntax)
    try:
        stamp = osmium.FileProcessor(file, osmium.osm.NOTHING).header.get("timestamp")
    except (RuntimeError, ValueError) as error:
        raise _damaged_error(error) from error
    on_disk = None
    if path.stat().st_size > IN_MEMORY_BYTES:
        on_disk = NodePositions(workspace / "nodes")
    return ParsedFile(OPENSTREETMAP, _Reader(file, on_disk).records(), stamp[:10], osm_file=file)


def _damaged_error(error: Exception) -> GazetteerError:
    return GazetteerError(f"it is cut short or damaged ({error})")


class _Reader:
    """Reads relations, then nodes and ways, then the ways that the relations are made of.

    Nothing is picked with osmium's `IdFilter`, which takes over 1 GB for widely spread ids.
    """

    def __init__(self, file: osmium.io.File, on_disk: NodePositions | None) -> None:
        self._file = file
        self._on_disk = on_disk
        self._streets_of_houses: dict[str, str] = {}
        self._outlines: list[tuple[str, Tags, date | None, list[int]]] = []
        self._interpolations: list[interpolation.InterpolationLine] = []
        self._routes = Routes()

    def records(self) -> Iterator[Record]:
        try:
            self._read_relations()
            self._routes.read_nodes(self._file)
            positions = (
                self._on_disk.table if self._on_disk else osmium.index.create_map("flex_mem")
            )
            yield from self._nodes_and_ways(positions)
            yield from self._nameless_nodes()
            yield from self._multipolygons(positions)
            for point, tags in interpolation.implied_houses(self._file, self._interpolations):
                yield from self._at("", point, tags, None)
        except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
            raise _damaged_error(error) from error

    def _read_relations(self) -> None:
        relations = osmium.FileProcessor(self._file, osmium.osm.RELATION)
        for relation in relations.with_filter(
            KeyFilter(*_WANTED_KEYS, "route", "public_transport")
        ):
            assert isinstance(relation, osmium.osm.Relation)
            tags = _tags(relation)
            self._routes.add_relation(relation, tags)
            if tags.get("type") == "associatedStreet" and "name" in tags:
                for member in relation.members:
                    self._streets_of_houses[f"{member.type}{member.ref}"] = tags["name"]
            elif tags.get("type") == "multipolygon":
                ways = [m.ref for m in relation.members if m.type == "w" and m.role != "inner"]
                self._outlines.append((f"r{relation.id}", tags, _edited(relation), ways))

    def _nodes_and_ways(self, positions: osmium.index.LocationTable) -> Iterator[Record]:
        objects = osmium.FileProcessor(self._file, osmium.osm.NODE | osmium.osm.WAY)
        objects.with_locations(positions)  # type: ignore[arg-type]  # It takes a table too.
        for each in objects.with_filter(KeyFilter(*_WANTED_KEYS, interpolation.METHOD)):
            assert isinstance(each, Element)
            if self._on_disk:
                self._on_disk.note_use()
            tags = _tags(each)
            edited = None if tags.keys().isdisjoint(CATEGORY_KEYS) else _edited(each)
            if isinstance(each, osmium.osm.Node):
                spot = each.location
                if spot.valid():
                    yield from self._at(f"n{each.id}", Point(spot.lat, spot.lon), tags, edited)
            elif isinstance(each, osmium.osm.Way):
                if interpolation.METHOD in tags:
                    nodes = _way_nodes(each)
                    self._interpolations.append(interpolation.InterpolationLine(tags, nodes))
                line = _way_points(each)
                if line:
                    yield from _street(line, tags)
                    yield from self._at(f"w{each.id}", _middle(line), tags, edited, line)

    def _nameless_nodes(self) -> Iterator[Record]:
        """Yields unnamed places. They are found by whole tag, as keys like `highway` are common."""
        wanted = TagFilter(*(tag.partition("=")[::2] for tag in OTHER_CATEGORIES))
        for node in osmium.FileProcessor(self._file, osmium.osm.NODE).with_filter(wanted):
            assert isinstance(node, osmium.osm.Node)
            tags, spot = _tags(node), node.location
            if tags.keys().isdisjoint(_WANTED_KEYS) and spot.valid():
                yield from self._at(f"n{node.id}", Point(spot.lat, spot.lon), tags, _edited(node))

    def _multipolygons(self, positions: osmium.index.LocationTable) -> Iterator[Record]:
        """Yields the records of the multipolygon relations."""
        wanted: set[int] = set()
        for *_, ways in self._outlines:
            wanted.update(way for way in ways if way > 0)
        if not wanted:
            return
        lines: defaultdict[int, list[Point]] = defaultdict(list)
        for way in osmium.FileProcessor(self._file, osmium.osm.WAY):
            assert isinstance(way, osmium.osm.Way)
            if way.id not in wanted:
                continue
            for node in way.nodes:
                with suppress(KeyError, TypeError):
                    location = positions.get(node.ref)
                    lines[way.id].append(Point(location.lat, location.lon))
        for key, tags, edited, ways in self._outlines:
            line = []
            for way_id in ways:
                line += lines[way_id]
            if line:
                ring = [*line, line[0]]
                yield from _street(line[:1], tags)
                yield from self._at(key, _middle(ring), tags, edited, ring)

    def _at(
        self, key: str, point: Point, tags: Tags, edited: date | None, line: Sequence[Point] = ()
    ) -> Iterator[Record]:
        """Yields the house, locality and point of interest that an element's tags describe."""
        if key in self._streets_of_houses:
            tags.setdefault("addr:street", self._streets_of_houses[key])
        with suppress(RowError):
            street = tags.get("addr:street") or tags.get("addr:place")
            if street and "addr:housenumber" in tags:
                country = tags.get("addr:country", "")
                if not re.fullmatch("[A-Z]{2}", country):
                    country = ""
                yield HouseRecord(
                    point.lat,
                    point.lon,
                    clean(street),
                    clean(tags["addr:housenumber"]),
                    clean(tags.get("addr:postcode", "")),
                    clean(tags.get("addr:city", "")),
                    country,
                    other_names(tags, "addr:street"),
                )
            if tags.get("place") in _LOCALITIES and "name" in tags:
                name, others = clean(tags["name"]), other_names(tags, "name")
                yield TownRecord(point.lat, point.lon, name, other_names=others, name_only=True)
            poi = point_of_interest(key, point, tags, edited, _outline(line))
            if poi:
                lines = self._routes.lines_at(key, point, tags)
                yield replace(poi, lines=lines) if lines else poi


def _way_nodes(way: osmium.osm.Way) -> list[tuple[int, Point]]:
    ids = [node.ref for node in way.nodes if node.location.valid()]
    return list(zip(ids, _way_points(way), strict=True))


def _way_points(way: osmium.osm.Way) -> list[Point]:
    """Returns the points of a way, without the nodes that lie beyond the edge of the extract."""
    points = []
    for at in range(len(way.nodes)):
        location = way.nodes[at].location
        if location.valid():
            points.append(Point(location.lat, location.lon))
    return points


def _street(line: list[Point], tags: Tags) -> Iterator[HouseRecord]:
    is_street = tags.get("highway", "platform") not in _NOT_STREETS or tags.get("place") == "square"
    if is_street and "name" in tags:
        with suppress(RowError):
            name, others = clean(tags["name"]), other_names(tags, "name")
            for point in _evenly_spaced_points(line):
                yield HouseRecord(point.lat, point.lon, name, other_street_names=others)


def _evenly_spaced_points(line: list[Point]) -> list[Point]:
    """Returns points at even steps along the line, or the middle of a short line."""
    points, ahead = [], STREET_POINT_SPACING_M / 2
    for start, end in pairwise(line):
        length = start.distance_to(end)
        if length > MAX_SEGMENT_M or abs(end.lon - start.lon) > 180:
            continue
        while ahead < length:
            north, east = (end.lat - start.lat) / length, (end.lon - start.lon) / length
            points.append(Point(start.lat + ahead * north, start.lon + ahead * east))
            ahead += STREET_POINT_SPACING_M
        ahead -= length
    return points or [line[len(line) // 2]]


def _middle(line: list[Point]) -> Point:
    if len(line) == 1 or line[0] != line[-1]:
        return line[len(line) // 2]
    # Not the mean of the corners, which a finely drawn side would pull to itself.
    lats, lons = [point.lat for point in line], [point.lon for point in line]
    return Point((min(lats) + max(lats)) / 2, (min(lons) + max(lons)) / 2)


def _outline(line: Sequence[Point]) -> Box | None:
    if len(line) < 4 or line[0] != line[-1]:
        return None
    lats, lons = [point.lat for point in line], [point.lon for point in line]
    return Box(min(lons), min(lats), max(lons), max(lats))


def _tags(element: Element) -> Tags:
    """Returns the tags. It stops before the iterator's end, which is a slow C++ exception."""
    return dict(islice(element.tags, len(element.tags)))


def _edited(element: Element) -> date | None:
    """Returns the date of the last edit. Extracts without metadata give 1970, which is None."""
    edited = element.timestamp
    return edited.date() if edited.year > 1970 else None

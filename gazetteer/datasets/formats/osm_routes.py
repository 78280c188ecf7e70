"""Works out which lines call at each stop, from OpenStreetMap's route relations.

A route often lists a point on the track instead of the station or shelter that people look for.
Such a point passes its lines on to the station of its stop area, and to the stops beside it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import osmium
from osmium.filter import KeyFilter

from gazetteer.datasets.formats.base import MAX_FIELD_CHARS, clean
from gazetteer.datasets.formats.osmtags import Tags
from gazetteer.geometry import Point
from gazetteer.lines import Line, Mode, sorted_lines
from gazetteer.names.keys import town_key

MAX_REF_CHARS = 30
NAMESAKE_STATION_M = 400
NAMELESS_STATION_M = 100
BESIDE_M = 30
CELL_DEGREES = 0.01  # Up to 68 degrees of latitude, a cell is wider than any of those distances.

_ITINERARY = re.compile("[>→↔]| [-–] ")
_MODES: dict[str, Mode] = {"coach": Mode.BUS, "share_taxi": Mode.BUS}
_MODES.update({mode.value: mode for mode in Mode})
_ROAD = frozenset({Mode.BUS, Mode.TROLLEYBUS})
_RAIL = frozenset({Mode.SUBWAY, Mode.LIGHT_RAIL, Mode.MONORAIL, Mode.TRAIN, Mode.FUNICULAR})
_STATION_TAGS = {
    ("railway", "station"): _RAIL,
    ("railway", "halt"): _RAIL,
    ("amenity", "bus_station"): _ROAD,
    ("amenity", "ferry_terminal"): frozenset({Mode.FERRY}),
}
_STOP_KEYS = ("public_transport", "highway", "railway", "amenity", "name")
_STOP_TAGS = {
    ("highway", "bus_stop"): _ROAD,
    ("railway", "tram_stop"): frozenset({Mode.TRAM, Mode.LIGHT_RAIL}),
}


class _Call(NamedTuple):
    """A node at which some routes stop."""

    key: str
    point: Point
    name: str
    is_on_track: bool


class Routes:
    """Takes the relations first, then the nodes that they list, and then answers for each stop."""

    def __init__(self) -> None:
        self._lines: defaultdict[str, set[Line]] = defaultdict(set)
        self._without_platforms: set[Line] = set()
        self._stop_areas: dict[str, list[str]] = {}
        self._calls: defaultdict[tuple[int, int], list[_Call]] = defaultdict(list)

    def add_relation(self, relation: osmium.osm.Relation, tags: Tags) -> None:
        if tags.get("public_transport") == "stop_area":
            keys = [f"{member.type}{member.ref}" for member in relation.members]
            self._stop_areas.update(dict.fromkeys(keys, keys))
        elif tags.get("type") == "route":
            self._add_route(relation, set(_lines_of_route(tags)))

    def _add_route(self, relation: osmium.osm.Relation, lines: set[Line]) -> None:
        if not lines:
            return
        has_platforms = False
        for member in relation.members:
            is_platform = "platform" in member.role
            has_platforms |= is_platform
            if is_platform or member.type == "n":
                self._lines[f"{member.type}{member.ref}"] |= lines
        if not has_platforms:
            self._without_platforms |= lines

    def read_nodes(self, file: osmium.io.File) -> None:
        ids = {int(key[1:]) for key in self._lines if key[0] == "n"}
        if not ids:
            return
        for node in osmium.FileProcessor(file, osmium.osm.NODE).with_filter(KeyFilter(*_STOP_KEYS)):
            assert isinstance(node, osmium.osm.Node)
            if node.id in ids and node.location.valid():
                point = Point(node.location.lat, node.location.lon)
                name = town_key(node.tags.get("name") or "")
                is_on_track = node.tags.get("public_transport") == "stop_position"
                self._calls[_cell(point)].append(_Call(f"n{node.id}", point, name, is_on_track))

    def lines_at(self, key: str, point: Point, tags: Tags) -> tuple[Line, ...]:
        """Returns the lines that call at an element. There are none if it is no stop."""
        station_modes, stop_modes = _station_modes(tags), _modes(tags, _STOP_TAGS)
        if not (station_modes or stop_modes or "public_transport" in tags):
            return ()
        lines = set(self._lines.get(key, ()))
        if station_modes:
            for line in self._of_station(key, point, town_key(tags.get("name", ""))):
                if line.mode in station_modes:
                    lines.add(line)
        elif not lines:
            for line in self._beside(point):
                if line.mode in stop_modes and line in self._without_platforms:
                    lines.add(line)
        return sorted_lines(lines)

    def _of_station(self, key: str, point: Point, name: str) -> Iterator[Line]:
        for member in self._stop_areas.get(key, ()):
            yield from self._lines.get(member, ())
        for call in self._calls_around(point):
            # A stop area tells two stations of one name apart.
            if key in self._stop_areas and call.key in self._stop_areas:
                continue
            reach = NAMESAKE_STATION_M if call.name else NAMELESS_STATION_M
            if call.name in ("", name) and call.point.distance_to(point) <= reach:
                yield from self._lines[call.key]

    def _beside(self, point: Point) -> Iterator[Line]:
        for call in self._calls_around(point):
            if call.is_on_track and call.point.distance_to(point) <= BESIDE_M:
                yield from self._lines[call.key]

    def _calls_around(self, point: Point) -> Iterator[_Call]:
        row, column = _cell(point)
        for up, right in product((-1, 0, 1), repeat=2):
            yield from self._calls.get((row + up, column + right), ())


def _cell(point: Point) -> tuple[int, int]:
    return round(point.lat / CELL_DEGREES), round(point.lon / CELL_DEGREES)


def _lines_of_route(tags: Tags) -> Iterator[Line]:
    mode = _MODES.get(tags.get("route", ""))
    if not mode or tags.get("disused") == "yes" or tags.get("state") == "proposed":
        return
    # A name such as "Airport Express: Centre => Airport" begins with the line's own.
    refs = tags.get("ref") or tags.get("name", "").partition(":")[0]
    for part in clean(refs[:MAX_FIELD_CHARS]).split(";"):
        ref = part.strip()
        if 0 < len(ref) <= MAX_REF_CHARS and not _ITINERARY.search(ref):
            yield Line(mode, ref)


def _modes(tags: Tags, by_tag: dict[tuple[str, str], frozenset[Mode]]) -> set[Mode]:
    modes: set[Mode] = set()
    for (key, value), own in by_tag.items():
        if tags.get(key) == value:
            modes |= own
    return modes


def _station_modes(tags: Tags) -> set[Mode]:
    """Returns what a station says that it serves, or else all that its kind may serve."""
    modes = _modes(tags, _STATION_TAGS)
    if not modes and tags.get("public_transport") != "station":
        return set()
    stated = {mode for mode in Mode if tags.get(mode) == "yes" or tags.get("station") == mode}
    if stated & _RAIL:
        modes -= _RAIL
    return modes | stated

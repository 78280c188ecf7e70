"""Adds the houses that an OpenStreetMap `addr:interpolation` line implies."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

import osmium
from osmium.filter import KeyFilter

from gazetteer.datasets.formats.osmtags import Tags
from gazetteer.geometry import Point
from gazetteer.names.keys import house_keys

NUMBER, METHOD = "addr:housenumber", "addr:interpolation"
STEPS = {"all": 1, "even": 2, "odd": 2}
LETTERS = ["", *ascii_lowercase]
# More houses between two mapped ones, or houses closer together, mean that a number has a typo.
MAX_HOUSES = 1_000
MIN_SPACING_M = 0.5


class InterpolationLine(NamedTuple):
    tags: Tags
    nodes: list[tuple[int, Point]]
    """Each has its id and position."""


def implied_houses(
    file: osmium.io.File, lines: Sequence[InterpolationLine]
) -> Iterator[tuple[Point, Tags]]:
    """Yields the position and address tags of each house. It reads the file's nodes again."""
    wanted: set[int] = set()
    for line in lines:
        wanted.update(node for node, _ in line.nodes)
    if not wanted:
        return
    numbered = {}
    for node in osmium.FileProcessor(file, osmium.osm.NODE).with_filter(KeyFilter(NUMBER)):
        if node.id in wanted:
            numbered[node.id] = dict(node.tags)
    for line in lines:
        nodes = [(point, numbered.get(node_id, {})) for node_id, point in line.nodes]
        yield from _houses(line.tags, nodes)


def _houses(tags: Tags, nodes: list[tuple[Point, Tags]]) -> Iterator[tuple[Point, Tags]]:
    shared = _address(tags)
    numbered = [at for at, (_, own) in enumerate(nodes) if NUMBER in own]
    for at in numbered:
        point, own = nodes[at]
        if own.keys().isdisjoint(("addr:street", "addr:place")):  # Only the line names it.
            yield point, shared | _address(own)
    for start, end in pairwise(numbered):
        first, last = nodes[start][1], nodes[end][1]
        line = [point for point, _ in nodes[start : end + 1]]
        length = sum(a.distance_to(b) for a, b in pairwise(line))
        between = _between(first[NUMBER], last[NUMBER], tags[METHOD])
        if len(between) <= min(MAX_HOUSES, length / MIN_SPACING_M):
            address = _address(last | first) | shared
            for share, label in between:
                yield _along(line, share * length), address | {NUMBER: label}


def _address(tags: Tags) -> Tags:
    return {key: value for key, value in tags.items() if key.startswith("addr:")}


def _between(first: str, last: str, method: str) -> list[tuple[float, str]]:
    """Returns (share of the way, house number) for each house between two mapped ones."""
    if not house_keys(first) or not house_keys(last):
        return []
    (start, start_letter), (end, end_letter) = house_keys(first)[0], house_keys(last)[0]
    if method == "alphabetic" and start == end and {start_letter, end_letter} <= {*LETTERS}:
        places = _shares(LETTERS.index(start_letter), LETTERS.index(end_letter), 1, 0)
        return [(share, f"{start}{LETTERS[place]}") for share, place in places]
    step = int(method) if method.isdecimal() else STEPS.get(method)
    if not step:
        return []
    anchor = {"even": 0, "odd": 1}.get(method, start)
    return [(share, str(number)) for share, number in _shares(start, end, step, anchor)]


def _shares(start: int, end: int, step: int, anchor: int) -> list[tuple[float, int]]:
    """Returns (share of the way, value) for each value that is whole steps from the anchor.

    It stops one past `MAX_HOUSES`, which lets the caller see that there are too many.
    """
    low, high = sorted((start, end))
    values = range(low + 1 + (anchor - low - 1) % step, high, step)[: MAX_HOUSES + 1]
    return [((value - start) / (end - start), value) for value in values]


def _along(line: Sequence[Point], metres: float) -> Point:
    """Returns the point that lies so many metres along the line."""
    for a, b in pairwise(line):
        length = a.distance_to(b)
        if metres < length:
            share = metres / length
            return Point(a.lat + share * (b.lat - a.lat), a.lon + share * (b.lon - a.lon))
        metres -= length
    return line[-1]

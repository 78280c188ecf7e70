"""The houses that OpenStreetMap implies by an `addr:interpolation` line between mapped ones."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

import osmium
from osmium.filter import IdFilter

from gazetteer.datasets.formats.osmtags import Tags
from gazetteer.geometry import Point
from gazetteer.names.keys import house_keys

NUMBER, METHOD = "addr:housenumber", "addr:interpolation"
STEPS = {"all": 1, "even": 2, "odd": 2}
LETTERS = ["", *ascii_lowercase]
# More between two mapped houses, or closer together, is a slip in one's number.
MOST_HOUSES, LEAST_SPACING_M = 1_000, 0.5


class InterpolationLine(NamedTuple):
    tags: Tags
    nodes: list[int]


def implied_houses(
    file: osmium.io.File, lines: Sequence[InterpolationLine]
) -> Iterator[tuple[Point, Tags]]:
    """Each one's position and address tags. It reads the file's nodes again."""
    if not (wanted := {node for line in lines for node in line.nodes if node > 0}):
        return
    nodes = {
        node.id: (Point(node.lat, node.lon), dict(node.tags))
        for node in osmium.FileProcessor(file, osmium.osm.NODE).with_filter(IdFilter(wanted))
        if isinstance(node, osmium.osm.Node) and node.location.valid()
    }
    for line in lines:
        yield from _houses(line.tags, [nodes[node] for node in line.nodes if node in nodes])


def _houses(tags: Tags, nodes: list[tuple[Point, Tags]]) -> Iterator[tuple[Point, Tags]]:
    shared = _address(tags)
    numbered = [at for at, (_, own) in enumerate(nodes) if NUMBER in own]
    for point, own in (nodes[at] for at in numbered):
        if own.keys().isdisjoint(("addr:street", "addr:place")):  # Only the line names it.
            yield point, shared | _address(own)
    for start, end in pairwise(numbered):
        first, last = nodes[start][1], nodes[end][1]
        course = [point for point, _ in nodes[start : end + 1]]
        length = sum(a.distance_to(b) for a, b in pairwise(course))
        between = _between(first[NUMBER], last[NUMBER], tags[METHOD])
        if len(between) <= min(MOST_HOUSES, length / LEAST_SPACING_M):
            address = _address(last | first) | shared
            for share, label in between:
                yield _along(course, share * length), address | {NUMBER: label}


def _address(tags: Tags) -> Tags:
    return {key: value for key, value in tags.items() if key.startswith("addr:")}


def _between(first: str, last: str, method: str) -> list[tuple[float, str]]:
    """The houses between two, each after its share of the way."""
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
    """The values between two that are whole steps from the anchor. One past the limit at most."""
    low, high = sorted((start, end))
    values = range(low + 1 + (anchor - low - 1) % step, high, step)[: MOST_HOUSES + 1]
    return [((value - start) / (end - start), value) for value in values]


def _along(course: Sequence[Point], metres: float) -> Point:
    for a, b in pairwise(course):
        if metres < (length := a.distance_to(b)):
            share = metres / length
            return Point(a.lat + share * (b.lat - a.lat), a.lon + share * (b.lon - a.lon))
        metres -= length
    return course[-1]

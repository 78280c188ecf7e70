"""Lines of public transport, such as tram 4, and the forms in which they are stored."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class Mode(StrEnum):
    """What runs on a line, as OpenStreetMap calls it. A stop lists its lines in this order."""

    SUBWAY = "subway"
    LIGHT_RAIL = "light_rail"
    MONORAIL = "monorail"
    TRAIN = "train"
    TRAM = "tram"
    FUNICULAR = "funicular"
    TROLLEYBUS = "trolleybus"
    BUS = "bus"
    FERRY = "ferry"


class Line(NamedTuple):
    mode: Mode
    ref: str
    """This is its number or short name, as on the signs: "4", "U2", "Central"."""


def sorted_lines(lines: Iterable[Line]) -> tuple[Line, ...]:
    """Returns each line once, by mode and then by number: 4, 4T, 10, N4."""
    return tuple(sorted(set(lines), key=_order))


def format_lines(lines: Iterable[Line]) -> str:
    """Returns the text that `parse_lines` reads, with a row such as "tram 4" for each line."""
    return "\n".join(f"{line.mode} {line.ref}" for line in lines)


def parse_lines(text: str) -> list[Line]:
    lines = []
    for row in text.splitlines():
        mode, _, ref = row.partition(" ")
        lines.append(Line(Mode(mode), ref))
    return lines


def _order(line: Line) -> tuple[int, str]:
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(6), line.ref)
    return list(Mode).index(line.mode), f"{padded} {line.ref}"

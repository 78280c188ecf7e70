"""Parses coordinates as people copy them from maps, GPS receivers and geocaches."""

import re
from typing import NamedTuple

from gazetteer.geometry import Point

MAX_POSITION_CHARS = 100
_SAME_MARKS = str.maketrans("−º˚′’´″”“", "-°°'''\"\"\"")
_WRAPPING = re.compile(r"^(?:geo:|[@(\[] ?)| ?[)\]]$|(?:;u=|;crs=|\?).*")
_AXIS = r"lat(?:itude)?|lon(?:gitude|g)?|lng"
# Only the last part may have decimals, which tells the two angles apart in "62 36.2 29 45.6".
_ANGLE = re.compile(
    rf"""(?: (?P<before>[nsew]|{_AXIS}) [:=]?\ ? )?
    (?P<sign>[-+]?) (?P<degrees>\d{{1,3}})
    (?: (?:\ ?[°:]\ ?|\ ) (?P<minutes>[0-5]?\d) (?: (?:\ ?[':]\ ?|\ ) (?P<seconds>[0-5]?\d) )? )?
    (?: [.,](?P<decimals>\d+) )? (?:\ ?[°'"])?
    (?(before) | (?:\ ?(?P<after>[nsew]))? )""",
    re.VERBOSE | re.ASCII,
)
_CUT = re.compile(r" ?[,;/] ?| |(?<=[nsew])(?=\d)|(?<=[\d°'\"])(?=[nsew])")
_NAMED = re.compile(r"(.+) \((-?\d{1,2}\.\d+, -?\d{1,3}\.\d+)\)")


class _Angle(NamedTuple):
    degrees: float
    axis: str
    """This is "lat" or "lon", or empty if the text does not say."""


def position_in(text: str) -> Point | None:
    """Returns the point that the whole text gives, without checking that it is on the globe."""
    text = " ".join(text.lower().translate(_SAME_MARKS).replace("''", '"').split())
    text = _WRAPPING.sub("", text)
    if len(text) > MAX_POSITION_CHARS:
        return None
    for cut in _CUT.finditer(text):
        first = _angle(text[: cut.start()])
        if not first:
            continue
        second = _angle(text[cut.end() :])
        if not second:
            continue
        if (first.axis, second.axis) in {("", ""), ("lat", "lon")}:
            return Point(first.degrees, second.degrees)
        if (first.axis, second.axis) == ("lon", "lat"):
            return Point(second.degrees, first.degrees)
    return None


def with_position(label: str, point: Point) -> str:
    """Adds coordinates to a label that would otherwise fit several places."""
    return f"{label} ({point.lat:.5f}, {point.lon:.5f})"


def without_position(label: str) -> tuple[str, Point | None]:
    """Splits a label into its name and the coordinates that `with_position` added, if any."""
    named = _NAMED.fullmatch(label)
    if not named:
        return label, None
    return named[1], position_in(named[2])


def _angle(text: str) -> _Angle | None:
    found = _ANGLE.fullmatch(text)
    if not found:
        return None
    side = found["before"] or found["after"] or ""
    # Whole numbers may just as well be an address: "50 N 100 E".
    if not (found["decimals"] or "°" in text or (side and found["minutes"])):
        return None
    *whole, last = filter(None, found.group("degrees", "minutes", "seconds"))
    parts = [*whole, f"{last}.{found['decimals'] or 0}"]
    size = sum(float(part) / 60**place for place, part in enumerate(parts))
    if found["sign"] == "-" or side in ("s", "w"):
        size = -size
    if not side:
        return _Angle(size, "")
    if side in ("n", "s") or side.startswith("lat"):
        return _Angle(size, "lat")
    return _Angle(size, "lon")

"""Coordinates as people copy them from maps, receivers and geocaches."""

import re
from typing import NamedTuple

from gazetteer.geometry import Point

LONGEST_POSITION = 100
_SAME_MARKS = str.maketrans("−º˚′’´″”“", "-°°'''\"\"\"")
_WRAPPING = re.compile(r"^(?:geo:|[@(\[] ?)| ?[)\]]$|(?:;u=|;crs=|\?).*")
_AXIS = r"lat(?:itude)?|lon(?:gitude|g)?|lng"
# Only the last part may have decimals, which is what parts the two in "62 36.2 29 45.6".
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
    """Empty where only the order tells."""


def position_in(text: str) -> Point | None:
    """The point that the whole text gives. Whether it is on the globe is not checked."""
    text = " ".join(text.lower().translate(_SAME_MARKS).replace("''", '"').split())
    if len(text := _WRAPPING.sub("", text)) > LONGEST_POSITION:
        return None
    for cut in _CUT.finditer(text):
        if (first := _angle(text[: cut.start()])) and (second := _angle(text[cut.end() :])):
            if (first.axis, second.axis) in {("", ""), ("lat", "lon")}:
                return Point(first.degrees, second.degrees)
            if (first.axis, second.axis) == ("lon", "lat"):
                return Point(second.degrees, first.degrees)
    return None


def with_position(label: str, point: Point) -> str:
    """For a place that words alone do not tell from another."""
    return f"{label} ({point.lat:.5f}, {point.lon:.5f})"


def without_position(label: str) -> tuple[str, Point | None]:
    named = _NAMED.fullmatch(label)
    return (named[1], position_in(named[2])) if named else (label, None)


def _angle(text: str) -> _Angle | None:
    if not (found := _ANGLE.fullmatch(text)):
        return None
    side = found["before"] or found["after"] or ""
    # Whole numbers are as likely an address's: "50 N 100 E".
    if not (found["decimals"] or "°" in text or (side and found["minutes"])):
        return None
    *whole, last = filter(None, found.group("degrees", "minutes", "seconds"))
    parts = [*whole, f"{last}.{found['decimals'] or 0}"]
    size = sum(float(part) / 60**place for place, part in enumerate(parts))
    axis = "lat" if side in ("n", "s") or side.startswith("lat") else side and "lon"
    return _Angle(-size if found["sign"] == "-" or side in ("s", "w") else size, axis)

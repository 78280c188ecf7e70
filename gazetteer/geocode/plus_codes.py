"""Reads Plus Codes (Open Location Codes), such as 9F4734RC+7H, or 34RC+7H with a town."""

import re
from math import remainder
from typing import NamedTuple

from gazetteer.geometry import Point

DIGITS = "23456789CFGHJMPQRVWX"
FULL_LEAD = 8  # A full code has this many digits before its plus sign.
PAIRED_DIGITS = 10  # Each later digit picks a cell of a grid.
GRID_ROWS, GRID_COLUMNS = 5, 4
_BASE = len(DIGITS)
_CODE = re.compile(
    rf"(?<![^\s,:(])(?:[{DIGITS}]{{2}}){{2,4}}\+[{DIGITS}]{{2,7}}(?![^\s,.)])",
    re.IGNORECASE | re.ASCII,
)


class PlusCode(NamedTuple):
    code: str
    before: str
    after: str
    """After a short code, this usually names its town."""

    @property
    def is_full(self) -> bool:
        return self.code.index("+") == FULL_LEAD

    def point(self, near: Point | None) -> Point | None:
        """Returns the middle of the code's cell. A short code means the cell nearest to `near`."""
        missing_pairs = (FULL_LEAD - self.code.index("+")) // 2
        north, east = _offsets(DIGITS[0] * 2 * missing_pairs + self.code.replace("+", ""))
        if self.is_full:
            return Point(north - 90, east - 180) if north < 180 and east < 360 else None
        if near is None:
            return None
        period = _BASE ** (2 - missing_pairs)  # A short code recurs after this many degrees.
        lat = near.lat + remainder(north - 90 - near.lat, period)
        lon = near.lon + remainder(east - 180 - near.lon, period)
        if lat > 90:
            lat -= period
        elif lat < -90:
            lat += period
        return Point(lat, remainder(lon, 360))


def plus_code_in(text: str) -> PlusCode | None:
    found = _CODE.search(text)
    # "2024+25" cannot be a code, but "2345+67" could: as a sum is likelier, it needs a town.
    if not found or text.strip().replace("+", "").isdigit():
        return None
    before, after = text[: found.start()], text[found.end() :]
    return PlusCode(found[0].upper(), before.strip(" ,:("), after.strip(" ,.)"))


def _offsets(digits: str) -> tuple[float, float]:
    """Returns the degrees from the South Pole and from the date line to the middle of the cell."""
    values = [DIGITS.index(digit) for digit in digits]
    north = east = 0.0
    height = width = float(_BASE**2)
    for at in range(0, PAIRED_DIGITS, 2):
        height = width = height / _BASE
        north += values[at] * height
        east += values[at + 1] * width
    for value in values[PAIRED_DIGITS:]:
        height, width = height / GRID_ROWS, width / GRID_COLUMNS
        row, column = divmod(value, GRID_COLUMNS)
        north += row * height
        east += column * width
    return north + height / 2, east + width / 2

"""Formats distances and directions as people say them in the country searched."""

from dataclasses import dataclass

from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _

from search.query.amounts import DETOUR_FACTOR, WALKED_M_PER_MINUTE

MAX_WALK_MINUTES = 25


@dataclass(frozen=True, slots=True)
class Unit:
    symbol: str
    metres: float


@dataclass(frozen=True, slots=True)
class Measures:
    short: Unit
    long: Unit
    radii: tuple[float, ...]
    """These are the choices that the page offers, in the long unit."""

    def distance(self, metres: float) -> str:
        """Formats a distance no more exactly than a phone knows its position."""
        short = max(10, round(metres / self.short.metres, -1))
        if short < 1000:
            return f"{short:.0f}\N{NO-BREAK SPACE}{self.short.symbol}"
        long = round(metres / self.long.metres, 1)
        if long >= 10 or long.is_integer():
            long = round(long)
        number = number_format(long)
        return f"{number}\N{NO-BREAK SPACE}{self.long.symbol}"

    @property
    def radii_m(self) -> list[int]:
        return [round(radius * self.long.metres) for radius in self.radii]


_MILE, _MILE_RADII = Unit("mi", 1609.344), (0.5, 1, 2, 5, 25, 50, 100)
METRIC = Measures(Unit("m", 1), Unit("km", 1000), (0.5, 1, 2, 5, 10, 50, 100))
_BY_COUNTRY = {
    **dict.fromkeys(
        "US PR GU VI AS MP LR MM".split(), Measures(Unit("ft", 0.3048), _MILE, _MILE_RADII)
    ),
    **dict.fromkeys("GB GG IM JE".split(), Measures(Unit("yd", 0.9144), _MILE, _MILE_RADII)),
}
_COMPASS = (
    _("north"),
    _("north-east"),
    _("east"),
    _("south-east"),
    _("south"),
    _("south-west"),
    _("west"),
    _("north-west"),
)


def measures_in(country_code: str | None) -> Measures:
    return _BY_COUNTRY.get(country_code or "", METRIC)


def walking_minutes(metres: float) -> int | None:
    """Returns how long the walk takes, or None if it is too long for most people."""
    minutes = max(1, round(metres * DETOUR_FACTOR / WALKED_M_PER_MINUTE))
    if minutes > MAX_WALK_MINUTES:
        return None
    return minutes


def compass_point(bearing: float) -> str:
    return str(_COMPASS[round(bearing / 360 * len(_COMPASS)) % len(_COMPASS)])

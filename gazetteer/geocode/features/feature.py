"""Defines a feature of the map, a candidate answer, and the scope that a look-up is held to."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from math import log10
from typing import NamedTuple

from gazetteer.geometry import Box, Point
from gazetteer.lookup import Address, Town

DEFAULT_FOCUS_M = 4_000


class Layer(StrEnum):
    """The level of a feature in an address. Shops and sights are at the level of houses."""

    HOUSE = "house"
    STREET = "street"
    LOCALITY = "locality"
    DISTRICT = "district"
    CITY = "city"
    COUNTY = "county"
    STATE = "state"
    COUNTRY = "country"
    OTHER = "other"


class Tag(NamedTuple):
    key: str
    value: str


@dataclass(frozen=True, slots=True)
class Feature:
    layer: Layer
    tag: Tag
    point: Point
    name: str
    """A house has none."""
    address: Address
    """It holds what the feature lies in, so a street's own name is not part of it."""
    town: Town | None
    importance: float
    """It is in powers of ten of population: a feature of 4 is as well known as a town of 10,000."""
    radius_m: float = 0
    extent: Box | None = None
    osm_id: str = ""
    """It is an element of OpenStreetMap, such as "node/123", where that is known."""


class Candidate(NamedTuple):
    cost: float
    """It is 0 if the text is the feature's whole name. It has the unit of `Feature.importance`."""
    feature: Feature


def _anything(layer: Layer, tag: Tag) -> bool:
    return True


@dataclass(frozen=True, slots=True)
class Scope:
    """What the answers are restricted to, and where they are preferred."""

    near: Point | None = None
    focus_m: float = DEFAULT_FOCUS_M
    """Distances from `near` that are well below this matter little."""
    box: Box | None = None
    countries: frozenset[str] = frozenset()
    wants: Callable[[Layer, Tag], bool] = _anything

    def holds(self, point: Point) -> bool:
        return self.box is None or point in self.box

    def allows_country(self, code: str | None) -> bool:
        return not self.countries or code in self.countries

    def accepts(self, feature: Feature) -> bool:
        return (
            self.wants(feature.layer, feature.tag)
            and self.holds(feature.point)
            and self.allows_country(feature.address.country_code)
        )

    def distance_cost(self, point: Point, radius_m: float = 0) -> float:
        """Returns a cost that grows by 1 each time that the distance grows tenfold."""
        if self.near is None:
            return 0
        metres = max(0, self.near.distance_to(point) - radius_m)
        return log10(1 + metres / self.focus_m)

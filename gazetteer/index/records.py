"""What the readers of all formats yield, and an index is built from."""

from typing import NamedTuple

from gazetteer.lookup import PointOfInterest


class HouseRecord(NamedTuple):
    """A house or, with no number, a point along a street. Unknown parts are empty."""

    lat: float
    lon: float
    street: str
    number: str = ""
    postcode: str = ""
    city: str = ""
    country: str = ""
    other_street_names: tuple[str, ...] = ()


class PostcodeRecord(NamedTuple):
    lat: float
    lon: float
    code: str
    place: str
    country: str
    region: str = ""


class TownRecord(NamedTuple):
    lat: float
    lon: float
    name: str
    country: str = ""
    region: str = ""
    timezone: str = ""
    population: int = 0
    other_names: tuple[str, ...] = ()
    part_of: "TownRecord | None" = None
    """For a district, its town, which is a record too."""
    name_only: bool = False
    """A locality that can be asked for by name, but is never the town of a position."""


class Rejection(NamedTuple):
    """A row that can't be used."""

    line: int
    reason: str
    member: str = ""
    """The file that it is in, where an archive holds several."""


Record = HouseRecord | PostcodeRecord | TownRecord | PointOfInterest | Rejection

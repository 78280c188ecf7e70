"""Defines the records that all file readers yield, and that an index is built from."""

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
    """A district names its town here. The town is a record too."""
    name_only: bool = False
    """Such a locality can be found by name, but reverse geocoding never returns it."""


class Rejection(NamedTuple):
    """A row that can't be used."""

    line: int
    reason: str
    member: str = ""
    """This names the row's file, if an archive holds several."""


Record = HouseRecord | PostcodeRecord | TownRecord | PointOfInterest | Rejection

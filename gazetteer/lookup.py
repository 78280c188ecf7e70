"""Defines the gazetteer's result types and the interface that extractors use, without Django."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Protocol

from gazetteer.geometry import Box, Point
from gazetteer.lines import Line

# ISO 3166 leaves this code to its users. The built-in sample town has it, and no real place does.
FICTIONAL_COUNTRY = "ZZ"


class Precision(StrEnum):
    """How exact a pin is, best first."""

    HOUSE = "house"
    STREET = "street"
    POSTCODE = "postcode"
    TOWN = "town"

    @property
    def vagueness(self) -> int:
        """Returns the position in this list, which is 0 for the most exact."""
        return list(Precision).index(self)


@dataclass(frozen=True, slots=True)
class Address:
    """A postal address as people write it. `street` holds no number, suite or building."""

    street: str | None = None
    housenumber: str | None = None
    postcode: str | None = None
    city: str | None = None
    region: str | None = None
    country_code: str | None = None


@dataclass(frozen=True, slots=True)
class Town:
    name: str
    country_code: str
    point: Point
    population: int
    timezone: str
    region: str | None = None
    """The state or province, as postal addresses abbreviate it where they do ("OR", "NSW")."""


@dataclass(frozen=True, slots=True)
class Postcode:
    code: str
    country_code: str
    place: str
    point: Point
    region: str | None = None


@dataclass(frozen=True, slots=True)
class Pin:
    """An address on the map. `address` is what the gazetteer knows of it, town and country too."""

    point: Point
    precision: Precision
    address: Address


@dataclass(frozen=True, slots=True)
class Location:
    """One position at all four levels: coordinates, address, town and country."""

    point: Point
    label: str
    address: Address
    town: Town | None
    """This is None far out at sea or on the ice."""
    precision: Precision | None
    name: str = ""
    """This is set if the location is a named place, such as a museum, station or shop."""
    unknown_number: str = field(default="", compare=False)
    """This house number was asked for, but only its street or area is known."""


@dataclass(frozen=True, slots=True)
class PointOfInterest:
    """A place from map data. A toilet or a bus stop may have no name."""

    id: str
    """The id is the same in every edition of the data: "n123", "w45" or "r6" for OpenStreetMap."""
    name: str
    point: Point
    categories: tuple[str, ...]
    """Map tags such as "amenity=restaurant", the main one first."""
    address: Address = Address()
    updated: date | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    """These are OpenStreetMap tags, such as phone or website. Semicolons separate values."""
    other_names: tuple[str, ...] = ()
    translated_names: Mapping[str, str] = field(default_factory=dict)
    """These are among the other names too. The keys are codes of languages."""
    outline: Box | None = None
    closed: bool = False
    prominence: float = 0.0
    """It ranges from -1, if the source doubts that the place exists, to 1 for a famous landmark."""
    lines: tuple[Line, ...] = ()
    """These lines of public transport call here."""
    confidence: float | None = None
    """It is how sure the source says it is that the place exists, from 0 to 1."""
    supplier: str = ""
    alternate_tags: tuple[str, ...] = ()
    """These categories do not come from the record's main kind."""


class Lookup(Protocol):
    """Looks up names without regard to case, accents or the usual abbreviations."""

    def street_spans(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Yields each (start, stop) for which `words[start:stop]` is a known street."""
        ...

    def towns(self, name: str) -> Sequence[Town]:
        """Returns the towns of that name in any language, likeliest first."""
        ...

    def postcodes(self, code: str) -> Sequence[Postcode]:
        """Returns the areas in any country with that code, or with its first part."""
        ...

    def pin(self, address: Address, near: Point | None = None) -> Pin | None:
        """Returns the most exact position known. `near` only settles an ambiguous address."""
        ...

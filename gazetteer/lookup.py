"""What the gazetteer answers, and the questions that an extractor may ask it. Free of Django."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Protocol

from gazetteer.geometry import Box, Point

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
        """0 for the most exact."""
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
    """None far out at sea or on the ice."""
    precision: Precision | None
    name: str = ""
    """Of the museum, station or shop that it is, if it is more than an address."""


@dataclass(frozen=True, slots=True)
class PointOfInterest:
    """A place from map data. A toilet or a bus stop may have no name."""

    id: str
    """The same in every edition of the data: "n123", "w45" or "r6" for OpenStreetMap."""
    name: str
    point: Point
    categories: tuple[str, ...]
    """Map tags such as "amenity=restaurant", the main one first."""
    address: Address = Address()
    updated: date | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    """In OpenStreetMap's terms, such as phone, website and wheelchair. Semicolons part values."""
    other_names: tuple[str, ...] = ()
    outline: Box | None = None
    closed: bool = False
    prominence: float = 0.0
    """From -1, where its source doubts that it exists, to 1 for a famous landmark."""


class Lookup(Protocol):
    """Names are compared without regard to case, accents or the usual abbreviations."""

    def street_spans(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Each (start, stop) for which `words[start:stop]` is a known street, by prefix trie."""
        ...

    def towns(self, name: str) -> Sequence[Town]:
        """The towns of that name in any language, likeliest first."""
        ...

    def postcodes(self, code: str) -> Sequence[Postcode]:
        """The areas with that code in any country; by its first part where only that is known."""
        ...

    def pin(self, address: Address, near: Point | None = None) -> Pin | None:
        """The most exact position known. `near` decides only where the address itself does not."""
        ...

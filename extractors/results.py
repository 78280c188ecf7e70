"""What the extractors find on a page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum

from extractors.markup import Thing
from gazetteer.lookup import Address, Pin


class Function(StrEnum):
    SINGLE = "single"
    BRAND = "brand"
    DIRECTORY = "directory"
    NON_SERVICE = "non-service"


@dataclass(frozen=True, slots=True)
class Candidate:
    """One option that was weighed, for `mopsi extract --explain`."""

    value: str
    score: float
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class FoundAddress:
    """One address, however often the page's text and markup repeat it."""

    address: Address
    pin: Pin | None
    mentions: tuple[range, ...]
    """The lines of each mention in the visible text; none if only markup gives it."""
    thing: Thing | None = None
    """The business or venue whose address the markup says it is."""
    score: float = 1.0
    reasons: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    """The reasons against it."""


@dataclass(frozen=True, slots=True)
class Service:
    name: str | None
    address: Address
    pin: Pin | None
    lines: range
    """The part of the page that is about this service and no other."""
    phone: str | None = None
    opening_hours: str | None = None
    image: str | None = None
    link: str | None = None
    """A directory entry's or a branch's own page."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """All else that the page says of it, by name. They reach the API and the cards as they are."""
    closed: bool = False
    """The page says that it has closed for good, or has left this address."""
    moved: bool = False
    """It has left this address, and goes on at another."""
    categories: tuple[str, ...] = ()
    """What the markup declares it to be, as map tags such as "amenity=cafe"."""
    is_mention: bool = False
    """Whether the page only mentions the address, so that it makes no place."""


@dataclass(frozen=True, slots=True)
class Extraction:
    url: str
    function: Function
    name: str | None
    image: str | None
    logo: str | None
    updated: date | None
    services: tuple[Service, ...]
    explanation: dict[str, list[Candidate]]
    """The candidates behind each choice, best first, by the name of the field."""
    names: tuple[Candidate, ...] = ()
    """The likeliest names, which the site's other pages may yet decide between."""
    error: str | None = None
    """Why nothing could be read from the page."""
    categories: tuple[str, ...] = ()
    """What the markup declares the site's owner to be, also where the page has no address."""
    is_third_party: bool = False
    """Whether a single service's page is on another's site, as a review is."""

    def without_mentions(self) -> "Extraction":
        return replace(self, services=tuple(one for one in self.services if not one.is_mention))

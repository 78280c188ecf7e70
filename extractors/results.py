"""The types of what the extractors find on a page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum

from extractors.items.item import Item
from extractors.markup import Thing
from gazetteer.lookup import Address, Pin


class Function(StrEnum):
    SINGLE = "single"
    BRAND = "brand"
    DIRECTORY = "directory"
    NON_SERVICE = "non-service"


@dataclass(frozen=True, slots=True)
class Candidate:
    """One option that was scored, for `mopsi extract --explain`."""

    value: str
    score: float
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class FoundAddress:
    """One address, however often the page's text and markup repeat it."""

    address: Address
    pin: Pin | None
    mentions: tuple[range, ...]
    """These are the lines of each mention in the visible text. A markup-only address has none."""
    thing: Thing | None = None
    """This is the business or venue that has the address, according to the markup."""
    score: float = 1.0
    reasons: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    """These are the reasons against it being an address."""


@dataclass(frozen=True, slots=True)
class Service:
    name: str | None
    address: Address
    pin: Pin | None
    lines: range
    """This is the part of the page that is about this service and no other."""
    phone: str | None = None
    opening_hours: str | None = None
    image: str | None = None
    link: str | None = None
    """This is the URL of a directory entry's or a branch's own page."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """These are any other details, by name. They reach the API and the result cards unchanged."""
    closed: bool = False
    """The page says that it has closed for good, or has left this address."""
    moved: bool = False
    """The page says that it has left this address, and continues at another."""
    categories: tuple[str, ...] = ()
    """These are the types that the markup declares, as map tags such as "amenity=cafe"."""
    is_mention: bool = False
    """This is true if the page only mentions the address, so that no place is made of it."""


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
    """These are the candidates behind each choice, best first, by the name of the field."""
    names: tuple[Candidate, ...] = ()
    """These are the likeliest names. The site's other pages may still decide between them."""
    error: str | None = None
    """This says why nothing could be read from the page."""
    categories: tuple[str, ...] = ()
    """These are the declared types of the site's owner, even if the page has no address."""
    is_third_party: bool = False
    """This is true if a single service's page is on someone else's site, as a review is."""
    items: tuple[Item, ...] = ()
    """These are the page's dishes, priced services and events."""
    dated_lines: frozenset[int] = frozenset()
    """These lines tell of past events or of days' lunches, so they do not hold for long."""

    def without_mentions(self) -> "Extraction":
        services = tuple(service for service in self.services if not service.is_mention)
        return replace(self, services=services)

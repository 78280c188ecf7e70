"""The page record: all that Mopsi keeps of a page, whether a search or the crawler fetched it.

A record is plain data, so it can leave the page worker that made it. The crawler stores records as
JSON. A field added later needs a default, which stored records get, and a new `format`.
"""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Final, Literal

from extractors.details.hours import Certainty
from extractors.items.item import Item
from extractors.likely_links import LikelyLink
from extractors.results import Function
from gazetteer.lookup import Address, Pin

FORMAT: Final = 3


@dataclass(frozen=True, slots=True)
class Details:
    """What a page says about one address, or about no address in particular."""

    phone: str = ""
    opening_hours: str = ""
    image: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    closed: bool = False
    hours_certainty: Certainty | None = None
    """The crawler notes this for a whole page. Without hours, it tells of unreadable ones."""


@dataclass(frozen=True, slots=True)
class Premises:
    """One address on a page, with what the page says about the business there."""

    name: str
    address: Address
    pin: Pin | None
    details: Details
    passages: list[str]
    """The text about this address alone, on a page that lists several."""
    moved: bool = False
    """Whether the business has left this address, and goes on at another."""
    link: str = ""
    """The URL of a branch's or a directory entry's own page."""
    categories: str = ""
    items: list[Item] = field(default_factory=list)
    """The items at this address alone, on a page that lists several."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PageRecord:
    __pydantic_config__ = {"arbitrary_types_allowed": True}

    format: Literal[1, 2, 3] = FORMAT
    """Format 2 has no items and no `read_at`. Format 1 also has no `function`, no doubtful name,
    and no link or categories for its premises."""
    url: str
    """The page's URL after redirects."""
    read_at: datetime | None = None
    """When the page was last known to say this."""
    function: Function | None = None
    is_third_party: bool = False
    """Whether the page is about a business that does not own the site, as a review is."""
    is_pdf: bool = False
    title: str = ""
    name: str = ""
    """The likeliest name of the business that the page is about."""
    name_score: float | None = None
    is_name_doubtful: bool = False
    language: str = ""
    updated: date | None = None
    logo: str = ""
    categories: str = ""
    """The map tags for what the page's markup declares the site's owner to be."""
    details: Details = field(default_factory=Details)
    """The details of the page as a whole. A search reads only the image."""
    premises: list[Premises] = field(default_factory=list)
    passages: list[str] = field(default_factory=list)
    """The page's text, without the passages of its premises and the lines of dated items."""
    items: list[Item] = field(default_factory=list)
    """The page's dishes, priced services and events, without those of its premises."""
    inner_pages: list[str] = field(default_factory=list)
    """The URLs of its frames and embedded PDFs, or of the page that it refreshes to."""

    # Only a search reads these.
    calendars: list[str] = field(default_factory=list)
    """The URLs of the calendars that it links to. The crawler has them among the `links`."""
    contact_links: list[str] = field(default_factory=list)
    """Where to look for the address, if the page may be a business's and gives none."""

    # Only the crawler reads these.
    links: list[LikelyLink] = field(default_factory=list)
    is_parked: bool = False
    is_private: bool = False
    """Whether the page asks not to be indexed."""

    @property
    def sure_name(self) -> str:
        """Returns the name, or "" if it is in doubt."""
        return "" if self.is_name_doubtful else self.name

"""Finds postal addresses in a page's text and markup, and geocodes them with the gazetteer."""

from collections.abc import Sequence

from extractors.addresses.finder import Finder
from extractors.markup import Thing
from extractors.page import Page
from extractors.results import FoundAddress
from gazetteer.geometry import Point
from gazetteer.lookup import Lookup


def find_addresses(
    page: Page, things: Sequence[Thing], lookup: Lookup, near: Point | None = None
) -> list[FoundAddress]:
    """Returns each distinct address on the page, in page order.

    `near` is the user's position. It is used only where the page leaves the town ambiguous.
    """
    return Finder(page, lookup, near).find(things)


def find_addresses_in_text(text: str, lookup: Lookup) -> list[FoundAddress]:
    """Returns the addresses in plain text. Line numbers count only the lines that are not blank."""
    return find_addresses(Page.of_lines(text.splitlines()), (), lookup)

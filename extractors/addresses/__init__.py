"""Postal addresses in a page's text and markup, confirmed and pinned by the gazetteer."""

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
    """Each distinct address, in page order. `near` decides only what the page leaves open."""
    return Finder(page, lookup, near).find(things)


def find_addresses_in_text(text: str, lookup: Lookup) -> list[FoundAddress]:
    """The same for plain text. Mentions count its lines that are not blank."""
    return find_addresses(Page.of_lines(text.splitlines()), (), lookup)

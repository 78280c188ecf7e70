"""Defines what one way to parse a text has found."""

from typing import NamedTuple

from gazetteer.geocode.parser import AddressQuery
from gazetteer.lookup import Location


class Match(NamedTuple):
    unused: float
    """This many words of the text are unexplained. Only matches with the fewest are returned."""
    score: float
    location: Location
    query: AddressQuery | None
    has_postcode: bool = False
    """The typed postcode is known, and agrees with the location."""
    is_corrected: bool = False

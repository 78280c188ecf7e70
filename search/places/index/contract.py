"""What an index of listings must do."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

from gazetteer.geometry import Box

SITE = "CASE WHEN source = 'web' AND anchor = '' THEN site ELSE '' END"
"""This SQL expression gives `IndexHit.site`."""


class Field(Enum):
    HEAD = auto()
    """Searches a service's name, heading and categories."""
    ANYWHERE = auto()
    """Searches the head and the passages."""
    POST = auto()
    """Searches posts. They are kept apart, so that no number of them hides a service."""
    ITEMS = auto()
    """Searches the terms of all of a listing's items together."""


@dataclass(frozen=True, slots=True)
class IndexQuery:
    """Asks for listings whose field has a term from every group. A final * marks a prefix."""

    groups: Sequence[Collection[str]]
    field: Field


class IndexHit(NamedTuple):
    listing_id: int
    lat: float
    lon: float
    site: str = ""
    """It is set only for a page that a search engine led to."""


class Index(Protocol):
    finds_nearest: bool
    """It is true if `find` gives the matches nearest to the box's centre, and not just any."""

    def install(self) -> None:
        """Creates the missing parts. The database then keeps the index in step with the rows."""
        ...

    def rebuild(self) -> None:
        """Builds the index again from the rows."""
        ...

    def is_whole(self) -> bool:
        """Tells whether all parts exist and pass the database's checks."""
        ...

    def tidy(self) -> None:
        """Optimises the index after many rows were added."""
        ...

    def forget_deleted_posts(self) -> None:
        """Removes the terms of deleted and edited posts that are only marked as gone."""
        ...

    def find(self, wanted: IndexQuery, box: Box, limit: int) -> list[IndexHit]:
        """Returns any `limit` of the matches in the box, or all if there are fewer."""
        ...

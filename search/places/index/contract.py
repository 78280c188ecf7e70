"""What an index of listings must do."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

from gazetteer.geometry import Box

SITE = "CASE WHEN source = 'web' AND anchor = '' THEN site ELSE '' END"
"""`Spot.site` in SQL."""


class Field(Enum):
    HEAD = auto()
    """A service's name, heading and categories."""
    ANYWHERE = auto()
    """Those, or its passages."""
    POST = auto()
    """Any text of a post. Posts are kept apart, so that no number of them hides a service."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """Listings that have, in the field, some term of every group. A final * is any ending."""

    groups: Sequence[Collection[str]]
    field: Field


class Spot(NamedTuple):
    listing_id: int
    lat: float
    lon: float
    site: str = ""
    """Of a page that a search engine led to."""


class Index(Protocol):
    finds_nearest: bool
    """Whether `find` gives the matches nearest to the box's centre, and not just any."""

    def install(self) -> None:
        """Make whatever is missing. From then on the database keeps it in step with the rows."""
        ...

    def rebuild(self) -> None:
        """Make it anew from the rows."""
        ...

    def is_whole(self) -> bool:
        """Whether all its parts are there, and pass what checks the database has."""
        ...

    def tidy(self) -> None:
        """Make it quick again after many rows were added."""
        ...

    def forget_deleted_posts(self) -> None:
        """Remove the terms of deleted and edited posts that are only marked as gone."""
        ...

    def find(self, wanted: Wanted, box: Box, limit: int) -> list[Spot]:
        """Any `limit` of the matches in the box, or all if there are fewer."""
        ...

"""What an index of places must do."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

from gazetteer.geometry import Box, Point

Groups = Sequence[Collection["Term"]]
"""A place meets them if it has a term of every group."""
Term = str | tuple[frozenset[str], ...]
"""A final * marks a prefix. A tuple is a phrase: the place must have a term of each word."""


class Field(Enum):
    HEAD = auto()
    """Searches a service's name, heading and categories."""
    ANYWHERE = auto()
    """Searches the head and the passages."""
    POST = auto()
    """Searches posts. They are kept apart, so that no number of them hides a service."""
    ITEMS = auto()
    """Searches the terms of all of a place's items together."""


class Ring(NamedTuple):
    """Distances from a point, in degrees of latitude on a flat map around it."""

    centre: Point
    inner: float
    outer: float


@dataclass(frozen=True, slots=True)
class IndexQuery:
    groups: Groups
    field: Field
    without: Collection[str] = ()
    """A place that has any of these terms is left out."""
    ring: Ring | None = None
    """The places outside it are not needed, and an index may leave them out."""
    only_reliable: bool = False


class IndexHit(NamedTuple):
    """The columns of an `IndexedPlace` that filter and order a list."""

    place_id: str
    lat: float
    lon: float
    site: str
    country_code: str
    opening_hours: str
    updated_day: int
    notability: float
    is_fading: bool
    has_items: bool


HIT_COLUMNS = ", ".join(IndexHit._fields)


class Index(Protocol):
    def lock(self) -> None:
        """Keeps other writers of places waiting until this transaction ends.

        Call it before changing a listing. Two writers could otherwise wait for each other.
        """
        ...

    def install(self) -> None:
        """Creates the missing parts. The database then keeps the index in step with the rows."""
        ...

    def drop(self) -> None:
        """Removes the index, however damaged it is. The rows stay."""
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

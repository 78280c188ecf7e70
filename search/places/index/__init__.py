"""Search of places by words and area: the one part that each database implements itself."""

from django.db import connection

from search.places.index.contract import Field, Groups, Index, IndexHit, IndexQuery, Ring, Term
from search.places.index.postgresql import PostgresIndex
from search.places.index.sqlite import SqliteIndex

__all__ = ["Field", "Groups", "Index", "IndexHit", "IndexQuery", "Ring", "Term", "place_index"]


def place_index() -> Index:
    if connection.vendor == "postgresql":
        return PostgresIndex()
    return SqliteIndex()

"""Search of listings by words and area: the one part that each database implements itself."""

from django.db import connection

from search.places.index.contract import Field, Index, IndexHit, IndexQuery
from search.places.index.postgresql import PostgresIndex
from search.places.index.sqlite import SqliteIndex

__all__ = ["Field", "Index", "IndexHit", "IndexQuery", "listing_index"]


def listing_index() -> Index:
    if connection.vendor == "postgresql":
        return PostgresIndex()
    return SqliteIndex()

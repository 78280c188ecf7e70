"""Writes many listings with one statement. As models, each would cost several times as much."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import Any

from django.db import connection, models
from django.db.models.base import ModelState

from search.models import Listing

ROWS_IN_STATEMENT = 100
"""SQLite's text index writes a segment after each statement."""
_LASTING = ("key", "dataset", "place_id", "first_seen")
"""What a listing keeps when it is replaced."""
_CONVERTED = (models.JSONField, models.DateField)

_FIELDS: list[Any] = [
    field
    for field in Listing._meta.local_fields
    if not field.primary_key and field.name != "place_id"
]
row_of = attrgetter(*(field.attname for field in _FIELDS), "key", "place_id")
_identity = itemgetter(
    *([field.name for field in _FIELDS].index(name) for name in ("key", "dataset"))
)


def new_listing(**values: Any) -> Listing:
    """As `Listing(**values)`, which sets each of its forty fields by itself."""
    listing = Listing.__new__(Listing)
    vars(listing).update(_blank(), _state=ModelState(), facts={})
    vars(listing).update(values)
    return listing


@cache
def _blank() -> dict[str, Any]:
    return vars(Listing())


def upsert(listings: Iterable[Listing]) -> None:
    """A listing whose key is stored already, in any data set, stays in the place that it has."""
    upsert_rows(map(row_of, listings))


def upsert_rows(values: Iterable[tuple[Any, ...]]) -> None:
    """Of those with one key, the last is stored."""
    rows = list({_identity(row): list(row) for row in values}.values())
    with connection.cursor() as cursor:
        for column, field in enumerate(_FIELDS):
            if isinstance(field, _CONVERTED):
                _convert(rows, column, field, cursor.db)
        starts = range(0, len(rows), ROWS_IN_STATEMENT)
        for size, groups in groupby((rows[at : at + ROWS_IN_STATEMENT] for at in starts), len):
            cursor.executemany(_statement(size), [list(chain(*group)) for group in groups])


def _convert(rows: list[list[Any]], column: int, field: Any, database: Any) -> None:
    empty = field.get_db_prep_save({}, database) if isinstance(field, models.JSONField) else None
    for row in rows:
        if (value := row[column]) is not None:
            row[column] = empty if value == {} else field.get_db_prep_save(value, database)


@lru_cache(maxsize=ROWS_IN_STATEMENT)
def _statement(rows: int) -> str:
    table = Listing._meta.db_table
    columns = {field.name: connection.ops.quote_name(field.column) for field in _FIELDS}
    replaced = (column for name, column in columns.items() if name not in _LASTING)
    row = f"""({"%s, " * len(columns)}
        COALESCE((SELECT place_id FROM {table} WHERE "key" = %s LIMIT 1), %s))"""
    return f"""
        INSERT INTO {table} ({", ".join(columns.values())}, place_id)
        VALUES {", ".join([row] * rows)}
        ON CONFLICT ("key", dataset) DO UPDATE
        SET {", ".join(f"{column} = excluded.{column}" for column in replaced)}
    """

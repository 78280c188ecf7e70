"""Writes many listings with one statement. As models, each would cost several times as much."""

from collections.abc import Collection
from operator import attrgetter
from typing import Any

from django.db import connection, models

from search.models import Listing

_LASTING = ("key", "dataset", "place_id", "first_seen")
"""What a listing keeps when it is replaced."""
_CONVERTED = (models.JSONField, models.DateField)

_FIELDS: list[Any] = [
    field
    for field in Listing._meta.local_fields
    if not field.primary_key and field.name != "place_id"
]
_values = attrgetter(*(field.attname for field in _FIELDS), "key", "place_id")


def upsert(listings: Collection[Listing]) -> None:
    """A listing whose key is stored already, in any data set, stays in the place that it has."""
    with connection.cursor() as cursor:
        rows = [list(_values(listing)) for listing in listings]
        for column, field in enumerate(_FIELDS):
            if isinstance(field, _CONVERTED):
                _convert(rows, column, field, cursor.db)
        cursor.executemany(_statement(), rows)


def _convert(rows: list[list[Any]], column: int, field: Any, database: Any) -> None:
    empty = field.get_db_prep_save({}, database) if isinstance(field, models.JSONField) else None
    for row in rows:
        if (value := row[column]) is not None:
            row[column] = empty if value == {} else field.get_db_prep_save(value, database)


def _statement() -> str:
    table = Listing._meta.db_table
    columns = {field.name: connection.ops.quote_name(field.column) for field in _FIELDS}
    replaced = (column for name, column in columns.items() if name not in _LASTING)
    return f"""
        INSERT INTO {table} ({", ".join(columns.values())}, place_id)
        VALUES ({"%s, " * len(columns)}
            COALESCE((SELECT place_id FROM {table} WHERE "key" = %s LIMIT 1), %s))
        ON CONFLICT ("key", dataset) DO UPDATE
        SET {", ".join(f"{column} = excluded.{column}" for column in replaced)}
    """

"""The reads that every search makes, in plain SQL. The ORM would take a third of its time."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.models.base import ModelState

from search.models import CancelledValue, HiddenPlace, Listing

HIDDEN = ("", "")
"""Among a place's overrides, this one means that the whole place is hidden."""


def _fields_of_type(field_type: type) -> list[str]:
    return [field.name for field in Listing._meta.fields if isinstance(field, field_type)]


_JSON_FIELDS = _fields_of_type(models.JSONField)
_TIME_FIELDS = _fields_of_type(models.DateTimeField)


def listings_of_same_places(ids: Collection[int]) -> list[Listing]:
    """Returns these listings and all the other listings of their places."""
    table = Listing._meta.db_table
    listed = ", ".join(str(int(listing_id)) for listing_id in ids)
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT * FROM {table} WHERE place_id IN
            (SELECT place_id FROM {table} WHERE id IN ({listed}))"""
        )
        names = [column[0] for column in cursor.description]
        rows = cursor.fetchall()
    return [_listing_from_row(dict(zip(names, row, strict=True))) for row in rows]


def _listing_from_row(values: dict[str, Any]) -> Listing:
    for name in _JSON_FIELDS:
        text = values[name]
        if text == "{}":
            values[name] = {}
        elif isinstance(text, str):
            values[name] = json.loads(text)
    for name in _TIME_FIELDS:  # SQLite keeps them in UTC, without saying so.
        moment = values[name]
        if moment and not moment.tzinfo:
            values[name] = moment.replace(tzinfo=UTC)
    listing = Listing.__new__(Listing)
    listing.__dict__ = values
    listing._state = ModelState()
    listing._state.adding, listing._state.db = False, DEFAULT_DB_ALIAS
    return listing


def overrides_of(place_ids: Collection[str]) -> dict[str, list[tuple[str, str]]]:
    """Returns each place's cancelled values as (field, value), and `HIDDEN` if it is hidden."""
    overrides = defaultdict(list)
    among = f"place_id IN ({', '.join(['%s'] * len(place_ids)) or 'NULL'})"
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT place_id, field, value FROM {CancelledValue._meta.db_table} WHERE {among}
            UNION ALL SELECT place_id, '', '' FROM {HiddenPlace._meta.db_table} WHERE {among}""",
            [*place_ids, *place_ids],
        )
        for place_id, name, value in cursor.fetchall():
            overrides[place_id].append((name, value))
    return overrides

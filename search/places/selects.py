"""What every search reads, in plain SQL. Through the ORM it would be a third of a search's time."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.models.base import ModelState

from search.models import CancelledValue, HiddenPlace, Listing

HIDDEN = ("", "")
_JSON_FIELDS = [one.name for one in Listing._meta.fields if isinstance(one, models.JSONField)]
_TIME_FIELDS = [one.name for one in Listing._meta.fields if isinstance(one, models.DateTimeField)]


def listings_beside(ids: Collection[int]) -> list[Listing]:
    """Those listings, and all others of their places."""
    if not ids:
        return []
    table, listed = Listing._meta.db_table, ", ".join(str(int(one)) for one in ids)
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT * FROM {table} WHERE place_id IN
            (SELECT place_id FROM {table} WHERE id IN ({listed}))"""
        )
        names = [column[0] for column in cursor.description]
        rows = cursor.fetchall()
    return [_stored(dict(zip(names, row, strict=True))) for row in rows]


def _stored(values: dict[str, Any]) -> Listing:
    for name in _JSON_FIELDS:
        if isinstance(text := values[name], str):
            values[name] = {} if text == "{}" else json.loads(text)
    for name in _TIME_FIELDS:  # SQLite keeps them in UTC, without saying so.
        if (moment := values[name]) and not moment.tzinfo:
            values[name] = moment.replace(tzinfo=UTC)
    listing = Listing.__new__(Listing)
    listing.__dict__ = values
    listing._state = ModelState()
    listing._state.adding, listing._state.db = False, DEFAULT_DB_ALIAS
    return listing


def rulings_on(place_ids: Collection[str]) -> dict[str, list[tuple[str, str]]]:
    """Each place's cancelled values, as field and value, and `HIDDEN` if it is."""
    rulings = defaultdict(list)
    among = f"place_id IN ({', '.join(['%s'] * len(place_ids)) or 'NULL'})"
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT place_id, field, value FROM {CancelledValue._meta.db_table} WHERE {among}
            UNION ALL SELECT place_id, '', '' FROM {HiddenPlace._meta.db_table} WHERE {among}""",
            [*place_ids, *place_ids],
        )
        for place_id, name, value in cursor.fetchall():
            rulings[place_id].append((name, value))
    return rulings

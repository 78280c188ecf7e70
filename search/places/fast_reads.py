"""Reads many listings and places in plain SQL, which is several times as fast as the ORM."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.models.base import ModelState

from search.models import CancelledValue, HiddenPlace, IndexedPlace, Listing

HIDDEN = ("", "")
"""Among a place's overrides, this one means that the whole place is hidden."""
TEXT_COLUMNS = ["passages", "passage_terms", "item_terms", "passage_pages"]


def _fields_of_type(field_type: type) -> list[str]:
    return [field.name for field in Listing._meta.fields if isinstance(field, field_type)]


_JSON_FIELDS = _fields_of_type(models.JSONField)
_TIME_FIELDS = _fields_of_type(models.DateTimeField)


def listings_of_places(place_ids: Collection[str]) -> list[Listing]:
    statement = f"SELECT * FROM {Listing._meta.db_table} WHERE place_id IN {among(place_ids)}"
    with connection.cursor() as cursor:
        cursor.execute(statement, list(place_ids))
        names = [column[0] for column in cursor.description]
        rows = cursor.fetchall()
    return [_listing_from_row(dict(zip(names, row, strict=True))) for row in rows]


def packed_places(place_ids: Collection[str]) -> list[tuple[str, bool, str, str]]:
    """Returns each indexed place's id, whether it is fading, its details and its head's terms."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT place_id, is_fading, details, head_terms FROM {IndexedPlace._meta.db_table}
            WHERE place_id IN {among(place_ids)}""",
            list(place_ids),
        )
        return list(cursor.fetchall())


def read_texts(listings: Collection[Listing]) -> None:
    """Fills in the text and the terms of unpacked listings."""
    by_id = {}
    for listing in listings:
        by_id[listing.id] = listing
        listing.head_terms = ""  # Its row may be gone by now.
    columns = ["head_terms", *TEXT_COLUMNS]
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT id, {", ".join(columns)} FROM {Listing._meta.db_table}
            WHERE id IN {among(by_id)}""",
            list(by_id),
        )
        for listing_id, *values in cursor.fetchall():
            listing = by_id[listing_id]
            vars(listing).update(zip(columns, values, strict=True))
            if isinstance(listing.passage_pages, str):
                listing.passage_pages = json.loads(listing.passage_pages)


def names_of_places(place_ids: Collection[str]) -> list[tuple[str, str]]:
    """Returns the `name` and `other_names` of these places' listings."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT name, other_names FROM {Listing._meta.db_table}
            WHERE place_id IN {among(place_ids)}""",
            list(place_ids),
        )
        return list(cursor.fetchall())


def among(values: Collection[object]) -> str:
    """Returns the SQL for a list of that many parameters."""
    return f"({', '.join(['%s'] * len(values)) or 'NULL'})"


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
    return listing_with(values)


def listing_with(values: dict[str, Any]) -> Listing:
    """Returns a stored listing that has these values, by the names of its columns."""
    listing = Listing.__new__(Listing)
    listing.__dict__ = values
    listing._state = ModelState()
    listing._state.adding, listing._state.db = False, DEFAULT_DB_ALIAS
    return listing


def overrides_of(place_ids: Collection[str]) -> dict[str, list[tuple[str, str]]]:
    """Returns each place's cancelled values as (field, value), and `HIDDEN` if it is hidden."""
    overrides = defaultdict(list)
    chosen = f"place_id IN {among(place_ids)}"
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT place_id, field, value FROM {CancelledValue._meta.db_table} WHERE {chosen}
            UNION ALL SELECT place_id, '', '' FROM {HiddenPlace._meta.db_table} WHERE {chosen}""",
            [*place_ids, *place_ids],
        )
        for place_id, name, value in cursor.fetchall():
            overrides[place_id].append((name, value))
    return overrides

"""Writes many listings with one statement, which is several times faster than the ORM."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection, models
from django.db.models.base import ModelState

from search.models import Listing
from search.runtime.memory import release_free_memory
from search.runtime.workers import Limits

MAX_ROWS_PER_STATEMENT = 100
MAX_BATCH_SECONDS = 10
"""Other writers are told that a batch may keep them waiting this long."""
PAGE_CACHE_KB = 64_000
SMALL_PAGE_CACHE_KB = 16_000
"""Work that has only one core is likely to be short of memory too."""
WORKER_LIMITS = Limits(seconds=120, megabytes=1000)
_KEPT_FIELDS = ("key", "dataset", "place_id", "first_seen", "dead_url")
"""A listing keeps these when it is replaced."""
_CONVERTED_TYPES = (models.JSONField, models.DateField)

_FIELDS: list[Any] = [
    field
    for field in Listing._meta.local_fields
    if not field.primary_key and field.name != "place_id"
]
row_of = attrgetter(*(field.attname for field in _FIELDS), "key", "place_id")
_FIELD_NAMES = [field.name for field in _FIELDS]
_key_and_dataset = itemgetter(_FIELD_NAMES.index("key"), _FIELD_NAMES.index("dataset"))


class ListingTerms(NamedTuple):
    """These are the fields that `derive_terms` sets."""

    pk: int
    head_terms: str
    passage_terms: str
    facts: dict[str, str]


def new_listing(**values: Any) -> Listing:
    """Does what `Listing(**values)` does, without the cost of setting forty fields one by one."""
    listing = Listing.__new__(Listing)
    vars(listing).update(_default_values(), _state=ModelState(), facts={})
    vars(listing).update(values)
    return listing


@cache
def _default_values() -> dict[str, Any]:
    return vars(Listing())


def upsert(listings: Iterable[Listing]) -> None:
    """Inserts or replaces listings. A key that any data set has stored keeps its place."""
    upsert_rows(map(row_of, listings))


def upsert_rows(values: Iterable[tuple[Any, ...]]) -> None:
    """Stores rows made by `row_of`. Of rows with the same key and data set, the last is stored."""
    latest = {_key_and_dataset(row): list(row) for row in values}
    rows = list(latest.values())
    with connection.cursor() as cursor:
        for column, field in enumerate(_FIELDS):
            if isinstance(field, _CONVERTED_TYPES):
                _convert(rows, column, field, cursor.db)
        batches_by_size = defaultdict(list)
        for start in range(0, len(rows), MAX_ROWS_PER_STATEMENT):
            batch = rows[start : start + MAX_ROWS_PER_STATEMENT]
            batches_by_size[len(batch)].append(list(chain(*batch)))
        for size, batches in batches_by_size.items():
            cursor.executemany(_statement(size), batches)


def update_terms(changed: Iterable[ListingTerms]) -> None:
    statement = f"""UPDATE {Listing._meta.db_table}
        SET head_terms = %s, passage_terms = %s, facts = %s WHERE id = %s"""
    with connection.cursor() as cursor:
        rows = []
        for pk, head_terms, passage_terms, facts in changed:
            stored_facts = cursor.db.ops.adapt_json_value(facts, None)
            rows.append((head_terms, passage_terms, stored_facts, pk))
        cursor.executemany(statement, rows)


@contextmanager
def large_page_cache() -> Iterator[None]:
    """Enlarges SQLite's cache. With the usual 2 MB, it writes each index page many times over."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        kilobytes = PAGE_CACHE_KB if settings.MOPSI_WORKERS > 1 else SMALL_PAGE_CACHE_KB
        cursor.execute(f"PRAGMA cache_size = -{kilobytes}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size = {usual}")
            release_free_memory()


def _convert(rows: list[list[Any]], column: int, field: Any, database: Any) -> None:
    """Converts one column of the rows, in place, to the form that the database takes."""
    empty_json = None
    if isinstance(field, models.JSONField):
        empty_json = field.get_db_prep_save({}, database)
    for row in rows:
        value = row[column]
        if value == {}:
            row[column] = empty_json
        elif value is not None:
            row[column] = field.get_db_prep_save(value, database)


@lru_cache(maxsize=MAX_ROWS_PER_STATEMENT)
def _statement(row_count: int) -> str:
    table = Listing._meta.db_table
    columns = []
    updates = []
    for field in _FIELDS:
        column = connection.ops.quote_name(field.column)
        columns.append(column)
        if field.name not in _KEPT_FIELDS:
            updates.append(f"{column} = excluded.{column}")
    row = f"""({"%s, " * len(columns)}
        COALESCE((SELECT place_id FROM {table} WHERE "key" = %s LIMIT 1), %s))"""
    return f"""
        INSERT INTO {table} ({", ".join(columns)}, place_id)
        VALUES {", ".join([row] * row_count)}
        ON CONFLICT ("key", dataset) DO UPDATE
        SET {", ".join(updates)}
    """

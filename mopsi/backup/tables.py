"""Writes and reads a table as JSON lines: the columns' names, then the values of each row.

Django's dumpdata and loaddata would round times, fire the signals that make listings, and spend
two queries on every row.
"""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from django.apps.registry import Apps
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model

BATCH_ROWS = 2000


def stored_models(apps: Apps) -> list[type[Model]]:
    """Returns one model for each table."""
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


@contextmanager
def snapshot() -> Iterator[None]:
    """Makes all reads see one moment. `atomic` would too, but it keeps writers waiting."""
    begin = "BEGIN"
    if connection.vendor == "postgresql":
        begin = "BEGIN ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def write_rows(model: type[Model], file: IO[bytes]) -> int:
    names = [field.attname for field in _fields(model)]
    rows = model._base_manager.order_by("pk").values_list(*names).iterator(BATCH_ROWS)
    count = 0
    with io.TextIOWrapper(file, "ascii", newline="\n") as lines:
        print(json.dumps(names), file=lines)
        for row in rows:
            print(json.dumps(row, default=str), file=lines)
            count += 1
    return count


def read_rows(model: type[Model], file: IO[bytes]) -> None:
    lines = map(json.loads, io.TextIOWrapper(file, "ascii"))
    by_name = {field.attname: field for field in _fields(model)}
    fields = [by_name[name] for name in next(lines)]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(field.column) for field in fields)
    placeholders = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({placeholders})"
    with connection.cursor() as cursor:
        rows = (_database_values(fields, row, cursor.db) for row in lines)
        while batch := list(islice(rows, BATCH_ROWS)):
            cursor.executemany(statement, batch)


def _database_values(fields: list[Any], row: list[Any], database: BaseDatabaseWrapper) -> list[Any]:
    values = []
    for field, value in zip(fields, row, strict=True):
        values.append(field.get_db_prep_save(field.to_python(value), database))
    return values


def _fields(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.local_fields if field.concrete]

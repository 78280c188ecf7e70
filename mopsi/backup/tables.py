"""The database's rows as JSON lines: first the columns' names, then a list of values for each row.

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
from django.db.models import Model

BATCH = 2000


def stored_models(apps: Apps) -> list[type[Model]]:
    """One for each table."""
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment. `atomic` would do that too, but keep all writers waiting."""
    isolation = "ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def write_rows(model: type[Model], file: IO[bytes]) -> int:
    names = [field.attname for field in _fields(model)]
    rows = model._base_manager.order_by("pk").values_list(*names).iterator(BATCH)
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
    with connection.cursor() as cursor:
        database, quoted = cursor.db, connection.ops.quote_name
        statement = (
            f"INSERT INTO {quoted(model._meta.db_table)}"
            f" ({', '.join(quoted(field.column) for field in fields)})"
            f" VALUES ({', '.join(['%s'] * len(fields))})"
        )
        rows = (
            [
                field.get_db_prep_save(field.to_python(value), database)
                for field, value in zip(fields, row, strict=True)
            ]
            for row in lines
        )
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(statement, batch)


def _fields(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.local_fields if field.concrete]

"""Stores a data set's places as listings, by the million.

A second process makes the listings, while this one reads the file and writes the database.
"""

import copyreg
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields
from functools import partial
from itertools import chain, islice
from operator import attrgetter
from typing import Any, NamedTuple

from django.db import connection, transaction

from gazetteer.geometry import Point
from gazetteer.lookup import Address, PointOfInterest
from search.places.revision import announce_writing
from search.places.rows import row_of, upsert_rows
from search.places.spelling import learn_words
from search.runtime.parallel import ITEMS_AHEAD_PER_WORKER, map_in_processes
from search.runtime.workers import Limits
from search.sources.map_data.source import MapData

CHUNK = 2_500
"""Places that go to the other process at a time."""
BATCH = CHUNK * ITEMS_AHEAD_PER_WORKER
"""Listings in a transaction. Each commit rewrites much of every index, and others wait for it."""
PAGE_CACHE_KB = 100_000
LIMITS = Limits(seconds=120, megabytes=1000)
BATCH_SECONDS = 10


class ListingRow(NamedTuple):
    cell: int
    key: str
    is_named: bool
    text: str
    values: tuple[Any, ...]


def store_points(source: MapData, points: Iterable[PointOfInterest]) -> Iterator[ListingRow]:
    """Yields each once it is stored."""
    with closing(_made_rows(source, points)) as made:
        rows = chain.from_iterable(made)
        # In order of cell, SQLite's text index takes a statement's rows as one segment.
        while batch := sorted(islice(rows, BATCH), key=attrgetter("cell")):
            with _large_page_cache(), transaction.atomic():
                announce_writing(BATCH_SECONDS)
                upsert_rows(row.values for row in batch)
                learn_words(row.text for row in batch)
            yield from batch


def _made_rows(
    source: MapData, points: Iterable[PointOfInterest]
) -> Generator[list[ListingRow], None, None]:
    """A small data set is done before another process would have started."""
    rest = iter(points)
    chunks = iter(lambda: list(islice(rest, CHUNK)), [])
    yield _rows(source, next(chunks, []))
    if second := next(chunks, None):
        later = chain([second], chunks)
        yield from map_in_processes(partial(_rows, source), later, None, LIMITS, most_workers=1)


def _rows(source: MapData, points: list[PointOfInterest]) -> list[ListingRow]:
    return [
        ListingRow(
            one.cell,
            one.key,
            bool(one.name),
            f"{one.name} {one.other_names} {one.heading} {one.passages}",
            row_of(one),
        )
        for one in source.listings(points)
    ]


@contextmanager
def _large_page_cache() -> Iterator[None]:
    """With its usual 2 MB, SQLite would write each page of an index many times over."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute(f"PRAGMA cache_size = -{PAGE_CACHE_KB}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size = {usual}")


def _pickle_by_fields(kind: Any) -> None:
    """Several times as fast as a frozen dataclass's own way."""
    values = attrgetter(*(field.name for field in fields(kind)))
    copyreg.pickle(kind, lambda one: (kind, values(one)))


for _kind in (PointOfInterest, Point, Address):
    _pickle_by_fields(_kind)

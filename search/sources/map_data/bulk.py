"""Stores a data set's places as listings, by the million.

With a second core, another process makes the listings while this one reads and writes.
"""

import copyreg
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import fields
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction

from gazetteer.geometry import Point
from gazetteer.lookup import Address, PointOfInterest
from search.places.bulk_writes import (
    MAX_BATCH_SECONDS,
    WORKER_LIMITS,
    large_page_cache,
    row_of,
    upsert_rows,
)
from search.places.revision import announce_writing
from search.places.spelling import learn_words
from search.runtime.batches import batched
from search.runtime.parallel import ITEMS_AHEAD_PER_WORKER, map_in_processes
from search.sources.map_data.source import MapData

CHUNK_SIZE = 1_250
"""This many places go to the other process at a time."""
BATCH_SIZE = CHUNK_SIZE * ITEMS_AHEAD_PER_WORKER
"""This many listings share a transaction. Each commit rewrites much of every index."""


class ListingRow(NamedTuple):
    cell: int
    key: str
    is_named: bool
    text: str
    values: tuple[Any, ...]


def store_points(source: MapData, points: Iterable[PointOfInterest]) -> Iterator[ListingRow]:
    """Stores the points as listings, and yields each row once it is stored."""
    with closing(_row_chunks(source, points)) as chunks:
        for batch in batched(chain.from_iterable(chunks), BATCH_SIZE):
            # Neighbours are read together, so they are stored together.
            batch.sort(key=attrgetter("cell"))
            with large_page_cache(), transaction.atomic():
                announce_writing(MAX_BATCH_SECONDS)
                upsert_rows(row.values for row in batch)
                learn_words(row.text for row in batch)
            yield from batch
            batch.clear()  # Otherwise it would be kept while the next one is gathered.


def _row_chunks(
    source: MapData, points: Iterable[PointOfInterest]
) -> Generator[list[ListingRow], None, None]:
    """Makes the first chunk here, so that a small data set needs no second process."""
    chunks = batched(points, CHUNK_SIZE)
    make_rows = partial(_make_rows, source)
    yield make_rows(next(chunks, []))
    second = next(chunks, None)
    if not second:
        return
    rest = chain([second], chunks)
    if settings.MOPSI_WORKERS == 1:
        yield from map(make_rows, rest)
    else:
        yield from map_in_processes(make_rows, rest, None, WORKER_LIMITS, max_workers=1)


def _make_rows(source: MapData, points: list[PointOfInterest]) -> list[ListingRow]:
    rows = []
    for listing in source.listings(points):
        text = f"{listing.name} {listing.other_names} {listing.heading} {listing.passages}"
        is_named = bool(listing.name)
        rows.append(ListingRow(listing.cell, listing.key, is_named, text, row_of(listing)))
    return rows


def _pickle_by_fields(kind: Any) -> None:
    """Pickles a frozen dataclass as its values, which is several times as fast as the default."""
    values = attrgetter(*(field.name for field in fields(kind)))
    copyreg.pickle(kind, lambda instance: (kind, values(instance)))


for _kind in (PointOfInterest, Point, Address):
    _pickle_by_fields(_kind)

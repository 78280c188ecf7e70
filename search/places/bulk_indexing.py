"""Indexes places by the million. Other processes work them out, while this one stores them."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet

from gazetteer.datasets.progress import Progress
from search.models import Listing
from search.places.bulk_writes import (
    MAX_BATCH_SECONDS,
    WORKER_LIMITS,
    ListingTerms,
    large_page_cache,
    update_terms,
)
from search.places.fast_reads import listings_of_places
from search.places.index import place_index
from search.places.indexing import BATCH_SIZE, Row, place_rows, write_rows
from search.places.revision import announce_writing, refresh_token
from search.places.terms import derive_terms
from search.runtime.batches import batched
from search.runtime.parallel import ITEMS_AHEAD_PER_WORKER, map_in_processes

STAGE = "Indexing places"
BATCHES_PER_TRANSACTION = ITEMS_AHEAD_PER_WORKER
"""Each of the other processes can work this far ahead while they are stored."""


class _Batch(NamedTuple):
    place_ids: list[str]
    token: str
    """If the refresh token has changed since, so may these places have."""
    rows: Sequence[Row] = ()
    new_terms: Sequence[ListingTerms] = ()


def index_places(listings: QuerySet[Listing], progress: Progress, with_terms: bool = False) -> None:
    """Works out the places of these listings, and with `with_terms` the listings' terms first.

    Searches, and changes to places, may go on meanwhile.
    """
    progress(STAGE, 0, None)
    ordered = listings.order_by("cell").values_list("place_id", flat=True).iterator()
    # As one text for each batch, a million ids take a fifth of the memory.
    id_texts = [" ".join(ids) for ids in batched(ordered, BATCH_SIZE)]
    total = sum(text.count(" ") + 1 for text in id_texts)
    with transaction.atomic():
        token = _locked_token()

    def unread_batches() -> Iterator[_Batch]:
        for text in id_texts:
            yield _Batch(list(set(text.split())), token)

    work_out = partial(_worked_out, with_terms)
    done = 0
    with closing(_map(work_out, unread_batches(), len(id_texts))) as batches:
        for group in batched(batches, BATCHES_PER_TRANSACTION):
            with large_page_cache(), transaction.atomic():
                token = _locked_token()
                announce_writing(MAX_BATCH_SECONDS)
                for batch in group:
                    if batch.token == token:
                        _store(batch)
            for batch in group:
                if batch.token != token:
                    with transaction.atomic():
                        place_index().lock()
                        _store(work_out(batch))
            done += BATCH_SIZE * len(group)
            progress(STAGE, min(done, total), total)
            group.clear()  # Otherwise it would be kept while the next one is gathered.
    place_index().tidy()


def _locked_token() -> str:
    """Reads the token while no other transaction can be halfway through a change."""
    place_index().lock()
    return refresh_token()


def _map(
    work_out: Callable[[_Batch], _Batch], batches: Iterable[_Batch], count: int
) -> Generator[_Batch, None, None]:
    """Uses no other process for little work, nor for changes that it could not see yet."""
    is_little = count <= BATCHES_PER_TRANSACTION
    if is_little or connection.in_atomic_block or settings.MOPSI_WORKERS == 1:
        yield from map(work_out, batches)
    else:
        yield from map_in_processes(work_out, batches, None, WORKER_LIMITS)


def _worked_out(with_terms: bool, batch: _Batch) -> _Batch:
    listings = listings_of_places(batch.place_ids)
    changed = []
    if with_terms:
        for listing in listings:
            before = _terms_of(listing)
            derive_terms(listing)
            if _terms_of(listing) != before:
                changed.append(_terms_of(listing))
    return batch._replace(rows=place_rows(listings), new_terms=changed)


def _terms_of(listing: Listing) -> ListingTerms:
    return ListingTerms(listing.pk, listing.head_terms, listing.passage_terms, listing.facts)


def _store(batch: _Batch) -> None:
    update_terms(batch.new_terms)
    write_rows(batch.place_ids, batch.rows)

"""Works out places when their listings change, and stores them as the rows that searches read."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import Any

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from gazetteer.lookup import Precision
from search.hours.terms import open_terms
from search.models import IndexedPlace, Listing, SourceName
from search.places.cells import ID_BITS, cell_of
from search.places.fast_reads import among, listings_of_places
from search.places.index import place_index
from search.places.notability import band_term, notability
from search.places.packing import pack
from search.places.place import Place
from search.places.revision import places_changed, renew_refresh_token
from search.places.terms import HAS_ITEMS_TERM, merged_terms
from search.places.visibility import published_datasets, published_places
from search.runtime.batches import batched

BATCH_SIZE = 1000
"""A statement has at most this many rows, which keeps it within SQLite's limit on parameters."""
ROWS_PER_INSERT = 200
"""SQLite compiles and keeps a statement for each number of rows, so most have the same number."""
MIN_RELIABLE_BELIEF = 0.5

_TABLE = IndexedPlace._meta.db_table
_COLUMNS = [field.attname for field in IndexedPlace._meta.fields]

Row = tuple[Any, ...]
"""It has the values of an `IndexedPlace`, in the order of its fields."""


@transaction.atomic(savepoint=False)
def refresh_places(place_ids: Iterable[str]) -> None:
    """Works these places out again. Call it after any change to their listings."""
    place_index().lock()
    for batch in batched(place_ids, BATCH_SIZE):
        write_rows(batch, place_rows(listings_of_places(batch)))
        renew_refresh_token()


def refresh_listings(listings: QuerySet[Listing]) -> None:
    """Works out the places of these listings, a neighbourhood in each transaction."""
    ordered = listings.order_by("cell").values_list("place_id", flat=True)
    for batch in batched(dict.fromkeys(ordered), BATCH_SIZE):
        refresh_places(batch)


def refresh_regrouped(former_ids: Mapping[str, str]) -> None:
    """Works out the places that published listings have left or joined. It takes ids by key."""
    changed: set[str] = set()
    for keys in batched(former_ids, BATCH_SIZE):
        listings = Listing.objects.filter(key__in=keys, dataset__in=published_datasets())
        for key, place_id in listings.values_list("key", "place_id"):
            if place_id != former_ids[key]:
                changed.update((place_id, former_ids[key]))
    refresh_places(changed)


@transaction.atomic(savepoint=False)
def refresh_site(site: str) -> None:
    """Works out the places that a site or its subdomains name."""
    place_index().lock()  # Otherwise a page that is being stored just now would be missed.
    is_under = Q(site=site) | Q(site__endswith=f".{site}")
    has_port = Q(site__startswith=f"{site}:") | Q(site__contains=f".{site}:")
    refresh_listings(Listing.objects.filter(is_under | has_port, source=SourceName.WEB))


def place_rows(listings: Iterable[Listing]) -> list[Row]:
    """Returns the rows of the places that are to be shown, given all of their listings."""
    rows = []
    for place in published_places(listings):
        if not place.closed:
            rows.append(place_row(place))
    return rows


def place_row(place: Place) -> Row:
    point = place.point
    rank = notability(place)
    item_terms = merged_terms(listing.item_terms for listing in place.listings)
    filter_terms = f"{band_term(rank)} {open_terms(place.opening_hours or '')}"
    if item_terms:
        filter_terms += f" {HAS_ITEMS_TERM}"
    return (
        cell_of(point) << ID_BITS | place.listings[0].id,
        place.id,
        point.lat,
        point.lon,
        _doubted_site(place),
        place.addressed_by.country_code,
        place.opening_hours or "",
        place.updated.toordinal() if place.updated else 0,
        rank,
        _is_reliable(place),
        any(listing.missing_since for listing in place.listings),
        bool(item_terms),
        place.is_post,
        pack(place),
        "\n".join((*place.head_terms, filter_terms)),
        merged_terms(listing.passage_terms for listing in place.listings),
        item_terms,
    )


def write_rows(place_ids: Collection[str], rows: Iterable[Row]) -> None:
    """Replaces the rows of at most `BATCH_SIZE` places. Call it in a transaction."""
    ordered = sorted(rows)  # SQLite's text index starts a new segment whenever the ids go back.
    ids = [row[0] for row in ordered]
    with connection.cursor() as cursor:
        cursor.execute(
            f"""DELETE FROM {_TABLE} WHERE id IN (
                SELECT id FROM {_TABLE} WHERE place_id IN {among(place_ids)}
                UNION SELECT id FROM {_TABLE} WHERE id IN {among(ids)})""",
            [*place_ids, *ids],
        )
        for some in batched(ordered, ROWS_PER_INSERT):
            values = ", ".join([among(_COLUMNS)] * len(some))
            statement = f"INSERT INTO {_TABLE} ({', '.join(_COLUMNS)}) VALUES {values}"
            cursor.execute(statement, list(chain.from_iterable(some)))
    places_changed()


def _doubted_site(place: Place) -> str:
    for listing in place.listings:
        if not place.trust_level(listing):
            return listing.site
    return "" if place.confirmed else place.listings[0].site


def _is_reliable(place: Place) -> bool:
    is_pinned = place.precision in (Precision.HOUSE, Precision.STREET)
    is_believed = place.judgement.belief >= MIN_RELIABLE_BELIEF and place.prominence >= 0
    return place.confirmed and is_pinned and is_believed

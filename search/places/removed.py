"""Carries corrections from a removed data set to a later edition whose records have new ids."""

from collections.abc import Iterator
from itertools import chain

from django.db import transaction
from django.db.models import Exists, OuterRef

from search.models import CancelledValue, HiddenPlace, Listing, RemovedRecord, Ruling, Tie
from search.places.cells import cell_of, cells_around
from search.places.corrections import copy_corrections
from search.places.ids import latest_ids, store_ids
from search.places.index import place_index
from search.places.merging import in_cells
from search.runtime.batches import batched

BATCH_SIZE = 1000
MAX_MOVE_M = 50
"""A point that is redrawn as a building moves less than this."""


def remember_corrected(dataset_id: str) -> None:
    """Notes the corrected records of a data set that is about to be deleted.

    Their namesakes nearby are noted too, so that none is later taken for the corrected one.
    """
    notes = {}
    for corrected in _corrected(dataset_id):
        for one in _namesakes(_note_of(corrected), 2 * MAX_MOVE_M):
            notes[one.key] = _note_of(one)
    RemovedRecord.objects.bulk_create(
        notes.values(),
        BATCH_SIZE,
        update_conflicts=True,
        update_fields=["place_id", "name", "lat", "lon"],
        unique_fields=["key"],
    )


def restore_corrections(dataset_id: str) -> None:
    """Gives noted records' places and corrections to their new editions, before merging."""
    notes = {note.key: note for note in RemovedRecord.objects.all()}
    if not notes:
        return
    listed = Listing.objects.filter(dataset=dataset_id, key=OuterRef("key"))
    returned = RemovedRecord.objects.filter(Exists(listed))
    returned_keys = set(returned.values_list("key", flat=True))
    pairs = []
    for key in notes.keys() - returned_keys:
        note = notes[key]
        for listing in _namesakes(note, MAX_MOVE_M):
            if listing.dataset == dataset_id and listing.key not in notes:
                pairs.append((listing.point.distance_to(note.point), key, listing.key))
    new_keys: dict[str, str] = {}
    for _metres, old, new in sorted(pairs):
        if old not in new_keys and new not in new_keys.values():
            new_keys[old] = new
    with transaction.atomic():
        place_index().lock()
        for old, new in new_keys.items():
            place_id = notes[old].place_id
            store_ids({new: latest_ids([place_id]).get(place_id, place_id)})
            copy_corrections(old, new)
            notes[old].delete()
        returned.delete()


def _corrected(dataset_id: str) -> Iterator[Listing]:
    """Yields the named records that have a ruling or a tie, or whose place is overridden."""
    keys = set(chain.from_iterable(Ruling.objects.values_list("first", "second")))
    keys.update(Tie.objects.values_list("key", flat=True))
    place_ids = set(HiddenPlace.objects.values_list("place_id", flat=True))
    place_ids.update(CancelledValue.objects.values_list("place_id", flat=True))
    for column, values in (("key", keys), ("place_id", place_ids)):
        for batch in batched(values, BATCH_SIZE):
            for listing in Listing.objects.filter(**{f"{column}__in": batch}):
                if listing.dataset == dataset_id and listing.name:
                    yield listing


def _namesakes(note: RemovedRecord, radius_m: float) -> Iterator[Listing]:
    cells = cells_around([cell_of(note.point)], radius_m)
    for listing in Listing.objects.filter(in_cells(cells), name=note.name):
        if listing.source == note.source and listing.point.distance_to(note.point) <= radius_m:
            yield listing


def _note_of(listing: Listing) -> RemovedRecord:
    return RemovedRecord(
        key=listing.key,
        place_id=listing.place_id,
        source=listing.source,
        name=listing.name,
        lat=listing.lat,
        lon=listing.lon,
    )

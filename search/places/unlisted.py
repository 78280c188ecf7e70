"""Remembers the places that a new release of a data set has dropped, so that their ids last."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from gazetteer.names.formatting import format_address
from search.models import FormerId, HiddenPlace, Listing, UnlistedPlace
from search.places.corrections import pass_on_corrections
from search.places.ids import MAX_HOPS, current_ids, latest_ids, store_ids

BATCH_SIZE = 1000
_COPIED_FIELDS = ["place_id", "name", "address", "lat", "lon", "dataset", "since"]


def remember_dropped(listings: QuerySet[Listing], published_ids: Collection[str]) -> None:
    """Notes those of these listings, about to be deleted, that no other published data set has."""
    elsewhere = Listing.objects.filter(key=OuterRef("key"), dataset__in=published_ids)
    dropped = listings.exclude(Exists(elsewhere.exclude(pk=OuterRef("pk"))))
    pass_on_corrections(dropped, published_ids)
    ids = list(dropped.values_list("pk", flat=True))
    for start in range(0, len(ids), BATCH_SIZE):
        batch = Listing.objects.filter(pk__in=ids[start : start + BATCH_SIZE])
        UnlistedPlace.objects.bulk_create(
            map(_note_of, batch),
            update_conflicts=True,
            update_fields=_COPIED_FIELDS,
            unique_fields=["key"],
        )


def _note_of(listing: Listing) -> UnlistedPlace:
    return UnlistedPlace(
        key=listing.key,
        place_id=listing.place_id,
        name=listing.name,
        address=format_address(listing.address),
        lat=listing.lat,
        lon=listing.lon,
        dataset=listing.dataset,
    )


def restore_ids(dataset_id: str) -> None:
    """Gives the listings that have come back the ids of their former places, before merging.

    So what was saved, hidden or cancelled holds again, even if the rest of the place is still away.
    """
    fresh = Listing.objects.filter(dataset=dataset_id, key=OuterRef("id"))
    returned = list(FormerId.objects.filter(Exists(fresh)).values_list("id", "successor"))
    for start in range(0, len(returned), BATCH_SIZE):
        successors = dict(returned[start : start + BATCH_SIZE])
        with transaction.atomic():
            latest = latest_ids(successors.values())
            store_ids({key: latest.get(old, old) for key, old in successors.items()})
            FormerId.objects.filter(id__in=successors).delete()


def forget_returned(dataset_id: str) -> None:
    """Deletes the notes on the listings that this published data set has again."""
    listed = Listing.objects.filter(dataset=dataset_id, key=OuterRef("key"))
    UnlistedPlace.objects.filter(Exists(listed)).delete()


def unlisted_places(ids: Iterable[str]) -> dict[str, UnlistedPlace]:
    """Returns what is left of the dropped places among ids that lead to no visible place."""
    found = {}
    for given_id in ids:
        place = unlisted_place(given_id)
        if place:
            found[given_id] = place
    return found


def unlisted_place(given_id: str) -> UnlistedPlace | None:
    """Returns what is left of a dropped place. What the operator has hidden stays hidden."""
    if not (given_id.isascii() and given_id.isalnum()):
        return None
    ids = _with_successors(given_id)
    notes = list(UnlistedPlace.objects.filter(Q(key__in=ids) | Q(place_id__in=ids)))
    if not notes:
        return None
    ids.update(note.place_id for note in notes)
    ids.update(current_ids(ids).values())
    if HiddenPlace.objects.filter(place_id__in=ids).exists():
        return None
    return max(notes, key=lambda note: (note.since, note.key == note.place_id, note.key))


def _with_successors(place_id: str) -> set[str]:
    ids = {place_id}
    for _hop in range(MAX_HOPS):
        former = FormerId.objects.filter(id=place_id).first()
        if former is None:
            break
        place_id = former.successor
        ids.add(place_id)
    return ids

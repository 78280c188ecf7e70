"""Keeps the listings in step with the gazetteer: its data sets' places, and its better pins."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from django.db import transaction
from django.db.models import Q, QuerySet

from gazetteer.current import current_gazetteer, gazetteer_folder
from gazetteer.datasets.formats.base import FileFormat
from gazetteer.datasets.store import DatasetStore
from gazetteer.lookup import PointOfInterest, Precision
from search.directory.services import pin_services_better
from search.models import Listing, SourceName
from search.places.identity import sameness
from search.places.index import listing_index
from search.places.revision import places_changed
from search.places.rows import upsert
from search.places.spelling import learn_words
from search.places.store import delete_listings, derive_fields, identify, save_listings
from search.sources.map_data.source import MapData

BATCH = 1000
"""Each is a transaction, short enough that searches can store their finds in between."""


def dataset_store() -> DatasetStore:
    """This installation's data sets, whose places become listings."""
    return DatasetStore(gazetteer_folder(), DatasetListings())


class DatasetListings:
    def __init__(self) -> None:
        self._unnamed: dict[str, set[str]] = {}
        """Of each data set read through: the stored keys that its files have not named again."""

    def add(self, dataset_id: str, form: FileFormat, points: Iterable[PointOfInterest]) -> int:
        listings = MapData(dataset_id, form.source, form.name, form.licence).listings(points)
        stored = Listing.objects.filter(source=form.source, dataset=dataset_id)
        unnamed = self._unnamed.pop(dataset_id, None)
        if unnamed is None:
            unnamed = set(stored.values_list("key", flat=True).iterator())
        first_keys: dict[int, str] = {}
        count = 0
        while batch := list(islice(listings, BATCH)):
            _join_namesakes(batch, first_keys)
            _store(batch)
            unnamed.difference_update(listing.key for listing in batch)
            count += len(batch)
        self._unnamed[dataset_id] = unnamed
        if count:
            _identify_the_others()
            listing_index().tidy()
            places_changed()
        return count

    def keep_only(self, dataset_ids: Collection[str]) -> None:
        while self._unnamed:
            dataset_id, keys = self._unnamed.popitem()
            rest = iter(keys)
            while some := list(islice(rest, BATCH)):
                delete_listings(Listing.objects.filter(dataset=dataset_id, key__in=some))
        dropped = Listing.objects.exclude(dataset__in=["", *dataset_ids])
        while ids := list(dropped.values_list("pk", flat=True)[:BATCH]):
            delete_listings(Listing.objects.filter(pk__in=ids))
        roughly_pinned = Q(source=SourceName.WEB) & ~Q(precision=Precision.HOUSE)
        for batch in _batches(Listing.objects.filter(roughly_pinned)):
            save_listings(filter(_pin_better, batch))
        pin_services_better()


@transaction.atomic
def _store(batch: list[Listing]) -> None:
    upsert(batch)
    learn_words(f"{one.name} {one.other_names} {one.heading} {one.passages}" for one in batch)


def _identify_the_others() -> None:
    others = Listing.objects.filter(source__in=[SourceName.WEB, SourceName.DIRECTORY])
    for batch in _batches(others):
        with transaction.atomic():
            for listing in batch:
                identify(listing)


def _join_namesakes(batch: list[Listing], first_keys: dict[int, str]) -> None:
    """A map often has one place twice: as a point, and as its building.

    `first_keys` has the first listing of each name and area. A country's listings themselves would
    take gigabytes.
    """
    areas = [hash((listing.name.casefold(), listing.cell >> 4)) for listing in batch]
    earlier = [first_keys[area] for area in areas if area in first_keys]
    stored = Listing.objects.filter(dataset=batch[0].dataset, key__in=earlier)
    by_key = {listing.key: listing for listing in (*stored, *batch)}
    for listing, area in zip(batch, areas, strict=True):
        if (other := by_key.get(first_keys.get(area, ""))) and sameness(listing, other):
            listing.place_id = other.place_id
        else:
            first_keys[area] = listing.key


def _pin_better(listing: Listing) -> bool:
    pin = current_gazetteer().pin(listing.address, listing.point)
    if not pin or pin.precision.vagueness >= Precision(listing.precision).vagueness:
        return False
    listing.point, listing.precision = pin.point, pin.precision.value
    derive_fields(listing)
    return True


def _batches(listings: QuerySet[Listing]) -> Iterator[list[Listing]]:
    last = 0
    while batch := list(listings.filter(pk__gt=last).order_by("pk")[: BATCH // 10]):
        yield batch
        last = batch[-1].pk

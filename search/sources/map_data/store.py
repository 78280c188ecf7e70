"""Keeps the listings in step with the gazetteer's data sets."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from gazetteer.current import gazetteer_folder
from gazetteer.datasets.catalogue import Dataset, read_catalogue
from gazetteer.datasets.formats.base import FileFormat
from gazetteer.datasets.progress import Progress
from gazetteer.datasets.store import DatasetStore
from gazetteer.lookup import PointOfInterest
from search.directory.services import improve_service_pins
from search.models import Listing, UnlistedPlace
from search.places.bulk_indexing import index_places
from search.places.bulk_writes import MAX_BATCH_SECONDS
from search.places.findings import JUDGED_SOURCE
from search.places.index import place_index
from search.places.merging import merge_dataset
from search.places.removed import remember_corrected, restore_corrections
from search.places.revision import announce_writing
from search.places.store import delete_listings
from search.places.unlisted import forget_returned, remember_dropped, restore_ids
from search.runtime.batches import batched
from search.runtime.parallel import rare_garbage_collection
from search.sources.map_data.audit.run import audit_records
from search.sources.map_data.bulk import store_points
from search.sources.map_data.repinning import improve_rough_pins, near
from search.sources.map_data.source import MapData

DELETE_BATCH_SIZE = 2_000
"""Each batch is a transaction, short enough that searches can store their finds in between."""


def dataset_store() -> DatasetStore:
    """Returns this installation's data sets, whose places become listings."""
    return DatasetStore(gazetteer_folder(), DatasetListings())


class DatasetListings:
    """Stores the places of data sets as listings. It is the gazetteer's `PlaceStore`."""

    def __init__(self) -> None:
        self._read_keys: dict[str, array[int]] = defaultdict(lambda: array("Q"))
        """These keys have been read of each data set. As numbers, a million take 8 MB."""
        self._dropping: set[str] = set()
        """These data sets are being dropped, and their corrected records have been noted."""

    @rare_garbage_collection()
    def add(self, dataset_id: str, form: FileFormat, points: Iterable[PointOfInterest]) -> int:
        source = MapData(dataset_id, form.source, form.name, form.licence)
        read_keys = self._read_keys[dataset_id]
        cells: Counter[int] = Counter()
        count = 0
        for row in store_points(source, points):
            read_keys.append(int(row.key, 16))
            if row.is_named:
                cells[row.cell] += 1
            count += 1
        if count:
            restore_ids(dataset_id)
            restore_corrections(dataset_id)
            merge_dataset(dataset_id, cells)
        return count

    def drop_unread(self, dataset_id: str) -> None:
        import numpy as np

        read_keys = np.unique(np.asarray(self._read_keys.pop(dataset_id, array("Q"))))
        stored = _listings_of(dataset_id)
        if stored.count() == len(read_keys):
            return
        keys = stored.values_list("key", flat=True).iterator()
        stored_keys = np.fromiter((int(key, 16) for key in keys), np.uint64)
        published_ids = _published_ids()
        for batch in batched(np.setdiff1d(stored_keys, read_keys).tolist(), DELETE_BATCH_SIZE):
            unread = Listing.objects.filter(
                dataset=dataset_id, key__in=map("{:016x}".format, batch)
            )
            with transaction.atomic():
                if dataset_id in published_ids:
                    remember_dropped(unread, published_ids)
                delete_listings(unread)

    @rare_garbage_collection()
    def activate(self, dataset: Dataset, progress: Progress) -> None:
        forget_returned(dataset.id)
        if dataset.area:
            progress("Checking pins", 0, None)
            audit_records(near(dataset.area), unindexed_id=dataset.id)
        if "points of interest" in dataset.counts:
            index_places(_listings_of(dataset.id), progress)
        improve_rough_pins(dataset)
        improve_service_pins()

    def dataset_ids(self) -> set[str]:
        return {dataset_id for _, dataset_id in _sources_and_datasets()} - {""}

    @transaction.atomic
    def drop_some(self, dataset_id: str, successor: Dataset | None) -> bool:
        """Notes the places that a successor lacks. Without one, it notes only corrected records."""
        ids = list(_listings_of(dataset_id).values_list("pk", flat=True)[:DELETE_BATCH_SIZE])
        if not ids:
            self._dropping.discard(dataset_id)
            return False
        place_index().lock()
        announce_writing(MAX_BATCH_SECONDS)
        batch = Listing.objects.filter(pk__in=ids)
        notes = UnlistedPlace.objects.filter(dataset=dataset_id)
        if successor:
            # The edition of a listing that was stored last has already taken its part in the place.
            editions = Listing.objects.filter(key=OuterRef("key"), dataset=successor.id)
            newer = editions.filter(pk__gt=OuterRef("pk"))
            batch.filter(Exists(newer)).only("pk").delete()
            remember_dropped(batch, _published_ids())
            notes.update(dataset=successor.id)
        else:
            notes.delete()
            if dataset_id not in self._dropping:
                remember_corrected(dataset_id)
                self._dropping.add(dataset_id)
        delete_listings(batch)
        return True

    def corrected_by(self, dataset: Dataset) -> set[str]:
        if dataset.area is None:
            return set()
        judged = Listing.objects.filter(near(dataset.area), source=JUDGED_SOURCE)
        return set(judged.exclude(findings="").values_list("dataset", flat=True).distinct())


def _published_ids() -> list[str]:
    return [dataset.id for dataset in read_catalogue(gazetteer_folder())]


def _listings_of(dataset_id: str) -> QuerySet[Listing]:
    """Names the sources too, since the index of data sets begins with the source."""
    sources = [source for source, stored_id in _sources_and_datasets() if stored_id == dataset_id]
    return Listing.objects.filter(source__in=sources, dataset=dataset_id)


def _sources_and_datasets() -> Iterator[tuple[str, str]]:
    """Yields the distinct pairs. It skips through the index, all of which DISTINCT would read."""
    pairs = Listing.objects.order_by("source", "dataset").values_list("source", "dataset")
    pair = pairs.first()
    while pair:
        yield pair
        source, dataset_id = pair
        pair = pairs.filter(source=source, dataset__gt=dataset_id).first()
        if pair is None:
            pair = pairs.filter(source__gt=source).first()

"""What the gazetteer asks of the database that keeps its data sets' places."""

from collections.abc import Iterable
from typing import Protocol

from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.formats.base import FileFormat
from gazetteer.datasets.progress import Progress
from gazetteer.lookup import PointOfInterest


class PlaceStore(Protocol):
    """After a crash, any of these may be called again for the same data set."""

    def add(self, dataset_id: str, form: FileFormat, points: Iterable[PointOfInterest]) -> int:
        """Stores the places of one file without showing them, and returns how many it kept."""
        ...

    def drop_unread(self, dataset_id: str) -> None:
        """Drops what an earlier reading stored and this one, now complete, did not give."""
        ...

    def activate(self, dataset: Dataset, progress: Progress) -> None:
        """Shows the places of a data set that has just been published."""
        ...

    def dataset_ids(self) -> set[str]:
        """Returns the ids of all the data sets that have places stored."""
        ...

    def drop_some(self, dataset_id: str, successor: Dataset | None) -> bool:
        """Drops a batch of an unpublished data set's places, and says whether there were any."""
        ...

    def corrected_by(self, dataset: Dataset) -> set[str]:
        """Returns the ids of the data sets whose places this one may have moved or put in doubt."""
        ...

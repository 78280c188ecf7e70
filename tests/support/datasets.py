"""Data sets for tests that need their addresses, and no database."""

from gazetteer.datasets.store import DatasetStore


class _NoPlaces:
    def add(self, dataset_id, form, points):
        return sum(1 for _ in points)

    def keep_only(self, dataset_ids):
        pass


def address_store(folder):
    return DatasetStore(folder, _NoPlaces())

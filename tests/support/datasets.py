"""Data sets for tests that need their addresses, and no database."""

from gazetteer.datasets.store import DatasetStore


class _NoPlaces:
    def add(self, dataset_id, form, points):
        return sum(1 for _ in points)

    def drop_unread(self, dataset_id):
        pass

    def activate(self, dataset, progress):
        pass

    def dataset_ids(self):
        return set()

    def corrected_by(self, dataset):
        return set()


def address_store(folder):
    return DatasetStore(folder, _NoPlaces())

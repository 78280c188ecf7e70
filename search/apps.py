from collections.abc import Callable, Iterable
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save

from gazetteer.lookup import PointOfInterest
from gazetteer.signals import dataset_built, datasets_changed


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        post_migrate.connect(_install_index, sender=self)
        dataset_built.connect(_import_points)
        datasets_changed.connect(_follow_datasets)
        for model in ("HiddenPlace", "HiddenSite"):
            post_save.connect(_places_changed, self.get_model(model))
            post_delete.connect(_places_changed, self.get_model(model))


# The receivers import late, so that commands which never call them start quickly.


def _install_index(**_: Any) -> None:
    from search.places.index import listing_index

    listing_index().install()


def _import_points(
    dataset_id: str, points: Iterable[PointOfInterest], progress: Callable[[int], object], **_: Any
) -> None:
    from search.sources.map_data.listings import import_points

    import_points(dataset_id, points, progress)


def _follow_datasets(kept_ids: Iterable[str], **_: Any) -> None:
    from search.sources.map_data.listings import follow_datasets

    follow_datasets(kept_ids)


def _places_changed(**_: Any) -> None:
    from search.places.revision import places_changed

    places_changed()

from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save

from search.runtime.lookups import register_lookups


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        register_lookups()
        post_migrate.connect(_install_index, sender=self)
        post_migrate.connect(_regroup, sender=self)
        # Signals, because rows also change in the admin's bulk actions, and go with their owner.
        for model, on_save, on_delete in (
            ("directory.Service", _list_service, _unlist),
            ("people.Post", _list_post, _unlist),
            ("search.HiddenPlace", _places_changed, _places_changed),
            ("search.CancelledValue", _places_changed, _places_changed),
            ("search.HiddenSite", _places_changed, _places_changed),
        ):
            post_save.connect(on_save, model)
            post_delete.connect(on_delete, model)


# The receivers import late, so that commands which never call them start quickly.


def _install_index(**_: Any) -> None:
    from search.places.index import listing_index

    listing_index().install()


def _regroup(**_: Any) -> None:
    from search.places.upgrade import regroup_earlier_listings

    regroup_earlier_listings()


def _list_service(instance: Any, **_: Any) -> None:
    from search.sources.directory import DIRECTORY

    DIRECTORY.store(instance)


def _list_post(instance: Any, **_: Any) -> None:
    from search.sources.posts import POSTS

    POSTS.store(instance)


def _unlist(instance: Any, **_: Any) -> None:
    from search.models import Listing
    from search.places.store import delete_listings

    delete_listings(Listing.objects.filter(key=instance.id))


def _places_changed(**_: Any) -> None:
    from search.places.revision import places_changed

    places_changed()

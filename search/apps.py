from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save, pre_save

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
            ("search.HiddenPlace", _refresh_place, _refresh_place),
            ("search.CancelledValue", _refresh_place, _refresh_place),
            ("search.HiddenSite", _refresh_site, _refresh_site),
        ):
            post_save.connect(on_save, model)
            post_delete.connect(on_delete, model)
        pre_save.connect(_note_former_site, "search.HiddenSite")


# The receivers import late, so that commands which never call them start quickly.


def _install_index(**_: Any) -> None:
    from search.places.index import place_index

    place_index().install()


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
    from search.places.indexing import refresh_places
    from search.places.store import delete_listings

    delete_listings(Listing.objects.filter(key=instance.id))
    refresh_places([instance.id])  # A post's listing may have gone already, with its owner.


def _refresh_place(instance: Any, **_: Any) -> None:
    from search.places.indexing import refresh_places

    refresh_places([instance.place_id])


def _note_former_site(sender: Any, instance: Any, **_: Any) -> None:
    instance.former_sites = list(
        sender.objects.filter(pk=instance.pk).values_list("site", flat=True)
    )


def _refresh_site(instance: Any, **_: Any) -> None:
    from search.places.indexing import refresh_site

    for site in {instance.site, *getattr(instance, "former_sites", ())}:
        refresh_site(site)

from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save
from django.utils.translation import gettext_lazy as _

from gazetteer.signals import datasets_changed


class DirectoryConfig(AppConfig):
    name = "search.directory"
    verbose_name = _("Service directory")

    def ready(self) -> None:
        post_save.connect(_list, self.get_model("Service"))
        post_delete.connect(_unlist, self.get_model("Service"))
        datasets_changed.connect(_pin_better)


# The receivers import late, so that commands which never call them start quickly.


def _list(instance: Any, **_: Any) -> None:
    from search.directory.services import list_service

    list_service(instance)


def _unlist(instance: Any, **_: Any) -> None:
    from search.directory.services import unlist_service

    unlist_service(instance)


def _pin_better(**_: Any) -> None:
    from search.directory.services import pin_services_better

    pin_services_better()

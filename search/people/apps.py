from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete


class PeopleConfig(AppConfig):
    name = "search.people"

    def ready(self) -> None:
        # A signal, because posts also go with their owner and in the admin's bulk deletions.
        post_delete.connect(_withdraw, self.get_model("Post"))
        post_delete.connect(_forget, "auth.User")


def _withdraw(instance: Any, **_: Any) -> None:
    from search.people.posts import withdraw

    withdraw(instance)


def _forget(instance: Any, **_: Any) -> None:
    from search.people.accounts import forget

    forget(instance)

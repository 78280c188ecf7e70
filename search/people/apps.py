from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_delete, post_save


class PeopleConfig(AppConfig):
    name = "search.people"

    def ready(self) -> None:
        # A signal, because posts also go with their owner and in the admin's bulk deletions.
        post_delete.connect(_withdraw, self.get_model("Post"))
        post_delete.connect(_forget, "auth.User")
        # Passwords are also changed in the admin and by `mopsi changepassword`.
        post_save.connect(_revoke_tokens_with_password, "auth.User")
        user_logged_in.connect(_give_session_its_usual_life)


def _withdraw(instance: Any, **_: Any) -> None:
    from search.people.posts import withdraw

    withdraw(instance)


def _forget(instance: Any, **_: Any) -> None:
    from search.people.accounts import forget

    forget(instance)


def _revoke_tokens_with_password(instance: Any, created: bool, **_: Any) -> None:
    # Django keeps a new password there until it is saved, but not one that is only hashed anew.
    if instance._password is not None and not created:
        instance.tokens.all().delete()


def _give_session_its_usual_life(request: Any, **_: Any) -> None:
    """One that only held a draft was to end soon."""
    request.session.set_expiry(None)

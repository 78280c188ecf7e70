from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import post_delete, post_save


class PeopleConfig(AppConfig):
    name = "search.people"

    def ready(self) -> None:
        # Signals are used because posts are also deleted with their owner, and in bulk.
        post_delete.connect(_on_post_deleted, self.get_model("Post"))
        post_delete.connect(_on_user_deleted, "auth.User")
        # Passwords are also changed in the admin and by `mopsi changepassword`.
        post_save.connect(_revoke_tokens_on_password_change, "auth.User")
        user_logged_in.connect(_reset_session_expiry)


def _on_post_deleted(instance: Any, **_: Any) -> None:
    from search.people.posts import clean_up_deleted_post

    clean_up_deleted_post(instance)


def _on_user_deleted(instance: Any, **_: Any) -> None:
    from search.people.accounts import clean_up_deleted_user

    clean_up_deleted_user(instance)


def _revoke_tokens_on_password_change(instance: Any, created: bool, **_: Any) -> None:
    # Django sets `_password` when the password changes, but not when it only upgrades the hash.
    if instance._password is not None and not created:
        instance.tokens.all().delete()


def _reset_session_expiry(request: Any, **_: Any) -> None:
    """Restore the normal expiry, which is shortened while a session only holds a draft."""
    request.session.set_expiry(None)

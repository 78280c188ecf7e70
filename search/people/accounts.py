"""Finds accounts by username, and cleans up after an account is deleted."""

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session

from search.people.erasure import erase_after_commit


def users_named(name: str) -> list[User]:
    """Return the users with this name in any letter case, the exact spelling first.

    There can be several, because older accounts may differ only in case.
    """
    name = User.normalize_username(name)
    users = User.objects.filter(username__iexact=name).order_by("pk")
    return sorted(users, key=lambda user: user.username != name)


def active_user_named(name: str) -> User | None:
    """Return the user whose name matches best, if that account is active."""
    users = users_named(name)
    if users and users[0].is_active:
        return users[0]
    return None


def clean_up_deleted_user(user: User) -> None:
    """Remove the sessions and log entries that name a user, as no foreign key covers them.

    Call it in the transaction that deletes the user.
    """
    for session in Session.objects.all():
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
    users = ContentType.objects.get_for_model(User)
    LogEntry.objects.filter(content_type=users, object_id=user.pk).update(object_repr=f"#{user.pk}")
    erase_after_commit()

"""Finds accounts by name, and clears up after one that is deleted."""

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session

from search.people.erasure import erase_after_commit


def users_called(name: str) -> list[User]:
    """In any letter case, the exact spelling first. Older accounts may differ by case alone."""
    name = User.normalize_username(name)
    users = User.objects.filter(username__iexact=name).order_by("pk")
    return sorted(users, key=lambda user: user.username != name)


def person_called(name: str) -> User | None:
    return next((user for user in users_called(name)[:1] if user.is_active), None)


def forget(user: User) -> None:
    """Remove what names a user without a foreign key, in the transaction that deletes them."""
    for session in Session.objects.all():
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
    users = ContentType.objects.get_for_model(User)
    LogEntry.objects.filter(content_type=users, object_id=user.pk).update(object_repr=f"#{user.pk}")
    erase_after_commit()

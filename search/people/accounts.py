"""An account as a whole."""

from django.contrib.admin.models import LogEntry
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session

from search.people.erasure import erase_after_commit


def forget(user: User) -> None:
    """Remove what names a user without a foreign key, in the transaction that deletes them."""
    for session in Session.objects.all():
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
    users = ContentType.objects.get_for_model(User)
    LogEntry.objects.filter(content_type=users, object_id=user.pk).update(object_repr=f"#{user.pk}")
    erase_after_commit()

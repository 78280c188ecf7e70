"""Following: asked for by one person, and approved by the other."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from search.people import limits
from search.people.accounts import person_called
from search.people.errors import QuotaError
from search.people.models import Follow


def ask_to_follow(user: User, username: str) -> Follow | None:
    """None if there is no such other person."""
    person = person_called(username)
    if person is None or person == user:
        return None
    limits.FOLLOW_REQUESTS.spend(user.pk)
    if user.following.exclude(followed=person).count() >= limits.FOLLOWED:
        message = _("You can follow %(count)d people. Unfollow someone first.")
        raise QuotaError(message % {"count": limits.FOLLOWED})
    return user.following.get_or_create(followed=person)[0]

"""Makes requests to follow someone, which that person must approve."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from search.people import limits
from search.people.accounts import active_user_named
from search.people.errors import QuotaError
from search.people.models import Follow


def ask_to_follow(user: User, username: str) -> Follow | None:
    """Request to follow a user. Return None if there is no other user of that name."""
    person = active_user_named(username)
    if person is None or person == user:
        return None
    limits.FOLLOW_REQUESTS.spend(user.pk)
    if user.following.exclude(followed=person).count() >= limits.MAX_FOLLOWED:
        message = _("You can follow %(count)d people. Unfollow someone first.")
        raise QuotaError(message % {"count": limits.MAX_FOLLOWED})
    return user.following.get_or_create(followed=person)[0]

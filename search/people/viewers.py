"""Who is behind a request, and what their account brings to a search."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest

from search.people.models import Save
from search.people.tokens import user_with_token
from search.places.ids import current_ids
from search.viewer import ANONYMOUS, Viewer

NEWEST_SAVES_OF_FOLLOWED = 2000
"""Every search by the user looks these ids up."""


def viewer_of(request: HttpRequest) -> Viewer:
    """By token or session. Raises BadTokenError. An anonymous request costs no query."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    user = user_with_token(secret.strip()) if scheme.lower() == "bearer" else request.user
    return viewer_for(user) if isinstance(user, User) else ANONYMOUS


def viewer_for(user: User) -> Viewer:
    followed = frozenset(user.following.filter(approved=True).values_list("followed", flat=True))
    theirs = Save.objects.filter(user__in=followed).order_by("-id")[:NEWEST_SAVES_OF_FOLLOWED]
    return Viewer(
        user_id=user.pk,
        followed=followed,
        saved=_places(user.saves.all()),
        saved_by_followed=_places(theirs),
        interests=tuple(user.interests.values_list("words", flat=True)),
    )


def _places(saves: QuerySet[Save]) -> frozenset[str]:
    """By the ids that they have now."""
    return frozenset(current_ids(saves.values_list("place_id", flat=True)).values())

"""Builds the `Viewer` of a request: its user, with their follows, saves and interests."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest

from search.people.models import Save
from search.people.tokens import user_with_token
from search.places.ids import current_ids
from search.viewer import ANONYMOUS, Viewer

MAX_SAVES_OF_FOLLOWED = 2000
"""Only the newest are used, because each of the user's searches looks these ids up."""


def viewer_of(request: HttpRequest) -> Viewer:
    """Return the viewer that the request's token or session identifies, or raise BadTokenError.

    An anonymous request makes no database query.
    """
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return viewer_for(user_with_token(secret.strip()))
    if isinstance(request.user, User):
        return viewer_for(request.user)
    return ANONYMOUS


def viewer_for(user: User) -> Viewer:
    followed = frozenset(user.following.filter(approved=True).values_list("followed", flat=True))
    their_saves = Save.objects.filter(user__in=followed).order_by("-id")[:MAX_SAVES_OF_FOLLOWED]
    return Viewer(
        user_id=user.pk,
        followed=followed,
        saved=_place_ids(user.saves.all()),
        saved_by_followed=_place_ids(their_saves),
        interests=tuple(user.interests.values_list("words", flat=True)),
    )


def _place_ids(saves: QuerySet[Save]) -> frozenset[str]:
    """Return the current ids of the saved places."""
    return frozenset(current_ids(saves.values_list("place_id", flat=True)).values())

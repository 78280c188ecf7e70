"""Keeps a user's saved places. A save still works after its place is merged with another."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from search.models import UnlistedPlace
from search.people import limits
from search.people.errors import QuotaError
from search.people.models import Save
from search.people.viewers import viewer_for
from search.places.ids import current_ids
from search.places.place import Place
from search.places.unlisted import unlisted_places
from search.places.visibility import place_by_id, places_by_ids


def save_place(user: User, place_id: str) -> Place | None:
    """Save a place and return it. Return None if it does not exist or the user may not see it."""
    viewer = viewer_for(user)
    place = place_by_id(place_id, viewer)
    if place and place.id not in viewer.saved:
        if user.saves.count() >= limits.MAX_SAVES:
            _make_room(user)
        Save.objects.get_or_create(user=user, place_id=place.id)
    return place


def unsave_place(user: User, place_id: str) -> None:
    """Remove the saves of a place, under its current id and any earlier one."""
    if not place_id.isalnum():
        return
    current = current_ids([place_id, *user.saves.values_list("place_id", flat=True)])
    matching_ids = [place_id]
    for saved_id, current_id in current.items():
        if current_id == current.get(place_id):
            matching_ids.append(saved_id)
    user.saves.filter(place_id__in=matching_ids).delete()


def saved_places(user: User) -> list[Place]:
    """Return the saved places that the user can still see, the most recently saved first."""
    return list(dict.fromkeys(_places_by_saved_id(user).values()))


def unlisted_saves(user: User) -> dict[str, UnlistedPlace]:
    """Return the saved places that the map data has dropped, by the ids that were saved."""
    gone = user.saves.exclude(place_id__in=_places_by_saved_id(user))
    return unlisted_places(gone.order_by("-id").values_list("place_id", flat=True))


def _places_by_saved_id(user: User) -> dict[str, Place]:
    saved = list(user.saves.order_by("-id").values_list("place_id", flat=True))
    places = places_by_ids(saved, viewer_for(user))
    return {place_id: places[place_id] for place_id in saved if place_id in places}


def _make_room(user: User) -> None:
    """Delete the saves whose places are gone, or raise QuotaError if there are none.

    The user cannot see such saves, and so could never remove them.
    """
    shown_ids = [*_places_by_saved_id(user), *unlisted_saves(user)]
    deleted_count = user.saves.exclude(place_id__in=shown_ids).delete()[0]
    if not deleted_count:
        message = _("You can save %(count)d places. Remove one first.")
        raise QuotaError(message % {"count": limits.MAX_SAVES})

"""A user's saved places. A save outlives a merger of its place with another."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from search.people import limits
from search.people.errors import QuotaError
from search.people.models import Save
from search.people.viewers import viewer_for
from search.places.ids import current_ids
from search.places.place import Place
from search.places.visibility import place_by_id, places_by_ids


def save_place(user: User, place_id: str) -> Place | None:
    """None if there is no such place for this user."""
    viewer = viewer_for(user)
    place = place_by_id(place_id, viewer)
    if place and place.id not in viewer.saved:
        if user.saves.count() >= limits.SAVES:
            _make_room(user)
        Save.objects.get_or_create(user=user, place_id=place.id)
    return place


def unsave_place(user: User, place_id: str) -> None:
    if place_id.isalnum():
        now = current_ids([place_id, *user.saves.values_list("place_id", flat=True)])
        same = [one for one, current in now.items() if current == now.get(place_id)]
        user.saves.filter(place_id__in=[place_id, *same]).delete()


def saved_places(user: User) -> list[Place]:
    """The last saved first. Those that are gone, hidden or no longer shared are left out."""
    return list(dict.fromkeys(_by_saved_id(user).values()))


def _by_saved_id(user: User) -> dict[str, Place]:
    saved = list(user.saves.order_by("-id").values_list("place_id", flat=True))
    places = places_by_ids(saved, viewer_for(user))
    return {one: places[one] for one in saved if one in places}


def _make_room(user: User) -> None:
    """The user cannot see the saves whose places are gone, and so could never remove them."""
    if not user.saves.exclude(place_id__in=_by_saved_id(user)).delete()[0]:
        message = _("You can save %(count)d places. Remove one first.")
        raise QuotaError(message % {"count": limits.SAVES})

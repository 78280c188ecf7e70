"""A user's saved places. A save outlives a merger of its place with another."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from search.models import Listing
from search.people import limits
from search.people.errors import QuotaError
from search.people.models import Save
from search.people.viewers import viewer_for
from search.places.place import Place
from search.places.visibility import place_by_id, places_of


def save_place(user: User, place_id: str) -> Place | None:
    """None if there is no such place for this user."""
    viewer = viewer_for(user)
    place = place_by_id(place_id, viewer)
    if place and viewer.saved.isdisjoint(_ids(place)):
        if len(viewer.saved) >= limits.SAVES:
            _make_room(user)
        Save.objects.get_or_create(user=user, place_id=place.id)
    return place


def unsave_place(user: User, place_id: str) -> None:
    if place := place_by_id(place_id, viewer_for(user)):
        user.saves.filter(place_id__in=_ids(place)).delete()
    elif place_id.isalnum():
        user.saves.filter(place_id=place_id).delete()


def saved_places(user: User) -> list[Place]:
    """The last saved first. Those that are gone, hidden or no longer shared are left out."""
    saved = list(user.saves.order_by("-id").values_list("place_id", flat=True))
    listings = Listing.objects.filter(place_id__in=saved) | Listing.objects.filter(key__in=saved)
    places = {one: place for place in places_of(listings, viewer_for(user)) for one in _ids(place)}
    return list(dict.fromkeys(places[one] for one in saved if one in places))


def _make_room(user: User) -> None:
    """The user cannot see the saves whose places are gone, and so could never remove them."""
    shown = {one for place in saved_places(user) for one in _ids(place)}
    if not user.saves.exclude(place_id__in=shown).delete()[0]:
        message = _("You can save %(count)d places. Remove one first.")
        raise QuotaError(message % {"count": limits.SAVES})


def _ids(place: Place) -> set[str]:
    return {place.id, *(listing.key for listing in place.listings)}

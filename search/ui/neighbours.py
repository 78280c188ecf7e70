"""What else is near a place, for its page."""

from dataclasses import dataclass

from django.urls import reverse

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Box
from search.places.index import Field, IndexQuery
from search.places.nearest import nearest
from search.places.place import Place
from search.places.terms import FAMOUS_TERM
from search.places.visibility import places_of
from search.query.kinds import kind
from search.request import Parameters
from search.ui.cards import is_approximate
from search.ui.forms import search_url
from search.ui.measures import measures_in
from search.ui.needs import needs
from search.ui.wording import kind_label
from search.viewer import Viewer

KINDS = ("public_transport", "cafe", "restaurant", "groceries", "toilets", "parking")
"""The nearest of each is told, and the nearest famous place. The very nearest would be offices."""
REACH_M = 600
POOL = 4
"""Of each kind: the place itself, or one that is hidden or closed, may be among the nearest."""


@dataclass(frozen=True, slots=True)
class Neighbour:
    place: Place
    path: str
    kind: str
    distance: str


def neighbours(place: Place, viewer: Viewer) -> list[Neighbour]:
    """The nearest first. None for a place whose own pin is rough."""
    if is_approximate(place):
        return []

    def metres(other: Place) -> float:
        return place.point.distance_to(other.point)

    box, found = Box.around(place.point, REACH_M), {place.id: place}
    for terms in ([FAMOUS_TERM], *([rule.term for rule in kind(name).rules] for name in KINDS)):
        ids = [one.listing_id for one in nearest(IndexQuery([terms], Field.HEAD), box, POOL)]
        near = places_of(ids, viewer)
        others = (one for one in near if one.id not in found and not is_approximate(one))
        if other := min(others, key=metres, default=None):
            found[other.id] = other
    del found[place.id]
    measures = measures_in(place.address.country_code)
    return [
        Neighbour(
            other,
            reverse("ui:place", args=[other.id]),
            kind_label(other),
            measures.distance(metres(other)),
        )
        for other in sorted(found.values(), key=metres)
    ]


def searches_around(place: Place) -> list[tuple[str, str, str]]:
    """The icon, words and address of a search from its door, for each of the common needs."""
    gazetteer = current_gazetteer()
    door = gazetteer.reverse(place.point)
    if not (door.address.street or place.is_spot):
        return []
    near = gazetteer.unmistakable(door).label
    return [
        (icon, words, search_url(Parameters(q=words.lower(), near=near)))
        for icon, words in needs().items()
    ]

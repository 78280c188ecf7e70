"""Finds the useful places near a place, for its page."""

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
"""The nearest of each kind is shown, with a famous place. The very nearest would be offices."""
MAX_DISTANCE_M = 600
MAX_CANDIDATES = 4
"""Several of a kind are read, as the nearest may be roughly pinned, or the place itself."""


@dataclass(frozen=True, slots=True)
class Neighbour:
    place: Place
    path: str
    kind: str
    distance: str


def neighbours(place: Place, viewer: Viewer) -> list[Neighbour]:
    """Returns the neighbours, nearest first. A place with an approximate pin has none."""
    if is_approximate(place):
        return []

    def metres(other: Place) -> float:
        return place.point.distance_to(other.point)

    box, found = Box.around(place.point, MAX_DISTANCE_M), {place.id: place}
    groups = [[FAMOUS_TERM]]
    for name in KINDS:
        groups.append([rule.term for rule in kind(name).rules])
    for terms in groups:
        ids = nearest(IndexQuery([terms], Field.HEAD), box, MAX_CANDIDATES)
        for other in sorted(places_of(ids, viewer), key=metres):
            if other.id not in found and not is_approximate(other):
                found[other.id] = other
                break
    del found[place.id]
    measures = measures_in(place.address.country_code)
    shown = []
    for other in sorted(found.values(), key=metres):
        path = reverse("ui:place", args=[other.id])
        shown.append(Neighbour(other, path, kind_label(other), measures.distance(metres(other))))
    return shown


def searches_around(place: Place) -> list[tuple[str, str, str]]:
    """Returns the icon, words and URL of each common search from the place's street address."""
    gazetteer = current_gazetteer()
    location = gazetteer.reverse(place.point)
    if not (location.address.street or place.is_spot):
        return []
    near = gazetteer.with_unique_label(location).label
    searches = []
    for icon, words in needs().items():
        searches.append((icon, words, search_url(Parameters(q=words.lower(), near=near))))
    return searches

"""Scores a place by the user's saves and interests, and by the people whom they follow."""

from enum import Enum

from search.matching.content import score_content
from search.places.place import Place
from search.query.languages import query_languages
from search.query.parser import parse_query
from search.viewer import Viewer


class Tie(Enum):
    """A tie links the user to a place. Its value is its weight.

    What the user chose counts above what was inferred for them.
    """

    SAVED = 1.0
    POSTED_BY_FOLLOWED = 0.8
    SAVED_BY_FOLLOWED = 0.6
    INTEREST = 0.4


def ties(place: Place, viewer: Viewer) -> tuple[Tie, ...]:
    if viewer.user_id is None:
        return ()
    ids = {place.id, *(listing.key for listing in place.listings)}
    found = []
    if not ids.isdisjoint(viewer.saved):
        found.append(Tie.SAVED)
    if place.listings[0].owner_id in viewer.followed:
        found.append(Tie.POSTED_BY_FOLLOWED)
    if not ids.isdisjoint(viewer.saved_by_followed):
        found.append(Tie.SAVED_BY_FOLLOWED)
    if _meets_an_interest(place, viewer.interests):
        found.append(Tie.INTEREST)
    return tuple(found)


def score_network(found: tuple[Tie, ...]) -> float:
    """Returns a score from 0 to 1, in which each tie closes its share of the remaining gap."""
    gap = 1.0
    for tie in found:
        gap *= 1 - tie.value
    return 1 - gap


def _meets_an_interest(place: Place, interests: tuple[str, ...]) -> bool:
    for interest in interests:
        query = parse_query(interest.lower(), query_languages(place.address.country_code))
        if score_content(place, query):
            return True
    return False

"""The user and their network: saved places, interests, and what the people they follow like."""

from enum import Enum
from math import prod

from search.matching.content import score_content
from search.places.place import Place
from search.query.languages import query_languages
from search.query.parser import parse_query
from search.viewer import Viewer


class Tie(Enum):
    """Each with its weight. What the user chose counts above what was inferred for them."""

    SAVED = 1.0
    POSTED_BY_FOLLOWED = 0.8
    SAVED_BY_FOLLOWED = 0.6
    INTEREST = 0.4


def ties(place: Place, viewer: Viewer) -> tuple[Tie, ...]:
    if viewer.user_id is None:
        return ()
    ids = {place.id, *(listing.key for listing in place.listings)}
    found = {
        Tie.SAVED: not ids.isdisjoint(viewer.saved),
        Tie.POSTED_BY_FOLLOWED: place.listings[0].owner_id in viewer.followed,
        Tie.SAVED_BY_FOLLOWED: not ids.isdisjoint(viewer.saved_by_followed),
        Tie.INTEREST: _meets_an_interest(place, viewer.interests),
    }
    return tuple(tie for tie, holds in found.items() if holds)


def score_network(found: tuple[Tie, ...]) -> float:
    return 1 - prod((1 - tie.value for tie in found), start=1.0)


def _meets_an_interest(place: Place, interests: tuple[str, ...]) -> bool:
    if not interests:
        return False
    languages = query_languages(place.address.country_code)
    return any(score_content(place, parse_query(one.lower(), languages)) for one in interests)

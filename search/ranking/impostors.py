"""Finds the confirmed place whose name an unconfirmed one uses at another address."""

from collections.abc import Sequence

from django.utils.functional import cached_property
from rapidfuzz import fuzz, process

from extractors.html.urls import site_of
from extractors.portals import is_portal
from extractors.terms import is_stop_word
from search.places.identity.names import name_words
from search.places.place import Place
from search.places.trust import publisher
from search.query.recognition import kind_words
from search.ranking.results import Result

MIN_NAME_SIMILARITY = 85
"""On rapidfuzz's scale of 100, this lets one letter in seven differ."""


class Namesakes:
    def __init__(self, results: Sequence[Result]) -> None:
        self._confirmed = [one for one in results if one.place.confirmed and one.place.named_by]

    def imitated_by(self, result: Result) -> list[Result]:
        """Returns the first confirmed result that this one is named like, or an empty list."""
        if result.place.confirmed:
            return []
        name = _distinctive_part(result.place)
        similar = process.extract_iter(
            name, self._names, scorer=fuzz.token_set_ratio, score_cutoff=MIN_NAME_SIMILARITY
        )
        for other_name, _, number in similar:
            other = self._confirmed[number]
            if _is_branch(result.place, other.place) or _is_other_trade(result.place, other.place):
                continue
            is_same_name = fuzz.ratio(name, other_name) >= MIN_NAME_SIMILARITY
            if is_same_name or not result.match.is_better_named_than(other.match):
                return [other]
        return []

    @cached_property
    def _names(self) -> list[str]:
        return [_distinctive_part(result.place) for result in self._confirmed]


def _distinctive_part(place: Place) -> str:
    """Returns the name without its trade, town and numbers: "avain" of "Avain Locksmith 24h"."""
    all_words = name_words(place.local_name)
    town = name_words(place.address.city or "")
    distinctive = []
    for word in all_words:
        if word.isalpha() and not (word in kind_words() or word in town or is_stop_word(word)):
            distinctive.append(word)
    return " ".join(distinctive or all_words)


def _is_branch(place: Place, confirmed: Place) -> bool:
    """Tells whether the place is named on the confirmed one's own site."""
    if not confirmed.url or is_portal(confirmed.url):
        return False
    return publisher(site_of(confirmed.url)) == publisher(place.listings[0].site)


def _is_other_trade(place: Place, confirmed: Place) -> bool:
    """Tells whether a florist and a bakery, say, just happen to share a word."""
    if confirmed.is_minor and not place.is_minor:
        return True  # A bus stop is often named after a business.
    if name_words(place.local_name) == name_words(confirmed.local_name):
        return False
    return bool(place.kinds and confirmed.kinds) and set(place.kinds).isdisjoint(confirmed.kinds)

"""Matches the words to places' names, and tells the wanted place from its namesakes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extractors.scripts import is_unspaced
from search.models import Listing
from search.places.place import Place
from search.places.terms import FAMOUS, names_of
from search.query.clauses import Naming, Query
from search.query.names import BEGINNING, INFLECTED, WHOLE, likeness, literal_name_key

OPERATOR_NAME_FACTOR = 0.88
"""The name of a place's operator counts a little less than its own."""


class NameMatch(NamedTuple):
    similarity: float
    typed: str
    listing: Listing


def match_name(place: Place, query: Query) -> NameMatch | None:
    """Returns the place's name that is most like the words, if they can be taken as a name."""
    if query.naming is Naming.UNLIKELY and "brand" not in place.facts:
        return None
    best = max(_name_matches(place, query), key=lambda match: match.similarity, default=None)
    if best is None or _is_lookalike(place, best, query):
        return None
    # A part of a landmark's name may be made of everyday words: "modern art".
    is_landmark = place.prominence >= FAMOUS and len(query.concepts) > 1
    if best.similarity == WHOLE or query.naming is Naming.LIKELY or is_landmark:
        return best
    # Without spaces, a name runs on into that of its branch: 中国银行 is in 中国银行东京分行.
    if len(query.concepts) > 1 and is_unspaced(best.typed):
        return best
    return None


def _is_lookalike(place: Place, match: NameMatch, query: Query) -> bool:
    """Returns True for Barbican Stationers, whose name only has the stem of "station"."""
    if match.similarity != INFLECTED or place.is_landmark_kind:
        return False
    return any(kind.landmark for concept in query.required for kind in concept.kinds)


def _name_matches(place: Place, query: Query) -> Iterator[NameMatch]:
    first = place.listings[0]
    # A brand always counts: Subway answers "subway", but a bar called The Library is no library.
    names = [(place.facts.get("brand"), first, 1.0)]
    if query.naming is not Naming.UNLIKELY:
        for listing in place.listings:
            names += [(name, listing, 1.0) for name in names_of(listing)]
    if query.naming is Naming.LIKELY:
        for key in ("operator", "network"):
            names.append((place.facts.get(key), first, OPERATOR_NAME_FACTOR))
    for name, listing, factor in names:
        if not name:
            continue
        if query.verbatim and literal_name_key(query.text) not in literal_name_key(name):
            continue
        for typed in query.names:
            score = likeness(typed, name, query.languages, query.unfinished)
            if score:
                yield NameMatch(factor * score, typed, listing)


class NamesakeLimits(NamedTuple):
    """A place whose name is less like the words than this only shares them with the one meant."""

    if_famous: float
    otherwise: float

    def is_namesake(self, place: Place, similarity: float) -> bool:
        limit = self.if_famous if place.prominence >= FAMOUS else self.otherwise
        return not similarity or similarity < limit


def namesake_limits(
    similarities: Sequence[tuple[Place, float]], query: Query
) -> NamesakeLimits | None:
    """Returns None unless the words mean a landmark, a chain or a name among these places.

    Each place comes with the similarity of its name to the words.
    """
    if query.naming is Naming.UNLIKELY:
        return None
    best = best_famous = 0.0
    is_chain = False
    for place, score in similarities:
        if place.is_minor:
            continue
        best = max(best, score)
        if place.prominence >= FAMOUS:
            best_famous = max(best_famous, score)
        if score == WHOLE and "brand" in place.facts:
            is_chain = True

    # Two kinds at once are more likely a name than a wish: "Pizza Hut".
    has_two_kinds = sum(bool(concept.kinds) for concept in query.required) > 1
    is_exact_name = has_two_kinds and best == WHOLE
    is_likely_name = best > 0 and query.naming is Naming.LIKELY
    if best_famous:
        return NamesakeLimits(min(best_famous, BEGINNING), WHOLE)
    if is_chain:
        return NamesakeLimits(0, BEGINNING)
    if is_exact_name or is_likely_name:
        return NamesakeLimits(0, 0)
    return None

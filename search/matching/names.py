"""How well the words name a place, and which of several that have them is the thing itself."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from search.models import Listing
from search.places.place import Place
from search.places.terms import FAMOUS, names_of
from search.query.names import BEGINNING, WHOLE, likeness
from search.query.parser import Naming, Query

RUN_BY = 0.88
"""The share for the name of its operator."""


class NameFit(NamedTuple):
    likeness: float
    typed: str
    listing: Listing


def name_fit(place: Place, query: Query) -> NameFit | None:
    if query.naming is Naming.UNLIKELY and "brand" not in place.facts:
        return None
    best = max(_fits(place, query), key=lambda fit: fit.likeness, default=None)
    if best is None or not best.likeness:
        return None
    # A part of a landmark's name may be made of everyday words: "modern art".
    is_landmark = place.prominence >= FAMOUS and len(query.concepts) > 1
    return best if best.likeness == WHOLE or query.naming is Naming.LIKELY or is_landmark else None


def _fits(place: Place, query: Query) -> Iterator[NameFit]:
    """A bar called "The Library" is no answer to "library", but Subway is to "subway"."""
    first = place.listings[0]
    called = [(place.facts.get("brand"), first, 1.0)]
    if query.naming is not Naming.UNLIKELY:
        called += [(name, one, 1.0) for one in place.listings for name in names_of(one)]
    if query.naming is Naming.LIKELY:
        called += [(place.facts.get(key), first, RUN_BY) for key in ("operator", "network")]
    for name, listing, share in called:
        for typed in query.names if name else ():
            fit = likeness(typed, name or "", query.languages, query.unfinished)
            yield NameFit(share * fit, typed, listing)


def are_the_thing(named: Sequence[tuple[Place, float]], query: Query) -> list[bool]:
    """Of places with their likenesses. Beside a landmark or a chain, others only have its name."""
    major = [(place, fit) for place, fit in named if fit and not place.is_minor]
    famous = max((fit for place, fit in major if place.prominence >= FAMOUS), default=0)
    is_chain = any(fit == WHOLE and "brand" in place.facts for place, fit in major)
    # Two kinds at once are a name sooner than a wish: "Pizza Hut".
    is_odd = sum(bool(concept.kinds) for concept in query.required) > 1
    is_exact = is_odd and any(fit == WHOLE for _, fit in major)
    is_name = famous or is_chain or is_exact or (major and query.naming is Naming.LIKELY)
    if query.naming is Naming.UNLIKELY or not is_name:
        return [True] * len(named)
    least_if_famous = min(famous, BEGINNING)
    least = WHOLE if famous else BEGINNING if is_chain else 0
    return [
        fit > 0 and fit >= (least_if_famous if place.prominence >= FAMOUS else least)
        for place, fit in named
    ]

"""Orders places for a search that has no words, and so only asks what is there."""

import zlib
from bisect import bisect_right

from search.places.place import Place
from search.places.terms import FAMOUS

# The whole part of a place's notability is one of these classes.
_MINOR, _NAMED, _DESCRIBED, _LANDMARK, _FAMOUS = range(5)
_BAND_STARTS = (0, 0.95, 1, 1.8, 1.95, 1.99, 2, 2.8, 2.95, 2.99, 3, 3.9, 4, 4.5, 4.7)
"""Each class begins with narrow bands, so that a large area's first page reads few places."""
BAND_TERMS = tuple(f"_band{number}" for number in range(len(_BAND_STARTS)))
"""Every indexed place has one of these. The most notable have the last."""


def notability(place: Place) -> float:
    """Within a class the order is by chance, which spreads a page over the whole area."""
    chance = zlib.crc32(place.id.encode()) / 2**32
    if not place.named_by or not place.confirmed or place.judgement.doubts or place.prominence < 0:
        return _MINOR + chance
    if place.prominence >= FAMOUS:
        return _FAMOUS + place.prominence
    if place.is_minor:
        return _MINOR + chance
    if place.judgement.is_judged or not place.kinds:
        return _NAMED + chance
    if place.prominence > 0 or place.kinds[0].landmark:
        return _LANDMARK + chance
    if place.opening_hours or place.url:
        return _DESCRIBED + chance
    return _NAMED + chance


def band_term(notability: float) -> str:
    return BAND_TERMS[bisect_right(_BAND_STARTS, notability) - 1]

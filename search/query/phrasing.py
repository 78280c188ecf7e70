"""The parts of a query that are not about the thing wanted: "near me", "open now", "in Turku"."""

import re

from gazetteer.gazetteer import Gazetteer
from gazetteer.lookup import Location, Precision
from search.query.kinds import keywords, kind_named
from search.query.languages import QUERY_PHRASES

WELL_KNOWN_POPULATION = 15_000
"""Hamlets bear every word there is: "walk in clinic" must not leave for one."""
SAME_REGION_M = 150_000
LONGEST_TOWN_NAME = 3


def _any_of(phrases: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, phrases))})(?!\S)")


_NEARNESS = _any_of(QUERY_PHRASES["nearness"])
_OPEN_NOW = _any_of(QUERY_PHRASES["open_now"])
_PREPOSITION = _any_of(QUERY_PHRASES["place_prepositions"])


def without_phrases(text: str) -> tuple[str, bool]:
    """The rest of a query in lower case, and whether it asked for places that are open now."""
    rest, asked_open = _OPEN_NOW.subn("", _NEARNESS.sub("", text))
    first, _, others = " ".join(rest.split()).partition(" ")
    # "Best pizza" is praise, and "Best Western" a name.
    if first in QUERY_PHRASES["praise"] and _begins_with_kind(others):
        rest = others
    return (" ".join(rest.split()), bool(asked_open)) if keywords(rest) else (text, False)


def split_place(
    gazetteer: Gazetteer, text: str, known: Location | None
) -> tuple[str, list[Location]]:
    """The words, and the places that their end may name. `known` is where the user is."""
    near = known.point if known else None
    for preposition in _PREPOSITION.finditer(text):
        wanted, name = text[: preposition.start()].strip(), text[preposition.end() :].strip()
        found = gazetteer.geocode(name, near) if keywords(wanted) and name else []
        if found and _is_meant(gazetteer, name, found[0], known):
            return wanted, found
    parts = text.split()
    for cut in range(max(1, len(parts) - LONGEST_TOWN_NAME), len(parts)):
        wanted, name = " ".join(parts[:cut]).rstrip(","), " ".join(parts[cut:])
        if keywords(wanted) and gazetteer.towns(name) and not kind_named(keywords(name)):
            found = gazetteer.geocode(name, near)
            if found and _is_meant_without_preposition(wanted, found[0], known):
                return wanted, [] if known and found[0].town == known.town else found
    return text, []


def _is_meant(gazetteer: Gazetteer, name: str, found: Location, known: Location | None) -> bool:
    """The geocoder forgives slips, which here would turn ordinary words into places."""
    close = known is None or known.point.distance_to(found.point) <= SAME_REGION_M
    if found.precision in (Precision.HOUSE, Precision.STREET, Precision.POSTCODE):
        return close or len(name.split()) > 2
    is_exact = gazetteer.towns(name.partition(",")[0]) or " " in name
    return bool(is_exact) and (close or _is_well_known(found))


def _is_meant_without_preposition(wanted: str, found: Location, known: Location | None) -> bool:
    """ "Pizza Turku" in Finland names a place. "Pizza Napoli" there names a pizzeria."""
    if known is None or found.town == known.town:
        return True
    same_country = found.address.country_code == known.address.country_code
    return same_country and _is_well_known(found) and kind_named(keywords(wanted)) is not None


def _is_well_known(place: Location) -> bool:
    return place.town is not None and place.town.population >= WELL_KNOWN_POPULATION


def _begins_with_kind(text: str) -> bool:
    found = keywords(text)
    return any(kind_named(found[:length], ("en", "fi")) for length in (1, 2))

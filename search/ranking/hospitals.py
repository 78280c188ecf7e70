"""Chooses the places to list in an emergency."""

from collections.abc import Sequence

from search.places.place import Place
from search.query.clauses import Query
from search.query.emergencies import names_other_care
from search.query.facts import NO, YES
from search.query.sentence import Sentence
from search.ranking.results import Result

UNKNOWN_CARE_DETOUR_M = 2000
"""A known emergency department is worth this much more way than a hospital that may lack one."""
_HOSPITAL_TAGS = frozenset(
    {"amenity=hospital", "healthcare=hospital", "emergency=emergency_ward_entrance"}
)
_GENERAL_SPECIALITIES = frozenset({"general", "emergency", "trauma", "intensive", "surgery"})
_OTHER_CARE_KINDS = frozenset({"vet", "dentist"})


def wants_urgent_care(clause: Query) -> bool:
    """Tells whether it asks for an emergency department, as "broken arm" does."""
    if len(clause.concepts) != 1:
        return False
    return [kind.id for kind in clause.concepts[0].kinds][:1] == ["emergency_room"]


def is_named_as_typed(place: Place, sentence: Sentence) -> bool:
    """Tells whether the place calls off an alarm: it is known, and has exactly that name."""
    return place.confirmed and Sentence(place.name, ()).words == sentence.words


def surest_first(results: Sequence[Result]) -> list[Result]:
    return sorted(results, key=_way_to_care)


def _way_to_care(result: Result) -> float:
    if result.place.facts.get("emergency") == YES:
        return result.distance_m
    return result.distance_m + UNKNOWN_CARE_DETOUR_M


def takes_emergencies(place: Place) -> bool:
    """A general hospital does, unless it is known not to. A clinic or a vet does not."""
    tags = place.tags.split()
    is_urgent_clinic = "amenity=clinic" in tags and place.facts.get("emergency") == YES
    if not place.confirmed or (_HOSPITAL_TAGS.isdisjoint(tags) and not is_urgent_clinic):
        return False
    if any(kind.id in _OTHER_CARE_KINDS for kind in place.kinds):
        return False
    if place.facts.get("emergency") == NO or "emergency=no" in tags:
        return False
    if place.facts.get("emergency") == YES:
        return True
    specialities = set()
    for tag in tags:
        key, _, value = tag.partition("=")
        if key == "healthcare:speciality":
            specialities.add(value)
    if specialities and specialities.isdisjoint(_GENERAL_SPECIALITIES):
        return False
    return bool(place.named_by) and not any(map(names_other_care, (place.name, place.local_name)))

"""Finds where a query's own words say to search: a town, district, street or landmark."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from gazetteer.geometry import Box
from gazetteer.lookup import Location, Precision
from search.locating.user_context import (
    MIN_CITY_POPULATION,
    MIN_WELL_KNOWN_POPULATION,
    OWN_TOWN_M,
    SAME_REGION_M,
    UserContext,
    population,
)
from search.matching.landmarks import Landmark, landmarks_anywhere, landmarks_near
from search.places.index import Field, IndexQuery, listing_index
from search.query.kinds import rules_met
from search.query.lexicon import Role
from search.query.names import BEGINNING, LONGEST_JOINED, literal_name_key, whole_name_terms
from search.query.parser import Naming, Query
from search.query.phrasing import Connective, Cut, cuts
from search.query.reference import word_rank

MAX_CUTS = 8
MAX_COMMON_WORD_RANK = 2000
"""A commoner word after a kind ends a compound, as in "pizza station", and does not say where."""
MIN_FAR_POSTCODE_CHARS = 5


class QueryLocation(NamedTuple):
    what: str
    places: tuple[Location, ...] = ()
    """The likeliest is first. It is empty if the words name no place, or only the user's town."""
    typed: str = ""
    spot: Location | None = None
    """This is set if the words were nothing but an address or a position."""


def locate_query(text: str, context: UserContext) -> QueryLocation:
    spot = context.gazetteer.position_or_crossing(text, context.point) or _address(text, context)
    if spot:
        return QueryLocation(text, spot=spot)
    for cut in islice(cuts(text, context.languages), MAX_CUTS):
        if (places := _LocationCandidate(cut, context).places()) is not None:
            if _is_name(text, context, in_part=cut.link is Connective.NOTHING):
                break
            return QueryLocation(cut.what, tuple(places), cut.typed)
    return QueryLocation(text)


def _address(text: str, context: UserContext) -> Location | None:
    """Returns a house or postcode anywhere, or a bare street in the user's town."""
    if context.parse(text).naming is not Naming.LIKELY:
        return None
    for found in context.geocode_exactly(text, 1):
        has_number = any(map(str.isdigit, text))
        is_full = "," in text or (has_number and len(text) >= MIN_FAR_POSTCODE_CHARS)
        reach = SAME_REGION_M if has_number else OWN_TOWN_M
        is_meant = is_full or not context.location or context.is_local(found.point, reach)
        if is_meant and (has_number or found.precision is Precision.STREET):
            return found
    return None


def _is_name(text: str, context: UserContext, in_part: bool) -> bool:
    """ "Museum of London" is not a search in London. `in_part` lets a name go on after it."""
    if (here := context.point) is None:
        return False
    names = [term for name in context.parse(text).names for term in whole_name_terms(name)]
    names += [literal_name_key(text)[:LONGEST_JOINED]] * in_part
    area = Box.around(here, OWN_TOWN_M)
    return bool(names and listing_index().find(IndexQuery([names], Field.HEAD), area, 1))


class _LocationCandidate:
    """Tests whether the words on one side of a cut say where."""

    def __init__(self, cut: Cut, context: UserContext) -> None:
        self._cut, self._context = cut, context
        self._what, self._where = context.parse(cut.what), context.parse(cut.where)
        self._wants_a_kind = not any(concept.is_plain for concept in self._what.concepts)
        self._is_sure = cut.link is Connective.NEAR or (
            cut.link is Connective.WITHIN and self._wants_a_kind
        )

    def places(self) -> list[Location] | None:
        context, where = self._context, self._where
        if not (self._what.concepts and where.concepts):
            return None
        if self._is_one_phrase():
            return self._wordy_town() or None
        towns = [one for one in context.geocode_exactly(self._cut.where) if self._is_meant(one)]
        if towns and context.location and self._is_own_town(towns[0], context.location):
            return [] if self._cut.link is Connective.NOTHING else towns
        landmark = self._landmark()
        namesake, is_beside = next(iter(towns), None), self._cut.link is Connective.NEAR
        if landmark and context.prefers(landmark, namesake, is_beside):
            return [landmark.location(context.gazetteer), *towns]
        if towns or not (self._is_sure and where.naming is Naming.LIKELY):
            return towns or None
        far = [one for one in landmarks_anywhere(where, context.point) if one.is_notable]
        return [one.location(context.gazetteer) for one in far[:1]] or self._mistyped() or None

    def _is_one_phrase(self) -> bool:
        """Where every word means something: "swim in a pool", but not "cafe near the station"."""
        what, where, link = self._what, self._where, self._cut.link
        if where.naming is Naming.LIKELY:
            return False
        kinds = {kind for concept in where.concepts if concept.typed for kind in concept.kinds}
        if not kinds or any(kinds & concept.kinds.keys() for concept in what.concepts):
            return True
        if any(concept.role in (Role.GOODS, Role.NEED) for concept in where.concepts):
            return link is not Connective.NEAR and len(where.concepts) == 1
        if link is Connective.NOTHING:
            # "Parking airport" says where, but "british museum" and "pizza station" say what.
            rank = word_rank(where.words[-1], where.languages) if where.words else None
            is_common = len(where.words) == 1 and rank is not None and rank <= MAX_COMMON_WORD_RANK
            is_hub = any(kind.icon == "transport" and kind.landmark for kind in kinds)
            return is_common or not (self._wants_a_kind and (is_hub or self._is_famous_name()))
        return link is not Connective.NEAR and not any(kind.landmark for kind in kinds)

    def _is_famous_name(self) -> bool:
        """Such as Tivoli, which in other towns is only a word for a funfair."""
        here = self._context.point
        found = landmarks_near(_also_as_a_name(self._where), here) if here else []
        return any(one.is_named_so and one.is_notable for one in found[:1])

    def _wordy_town(self) -> list[Location]:
        """One whose name is also a word: "Hotel in Essen"."""
        found = self._context.geocode_exactly(self._cut.where, 1) if self._is_sure else []
        large = (one for one in found if one.precision and population(one) >= MIN_CITY_POPULATION)
        return [
            one
            for one in large
            if one.town and literal_name_key(one.town.name) == literal_name_key(self._cut.where)
        ]

    def _is_meant(self, found: Location) -> bool:
        """ "Pizza Turku" in Finland names a place. "Pizza Napoli" there names a pizzeria."""
        context, cut = self._context, self._cut
        if context.is_local(found.point):
            return True
        is_city = found.precision and population(found) >= MIN_CITY_POPULATION
        if self._where.naming is not Naming.LIKELY and not is_city:
            return False
        if context.location is None:
            return cut.link is not Connective.NOTHING or found.precision is not Precision.STREET
        is_well_known = population(found) >= MIN_WELL_KNOWN_POPULATION
        if cut.link is Connective.NOTHING:
            is_home = found.address.country_code == context.country_code
            return is_well_known and is_home and self._wants_a_kind
        is_spelt_out = "," in cut.where or (found.address.street and len(cut.where.split()) > 2)
        return bool(is_well_known or is_spelt_out or context.is_local(found.point, SAME_REGION_M))

    @staticmethod
    def _is_own_town(found: Location, known: Location) -> bool:
        return found.town == known.town and bool(population(found))

    def _landmark(self) -> Landmark | None:
        if (here := self._context.point) is None:
            return None
        found = landmarks_near(_also_as_a_name(self._where), here)
        if self._where.naming is Naming.UNLIKELY:  # "The casino" is not the shop called Casino.
            found = [one for one in found if one.is_notable or not one.name_similarity]
        if (
            not found and self._cut.link is Connective.NEAR
        ):  # "The town hall square", by the town hall.
            heads = [one for one in self._where.concepts if one.kinds]
            found = landmarks_near(self._where.having(heads[:1]), here) if len(heads) > 1 else []
        if not found or self._is_sure:
            return next(iter(found), None)
        wanted = {each for concept in self._what.concepts for each in concept.rules}
        alike = [one for one in found if not wanted.isdisjoint(rules_met(one.place.tags))]
        if found[0] in alike or any(one.is_named_so for one in alike):
            return None  # "Cafe Regatta" is the cafe called Regatta.
        best = found[0]
        is_apt = best.name_similarity >= BEGINNING or any(
            one.role is Role.KIND for one in self._where.concepts
        )
        return best if best.is_notable and is_apt else None

    def _mistyped(self) -> list[Location]:
        """The geocoder forgives typos, which would turn ordinary words into places."""
        context, where = self._context, self._where
        if all(word_rank(word, where.languages) is not None for word in where.words):
            return []
        found = context.gazetteer.geocode(self._cut.where, context.point)
        return [one for one in found if context.is_well_known(one) or not context.location]


def _also_as_a_name(where: Query) -> Query:
    """In Copenhagen, Tivoli is more than a word for a funfair."""
    is_kind = where.naming is Naming.UNLIKELY and where.concepts[0].role is Role.KIND
    return replace(where, naming=Naming.POSSIBLE) if is_kind else where

"""Finds where a query's own words say to search: a town, district, street or landmark.

Each cut into what and where offers some places, each with its doubts. The cheapest is taken,
unless all are too dear.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from gazetteer.geometry import Box
from gazetteer.lookup import Location, Precision
from search.locating.coverage import is_covered
from search.locating.doubts import is_out_of_region, landmark_doubts, location_doubts
from search.locating.user_context import MIN_CITY_POPULATION, OWN_TOWN_M, UserContext, population
from search.matching.landmarks import Landmark, is_in_a_name, landmarks_anywhere, landmarks_near
from search.matching.similar_names import similar_names
from search.places.index import Field, IndexQuery, place_index
from search.query.clauses import Naming, Query
from search.query.concepts import Concept, kinds_of
from search.query.cuts import Cut, Link, cuts
from search.query.kinds import rules_met
from search.query.lexicon import Role
from search.query.logic import is_content, is_telling
from search.query.names import BEGINNING, MAX_JOINED_CHARS, literal_name_key, whole_name_terms
from search.query.parser import parse
from search.query.reading import Reading
from search.query.reference import word_rank
from search.query.spans import COSTS, Question, cost_of, positions_of

MAX_CUTS = 8
MIN_FOREIGN_POPULATION = 50_000
"""An everyday word does not mean a smaller town abroad."""
MAX_COMMON_WORD_RANK = 2000
"""A commoner word after a kind ends a compound, as in "pizza station", and does not say where."""


class TypedPlace(NamedTuple):
    """A place that some of the words may mean."""

    cut: Cut
    location: Location | None
    """It is None if the words only repeat the user's own town."""
    doubts: tuple[str, ...]

    @property
    def cost(self) -> float:
        return cost_of(self.doubts)


def typed_places(text: str, context: UserContext) -> list[TypedPlace]:
    """Returns what the likeliest words of place may mean, the cheapest first."""
    reading = context.read(text)
    best: list[TypedPlace] = []
    for cut in islice(cuts(reading), MAX_CUTS):
        if _is_subject_of_question(cut, reading) or (best and _overlap(cut, best[0].cut)):
            continue
        reader = _CutReader(cut, context)
        if best and cost_of(reader.link_doubts) >= best[0].cost:
            continue
        places = _likely(reader.places())
        if any(map(reader.is_loose, places)) and _splits_local_name(cut, reading, context):
            places = [place for place in places if not reader.is_loose(place)]
        if places and (not best or places[0].cost < best[0].cost):
            best = places
    if best and _is_local_name(reading, context, best[0].cut):
        return []
    if best and best[0].cut.link is not Link.NEAR and _is_mistyped_name(reading, context):
        return []
    return best


def _likely(places: Iterable[TypedPlace]) -> list[TypedPlace]:
    likely = [place for place in places if place.cost < COSTS["max_place_cost"]]
    return sorted(likely, key=lambda place: place.cost)


def _splits_local_name(cut: Cut, reading: Reading, context: UserContext) -> bool:
    """Returns True for a cut after the first word of "Liverpool Street station", in London."""
    edge = cut.positions.start or cut.positions.stop
    pair = "".join(reading.sentence.words[edge - 1 : edge + 1])
    return _is_in_own_town([pair], context)


def _is_in_own_town(terms: list[str], context: UserContext) -> bool:
    """Tells whether some place in the user's town has one of these terms in its head."""
    if context.point is None or not terms:
        return False
    area = Box.around(context.point, OWN_TOWN_M)
    return bool(place_index().find(IndexQuery([terms], Field.HEAD), area, 1))


def _overlap(cut: Cut, other: Cut) -> bool:
    return not set(cut.positions).isdisjoint(other.positions)


def _is_subject_of_question(cut: Cut, reading: Reading) -> bool:
    """Returns True in "tickets for the New Theatre", though tickets are also a kind of place."""
    for other in parse(reading.sentence):
        telling = positions_of(list(filter(is_telling, other.spans)))
        if other.question and cut.link is not Link.NEAR and set(telling) <= set(cut.positions):
            return True
    return False


def _is_local_name(reading: Reading, context: UserContext, cut: Cut) -> bool:
    """ "Museum of London" is not a search in London. With no link, the name may go on."""
    terms = whole_name_terms(reading.sentence.text)
    if not reading.unwanted and reading.wanted[-1].text != cut.where:
        terms += whole_name_terms(reading.wanted[-1].text)
    if cut.link is Link.NOTHING:
        terms.append(literal_name_key(reading.sentence.text)[:MAX_JOINED_CHARS])
    return _is_in_own_town(terms, context)


def _is_mistyped_name(reading: Reading, context: UserContext) -> bool:
    """Returns True for "barbecan center", which is no search around some centre."""
    if context.point is None or reading.wanted[0].naming is not Naming.LIKELY:
        return False
    area = Box.around(context.point, OWN_TOWN_M)
    text = reading.sentence.text
    return any(
        similar.typos and len(similar.text.split()) >= len(text.split())
        for similar in similar_names(text, reading.sentence.languages, area)
    )


class _CutReader:
    """Finds the places that the words on one side of a cut may mean."""

    def __init__(self, cut: Cut, context: UserContext) -> None:
        self._cut, self._context = cut, context
        self._what, self._where = context.read(cut.what), context.parse(cut.where)
        self._wants_a_kind = not any(concept.is_plain for concept in self._what.concepts)
        self._has_subject = any(map(is_content, self._what.spans)) or not self._what.when
        self.link_doubts: tuple[str, ...] = ()
        if cut.link is Link.NOTHING:
            self.link_doubts = ("no_link",)
        elif cut.link is Link.WITHIN:
            self.link_doubts = ("loose_link" if self._wants_a_kind else "loose_link_after_name",)
        self._is_sure = self.link_doubts in ((), ("loose_link",))

    def places(self) -> Iterator[TypedPlace]:
        if not (self._what.concepts and self._where.concepts) or self._is_asked_about():
            return
        if self._says_what() and self._has_subject:
            yield from map(self._town, self._cities_named_so())
            return
        towns = [self._town(one) for one in self._context.geocode_exactly(self._cut.where)]
        towns = [town for town in towns if town.cost < COSTS["max_place_cost"]]
        yield from towns
        if towns and self._is_own_town(towns[0].location):
            return
        is_by_name = self._cut.link is Link.NEAR and self._where.naming is Naming.LIKELY
        if not (self._has_subject or is_by_name):
            return  # "Open now at Kiasma" is about the museum itself.
        if self._is_fact_of_landmark():
            return
        landmark = self._landmark_nearby()
        if landmark:
            yield self._landmark(landmark)
        elif not towns and self._is_sure and self._where.naming is Naming.LIKELY:
            yield from islice(self._far_landmarks(), 1)
            yield from self._mistyped()

    def is_loose(self, place: TypedPlace) -> bool:
        """Tells whether no link leads to the place, though it is far or only named in part."""
        if self._cut.link is not Link.NOTHING:
            return False
        if "far_city" in place.doubts:
            return not self._wants_a_kind
        return "far_town" in place.doubts or "partial_name" in place.doubts

    def _is_asked_about(self) -> bool:
        """Returns True for the hotel in "is there wifi at the Ludlow Hotel"."""
        kinds = [concept for concept in self._what.concepts if concept.kinds and concept.typed]
        if self._cut.link is Link.NOTHING:  # Goods and needs may be what is asked about.
            kinds = [concept for concept in kinds if concept.role in (Role.KIND, Role.PRESET)]
        elif self._what.question is Question.FACT and not self._what.wanted[0].facts:
            return False  # "Is anything open in Kamppi"
        return bool(self._what.question) and not kinds and self._cut.link is not Link.NEAR

    def _is_fact_of_landmark(self) -> bool:
        """Returns True for "Kiasma wifi". A fact such as "vegan" implies a kind to look for."""
        if self._cut.link is Link.NEAR or self._where.naming is not Naming.LIKELY:
            return False
        return all(concept.fact and not concept.fact.alone for concept in self._what.concepts)

    def _says_what(self) -> bool:
        """Returns True for "swim in a pool", and False for "cafe near the station"."""
        where, link = self._where, self._cut.link
        if where.naming is Naming.LIKELY:
            return False
        kinds = kinds_of(where.kinds)
        if not kinds or kinds & kinds_of(self._what.concepts):
            return True
        if any(concept.role in (Role.GOODS, Role.NEED) for concept in where.concepts):
            return link is not Link.NEAR and len(where.concepts) == 1
        if link is not Link.NOTHING:
            return link is Link.WITHIN and not any(kind.landmark for kind in kinds)
        # "Parking airport" says where, but "british museum" and "pizza station" say what.
        if len(where.words) == 1 and _is_common(where.words[0], where, MAX_COMMON_WORD_RANK):
            return True
        is_hub = any(kind.icon == "transport" and kind.landmark for kind in kinds)
        return not (self._what_is_complete and (is_hub or self._is_famous_name()))

    def _is_famous_name(self) -> bool:
        """Returns True for Tivoli in Copenhagen. In other towns it is a word for a funfair."""
        here = self._context.point
        if not (here and is_in_a_name(self._where, here)):
            return False
        found = self._landmarks(_also_as_a_name(self._where))
        return any(one.is_named_so and one.is_notable for one in found[:1])

    def _cities_named_so(self) -> Iterator[Location]:
        """Yields a city whose name is also a listed word: "Hotel in Essen"."""
        if not self._is_sure:
            return
        for found in self._context.geocode_exactly(self._cut.where, 1):
            name = found.town.name if found.town else ""
            if _is_city(found) and literal_name_key(name) == literal_name_key(self._cut.where):
                yield found

    def _town(self, found: Location) -> TypedPlace:
        doubts = (*self.link_doubts, *self._town_doubts(found))
        if self._cut.link is Link.NOTHING and self._is_own_town(found):
            return TypedPlace(self._cut, None, doubts)
        return TypedPlace(self._cut, found, doubts)

    def _town_doubts(self, found: Location) -> Iterator[str]:
        context, cut = self._context, self._cut
        is_local = context.is_local(found.point)
        if not is_local and self._where.naming is not Naming.LIKELY and not _is_city(found):
            yield "listed_word"
        if context.location is None:  # Then the words must say where, however small the place.
            if cut.link is Link.NOTHING and found.precision is Precision.STREET:
                yield "unannounced_move"
            return
        doubts = list(location_doubts(found, context, is_beside=cut.link is Link.NEAR))
        yield from doubts
        is_home = found.address.country_code == context.country_code
        if cut.link is Link.NOTHING and not is_local:
            is_ambiguous = "far_town" in doubts and self._has_local_namesake(found)
            if is_ambiguous or not (is_home and self._wants_a_kind):
                yield "unannounced_move"
        is_spelt_out = "," in cut.where or (found.address.street and len(cut.where.split()) > 2)
        is_obscure = not is_home and population(found) < MIN_FOREIGN_POPULATION
        if is_obscure and "far_town" in doubts and _is_everyday(self._where):
            yield "far_village"  # "Drinks at sunset" is no trip to Sunset, Florida.
        if "village" in doubts and not is_spelt_out:
            if is_out_of_region(found, context):
                yield "far_village"
            if _is_everyday(self._where):
                yield "everyday_word"

    def _has_local_namesake(self, town: Location) -> bool:
        """Returns True for "Stazione Termini" in Rome, which is no search in Termini Imerese."""
        context = self._context
        name = town.town.name.lower() if town.town else ""
        is_shortened = name.startswith(f"{self._cut.where} ")
        is_far = is_out_of_region(town, context)
        is_unknown = is_far and not is_covered(context.gazetteer, town.point)
        if context.point is None or not (is_shortened or is_unknown):
            return False
        return is_in_a_name(self._where, context.point)

    def _is_own_town(self, found: Location | None) -> bool:
        here = self._context.location
        return found is None or bool(here and found.town == here.town and population(found))

    def _landmark(self, landmark: Landmark) -> TypedPlace:
        doubts = (*self.link_doubts, *landmark_doubts(landmark, self._context))
        return TypedPlace(self._cut, landmark.location(self._context.gazetteer), doubts)

    def _landmarks(self, query: Query) -> list[Landmark]:
        here = self._context.point
        return landmarks_near(query, here) if here else []

    def _landmark_nearby(self) -> Landmark | None:
        where = self._where
        found = self._landmarks(_also_as_a_name(where))
        if where.naming is not Naming.LIKELY:  # "The train" is no training centre.
            found = [
                one for one in found if one.name_similarity or _is_of_kind(one, where.concepts)
            ]
        if where.naming is Naming.UNLIKELY:  # "The casino" is not the shop called Casino.
            found = [one for one in found if one.is_notable or not one.name_similarity]
        if (
            len(where.concepts) == 1
            and where.concepts[0].role is not Role.KIND
            and _is_no_name(where)
        ):
            found = [one for one in found if one.is_notable or one.is_named_so]
        if not found and self._cut.link is Link.NEAR and len(where.kinds) > 1:
            found = self._landmarks(where.having(where.kinds[:1]))  # "The town hall square"
        if found and (self._is_sure or self._is_unmistakable(found)):
            return found[0]
        return None

    def _is_unmistakable(self, found: list[Landmark]) -> bool:
        """Without a sure link the landmark must be notable, and not of the kind that is wanted."""
        best = found[0]
        for one in found:
            is_wanted = _is_of_kind(one, self._what.concepts)
            if is_wanted and (one is best or one.is_named_so):  # "Cafe Regatta"
                return False
        if len(self._where.concepts) == 1 and self._where.plain and _is_no_name(self._where):
            return best.is_notable and best.is_named_so  # "It costs a fortune" is no Fortune Park.
        is_kind = any(concept.role is Role.KIND for concept in self._where.concepts)
        # After an unknown word, the kind may well end a name: "Liverpool Street station".
        may_go_by_kind = is_kind and self._what_is_complete
        return best.is_notable and (best.name_similarity >= BEGINNING or may_go_by_kind)

    @property
    def _what_is_complete(self) -> bool:
        """Tells whether it is a kind or a chain, and so not the beginning of some name."""
        return self._wants_a_kind or bool(self._what.wanted[0].chain(self._context.country_code))

    def _far_landmarks(self) -> Iterator[TypedPlace]:
        if _is_everyday(self._where) and len(self._where.concepts) == 1:
            return
        for landmark in landmarks_anywhere(self._where, self._context.point):
            if landmark.is_notable:
                yield self._landmark(landmark)

    def _mistyped(self) -> Iterator[TypedPlace]:
        """The geocoder forgives typos, which would turn everyday words into places."""
        context = self._context
        if _is_everyday(self._where):
            return
        for found in context.gazetteer.geocode(self._cut.where, context.point):
            if context.is_well_known(found) or not context.location:
                yield TypedPlace(self._cut, found, (*self.link_doubts, "mistyped_place"))


def _is_of_kind(landmark: Landmark, concepts: Iterable[Concept]) -> bool:
    met = rules_met(landmark.place.tags)
    return any(not met.isdisjoint(concept.rules) for concept in concepts)


def _is_city(found: Location) -> bool:
    return found.precision is not None and population(found) >= MIN_CITY_POPULATION


def _is_everyday(where: Query) -> bool:
    return all(word_rank(word, where.languages) is not None for word in where.words)


def _is_no_name(where: Query) -> bool:
    """Returns True for the window in "table by the window", and False for a chain."""
    return _is_everyday(where) and not where.chain()


def _is_common(word: str, where: Query, max_rank: int) -> bool:
    rank = word_rank(word, where.languages)
    return rank is not None and rank <= max_rank


def _also_as_a_name(where: Query) -> Query:
    is_kind = where.naming is Naming.UNLIKELY and where.concepts[0].role is Role.KIND
    return replace(where, naming=Naming.POSSIBLE) if is_kind else where

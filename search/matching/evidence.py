"""How well a place meets one concept: by what it is, is called, offers, or only mentions."""

from django.utils.functional import cached_property

from gazetteer.datasets.formats.osmtags import CATEGORY_KEYS
from search.places.place import Place
from search.places.terms import HeadTerms
from search.query.concepts import Concept
from search.query.facts import YES
from search.query.kinds import rules_met
from search.query.lexicon import Role

# The most that each gives alone. A passing mention gives less than the farthest true match keeps,
# which is 0.85 x the location floor of 0.4.
IS_OF_THE_KIND = ON_OFFER = 0.85
IN_BLOCK = 0.7
IN_NAME = 0.68
IN_NAME_OF_LIKE_KIND = 0.55
IN_NAME_OF_BUILDING = 0.42
IN_NAME_OF_ANOTHER_KIND = 0.25
"""The map calls "Hotel Aurora's Bar" a bar."""
LIKE_KIND = 0.25
"""Beside a name, the kind need only be about right: "Kiasma gallery"."""

# The share that is left for each weaker sort of evidence.
IN_HEADING = 0.9
GUESSED_KIND = 0.9
"""Only its name or title says what it is."""
SIDELINE = 0.85
"""A juice bar whose second cuisine is pizza."""
ALTERNATE_KIND = 0.6
"""About a third of the other kinds that Overture gives a place are wrong."""
LIKELY_SELLER = 0.85
"""Its kind usually has the goods, which a menu that names them should beat."""
CONFIRMED_BY_NAME = 0.98
UNPRICED = 0.92
MENTIONED_BY_ANOTHER_KIND = 0.4
"""A locksmith whose page tells of the bakery next door."""

_SELLING_FOOD = frozenset({"food", "cafe", "drink", "shop"})


class Evidence:
    def __init__(self, place: Place) -> None:
        self._place = place

    def in_head(self, concept: Concept, beside_name: bool = False) -> float:
        """By its kind, facts, names and heading."""
        by_kind = self.by_kind(concept)
        if concept.role in (Role.GOODS, Role.TERM):
            by_kind *= LIKELY_SELLER
        if by_kind >= CONFIRMED_BY_NAME:
            return IS_OF_THE_KIND * by_kind
        if concept.fact and self._place.facts.get(concept.fact.id) == YES:
            return IS_OF_THE_KIND
        named = self.in_name(concept)
        if by_kind:
            is_confirmed = named == 1 or (named and concept.is_offered)
            return IS_OF_THE_KIND * (CONFIRMED_BY_NAME if is_confirmed else by_kind)
        said = max(named, IN_HEADING * concept.said_in(self._terms[1]))
        if said:
            return said * self._worth_of_saying(concept)
        return LIKE_KIND if beside_name and self._is_like(concept) else 0.0

    def in_name(self, concept: Concept) -> float:
        return concept.said_in(self._terms[0])

    def by_kind(self, concept: Concept) -> float:
        weights = concept.rules
        met = weights.keys() & rules_met(self._place.tags) if weights else ()
        return max((weights[one] * self._share(one.required[-1]) for one in met), default=0.0)

    def in_block(self, concept: Concept, frequency: float, is_own: bool, is_priced: bool) -> float:
        """`is_own` says that the place itself wrote the block."""
        if not frequency:
            return 0.0
        by_kind = self.by_kind(concept)
        is_apt = by_kind or not (concept.kinds and self._place.kinds) or self._is_like(concept)
        if is_own and is_priced and (concept.is_plain or concept.is_offered):
            return ON_OFFER * (1 if is_apt else IN_BLOCK)
        if is_own and concept.role is Role.GOODS and (by_kind or self._is_like(concept)):
            return ON_OFFER * (1 if by_kind else UNPRICED)
        return IN_BLOCK * frequency * (1 if is_apt else MENTIONED_BY_ANOTHER_KIND)

    def _worth_of_saying(self, concept: Concept) -> float:
        """Of a name that has the words, where no tag bears it out."""
        place = self._place
        if concept.fact:  # A casino called Terrace has none for all that.
            return IN_NAME if not place.tags or place.icon in _SELLING_FOOD else 0.0
        if concept.is_plain or not place.tags:
            return IN_NAME
        if all(kind.broad and kind.icon == "shop" for kind in place.kinds):
            return (
                IN_NAME_OF_BUILDING if place.tags.startswith(("building=", "landuse=")) else IN_NAME
            )
        if self._is_like(concept):
            # Mappers always give a place's kind, but often leave out a cuisine that its name tells.
            return IS_OF_THE_KIND if concept.is_offered else IN_NAME_OF_LIKE_KIND
        is_food_shop = "food" in concept.families and place.icon == "shop"
        return IN_NAME if is_food_shop and concept.is_offered else IN_NAME_OF_ANOTHER_KIND

    def _is_like(self, concept: Concept) -> bool:
        return any(kind.family in concept.families for kind in self._place.kinds)

    def _share(self, tag: str) -> float:
        place = self._place
        if not (tags := place.categories):
            return GUESSED_KIND
        if tag.startswith("cuisine="):
            main = next((one for one in tags if one.startswith("cuisine=")), tag)
            return 1 if tag == main else SIDELINE
        is_alternate = tag in tags[1:] and place.sources == ["overture"] and _is_main(tag)
        return ALTERNATE_KIND if is_alternate else 1

    @cached_property
    def _terms(self) -> tuple[list[str], list[str]]:
        heads = [HeadTerms.of(listing) for listing in self._place.listings]
        names, headings = (one.names for one in heads), (one.heading for one in heads)
        return " ".join(names).split(), " ".join(headings).split()


def _is_main(tag: str) -> bool:
    return tag.partition("=")[0] in CATEGORY_KEYS

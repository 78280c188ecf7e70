"""Scores one concept against what a place is, is called, offers or only mentions."""

from itertools import chain

from search.places.place import Place
from search.query.concepts import Concept
from search.query.facts import YES
from search.query.kinds import rules_met
from search.query.lexicon import Role
from search.query.line_terms import terms_of_line

# Each sort of evidence scores at most this by itself. A passing mention scores less than the
# farthest true match keeps, which is 0.85 x the location floor of 0.4.
KIND_SCORE = 0.85
OFFER_SCORE = 0.85
BLOCK_SCORE = 0.7
NAME_SCORE = 0.68
SIMILAR_KIND_NAME_SCORE = 0.55
BUILDING_NAME_SCORE = 0.42
OTHER_KIND_NAME_SCORE = 0.25
"""A bar called "Hotel Aurora's Bar" is no hotel."""
SEASONAL_NAMESAKE_SCORE = 0.08
"""A beach loses much of its score out of season, but should still beat the Beach Cafe."""
SIMILAR_KIND_SCORE = 0.25
"""Beside a name, the kind need only be about right: "Kiasma gallery"."""

# Weaker evidence multiplies a score by one of these.
HEADING_FACTOR = 0.9
GUESSED_KIND_FACTOR = 0.9
"""Only its name or title says what it is."""
SECOND_CUISINE_FACTOR = 0.85
"""A juice bar whose second cuisine is pizza is less of a pizzeria."""
FULL_KIND_BELIEF = 0.9
"""A kind that only Overture gives loses in proportion as it is believed less than this."""
MIN_KIND_BELIEF_FACTOR = 0.3
UNTAGGED_RECORD_FACTOR = 0.5
"""Overture gives a record several kinds, so one that only its name has is seldom right."""
LIKELY_SELLER_FACTOR = 0.85
"""Its kind usually has the goods, which a menu that names them should beat."""
CONFIRMED_BY_NAME_FACTOR = 0.98
UNPRICED_FACTOR = 0.92
OTHER_KIND_MENTION_FACTOR = 0.4
"""A locksmith's page may tell of the bakery next door."""

_FOOD_SELLER_ICONS = frozenset({"food", "cafe", "drink", "shop"})


class Evidence:
    def __init__(self, place: Place) -> None:
        self._place = place

    def in_head(self, concept: Concept, beside_name: bool = False) -> float:
        """Scores the concept by the place's kind, facts, names and heading."""
        by_kind = self.by_kind(concept)
        if concept.role in (Role.GOODS, Role.TERM):
            by_kind *= LIKELY_SELLER_FACTOR
        if by_kind >= CONFIRMED_BY_NAME_FACTOR:
            return KIND_SCORE * by_kind
        if concept.fact and self._place.facts.get(concept.fact.id) == YES:
            return KIND_SCORE
        named = self.in_name(concept)
        if by_kind:
            is_confirmed = named == 1 or (named and concept.is_offered)
            if is_confirmed and not self._place.judgement.is_judged:
                return KIND_SCORE * CONFIRMED_BY_NAME_FACTOR
            return KIND_SCORE * by_kind
        said = max(named, HEADING_FACTOR * concept.said_in(self._place.head_terms.heading.split()))
        if said:
            is_other_kind = concept.kinds and not concept.is_offered
            if is_other_kind and self._place.judgement.is_judged:
                said *= UNTAGGED_RECORD_FACTOR
            return said * self._name_score(concept)
        if beside_name and self._is_similar_kind(concept) and not concept.line_terms:
            return SIMILAR_KIND_SCORE
        return 0.0

    def in_name(self, concept: Concept) -> float:
        return concept.said_in(self._place.head_terms.names.split())

    def by_kind(self, concept: Concept) -> float:
        """Returns the weight of the best of the concept's tag rules that the place meets."""
        if concept.line_terms:
            terms = chain.from_iterable(map(terms_of_line, self._place.lines))
            return float(not concept.line_terms.isdisjoint(terms))
        weights = concept.rules
        if not weights:
            return 0.0
        best = 0.0
        for rule in rules_met(self._place.tags):
            if rule in weights:
                best = max(best, weights[rule] * self._tag_factor(rule.required[-1]))
        return best

    def in_block(self, concept: Concept, frequency: float, is_own: bool, is_priced: bool) -> float:
        """Scores the concept by one block. `is_own` says that the place itself wrote the block."""
        if not frequency:
            return 0.0
        is_of_kind = bool(self.by_kind(concept))
        is_related = is_of_kind or self._is_similar_kind(concept)
        is_other_kind = concept.kinds and self._place.kinds and not is_related
        if is_own and is_priced and (concept.is_plain or concept.is_offered):
            return OFFER_SCORE * BLOCK_SCORE if is_other_kind else OFFER_SCORE
        if is_own and concept.role is Role.GOODS and is_related:
            return OFFER_SCORE if is_of_kind else OFFER_SCORE * UNPRICED_FACTOR
        if is_other_kind:
            return BLOCK_SCORE * frequency * OTHER_KIND_MENTION_FACTOR
        return BLOCK_SCORE * frequency

    def _name_score(self, concept: Concept) -> float:
        """Scores a name that has the concept's words, where no tag confirms it."""
        place = self._place
        if not place.tags:
            return NAME_SCORE
        if concept.fact:  # A casino called Terrace need not have one.
            return NAME_SCORE if place.icon in _FOOD_SELLER_ICONS else 0.0
        if concept.is_plain:
            return NAME_SCORE
        if all(kind.broad and kind.icon == "shop" for kind in place.kinds):
            if place.tags.startswith(("building=", "landuse=")):
                return BUILDING_NAME_SCORE
            return NAME_SCORE
        if self._is_similar_kind(concept):
            # Mappers always give a place's kind, but often leave out a cuisine that its name tells.
            if not concept.is_offered:
                return SIMILAR_KIND_NAME_SCORE
            return NAME_SCORE if "cuisine=" in place.tags else KIND_SCORE
        is_food_shop = "food" in concept.families and place.icon == "shop"
        if is_food_shop and concept.is_offered:
            return NAME_SCORE
        if any(kind.season for kind in concept.kinds):
            return SEASONAL_NAMESAKE_SCORE
        return OTHER_KIND_NAME_SCORE

    def _is_similar_kind(self, concept: Concept) -> bool:
        return any(kind.family in concept.families for kind in self._place.kinds)

    def _tag_factor(self, tag: str) -> float:
        """Returns less than 1 if the tag is guessed, or is not the place's main one."""
        tags = self._place.categories
        if not tags:
            is_judged = self._place.judgement.is_judged
            return UNTAGGED_RECORD_FACTOR if is_judged else GUESSED_KIND_FACTOR
        belief = self._place.judgement.belief_as(tag)
        if belief is not None:
            return min(max(belief / FULL_KIND_BELIEF, MIN_KIND_BELIEF_FACTOR), 1)
        if tag.startswith("cuisine="):
            cuisines = [one for one in tags if one.startswith("cuisine=")]
            if cuisines and tag != cuisines[0]:
                return SECOND_CUISINE_FACTOR
        return 1

"""Tells whether a place is one of those that the user ruled out."""

from collections.abc import Sequence
from dataclasses import replace

from search.matching.evidence import Evidence
from search.matching.names import match_name
from search.places.place import Place
from search.places.spelling import corrections
from search.query.clauses import Naming, Query, name_clause
from search.query.concepts import Concept
from search.query.facts import YES
from search.query.kinds import rules_met
from search.query.lexicon import Role
from search.query.names import literal_name_key
from search.query.reference import brands

MIN_RULE_WEIGHT = 0.75
"""A second-best kind is not ruled out: "not a pub" leaves the bars."""


class Exclusion:
    """It errs towards leaving a place out, since showing it would be the opposite of the wish."""

    def __init__(
        self, unwanted: Query, wanted: Sequence[Concept], country_code: str | None
    ) -> None:
        self.clause = unwanted
        self._chains = brands(literal_name_key(unwanted.text), country_code)[:1]
        self._name = replace(
            name_clause(unwanted.text, unwanted.languages), names=tuple(self._spellings())
        )
        self._wanted_rules = set().union(*(concept.rules for concept in wanted))

    @property
    def is_definite(self) -> bool:
        """Returns whether data can tell it, as it cannot tell "without peanuts"."""
        concepts = self.clause.required
        is_tagged = all(one.fact or one.role in (Role.KIND, Role.PRESET) for one in concepts)
        return is_tagged or bool(self._chains)

    def is_name_of(self, place: Place) -> bool:
        return match_name(place, self._name) is not None

    def rules_out(self, place: Place) -> bool:
        evidence = Evidence(place)
        concepts = self.clause.required
        if self._chains and not all(one.role in (Role.KIND, Role.FACT, None) for one in concepts):
            return self.is_name_of(place)  # "Not Hesburger" leaves the other fast food.
        is_described = concepts and all(self._holds(one, place, evidence) for one in concepts)
        return bool(is_described) or self.is_name_of(place)

    def _holds(self, concept: Concept, place: Place, evidence: Evidence) -> bool:
        if concept.fact:
            return place.facts.get(concept.fact.id) == YES
        for rule in concept.rules.keys() & rules_met(place.tags):
            # A cafe sells cake, but "cafe without cake" still wants a cafe.
            is_wanted = concept.role is not Role.KIND and rule in self._wanted_rules
            if concept.rules[rule] >= MIN_RULE_WEIGHT and not is_wanted:
                return True
        return bool(evidence.in_name(concept))

    def _spellings(self) -> list[str]:
        """Returns the names that are ruled out: as typed, as the chain spells it, and corrected."""
        clause = self.clause
        if any(concept.fact for concept in clause.concepts) and clause.naming is Naming.UNLIKELY:
            return []
        names = [clause.text, *(chain.name.lower() for chain in self._chains)]
        for concept in clause.concepts:
            if concept.is_rare:
                for word in corrections(concept.wordings[0].words[0], clause.languages)[:1]:
                    names.append(clause.text.replace(concept.typed, word))
        return names

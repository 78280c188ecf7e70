"""Tells whether a place is one of those that the user ruled out."""

from collections.abc import Sequence
from dataclasses import replace

from extractors.terms import words
from search.matching.candidates import Candidates
from search.matching.evidence import Evidence
from search.matching.names import match_name
from search.matching.scope import Scope
from search.places.place import Place
from search.places.spelling import corrections
from search.query.clauses import Naming, Query, name_clause
from search.query.concepts import Concept, families_of
from search.query.facts import YES
from search.query.kinds import rules_met
from search.query.lexicon import Role
from search.query.names import literal_name_key
from search.query.recognition import kind_words
from search.query.reference import brands
from search.query.rules import Rule
from search.query.sentence import Sentence

MIN_RULE_WEIGHT = 0.75
"""A second-best kind is not ruled out: "not a pub" leaves the bars."""
MIN_NAME_CHARS = 4
_KIND_ITSELF = (Role.KIND, Role.PRESET)


class Exclusion:
    """It errs towards leaving a place out, since showing it would be the opposite of the wish."""

    def __init__(self, clause: Query, wanted: Sequence[Concept], country_code: str | None) -> None:
        self._clause, self._wanted, self._country_code = clause, wanted, country_code
        self._chain = clause.chain(country_code)
        self._is_any_chain = any(Sentence(clause.text, clause.languages).find("chains"))
        self._name = replace(name_clause(clause.text, clause.languages), names=self._names())
        self._rules = {concept: self._rules_of(concept) for concept in clause.required}
        self._spared = self._narrower_rules()

    @property
    def is_definite(self) -> bool:
        """Returns whether tags tell it. They do not tell of peanuts, or of a hotel's pool."""
        if self._chain or self._is_any_chain:
            return True
        families = families_of(self._wanted)
        for concept in self._clause.required:
            is_kin = self._rules[concept] and (not families or concept.families & families)
            if not (concept.fact or is_kin):
                return False
        return True

    @property
    def index_terms(self) -> list[str]:
        """Returns terms of which each alone rules a place out."""
        if self._is_any_chain or self._spared or len(self._rules) != 1:
            return []
        [(concept, rules)] = self._rules.items()
        if concept.fact:
            return [concept.fact.term]
        return [rule.term for rule in rules]

    def is_name_of(self, place: Place) -> bool:
        return match_name(place, self._name) is not None

    def names_a_wanted_place(self, scope: Scope) -> bool:
        """Tells whether a place of a wanted kind has that name, whatever else it lacks."""
        for place, _content in Candidates(self._name, scope).head_pool():
            if any(map(Evidence(place).by_kind, self._wanted)):
                return True
        return False

    def rules_out(self, place: Place) -> bool:
        if self._is_any_chain:
            return _is_branch(place, self._country_code)
        if self._chain in brands(literal_name_key(place.local_name), self._country_code):
            return True  # The place goes by another of the chain's names.
        if self._spared & rules_met(place.tags):
            return False
        is_described = all(self._holds(concept, place) for concept in self._rules)
        return (bool(self._rules) and is_described) or self.is_name_of(place)

    def _holds(self, concept: Concept, place: Place) -> bool:
        if concept.fact:
            return place.facts.get(concept.fact.id) == YES
        return bool(
            self._rules[concept] & rules_met(place.tags) or Evidence(place).in_name(concept)
        )

    def _rules_of(self, concept: Concept) -> set[Rule]:
        """Of goods, only the cuisine is ruled out: "no tacos" leaves the shops that sell some."""
        rules = _best_rules(concept)
        if any(wanted.kinds and wanted.kinds == concept.kinds for wanted in self._wanted):
            return set()  # Tags do not tell a discounter from other supermarkets.
        if concept.role in _KIND_ITSELF:
            return rules
        cuisines = set().union(*(kind.rules for kind in concept.kinds if kind.is_cuisine))
        # "Pizza without pepperoni" still wants a pizzeria.
        return (rules & cuisines).difference(*(wanted.rules for wanted in self._wanted))

    def _narrower_rules(self) -> set[Rule]:
        """Returns the rules of a wanted kind that the excluded one includes: "pub, not a bar"."""
        if self._chain or len(self._rules) != 1:
            return set()
        [excluded] = self._rules.values()
        narrower: set[Rule] = set()
        for wanted in self._wanted:
            rules = _best_rules(wanted)
            is_included = all(any(map(rule.implies, excluded)) for rule in rules)
            if wanted.role is Role.KIND and is_included and rules != excluded:
                narrower |= rules
        return narrower

    def _names(self) -> tuple[str, ...]:
        """Returns the names that are ruled out: as typed, as the chain spells it, and corrected."""
        clause = self._clause
        if clause.naming is Naming.UNLIKELY and clause.facts:
            return ()
        if self._chain:
            return clause.text, self._chain.name.lower()
        names = [clause.text]
        for concept in clause.concepts:
            if concept.is_plain and _is_name_by_itself(concept, self._country_code):
                names.append(concept.typed)  # "Not part of Wetherspoons"
            if concept.is_rare:
                for word in corrections(concept.wordings[0].words[0], clause.languages)[:1]:
                    names.append(clause.text.replace(concept.typed, word))
        return tuple(dict.fromkeys(names))


def _best_rules(concept: Concept) -> set[Rule]:
    return {rule for rule, weight in concept.rules.items() if weight >= MIN_RULE_WEIGHT}


def _is_name_by_itself(word: Concept, country_code: str | None) -> bool:
    is_name = word.rank is None or bool(brands(literal_name_key(word.typed), country_code))
    return is_name and len(word.typed) >= MIN_NAME_CHARS


def _is_branch(place: Place, country_code: str | None) -> bool:
    """Many branches lack the tag, and add their kind to the chain's name: "Starbucks Coffee"."""
    name = place.local_name
    without_kind = "".join(word for word in words(name) if word not in kind_words())
    keys = (literal_name_key(name), without_kind)
    return "brand" in place.facts or any(brands(key, country_code) for key in keys)

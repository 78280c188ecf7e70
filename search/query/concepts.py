"""One thing that a query asks for, and all that satisfies it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from django.utils.functional import cached_property

from extractors.scripts import is_unspaced
from extractors.terms import words
from gazetteer.locales import languages as language_files
from gazetteer.romanisation import romanisations
from search.query.facts import Fact
from search.query.kinds import Kind, all_kinds, kind
from search.query.languages import search_words
from search.query.lexicon import Role
from search.query.phrases import KIND_ROLES, Phrase
from search.query.reference import word_rank
from search.query.rules import Rule
from search.query.terms import keywords, other_script_terms, query_terms

# These weights are relative to the kind and the words as typed, which count 1.
SYNONYM_WEIGHT = 0.9
SAME_ROOT_WEIGHT = 0.8
SECOND_BEST_WEIGHT = 0.55
UNREFINED_WEIGHT = 0.7
"""A hairdresser may well be a barber, since mappers seldom say."""
NEXT_KIND_FACTOR = 0.85
"""Of the kinds that sell a thing or meet a need, each counts this share of the one before."""
MIN_RARE_RANK = 5000
MAX_SYNONYMS = 2
MAX_MEANINGS = 4
MIN_ROOT_CHARS = 4


class Wording(NamedTuple):
    """One way to say a concept. A text says it when it has some term of each word."""

    words: tuple[str, ...]
    terms: tuple[frozenset[str], ...]
    weight: float


@dataclass(frozen=True, eq=False)
class Concept:
    """A kind of place, a fact, or else a word to find in names and texts."""

    typed: str
    wordings: tuple[Wording, ...]
    role: Role | None = None
    kinds: Mapping[Kind, float] = field(default_factory=dict)
    fact: Fact | None = None
    rank: int | None = None
    """About this many words are commoner than a plain word. It is None for a rare one."""
    unmet: float = 0.0
    """A place that lacks the concept keeps this share of its score. At 0 it is required."""
    line_terms: frozenset[str] = frozenset()
    """If there are any, only a stop of that line of public transport satisfies the concept."""
    line_ref: str = ""
    """This is the line's number as it was typed, if the kind of stop was asked for too."""

    @cached_property
    def rules(self) -> dict[Rule, float]:
        """Gives each rule that satisfies the concept its best weight, the lowest first."""
        weighed = []
        for one, weight in self.kinds.items():
            for rule in one.rules:
                weighed.append((rule, weight))
        for one, weight in self.kinds.items():
            refined = {own.required[0] for own in one.own_rules if len(own.required) > 1}
            for rule in one.second_best:
                share = UNREFINED_WEIGHT if rule.text in refined else SECOND_BEST_WEIGHT
                weighed.append((rule, weight * share))
        return dict(sorted(weighed, key=lambda pair: pair[1]))

    @cached_property
    def text_terms(self) -> frozenset[str]:
        terms: set[str] = set()
        for wording in self.wordings:
            terms.update(*wording.terms)
        return frozenset(terms)

    @cached_property
    def index_terms(self) -> frozenset[str]:
        """Whatever satisfies it has one of these."""
        if self.line_terms:
            return self.line_terms
        terms = {rule.term for rule in self.rules}
        if self.fact:
            terms = {self.fact.term}
        for wording in self.wordings:
            longest_word = max(wording.words, key=len)
            terms |= wording.terms[wording.words.index(longest_word)]
        return frozenset(terms)

    @cached_property
    def families(self) -> frozenset[str]:
        return frozenset(one.family for one in self.kinds)

    @cached_property
    def is_offered(self) -> bool:
        """Whether it is something that a place has, and not what it is."""
        return self.role in (Role.GOODS, Role.TERM) or any(one.is_cuisine for one in self.kinds)

    @cached_property
    def is_plain(self) -> bool:
        return not self.kinds and self.fact is None

    @cached_property
    def is_rare(self) -> bool:
        """Whether it is a plain word that is likelier a name than a part of a sentence."""
        return self.is_plain and (self.rank is None or self.rank >= MIN_RARE_RANK)

    @property
    def is_broad(self) -> bool:
        return bool(self.kinds) and all(one.broad for one in self.kinds)

    def label(self, language: str) -> str:
        if self.line_terms:
            return self.typed
        if self.role in (Role.KIND, Role.PRESET, Role.NEED):
            return next(iter(self.kinds)).label(language)
        return self.fact.label(language) if self.fact else self.typed

    def said_in(self, terms: Iterable[str]) -> float:
        """Returns the weight of the best wording that a text has."""
        held = self.text_terms.intersection(terms)
        if not held:
            return 0.0
        best = 0.0
        for wording in self.wordings:
            if not any(map(held.isdisjoint, wording.terms)):
                best = max(best, wording.weight)
        return best


def word_concept(word: str, joined: Iterable[str], languages: tuple[str, ...]) -> Concept:
    """`joined` has the word written together with its neighbours, as a name may have it."""
    if is_unspaced(word):
        pairs = _wording([word], languages, 1.0)
        in_latin = [Wording((word,), (frozenset({latin}),), 1.0) for latin in romanisations(word)]
        return Concept(word, (pairs, *in_latin), rank=word_rank(word, languages))
    terms = query_terms(word, languages).union(joined, other_script_terms(word))
    wordings = [Wording((word,), (terms,), 1.0)]
    for language in _related_endings():
        for related in _words_of_same_root(word, language):
            wordings.append(_wording([related], (language,), SAME_ROOT_WEIGHT))
    return Concept(word, tuple(wordings), rank=word_rank(word, languages))


def fact_concept(typed: str, fact: Fact, languages: tuple[str, ...]) -> Concept:
    wordings = []
    if fact.stated:
        wordings = _synonyms("facts", fact.id, languages, 1.0, bare=False)
    return Concept(typed, tuple(wordings), Role.FACT, fact=fact)


def with_fact_words(concept: Concept, languages: tuple[str, ...]) -> Concept:
    """Returns the concept with its fact's words, for a text that has no tags to affirm it."""
    if concept.fact is None or concept.wordings:
        return concept
    return replace(concept, wordings=tuple(_synonyms("facts", concept.fact.id, languages, 1.0)))


def kind_concept(typed: str, phrase: Phrase, languages: tuple[str, ...]) -> Concept:
    phrase = phrase.read_as(*KIND_ROLES)
    assert phrase.role
    own = _wording(phrase.words, (phrase.language or "en", "en"), 1.0)
    role, kinds = phrase.role, _kinds_meant(phrase)
    if role is Role.PRESET and phrase.meaning(Role.GOODS):  # Cake is more than a cuisine.
        role, kinds = Role.GOODS, _kinds_meant(phrase.read_as(Role.GOODS)) | kinds
    return meaning_concept(typed, role, kinds, languages, own)


def meaning_concept(
    typed: str, role: Role, kinds: Mapping[Kind, float], languages: tuple[str, ...], *own: Wording
) -> Concept:
    """Web pages have no tags, so the kind is also sought by what each language calls it."""
    best = next(iter(kinds))
    synonyms = []
    if role is not Role.GOODS and not best.broad:
        synonyms = _synonyms("kinds", best.id, languages, SYNONYM_WEIGHT)
    wordings = {one.words: one for one in (*synonyms, *own) if one.words}
    return Concept(typed, tuple(reversed(wordings.values())), role, kinds)


def ranked_kinds(ids: str) -> dict[Kind, float]:
    """Weighs the kinds of a list that has the best first."""
    known = [name for name in ids.split() if name in all_kinds()]
    return {kind(name): NEXT_KIND_FACTOR**number for number, name in enumerate(known)}


def _kinds_meant(phrase: Phrase) -> dict[Kind, float]:
    assert phrase.role
    kinds: dict[Kind, float] = {}
    cuisine_rules: set[Rule] = set()
    for ids in phrase.meaning(phrase.role)[:MAX_MEANINGS]:
        for one, weight in ranked_kinds(ids).items():
            kinds[one] = max(weight, kinds.get(one, 0))
            if one.is_cuisine:
                cuisine_rules |= one.rules
    # "Cuban" is a word of our Caribbean cuisine, but a preset means exactly that, and comes first.
    narrower = {}
    for preset in map(kind, phrase.meaning(Role.PRESET)):
        if preset.is_preset and preset.rules < cuisine_rules:
            narrower[preset] = 1.0
    if not narrower:
        return kinds
    return narrower | {one: weight * NEXT_KIND_FACTOR for one, weight in kinds.items()}


def _synonyms(
    table: str, key: str, languages: Iterable[str], weight: float, *, bare: bool = True
) -> list[Wording]:
    """Returns the first few phrases that each language lists for a kind or a fact."""
    wordings = []
    for language in languages:
        for phrase in search_words(language, table).get(key, "").split(",")[:MAX_SYNONYMS]:
            wording = _wording(words(phrase), (language, "en"), weight, bare=bare)
            if wording.words:
                wordings.append(wording)
    return wordings


def _wording(
    said: Sequence[str], languages: Iterable[str], weight: float, *, bare: bool = True
) -> Wording:
    sought = tuple(keywords(" ".join(said)))
    terms = tuple(query_terms(word, languages, bare=bare) for word in sought)
    return Wording(sought, terms, weight)


def _words_of_same_root(word: str, language: str) -> list[str]:
    """Returns "roofing" for "roofers", which the stemmer keeps apart."""
    singular = word.removesuffix(search_words(language, "query").get("plural_ending", ""))
    found = []
    for first, second in _related_endings()[language]:
        for ending, other_ending in ((first, second), (second, first)):
            root = singular.removesuffix(ending)
            if root != singular and len(root) >= MIN_ROOT_CHARS:
                found.append(root + other_ending)
    return found


@cache
def _related_endings() -> dict[str, list[tuple[str, str]]]:
    key = "query.related_endings"
    return {one: language_files.pairs(key, one) for one in language_files.values(key)}


def kinds_of(concepts: Iterable[Concept]) -> set[Kind]:
    kinds: set[Kind] = set()
    for concept in concepts:
        kinds.update(concept.kinds)
    return kinds


def families_of(concepts: Iterable[Concept]) -> set[str]:
    return {one.family for one in kinds_of(concepts)}

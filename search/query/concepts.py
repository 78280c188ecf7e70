"""One thing that a query asks for, and all that satisfies it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.functional import cached_property

from extractors.terms import is_stop_word, words
from search.query.facts import Fact
from search.query.kinds import Kind, all_kinds, kind
from search.query.languages import search_words
from search.query.lexicon import Role
from search.query.phrases import KIND_ROLES, Phrase
from search.query.reference import word_rank
from search.query.rules import Rule
from search.query.terms import query_terms

# How much each counts, where the kind and the words as typed count 1.
SYNONYM = 0.9
SAME_ROOT = 0.8
NEXT_BEST_KIND = 0.85
"""Of those that sell a thing or meet a need, each counts this share of the one before."""
SECOND_BEST = 0.55
UNREFINED = 0.7
"""A hairdresser may well be a barber: mappers seldom say."""
COMMON_RANK = 5000
MOST_SYNONYMS, MOST_LOOSE_KINDS = 2, 4
# "Roofer" should find "roofing", which Snowball leaves apart.
_DOER_AND_TRADE = (("er", "ing"), ("or", "ing"), ("ist", "y"), ("pher", "phy"))
_SHORTEST_ROOT = 4


class Wording(NamedTuple):
    """A way to say it. A text has it when it has some term of each word."""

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
    """Of a plain word: about how many are commoner. None if it is rare."""
    unmet: float = 0.0
    """The share of its score that a place keeps without it. At 0 it is required."""

    @cached_property
    def rules(self) -> dict[Rule, float]:
        weighed = [(weight, each) for one, weight in self.kinds.items() for each in one.rules]
        for one, weight in self.kinds.items():
            refined = {own.required[0] for own in one.own_rules if len(own.required) > 1}
            weighed += [
                (weight * (UNREFINED if each.text in refined else SECOND_BEST), each)
                for each in one.second_best
            ]
        return {each: weight for weight, each in sorted(weighed, key=lambda pair: pair[0])}

    @cached_property
    def text_terms(self) -> frozenset[str]:
        return frozenset().union(*(terms for wording in self.wordings for terms in wording.terms))

    @cached_property
    def index_terms(self) -> frozenset[str]:
        """Whatever satisfies it has one of these."""
        return self.terms_above(0)

    def terms_above(self, least_weight: float) -> frozenset[str]:
        longest = (
            max(zip(w.words, w.terms, strict=True), key=lambda p: len(p[0]))[1]
            for w in self.wordings
        )
        tagged = (
            [self.fact.term]
            if self.fact
            else [each.term for each, weight in self.rules.items() if weight > least_weight]
        )
        return frozenset(tagged).union(*longest)

    @cached_property
    def families(self) -> frozenset[str]:
        return frozenset(one.family for one in self.kinds)

    @cached_property
    def is_offered(self) -> bool:
        """Whether it is something that a place has, and not what it is."""
        return self.role in (Role.GOODS, Role.TERM) or any(one.is_cuisine for one in self.kinds)

    @property
    def is_plain(self) -> bool:
        return not self.kinds and self.fact is None

    @property
    def is_rare(self) -> bool:
        """Whether it is a plain word that is likelier a name than a part of a sentence."""
        return self.is_plain and (self.rank is None or self.rank >= COMMON_RANK)

    @property
    def is_broad(self) -> bool:
        return bool(self.kinds) and all(one.broad for one in self.kinds)

    def label(self, language: str) -> str:
        if self.role in (Role.KIND, Role.PRESET, Role.NEED):
            return next(iter(self.kinds)).label(language)
        return self.fact.label(language) if self.fact else self.typed

    def said_in(self, terms: Iterable[str]) -> float:
        """The weight of the best wording that a text has."""
        held = self.text_terms.intersection(terms)
        said = (w.weight for w in self.wordings if all(not held.isdisjoint(t) for t in w.terms))
        return max(said, default=0.0) if held else 0.0


def word_concept(word: str, joined: Iterable[str], languages: tuple[str, ...]) -> Concept:
    """`joined` has it written together with its neighbours, as a name may."""
    own = Wording((word,), (query_terms(word, languages).union(joined),), 1.0)
    related = (_wording([other], ("en",), SAME_ROOT) for other in _same_root(word))
    return Concept(word, (own, *related), rank=word_rank(word, languages))


def fact_concept(typed: str, fact: Fact, languages: tuple[str, ...]) -> Concept:
    wordings = [
        _wording(words(phrase), (language, "en"), 1.0, bare=False)
        for language in (languages if fact.stated else ())
        for phrase in search_words(language, "facts").get(fact.id, "").split(",")[:MOST_SYNONYMS]
    ]
    return Concept(typed, tuple(one for one in wordings if one.words), Role.FACT, fact=fact)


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
    synonyms = [
        _wording(words(phrase), (language, "en"), SYNONYM)
        for language in (() if role is Role.GOODS or best.broad else languages)
        for phrase in search_words(language, "kinds").get(best.id, "").split(",")[:MOST_SYNONYMS]
    ]
    wordings = {one.words: one for one in (*synonyms, *own) if one.words}
    return Concept(typed, tuple(reversed(wordings.values())), role, kinds)


def ranked_kinds(ids: str) -> dict[Kind, float]:
    known = (name for name in ids.split() if name in all_kinds())
    return {kind(name): NEXT_BEST_KIND**number for number, name in enumerate(known)}


def _kinds_meant(phrase: Phrase) -> dict[Kind, float]:
    assert phrase.role
    meanings = phrase.meaning(phrase.role)
    kinds: dict[Kind, float] = {}
    for ids in meanings[:MOST_LOOSE_KINDS]:
        for one, weight in ranked_kinds(ids).items():
            kinds[one] = max(weight, kinds.get(one, 0))
    # Our "Caribbean" is also called Cuban, but a preset has just that.
    within = frozenset().union(*(one.rules for one in kinds if one.is_cuisine))
    presets = [kind(name) for name in phrase.meaning(Role.PRESET)]
    if narrower := [one for one in presets if one.is_preset and one.rules < within]:
        return dict.fromkeys(narrower, 1.0) | {one: w * NEXT_BEST_KIND for one, w in kinds.items()}
    return kinds


def _wording(
    said: Sequence[str], languages: Iterable[str], weight: float, *, bare: bool = True
) -> Wording:
    telling = tuple(word for word in said if not is_stop_word(word))
    return Wording(telling, tuple(query_terms(w, languages, bare=bare) for w in telling), weight)


def _same_root(word: str) -> list[str]:
    word = word.removesuffix("s")
    return [
        word.removesuffix(ending) + other
        for pair in _DOER_AND_TRADE
        for ending, other in (pair, pair[::-1])
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_ROOT
    ]

"""A clause: the kinds, facts and words that must all hold of one place, or else its name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from search.query.concepts import (
    Concept,
    with_fact_words,
    word_concept,
)
from search.query.kinds import kind
from search.query.lexicon import Role
from search.query.names import literal_name_key
from search.query.reference import Brand, brands
from search.query.sentence import tokens_of

# A place that lacks something which is only preferred keeps this share of its score.
WITHOUT_BROAD_KIND = 0.75
WITHOUT_COMMON_WORD = 0.85
"""This is for cheese that is not said to be blue."""
WITHOUT_USUAL_KIND = 0.45
"""This is for a vegan shoe shop, when "vegan" is all that was typed."""


class Naming(Enum):
    """How likely the words are to be a name."""

    UNLIKELY = auto()
    """They are a kind's or a fact's own: "pharmacy"."""
    POSSIBLE = auto()
    """They mean something, but so do many names: "boots", "book club"."""
    LIKELY = auto()


@dataclass(frozen=True)
class Query:
    """One clause of a reading. Without concepts, it asks only for a name."""

    text: str
    """These are its words as they were typed."""
    languages: tuple[str, ...]
    concepts: tuple[Concept, ...]
    naming: Naming = Naming.LIKELY
    language: str = "en"
    """This is the language of its words, as far as they tell."""
    names: tuple[str, ...] = ()
    """A place may be called `text`, or all that was typed, as in "24 Hour Fitness"."""
    unfinished: bool = False
    """This is true if the last word may be cut short."""
    verbatim: bool = False
    """This is true if a name must have even the small words: "Liberty or Death"."""

    @property
    def is_any_place(self) -> bool:
        return not (self.text or self.concepts or self.names)

    @property
    def words(self) -> list[str]:
        """Returns the first wording of each concept, which need not be what was typed."""
        found: list[str] = []
        for concept in self.concepts:
            if concept.wordings:
                found += concept.wordings[0].words
        return found

    @property
    def text_terms(self) -> frozenset[str]:
        return frozenset().union(*(concept.text_terms for concept in self.concepts))

    @property
    def required(self) -> list[Concept]:
        return [concept for concept in self.concepts if not concept.unmet]

    @property
    def plain(self) -> list[Concept]:
        """Returns the concepts that are only words to seek."""
        return [concept for concept in self.concepts if concept.is_plain]

    @property
    def facts(self) -> list[Concept]:
        return [concept for concept in self.concepts if concept.fact]

    @property
    def kinds(self) -> list[Concept]:
        """Returns the concepts that were typed as a kind, goods or a need."""
        return [concept for concept in self.concepts if concept.kinds and concept.typed]

    def chain(self, country_code: str | None = None) -> Brand | None:
        """Returns the chain that goes by these words."""
        return next(iter(brands(literal_name_key(self.text), country_code)), None)

    @property
    def is_half_understood(self) -> bool:
        """Returns whether it has goods, and passes over other words: "store my suitcase"."""
        if self.naming is Naming.UNLIKELY or len(self.concepts) == len(self.required):
            return False
        return all(concept.role is Role.GOODS for concept in self.required)

    def cut_short(self) -> "Query":
        """Reads its last word as the beginning of a name's, whatever it means by itself."""
        last = word_concept(tokens_of(self.text)[-1].word, (), self.languages)
        concepts = (*self.required[:-1], last)
        return replace(self, concepts=concepts, naming=Naming.LIKELY, unfinished=True)

    def for_posts(self) -> "Query":
        """Returns the clause with its facts sought as words, which are all that a post has."""
        concepts = [with_fact_words(concept, self.languages) for concept in self.concepts]
        return replace(self, concepts=tuple(concepts))

    def having(self, concepts: Sequence[Concept]) -> "Query":
        """Returns a clause of other concepts, which is no name."""
        return replace(self, concepts=weighed(concepts), names=(), naming=Naming.UNLIKELY)


def name_clause(text: str, languages: tuple[str, ...], *, verbatim: bool = False) -> Query:
    return Query(text, languages, (), language=languages[0], names=(text,), verbatim=verbatim)


def concept_clause(text: str, languages: tuple[str, ...], concept: Concept) -> Query:
    return Query(text, languages, (concept,), Naming.UNLIKELY, languages[0])


def weighed(concepts: Sequence[Concept]) -> tuple[Concept, ...]:
    """Makes broad kinds only preferred, and adds the kinds that a lone fact suggests."""
    concepts = [concept for concept in concepts if concept.typed]
    kinds = [concept for concept in concepts if concept.kinds]
    if not all(concept.is_broad for concept in kinds):
        has_goods = any(concept.role is Role.GOODS for concept in kinds)
        return tuple(replace(one, unmet=_unmet(one, has_goods)) for one in concepts)
    if all(concept.fact for concept in concepts):
        for concept in concepts:
            if concept.fact and concept.fact.alone:
                usual = dict.fromkeys(map(kind, concept.fact.alone), 1.0)
                return (*concepts, Concept("", (), Role.KIND, usual, unmet=WITHOUT_USUAL_KIND))
    return tuple(replace(concept, unmet=0.0) for concept in concepts)


def _unmet(concept: Concept, beside_goods: bool) -> float:
    if beside_goods and concept.is_plain and not concept.is_rare:
        return WITHOUT_COMMON_WORD
    return WITHOUT_BROAD_KIND * concept.is_broad

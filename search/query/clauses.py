"""A clause: the kinds, facts and words that must all hold of one place, or else its name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from search.query.concepts import (
    MIN_RARE_RANK,
    Concept,
    fact_concept,
    kind_concept,
    word_concept,
)
from search.query.facts import all_facts
from search.query.kinds import kind
from search.query.lexicon import Role
from search.query.names import spellings
from search.query.phrases import KIND_ROLES, Phrase, phrases_in
from search.query.reference import brands, word_rank
from search.query.sentence import Sentence, tokens_of
from search.query.spans import Mark, Span

MAX_PLAIN_WORDS = 8
EVERYDAY_RANK = 500
"""In a sentence that names a kind, words as common as this only make it a sentence."""
MIN_IDLE_WORDS_IN_SENTENCE = 2

# A place that lacks something which is only preferred keeps this share of its score.
WITHOUT_BROAD_KIND = 0.75
WITHOUT_COMMON_WORD = 0.85
"""This is for cheese that is not said to be blue."""
WITHOUT_USUAL_KIND = 0.45
"""This is for a vegan shoe shop, when "vegan" is all that was typed."""

_SURE_ROLES = (Role.KIND, Role.PRESET, Role.GOODS, Role.NEED, Role.FACT)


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
    def words(self) -> list[str]:
        """Returns the words to highlight."""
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

    def having(self, concepts: Sequence[Concept]) -> "Query":
        """Returns a clause of other concepts, which is no name."""
        return replace(self, concepts=_weighed(concepts), names=(), naming=Naming.UNLIKELY)


def name_clause(text: str, languages: tuple[str, ...], *, verbatim: bool = False) -> Query:
    return Query(text, languages, (), language=languages[0], names=(text,), verbatim=verbatim)


def concept_clause(text: str, languages: tuple[str, ...], concept: Concept) -> Query:
    return Query(text, languages, (concept,), Naming.UNLIKELY, languages[0])


def make_clause(sentence: Sentence, group: Sequence[Span], cover: Sequence[Span]) -> Query:
    """Returns the clause of some spans. The rest of the cover shows what sort of text it is."""
    languages = sentence.languages
    around = [span for span in cover if span not in group]
    phrases = phrases_in(group)
    asked = _asked(phrases, around, languages)
    ready = {}
    for span in group:
        if isinstance(span.meaning, Concept):
            ready[tuple(span.positions)] = span.meaning
    kept = set().union(*ready, *(phrase.positions for phrase in asked))

    is_alone = not any(phrases_in(around)) and not any(span.meaning is Mark.NOT for span in around)
    is_chain = is_alone and bool(brands("".join(sentence.words), None))  # "Best Western"
    text = sentence.text if is_chain else _text_of(sentence, kept, around)
    # "The Library", "Good Food", "Subway"
    is_title = is_chain or (is_alone and len(sentence.words) == 2 and _is_bare(kept, around))
    naming = _naming(asked, is_title)
    names = [text, sentence.text] if is_alone else [text]
    passed_over = [
        one.positions[0] for one in phrases if _is_unknown(one) and one.positions[0] not in kept
    ]
    if passed_over and naming is not Naming.LIKELY:
        # A name would have those words too: "my hair is too long" is no salon called Hair.
        naming, names[0] = Naming.LIKELY, _text_of(sentence, kept.union(passed_over), around)
    return Query(
        text=text,
        languages=languages,
        concepts=_weighed([*ready.values(), *_concepts(asked, sentence)]),
        naming=naming,
        language=next((phrase.language for phrase in asked if phrase.language), languages[0]),
        names=tuple(dict.fromkeys(names)),
    )


def _is_bare(kept: set[int], around: Sequence[Span]) -> bool:
    return len(kept) == 1 and all(span.meaning in (Mark.SMALL, Mark.FILLER) for span in around)


def _text_of(sentence: Sentence, kept: set[int], around: Sequence[Span]) -> str:
    """Returns the words that count, with the small words between them."""
    small = set()
    for span in around:
        if span.meaning in (Mark.SMALL, Mark.AND, Mark.BUT):
            small.update(span.positions)
    if len(kept) + len(small) == len(sentence.words):
        return sentence.text
    start = min(kept)
    if sentence.gap_before(start) == "&":  # "A&W"
        start -= 1
    return sentence.excerpt(kept | small.intersection(range(start, max(kept))))


def _asked(
    phrases: list[Phrase], around: Sequence[Span], languages: tuple[str, ...]
) -> list[Phrase]:
    """Returns the phrases that say what is wanted, each in the one role that it has here."""
    telling = [phrase for phrase in phrases if phrase.role is not Role.PADDING]
    if not any(phrase.role in _SURE_ROLES for phrase in phrases):
        if telling and any(span.meaning is Mark.FILLER for span in around):
            return telling
        # Padding may be a part of a name: "Best Friends".
        return [_as_word(phrase, Role.PADDING) for phrase in phrases]

    idle = [span for span in around if not phrases_in([span])]
    idle_words = len(phrases) - len(telling) + sum(len(span.positions) for span in idle)
    min_rank = 0
    if any(phrase.role is Role.NEED for phrase in telling):
        min_rank = MIN_RARE_RANK
    elif idle_words >= MIN_IDLE_WORDS_IN_SENTENCE:
        min_rank = EVERYDAY_RANK
    if min_rank and any(phrase.role is Role.KIND and phrase.exact for phrase in telling):
        telling = [phrase for phrase in telling if not _is_chance_word(phrase, languages)]
    # A preset's related word says nothing beside a kind of our own.
    asked = [
        _as_word(one, Role.TERM) for one in telling if not _is_common(one, min_rank, languages)
    ]
    has_kind = any(one.role in KIND_ROLES and not one.meaning(Role.FACT) for one in asked)
    return [_as_fact_or_kind(phrase, has_kind) for phrase in asked]


def _as_word(phrase: Phrase, role: Role) -> Phrase:
    """Takes away the phrase's meanings if it has this role."""
    return replace(phrase, meanings=()) if phrase.role is role else phrase


def _is_unknown(phrase: Phrase) -> bool:
    return phrase.role in (None, Role.TERM)


def _is_common(phrase: Phrase, min_rank: int, languages: tuple[str, ...]) -> bool:
    rank = word_rank(phrase.words[0], languages)
    return _is_unknown(phrase) and rank is not None and rank < min_rank


def _is_chance_word(phrase: Phrase, languages: tuple[str, ...]) -> bool:
    """Returns True for an everyday word that is also listed, as "still" is for a distillery."""
    if len(phrase.words) > 1 or (phrase.exact and phrase.role in (Role.KIND, Role.FACT)):
        return False
    return _is_common(replace(phrase, meanings=()), EVERYDAY_RANK, languages)


def _as_fact_or_kind(phrase: Phrase, has_kind: bool) -> Phrase:
    """Reads "underground" as a fact of a car park, and alone as a railway."""
    facts = phrase.meaning(Role.FACT)
    if not facts:
        return phrase
    is_goods = phrase.meaning(Role.GOODS, Role.NEED) and not all_facts()[facts[0]].stated
    if (phrase.meaning(Role.KIND) or is_goods) and not has_kind:
        return phrase.read_as(*KIND_ROLES)
    return phrase.read_as(Role.FACT)


def _concepts(asked: Sequence[Phrase], sentence: Sentence) -> Iterator[Concept]:
    languages = sentence.languages
    plain_words = 0
    for phrase in asked:
        typed = phrase.words[0] if phrase.is_part else sentence.excerpt(phrase.positions)
        if phrase.role is Role.FACT:
            yield fact_concept(typed, all_facts()[phrase.meanings[0].meaning], languages)
        elif phrase.role in KIND_ROLES:
            yield kind_concept(typed, phrase, languages)
        elif plain_words < MAX_PLAIN_WORDS:
            plain_words += len(phrase.words)
            for word in phrase.words:
                concept = word_concept(word, _joined(word, phrase, sentence), languages)
                yield replace(concept, typed=typed)


def _joined(word: str, phrase: Phrase, sentence: Sentence) -> tuple[str, ...]:
    """Returns the word as a name may have it: joined to a neighbour, or abbreviated."""
    if phrase.is_part:
        return ()
    at = phrase.positions[0]
    around = sentence.words[max(0, at - 1) : at + 2]
    return ("".join(around[:2]), "".join(around[-2:]), *spellings(word)[-1])


def _weighed(concepts: Sequence[Concept]) -> tuple[Concept, ...]:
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


def _naming(asked: Sequence[Phrase], is_title: bool) -> Naming:
    if any(map(_is_unknown, asked)):
        return Naming.LIKELY
    if is_title or len(asked) > 1:
        return Naming.POSSIBLE
    for phrase in asked:
        if phrase.role not in (Role.KIND, Role.FACT) or not phrase.exact:
            return Naming.POSSIBLE
        is_long_kind = phrase.role is Role.KIND and len(phrase.words) > 1
        if is_long_kind and kind(phrase.meanings[0].meaning).landmark:  # "Market Square"
            return Naming.POSSIBLE
    return Naming.UNLIKELY

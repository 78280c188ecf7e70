"""Reads the typed words once, into what is wanted, with which facts, and when."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from search.query.concepts import (
    MIN_RARE_RANK,
    Concept,
    fact_concept,
    kind_concept,
    meaning_concept,
    ranked_kinds,
    word_concept,
)
from search.query.facts import all_facts
from search.query.kinds import kind
from search.query.lexicon import Role
from search.query.names import spellings
from search.query.phrases import KIND_ROLES, Phrase, excerpt, find_phrases
from search.query.reference import brands, word_rank
from search.query.sentence import TypedWord, tokens_of
from search.query.times import When, time_asked

MOST_CONCEPTS = 8
OPEN_PLACES = "meal cafe groceries bar"
"""What is meant by a time alone: "open now"."""
EVERYDAY_RANK = 500
"""In a sentence that names a kind, words as common as this only make it a sentence."""
SENTENCE_WORDS = 2
WITHOUT_BROAD_KIND = 0.75
WITHOUT_COMMON_WORD = 0.85
"""Cheese that is not said to be blue."""
WITHOUT_USUAL_KIND = 0.45
"""A vegan shoe shop, when "vegan" is all that was typed."""


class Naming(Enum):
    """How likely the words are to be a name."""

    UNLIKELY = auto()
    """They are a kind's or a fact's own: "pharmacy"."""
    POSSIBLE = auto()
    """They mean something, but so do many names: "boots", "book club"."""
    LIKELY = auto()


@dataclass(frozen=True)
class Query:
    text: str
    """What was typed, without the time and phrases such as "near me"."""
    languages: tuple[str, ...]
    concepts: tuple[Concept, ...]
    when: When | None = None
    when_typed: str = ""
    naming: Naming = Naming.LIKELY
    language: str = "en"
    """That of its words, as far as they tell."""
    names: tuple[str, ...] = ()
    """What a place may be called: `text`, and all that was typed, as in "24 Hour Fitness"."""
    unfinished: bool = False
    """Whether the last word may be cut short."""
    corrected: bool = False
    """Whether `text` is another spelling than was typed."""
    dropped: tuple[str, ...] = ()
    """What was typed too, and is done without."""

    @property
    def words(self) -> list[str]:
        """Those to highlight."""
        return [
            word for one in self.concepts for wording in one.wordings[:1] for word in wording.words
        ]

    @property
    def text_terms(self) -> frozenset[str]:
        return frozenset().union(*(concept.text_terms for concept in self.concepts))

    @property
    def required(self) -> list[Concept]:
        return [concept for concept in self.concepts if not concept.unmet]

    @property
    def is_half_understood(self) -> bool:
        """Whether goods were found in it, and other words passed over: "store my suitcase"."""
        is_goods = all(concept.role is Role.GOODS for concept in self.required)
        return (
            is_goods
            and self.naming is not Naming.UNLIKELY
            and len(self.concepts) > len(self.required)
        )

    def cut_short(self) -> "Query":
        """With its last word as the beginning of a name's, whatever it means by itself."""
        last = word_concept(tokens_of(self.text)[-1].word, (), self.languages)
        return replace(
            self, concepts=(*self.required[:-1], last), naming=Naming.LIKELY, unfinished=True
        )

    def having(self, concepts: Sequence[Concept]) -> "Query":
        """Another reading, which is no name."""
        return replace(self, concepts=_weighed(concepts), names=(), naming=Naming.UNLIKELY)


@lru_cache(maxsize=2000)
def parse_query(text: str, languages: tuple[str, ...], halves: bool = False) -> Query:
    """`halves` also parts the compounds of which only one half is known, as many names are."""
    tokens = tokens_of(text)
    typed = tuple(token.word for token in tokens)
    phrases = list(find_phrases(typed, languages, halves))
    when, timely = time_asked(typed, phrases, languages)
    asked = _asked([p for p in phrases if timely.isdisjoint(p.positions)], len(typed), languages)
    if not asked and when and len(typed) > 1:
        open_late = meaning_concept(text, Role.NEED, ranked_kinds(OPEN_PLACES), languages)
        return Query(text, languages, (open_late,), when, text, Naming.UNLIKELY, languages[0])
    if not asked:  # Nothing but "nearest" or "open", which may then be a name.
        when, timely = None, set()
        asked = [Phrase((at,), (word,)) for at, word in enumerate(typed)]
    kept = {at for phrase in asked for at in phrase.positions}
    idle = {at for p in phrases for at in p.positions} - kept | timely
    span = [at for at in range(min(kept, default=0), max(kept, default=-1) + 1) if at not in idle]
    is_chain = brands("".join(typed), None)  # "Best Western"
    wanted = excerpt(text, tokens, span) if idle and not is_chain else text
    concepts = _concepts(asked[:MOST_CONCEPTS], text, tokens, languages)
    passed_over = any(
        p.role in (None, Role.TERM) and p.positions[0] in idle - timely for p in phrases
    )
    # "The Library", "Good Food", "Subway"
    is_title = bool(is_chain) or (len(typed) == 2 and len(kept) == 1 and not timely)
    return Query(
        text=wanted,
        languages=languages,
        concepts=_weighed(list(concepts)),
        when=when,
        when_typed=excerpt(text, tokens, sorted(timely)),
        naming=_naming(asked, passed_over, is_title),
        language=next((phrase.language for phrase in asked if phrase.language), languages[0]),
        names=tuple(dict.fromkeys([wanted, text])),
    )


def _asked(phrases: list[Phrase], count: int, languages: tuple[str, ...]) -> list[Phrase]:
    """The phrases that say what is wanted, each in the one role that it has here."""
    rest = [phrase for phrase in phrases if phrase.role is not Role.FILLER]
    if not any(phrase.role in (*KIND_ROLES[:-1], Role.FACT) for phrase in rest):
        named = [replace(p, meanings=()) if p.role is Role.PADDING else p for p in rest]
        is_sentence = len(rest) < len(phrases) and any(p.role is not Role.PADDING for p in rest)
        return [p for p in rest if p.role is not Role.PADDING] if is_sentence else named
    rest = [phrase for phrase in rest if phrase.role not in (Role.PADDING, Role.TIME)]
    if any(phrase.role is Role.NEED for phrase in rest):
        rest = [phrase for phrase in rest if not _is_common(phrase, MIN_RARE_RANK, languages)]
    elif count - sum(len(phrase.positions) for phrase in rest) >= SENTENCE_WORDS:
        rest = [phrase for phrase in rest if not _is_common(phrase, EVERYDAY_RANK, languages)]
    # A preset's loose word says nothing beside a kind of our own.
    rest = [replace(p, meanings=()) if p.role is Role.TERM else p for p in rest]
    has_kind = any(p.role in KIND_ROLES and not p.meaning(Role.FACT) for p in rest)
    return [_as_fact_or_kind(phrase, has_kind) for phrase in rest]


def _is_common(phrase: Phrase, worst_rank: int, languages: tuple[str, ...]) -> bool:
    rank = word_rank(phrase.words[0], languages)
    return phrase.role in (None, Role.TERM) and rank is not None and rank < worst_rank


def _as_fact_or_kind(phrase: Phrase, has_kind: bool) -> Phrase:
    """ "Underground" is a fact of a car park, and alone a railway."""
    if not (facts := phrase.meaning(Role.FACT)):
        return phrase
    is_kind = phrase.meaning(Role.KIND) or (
        phrase.meaning(Role.GOODS, Role.NEED) and not all_facts()[facts[0]].stated
    )
    return phrase.read_as(*KIND_ROLES) if is_kind and not has_kind else phrase.read_as(Role.FACT)


def _concepts(
    asked: Sequence[Phrase], text: str, tokens: Sequence[TypedWord], languages: tuple[str, ...]
) -> Iterator[Concept]:
    for phrase in asked:
        at = phrase.positions[0]
        typed = phrase.words[0] if phrase.is_part else excerpt(text, tokens, phrase.positions)
        if phrase.role is Role.FACT:
            yield fact_concept(typed, all_facts()[phrase.meanings[0].meaning], languages)
        elif phrase.role in KIND_ROLES:
            yield kind_concept(typed, phrase, languages)
        else:
            around = [token.word for token in tokens[max(0, at - 1) : at + 2]]
            for word in phrase.words:
                joined = ("".join(around[:2]), "".join(around[-2:]), *spellings(word)[-1])
                yield replace(
                    word_concept(word, () if phrase.is_part else joined, languages), typed=typed
                )


def _weighed(concepts: Sequence[Concept]) -> tuple[Concept, ...]:
    """Kinds that say little are only preferred, as are those that a lone fact suggests."""
    concepts = [concept for concept in concepts if concept.typed]
    kinds = [concept for concept in concepts if concept.kinds]
    if not all(concept.is_broad for concept in kinds):
        is_goods = any(concept.role is Role.GOODS for concept in kinds)
        return tuple(replace(c, unmet=_unmet(c, is_goods)) for c in concepts)
    usual = next((c.fact.alone for c in concepts if c.fact and c.fact.alone), ())
    if usual and all(concept.fact for concept in concepts):
        suggested = dict.fromkeys(map(kind, usual), 1.0)
        return (*concepts, Concept("", (), Role.KIND, suggested, unmet=WITHOUT_USUAL_KIND))
    return tuple(replace(c, unmet=0.0) if c.unmet else c for c in concepts)


def _unmet(concept: Concept, beside_goods: bool) -> float:
    if beside_goods and concept.is_plain and not concept.is_rare:
        return WITHOUT_COMMON_WORD
    return WITHOUT_BROAD_KIND * concept.is_broad


def _naming(asked: Sequence[Phrase], passed_over: bool, is_title: bool) -> Naming:
    if passed_over or any(phrase.role in (None, Role.TERM) for phrase in asked):
        return Naming.LIKELY
    is_own = len(asked) == 1 and asked[0].role in (Role.KIND, Role.FACT) and asked[0].exact
    if is_own and asked[0].role is Role.KIND and len(asked[0].words) > 1:
        is_own = not kind(asked[0].meanings[0].meaning).landmark  # "Market Square"
    return Naming.UNLIKELY if is_own and not is_title else Naming.POSSIBLE

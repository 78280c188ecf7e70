"""Does without parts of a reading that found nothing. The main kind and every exclusion stay."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from math import inf
from typing import NamedTuple

from search.query.clauses import Query
from search.query.concepts import Concept, families_of
from search.query.emphasis import emphases
from search.query.languages import search_words
from search.query.lexicon import Role
from search.query.phrases import MAX_KEYWORDS
from search.query.reading import Reading
from search.query.sentence import Sentence
from search.query.spans import COSTS


class _Standing(IntEnum):
    """The concept that stands highest is its clause's head."""

    IDLE_WORD = auto()
    FACT = auto()
    NAME = auto()
    ONE_WORD_NEED = auto()
    """It is often there by chance: "party"."""
    KIND = auto()
    NEED = auto()


class _Part(NamedTuple):
    typed: str
    doubt: str


def loosened(reading: Reading) -> Iterator[Reading]:
    """Yields readings without one part, and without more and more."""
    words, others = _spare_parts(reading)
    common = [part for part in words if part.doubt == "without_common_word"]
    choices = [common, words, _all_but_the_diet(reading)]
    # A sentence's plain words go together, since one might match by chance.
    if len(reading.sentence.words) <= MAX_KEYWORDS:
        for word in words:
            choices.append([word])
    for count, part in enumerate(others, 1):
        choices += [[part], [*words, part], [*words, *others[:count]]]
    for gone in dict.fromkeys(map(tuple, choices)):
        if gone:
            yield _without(reading, gone)
    refs = [concept.line_ref for concept in reading.concepts if concept.line_ref]
    if refs:
        wanted = tuple(map(_on_any_line, reading.wanted))
        looser = replace(reading, wanted=wanted, dropped=(*reading.dropped, *refs))
        yield looser.doubting("loosened", "without_line")


def _on_any_line(clause: Query) -> Query:
    return clause.having([replace(one, line_terms=frozenset()) for one in clause.concepts])


def _all_but_the_diet(reading: Reading) -> list[_Part]:
    """Where no burger is halal, other halal food comes before other burgers."""
    has_diet, rest = False, []
    for concept in reading.concepts:
        if concept.fact and concept.fact.essential and concept.fact.stated:
            has_diet = True
        elif concept.typed:
            rest.append(_Part(concept.typed, _doubt(concept)))
    if has_diet and "food" in families_of(reading.concepts):
        return rest
    return []


def _spare_parts(reading: Reading) -> tuple[list[_Part], list[_Part]]:
    """Returns the plain words that may go, and the other parts with the cheapest first."""
    words, others = [], []
    emphasis = emphases(reading)
    for clause in reading.wanted:
        for concept in _spare_concepts(clause, emphasis):
            if concept.is_plain or concept.role is Role.TERM:
                words.append(_Part(concept.typed, _doubt(concept)))
            else:
                others.append(_Part(concept.typed, _doubt(concept)))
    if reading.when and not reading.is_name:
        others.append(_Part(reading.when_typed, "without_time"))
    others.sort(key=lambda part: COSTS[part.doubt])
    return list(dict.fromkeys(words)), list(dict.fromkeys(others))


def _doubt(concept: Concept) -> str:
    if concept.fact and concept.fact.essential:
        return "without_essential_fact"
    if concept.fact and concept.fact.stated:
        return "without_telling_fact"
    if concept.fact:
        return "without_fact"
    if _is_kind(concept):
        return "without_kind"
    if concept.is_rare:
        return "without_rare_word"
    return "without_common_word"


def _is_kind(concept: Concept) -> bool:
    return bool(concept.kinds) and concept.role is not Role.TERM


def _spare_concepts(clause: Query, emphasis: dict[str, int]) -> Iterator[Concept]:
    """Yields all but the head, the least important first."""
    if not clause.required:
        return

    def importance(concept: Concept) -> tuple[bool, int, tuple[_Standing, float]]:
        is_kind = _is_kind(concept)
        return is_kind, is_kind * emphasis.get(concept.typed, 0), _importance(concept, clause)

    *others, head = sorted(clause.required, key=importance)
    for concept in dict.fromkeys([*others, *clause.plain]):
        if concept.typed != head.typed and (not concept.is_plain or _stands_without(head, concept)):
            yield concept


def _stands_without(head: Concept, word: Concept) -> bool:
    if head.is_plain:  # Half a name is another name, unless that half is an everyday word.
        return head.rank is None and not word.is_rare
    return not (head.is_broad and head.families == {"shop"})  # Just any shop is no answer.


def _importance(concept: Concept, clause: Query) -> tuple[_Standing, float]:
    position = clause.concepts.index(concept)
    if concept.fact:
        return _Standing.FACT, concept.fact.essential + concept.fact.stated - position / 100
    if not _is_kind(concept):
        rarity: float = concept.rank or 0
        if concept.is_plain and concept.rank is None:
            rarity = inf
        has_telling_fact = any(one.fact and one.fact.alone for one in clause.facts)
        if any(map(_is_kind, clause.required)) or (has_telling_fact and not concept.is_rare):
            return _Standing.IDLE_WORD, rarity
        return _Standing.NAME, rarity
    # A kind that was asked for first stays: "a cafe where I can charge my phone".
    if concept.role is Role.NEED and " " in concept.typed and clause.kinds[0].role is not Role.KIND:
        return _Standing.NEED, position
    if concept.role is Role.NEED:
        return _Standing.ONE_WORD_NEED, position
    if _is_head_last(clause):
        return _Standing.KIND, position
    return _Standing.KIND, -position


def _is_head_last(clause: Query) -> bool:
    """Returns True for "museum cafe", and False for "cafe in a museum" and "café librairie"."""
    words = Sentence(clause.text, clause.languages)
    is_compound = len(words.words) <= MAX_KEYWORDS and not words.small and "," not in clause.text
    return is_compound and not search_words(clause.language, "query").get("head_first")


def _without(reading: Reading, gone: Sequence[_Part]) -> Reading:
    typed, doubts = [], ["loosened"]
    for part in gone:
        typed.append(part.typed)
        doubts.append(part.doubt)
    wanted = []
    for clause in reading.wanted:
        looser = _clause_without(clause, typed)
        wanted.append(looser)
        if looser is not clause and len(looser.plain) == len(looser.concepts):
            doubts.append("half_a_name")
    if "without_time" in doubts:
        reading = replace(reading, when=None)
    dropped = tuple(dict.fromkeys([*reading.dropped, *typed]))
    return replace(reading, wanted=tuple(wanted), dropped=dropped).doubting(*doubts)


def _clause_without(clause: Query, typed: Sequence[str]) -> Query:
    """Returns the same clause if it has none of the words, or nothing else."""
    own = [concept for concept in clause.concepts if concept.typed]
    rest = [concept for concept in own if concept.typed not in typed]
    if rest and rest != own:
        return clause.having(rest)
    return clause

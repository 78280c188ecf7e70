"""Does without parts of a reading that found nothing. The main kind and every exclusion stay."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from search.query.clauses import Query
from search.query.concepts import Concept
from search.query.languages import search_words
from search.query.lexicon import Role
from search.query.reading import Reading
from search.query.sentence import Sentence
from search.query.spans import COSTS

MAX_KEYWORDS = 4
"""More typed words make a sentence, whose plain words go together: one might match by chance."""


class _Part(NamedTuple):
    typed: str
    doubt: str


def loosened(reading: Reading) -> Iterator[Reading]:
    """Yields readings without one part, and without more and more."""
    words, others = _spare_parts(reading)
    common = [part for part in words if part.doubt == "without_common_word"]
    choices = [common, words]
    if len(reading.sentence.words) <= MAX_KEYWORDS:
        choices += [[word] for word in words]
    for count, part in enumerate(others, 1):
        choices += [[part], [*words, part], [*words, *others[:count]]]
    choices.append(_all_but_the_diet(reading))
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
    concepts = [concept for concept in reading.concepts if concept.typed]
    diets = [one for one in concepts if one.fact and one.fact.essential and one.fact.stated]
    rest = [concept for concept in concepts if concept not in diets]
    if not diets or not any("food" in concept.families for concept in rest):
        return []
    return [_Part(concept.typed, _doubt(concept)) for concept in rest]


def _spare_parts(reading: Reading) -> tuple[list[_Part], list[_Part]]:
    """Returns the plain words that may go, and the other parts with the cheapest first."""
    words, others = [], []
    for clause in reading.wanted:
        for concept in _spare_concepts(clause):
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
    if concept.fact:
        return "without_telling_fact" if concept.fact.stated else "without_fact"
    if concept.kinds and concept.role is not Role.TERM:
        return "without_kind"
    return "without_rare_word" if concept.is_rare else "without_common_word"


def _spare_concepts(clause: Query) -> list[Concept]:
    """Returns all but the head, the least important first."""
    if not clause.required:
        return []
    *spare, head = sorted(clause.required, key=lambda concept: _importance(concept, clause))
    spare += [concept for concept in clause.concepts if concept.unmet and concept.is_plain]
    spare = [concept for concept in spare if concept.typed != head.typed]
    if head.is_broad and head.families == {"shop"}:  # Just any shop is no answer.
        return [concept for concept in spare if not concept.is_plain]
    if head.is_plain:  # Half a name is another name, unless that half is an everyday word.
        return [one for one in spare if not one.is_plain or (head.rank is None and not one.is_rare)]
    return spare


def _importance(concept: Concept, clause: Query) -> tuple[int, float]:
    position = clause.concepts.index(concept)
    kinds = [one for one in clause.required if one.kinds and one.role is not Role.TERM]
    if concept.fact:
        return 1, concept.fact.essential + concept.fact.stated - position / 100
    if concept not in kinds:
        rarity = float("inf") if concept.is_plain and concept.rank is None else concept.rank or 0
        return (0 if kinds else 2), rarity
    if concept.role is Role.NEED:  # A need of one word is often a chance word: "wake", "party".
        return (6 if " " in concept.typed else 3), position
    # Of two kinds the last is the head, as in "museum cafe", unless a word parts them.
    is_compound = not Sentence(clause.text, clause.languages).small and "," not in clause.text
    is_close = len(clause.text.split()) <= MAX_KEYWORDS
    if is_compound and is_close and not search_words(clause.language, "query").get("head_first"):
        return 4, position
    return 4, -position


def _without(reading: Reading, gone: Sequence[_Part]) -> Reading:
    typed = tuple(dict.fromkeys(part.typed for part in gone))
    doubts = ["loosened", *(part.doubt for part in gone)]
    wanted = []
    for clause in reading.wanted:
        rest = [concept for concept in clause.concepts if concept.typed not in typed]
        if len(rest) == len(clause.concepts) or not any(concept.typed for concept in rest):
            wanted.append(clause)
            continue
        wanted.append(clause.having(rest))
        if all(concept.is_plain for concept in rest):
            doubts.append("half_a_name")
    when = None if "without_time" in doubts else reading.when
    looser = replace(reading, wanted=tuple(wanted), when=when, dropped=(*reading.dropped, *typed))
    return looser.doubting(*doubts)

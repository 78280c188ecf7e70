"""Reads a sentence as a name after all: "No Pizza", or the place that a question is about."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from search.query.clause_making import make_clause
from search.query.clauses import Naming, name_clause
from search.query.lexicon import Role
from search.query.logic import Group, is_content, is_telling, role_of
from search.query.phrases import Phrase, phrases_in
from search.query.reading import Reading
from search.query.spans import (
    Mark,
    MaxDistance,
    MaxPrice,
    Question,
    Span,
    positions_of,
)

MAX_SUBJECTS = 4
_GRAMMAR = (Mark.NOT, Mark.NOT_AFTER, Mark.OR, Mark.FALSE_NOT, Mark.WISH, Mark.EMERGENCY)


def name_readings(reading: Reading) -> Iterator[Reading]:
    """Most have few spans, so they are tried first. Only a place of that name answers them."""
    if reading.is_name:
        return
    if any(map(_is_grammar, reading.spans)):
        yield _whole_name(reading)
    if reading.question and len(reading.wanted) == 1 and not reading.unwanted:
        for subject in list(_subjects(reading))[:MAX_SUBJECTS]:
            yield _question_about(subject, reading)
    elif _is_name_with_facts(reading):
        subject = [span for span in reading.spans if is_content(span) and role_of(span) is None]
        if subject:
            asking = _question_about(subject, replace(reading, question=Question.FACT))
            yield replace(asking, doubts=(*reading.doubts, "fact_as_question"))


def _is_name_with_facts(reading: Reading) -> bool:
    """Returns True for "Kiasma wifi", which asks about Kiasma if none is known to have it."""
    [clause, *others] = reading.wanted
    if others or reading.unwanted or not clause.facts:
        return False
    has_only_facts_beside = all(one.is_plain or one.fact for one in clause.concepts)
    implies_kind = any(one.fact and one.fact.alone for one in clause.facts)
    return has_only_facts_beside and not implies_kind and any(one.is_rare for one in clause.plain)


def _is_grammar(span: Span) -> bool:
    return span.meaning in _GRAMMAR or isinstance(span.meaning, MaxDistance | MaxPrice | Question)


def _whole_name(reading: Reading) -> Reading:
    sentence = reading.sentence
    counted = [span for span in reading.spans if span.meaning not in (Mark.SMALL, Mark.FILLER)]
    first, *_between, last = 2 * positions_of(counted)
    positions = tuple(range(first, last + 1))
    clause = name_clause(sentence.excerpt(positions), sentence.languages, verbatim=True)
    if reading.is_emergency:  # A part of a name is not enough: "stroke" is no Stroke Society.
        clause = replace(clause, naming=Naming.POSSIBLE)
    span = Span(positions, Phrase(positions, sentence.words[first : last + 1]))
    return Reading(sentence, (span,), (clause,), doubts=("span",))


def _subjects(reading: Reading) -> Iterator[Group]:
    """Yields the runs of spans that may name the place, the longest first."""
    spans = reading.spans
    content = [span for span in spans if is_content(span)]
    starts, ends = [], []
    for number, span in enumerate(content):
        if number == 0 or _is_break(content[number - 1], span):
            starts.append(number)
        if number == len(content) - 1 or _is_break(span, content[number + 1]):
            ends.append(number + 1)
    runs = [content[start:] for start in starts] + [content[:end] for end in ends[:-1]]
    for run in sorted(runs, key=len, reverse=True):
        if _may_be_subject(run, content, reading):
            yield run


def _is_break(before: Span, after: Span) -> bool:
    is_parted = after.positions[0] > before.positions[-1] + 1
    return is_parted or not {role_of(before), role_of(after)}.isdisjoint({Role.FACT, Role.PADDING})


def _may_be_subject(run: Group, content: Group, reading: Reading) -> bool:
    """Returns False for a kind, and for the garden in "is there a restaurant with a garden"."""
    if not any(map(is_telling, run)):
        return False
    clause = make_clause(reading.sentence, run, run)
    has_rare_word = any(concept.is_rare for concept in clause.concepts)
    kinds_outside = [span for span in content if span not in run and role_of(span) is Role.KIND]
    if kinds_outside:
        return has_rare_word and run[0] is content[0]
    if reading.question is Question.FACT:  # "Is there a Thai restaurant open" names no place.
        return clause.naming is Naming.LIKELY
    return clause.naming is Naming.LIKELY or len(run) > 1


def _question_about(subject: Group, reading: Reading) -> Reading:
    sentence = reading.sentence
    positions = positions_of(subject)
    clause = name_clause(
        sentence.excerpt(range(positions[0], positions[-1] + 1)), sentence.languages
    )
    if not any(role_of(span) in (None, Role.TERM) for span in subject):
        clause = replace(clause, naming=Naming.POSSIBLE)
    outside = [span for span in reading.spans if span not in subject]
    return replace(
        reading,
        wanted=(clause,),
        asked_facts=_facts_in(outside),
        set_aside=(),
        doubts=("span", "filler"),
    )


def _facts_in(spans: Sequence[Span]) -> tuple[str, ...]:
    facts: list[str] = []
    for phrase in phrases_in(spans):
        facts += phrase.meaning(Role.FACT)[:1]
    return tuple(facts)

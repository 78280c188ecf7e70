"""Reads a sentence: its recognisers mark spans, and each cheap cover becomes a reading."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from search.query.amounts import find_amounts
from search.query.clauses import Query, concept_clause, make_clause, name_clause
from search.query.concepts import fact_concept, meaning_concept, ranked_kinds
from search.query.connectives import find_connectives, find_wishes
from search.query.covers import cheapest_covers, doubts_of
from search.query.emergencies import find_emergencies
from search.query.events import find_events
from search.query.facts import all_facts
from search.query.kinds import Kind, all_kinds, kinds_tagged
from search.query.lexicon import Role
from search.query.lines import find_lines
from search.query.logic import (
    Negation,
    alternatives,
    is_content,
    is_telling,
    positions_of,
    role_of,
    split_negations,
)
from search.query.names import literal_name_key
from search.query.phrases import KIND_ROLES, Phrase, find_phrases
from search.query.questions import asks_for_any, asks_whether, find_questions
from search.query.reading import Reading
from search.query.reference import brands
from search.query.sentence import Sentence
from search.query.spans import (
    COSTS,
    Mark,
    MaxDistance,
    MaxPrice,
    Question,
    Recogniser,
    Span,
    cost_of,
)
from search.query.times import combined, find_times
from search.query.when import When

RECOGNISERS: tuple[Recogniser, ...] = (
    find_connectives,
    find_wishes,
    find_times,
    find_amounts,
    find_questions,
    find_events,
    find_emergencies,
    find_lines,
    find_phrases,
)
MAX_COVERS = 3
KINDS_FOR_A_TIME = "meal cafe groceries bar"
"""These are meant by a time alone: "open now"."""
KINDS_FOR_AN_EMERGENCY = "hospital"
KINDS_FOR_A_CUISINE = "meal"
"""These are meant by a negated cuisine alone: "anything but pizza"."""

T = TypeVar("T")


@lru_cache(maxsize=2000)
def parse(sentence: Sentence) -> tuple[Reading, ...]:
    """Returns one reading or a few, the cheapest first."""
    recognised: list[Span] = []
    for recogniser in RECOGNISERS:
        recognised += recogniser(sentence)
    priced = []
    for cover in cheapest_covers(sentence, recognised):
        priced.append((cover, (*doubts_of(cover), *_gaps(cover))))
    priced.sort(key=lambda pair: round(cost_of(pair[1]), 6))

    max_cost = cost_of(priced[0][1]) + COSTS["max_cover_margin"]
    readings: dict[tuple[Span, ...], Reading] = {}
    for cover, doubts in priced[:MAX_COVERS]:
        telling = tuple(filter(is_telling, cover))
        is_faithful = _demands(cover) >= _demands(priced[0][0])
        if cost_of(doubts) <= max_cost and is_faithful and telling not in readings:
            readings[telling] = read_cover(sentence, cover).doubting(*doubts)
    return tuple(readings.values())


@lru_cache(maxsize=2000)
def parse_query(text: str, languages: tuple[str, ...]) -> Query:
    """Reads a text that names one thing, such as a landmark. It knows no "not", "or" or time."""
    sentence = Sentence(text, languages)
    covers = cheapest_covers(sentence, [*find_phrases(sentence), *find_lines(sentence)])
    cover = min(covers, key=lambda one: round(cost_of([*doubts_of(one), *_gaps(one)]), 6))
    content = list(filter(is_content, cover))
    if not content:
        content = [Span((at,), Phrase((at,), (word,))) for at, word in enumerate(sentence.words)]
        return make_clause(sentence, content, content)
    return make_clause(sentence, content, cover)


def parse_unwanted(text: str, languages: tuple[str, ...]) -> Query:
    """Reads one item of `without`: the id of a fact or a kind, or else words."""
    name = text.replace("-", "_")
    if name in all_facts():
        return concept_clause(text, languages, fact_concept(text, all_facts()[name], languages))
    if name in all_kinds():
        concept = meaning_concept(text, Role.KIND, ranked_kinds(name), languages)
        return concept_clause(text, languages, concept)
    return parse_query(text, languages)


def read_cover(sentence: Sentence, cover: tuple[Span, ...], *, and_as_or: bool = False) -> Reading:
    cover = _with_negated_limits_aside(cover)
    kept, negations = split_negations(sentence, cover)
    set_aside = [span.positions for span in cover if _is_unanswerable(span)]
    unwanted = []
    for negation in negations:
        if _is_vague(sentence, negation):
            set_aside.append(negation.positions)
        for group in negation.groups:
            if role_of(group[0]) is not Role.PADDING:
                unwanted.append(make_clause(sentence, group, cover))

    wanted = []
    for group in alternatives(sentence, kept, and_as_or):
        if group:
            wanted.append(make_clause(sentence, group, cover))
    times = [span for span in cover if isinstance(span.meaning, When)]
    distances = _values(cover, MaxDistance)
    reading = Reading(
        sentence,
        cover,
        tuple(wanted),
        tuple(unwanted),
        when=combined(_values(times, When)),
        when_typed=sentence.excerpt(positions_of(times)),
        max_distance=min((one.metres for one in distances), default=None),
        max_price=next(iter(_values(cover, MaxPrice)), None),
        nearest=_has(cover, Mark.NEAREST),
        question=_question(sentence, cover),
        set_aside=tuple(sentence.excerpt(positions) for positions in set_aside),
    )
    if _has(cover, Mark.EMERGENCY):
        hospitals = _implied(sentence, ranked_kinds(KINDS_FOR_AN_EMERGENCY))
        return Reading(sentence, cover, hospitals, nearest=True, is_emergency=True)
    # "Something open late" names nothing, but "Best Buy" does.
    is_vague = not any(map(is_telling, kept)) and not brands(literal_name_key(reading.text), None)
    if reading.when and is_vague and not unwanted:
        return _with_implied_wish(replace(reading, wanted=()))
    if not wanted or (unwanted and not any(map(_says_what, wanted))):
        return _with_implied_wish(reading)
    return reading


def _gaps(cover: Sequence[Span]) -> Iterator[str]:
    """Yields the doubt of a cover that does not say what sort of place is wanted."""
    roles = {role_of(span) for span in cover if is_content(span)}
    is_time = len(positions_of(cover)) > 1 and _values(cover, When)
    if not (roles or is_time or _has(cover, Mark.EMERGENCY)):
        yield "nothing_wanted"
    elif roles - {Role.PADDING} == {Role.FACT}:
        yield "only_facts"


def _demands(cover: Sequence[Span]) -> set[object]:
    """Returns what no dearer cover may lose, since no notice would tell of it."""
    demands: set[object] = set()
    for span in cover:
        if isinstance(span.meaning, Phrase) and span.meaning.role is Role.FACT:
            demands.add(span.meaning.meanings[0].meaning)
        elif span.meaning in (Mark.NOT, Mark.NOT_AFTER, Mark.NEAREST, Mark.EMERGENCY):
            demands.add(span.meaning)
        elif isinstance(span.meaning, When | MaxDistance | MaxPrice):
            demands.add(type(span.meaning))
    return demands


def _with_negated_limits_aside(cover: Sequence[Span]) -> tuple[Span, ...]:
    """Makes a wish of "not open on Sunday", which must not be read as "open on Sunday"."""
    spans: list[Span] = []
    for span in cover:
        is_limit = isinstance(span.meaning, When | MaxDistance | MaxPrice)
        if is_limit and spans and spans[-1].meaning is Mark.NOT:
            span = Span((*spans.pop().positions, *span.positions), Mark.WISH)
        spans.append(span)
    return tuple(spans)


def _is_unanswerable(span: Span) -> bool:
    return span.meaning in (Mark.WISH, Mark.CHEAPEST) or isinstance(span.meaning, MaxPrice)


def _is_vague(sentence: Sentence, negation: Negation) -> bool:
    """Returns True for "not cheap" and "not near the station", which no exclusion can express."""
    first = negation.groups[0][0]
    if role_of(first) is Role.PADDING:
        return True
    after_marker = negation.marker.positions[-1] + 1
    in_own_language = replace(sentence, languages=sentence.languages[:1])
    links = [*in_own_language.find("near"), *in_own_language.find("within")]
    if not any(link.start == after_marker for link in links):
        return False
    typed = sentence.excerpt(positions_of(negation.groups[0]))
    return not brands(literal_name_key(typed), None)


def _question(sentence: Sentence, cover: Sequence[Span]) -> Question | None:
    """Returns the most definite question: the hours, in "can I ask when it opens"."""
    asked = min(_values(cover, Question), key=list(Question).index, default=None)
    if asked in (None, Question.FACT) and asks_for_any(sentence) and _values(cover, When):
        return None
    if asked is None and asks_whether(sentence):
        return Question.FACT
    return asked


def _says_what(clause: Query) -> bool:
    """Returns False for everyday words that are no kind and no chain: "it is raining"."""
    is_everyday = all(concept.is_plain and concept.rank is not None for concept in clause.concepts)
    return not is_everyday or bool(brands(literal_name_key(clause.text), None))


def _with_implied_wish(reading: Reading) -> Reading:
    """Completes a reading that only says when, or what is not wanted."""
    sentence = reading.sentence
    for clause in reading.unwanted:
        roles = {concept.role for concept in clause.concepts if concept.kinds}
        is_cuisine = any(kind.is_cuisine for kind in _kinds_in(clause))
        if roles and roles <= {Role.GOODS, Role.NEED} and not is_cuisine:
            # To have no toothpaste is to want some.
            rest = tuple(other for other in reading.unwanted if other is not clause)
            return replace(reading, wanted=(clause,), unwanted=rest)
        kinds = _kinds_like(clause, sentence.country_code)
        if kinds:
            return replace(reading, wanted=_implied(sentence, kinds))
    if reading.wanted:
        return reading
    if (reading.when or reading.max_distance or reading.max_price) and not reading.unwanted:
        return replace(reading, wanted=_implied(sentence, ranked_kinds(KINDS_FOR_A_TIME)))
    name = name_clause(sentence.text, sentence.languages, verbatim=True)
    return Reading(sentence, reading.spans, (name,))


def _kinds_like(unwanted: Query, country_code: str | None) -> dict[Kind, float]:
    """Returns the kinds that are left to choose from when only this is ruled out."""
    for chain in brands(literal_name_key(unwanted.text), country_code)[:1]:
        return dict.fromkeys(kinds_tagged(chain.tags)[-1:], 1.0)
    for concept in unwanted.concepts:
        if concept.fact and concept.fact.alone:
            return ranked_kinds(" ".join(concept.fact.alone))
        if "food" in concept.families and concept.role in KIND_ROLES and not concept.is_broad:
            return ranked_kinds(KINDS_FOR_A_CUISINE)
    return {}


def _kinds_in(clause: Query) -> Iterator[Kind]:
    for concept in clause.concepts:
        yield from concept.kinds


def _implied(sentence: Sentence, kinds: dict[Kind, float]) -> tuple[Query]:
    label = next(iter(kinds)).label(sentence.languages[0])
    concept = meaning_concept(label, Role.NEED, kinds, sentence.languages)
    return (concept_clause(label, sentence.languages, concept),)


def _values(spans: Sequence[Span], sort: type[T]) -> list[T]:
    return [span.meaning for span in spans if isinstance(span.meaning, sort)]


def _has(spans: Sequence[Span], mark: Mark) -> bool:
    return any(span.meaning is mark for span in spans)

"""Reads a sentence: its recognisers mark spans, and each cheap cover becomes a reading."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from search.query.amounts import find_amounts
from search.query.assembly import read_cover
from search.query.clause_making import make_clause
from search.query.clauses import Query, concept_clause
from search.query.concepts import fact_concept, meaning_concept, ranked_kinds
from search.query.connectives import find_connectives, find_wishes
from search.query.covers import cheapest_covers, doubts_of
from search.query.emergencies import find_emergencies
from search.query.events import find_events
from search.query.facts import all_facts
from search.query.kinds import all_kinds
from search.query.lexicon import Role
from search.query.lines import find_lines
from search.query.logic import (
    is_content,
    is_telling,
    role_of,
)
from search.query.phrases import Phrase, find_phrases
from search.query.questions import find_questions
from search.query.reading import Reading
from search.query.sentence import Sentence
from search.query.spans import (
    COSTS,
    Mark,
    MaxDistance,
    MaxPrice,
    Recogniser,
    Span,
    cost_of,
    marked,
    meanings_of,
    positions_of,
)
from search.query.times import find_times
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


def _gaps(cover: Sequence[Span]) -> Iterator[str]:
    """Yields the doubt of a cover that does not say what sort of place is wanted."""
    roles = {role_of(span) for span in cover if is_content(span)}
    is_time = len(positions_of(cover)) > 1 and meanings_of(cover, When)
    if not (roles or is_time or marked(cover, Mark.EMERGENCY)):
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

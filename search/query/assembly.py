"""Assembles the spans of one cover into a reading."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from search.query.clause_making import make_clause
from search.query.concepts import families_of
from search.query.implied import emergency_reading, says_what, with_implied_wish
from search.query.lexicon import Role
from search.query.logic import (
    Negation,
    alternatives,
    is_content,
    is_telling,
    role_of,
    split_negations,
)
from search.query.names import literal_name_key
from search.query.questions import asks_for_any, asks_whether
from search.query.reading import Reading
from search.query.reference import brands
from search.query.sentence import Sentence
from search.query.spans import (
    Mark,
    MaxDistance,
    MaxPrice,
    Question,
    Span,
    marked,
    meanings_of,
    positions_of,
)
from search.query.times import combined
from search.query.when import When

LODGING = "bed"


def read_cover(sentence: Sentence, cover: tuple[Span, ...], *, and_as_or: bool = False) -> Reading:
    if marked(cover, Mark.EMERGENCY):
        return emergency_reading(sentence, cover)
    cover = _with_closed_times_aside(sentence, _with_negated_limits_aside(cover))
    kept, negations = split_negations(sentence, cover)
    wanted = []
    for group in filter(None, alternatives(sentence, kept, and_as_or)):
        wanted.append(make_clause(sentence, group, cover))
    unwanted = []
    for negation in negations:
        for group in negation.groups:
            if role_of(group[0]) is not Role.PADDING:
                unwanted.append(make_clause(sentence, group, cover))

    times = [span for span in cover if isinstance(span.meaning, When)]
    distances = [distance.metres for distance in meanings_of(cover, MaxDistance)]
    reading = Reading(
        sentence,
        cover,
        tuple(wanted),
        tuple(unwanted),
        when=combined(meanings_of(times, When)),
        when_typed=sentence.excerpt(positions_of(times)),
        max_distance=min(distances, default=None),
        max_price=next(iter(meanings_of(cover, MaxPrice)), None),
        nearest=bool(marked(cover, Mark.NEAREST)),
        question=_question(sentence, cover),
        set_aside=tuple(_set_aside(sentence, cover, negations)),
    )
    if not wanted or (unwanted and not any(map(says_what, wanted))):
        return with_implied_wish(reading)
    if reading.when and families_of(reading.concepts) == {LODGING} and not reading.when.always:
        # "A hotel for tonight" asks for a free room, which opening hours do not tell.
        return replace(reading, when=None, set_aside=(*reading.set_aside, reading.when_typed))
    # "Something open late" names nothing, but "Best Buy" does.
    is_one_idle_word = sum(map(is_content, kept)) == 1 and not any(map(is_telling, kept))
    if reading.when and is_one_idle_word and not unwanted:
        return with_implied_wish(replace(reading, wanted=()))
    return reading


def _with_negated_limits_aside(cover: Sequence[Span]) -> tuple[Span, ...]:
    """Makes a wish of "not open on Sunday", which must not be read as "open on Sunday"."""
    spans: list[Span] = []
    for span in cover:
        is_limit = isinstance(span.meaning, When | MaxDistance | MaxPrice)
        if is_limit and spans and spans[-1].meaning is Mark.NOT:
            span = Span((*spans.pop().positions, *span.positions), Mark.WISH)
        spans.append(span)
    return tuple(spans)


def _with_closed_times_aside(sentence: Sentence, cover: tuple[Span, ...]) -> tuple[Span, ...]:
    """Makes a wish of "closed on Sundays". "Not closed" is open, and "is X closed" a question."""
    closed = {found.start for found in sentence.find("closed")}
    if not (closed and meanings_of(cover, When)) or asks_whether(sentence):
        return cover
    if any(span.positions[-1] + 1 in closed for span in marked(cover, Mark.NOT)):
        return cover
    gone = [span for span in cover if isinstance(span.meaning, When) or span.positions[0] in closed]
    rest = [span for span in cover if span not in gone]
    if not any(role_of(span) is Role.KIND for span in rest):
        return cover
    wish = Span(tuple(positions_of(gone)), Mark.WISH)
    return tuple(sorted([*rest, wish], key=lambda span: span.positions[0]))


def _set_aside(
    sentence: Sentence, cover: Sequence[Span], negations: list[Negation]
) -> Iterator[str]:
    for span in filter(_is_unanswerable, cover):
        yield sentence.excerpt(span.positions)
    for negation in negations:
        if _is_vague(sentence, negation):
            yield sentence.excerpt(negation.positions)
    limits = meanings_of(cover, MaxPrice)
    if not (limits or marked(cover, Mark.CHEAPEST)):
        yield from _words_for_cheap(sentence, cover, negations)


def _words_for_cheap(
    sentence: Sentence, cover: Sequence[Span], negations: list[Negation]
) -> Iterator[str]:
    """Yields "cheap" where it is only padding, as it is not in a name."""
    idle: set[int] = set()
    for span in cover:
        if role_of(span) is Role.PADDING:
            idle.update(span.positions)
    for negation in negations:
        idle.difference_update(negation.positions)
    for positions in sentence.find("cheap"):
        if idle.issuperset(positions):
            yield sentence.excerpt(positions)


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
    asked = min(meanings_of(cover, Question), key=list(Question).index, default=None)
    if asked in (None, Question.FACT) and asks_for_any(sentence) and meanings_of(cover, When):
        return None
    if asked is None and asks_whether(sentence):
        return Question.FACT
    return asked

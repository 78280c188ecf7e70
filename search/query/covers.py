"""Finds the cheapest ways to cover every word of a sentence with exactly one span."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from search.query.compounds import find_compound
from search.query.lexicon import Role
from search.query.phrases import Phrase
from search.query.sentence import Sentence
from search.query.spans import SMALL_MARKS, Mark, Span, cost_of

MAX_OPEN_COVERS = 6
"""At each word, only this many of the cheapest beginnings are continued."""
_OPERATORS = (Mark.NOT, Mark.NOT_AFTER, Mark.OR)


class _Beginning(NamedTuple):
    cost: float
    covered: frozenset[int]
    spans: tuple[Span, ...]


def cheapest_covers(sentence: Sentence, recognised: Iterable[Span]) -> list[tuple[Span, ...]]:
    """Returns a few covers, the cheapest first. Words that nothing recognised get spans here."""
    spans = _respecting_operators(list(recognised))
    spans += _single_words(sentence, spans)
    starting_at = defaultdict(list)
    # Of two covers that cost the same, the one with the longer span later wins. It has the head.
    for span in sorted(spans, key=lambda span: len(span.positions)):
        starting_at[span.positions[0]].append((span, cost_of(doubts_of([span]))))

    beginnings = [_Beginning(0, frozenset(), ())]
    for position in range(len(sentence.words)):
        longer = []
        for before in beginnings:
            if position in before.covered:
                longer.append(before)
                continue
            for span, cost in starting_at[position]:
                if before.covered.isdisjoint(span.positions):
                    covered = before.covered.union(span.positions)
                    longer.append(_Beginning(before.cost + cost, covered, (*before.spans, span)))
        beginnings = sorted(longer, key=_cheapest_first)[:MAX_OPEN_COVERS]
    return [cover.spans for cover in beginnings]


def doubts_of(spans: Iterable[Span]) -> tuple[str, ...]:
    doubts: list[str] = []
    for span in spans:
        doubts.append("small_word" if span.meaning in SMALL_MARKS else "span")
        doubts += span.doubts
    return tuple(doubts)


def _cheapest_first(cover: _Beginning) -> tuple[float, list[int]]:
    return round(cover.cost, 6), [len(span.positions) for span in cover.spans]


def _respecting_operators(spans: list[Span]) -> list[Span]:
    """Leaves out what would hide a "not" or an "or", such as "cafe bar" in "cafe or bar"."""
    operators = {}
    for span in spans:
        if span.meaning in _OPERATORS:
            operators.update(dict.fromkeys(span.positions, span.meaning))
    kept = []
    for span in spans:
        is_phrase = isinstance(span.meaning, Phrase)
        if is_phrase and len(span.positions) == 1 and span.positions[0] in operators:
            continue
        skipped = set(range(span.positions[0], span.positions[-1])).difference(span.positions)
        hidden = {operators[at] for at in skipped if at in operators}
        if isinstance(span.meaning, Phrase) and span.meaning.role is Role.NEED:
            hidden.discard(Mark.NOT)  # Needs are listed without it: "car does not start".
        if not hidden:
            kept.append(span)
    return kept


def _single_words(sentence: Sentence, spans: Sequence[Span]) -> list[Span]:
    """Returns each word by itself: as a small word, a compound, or a word to seek as it stands."""
    meanings = defaultdict(list)
    for span in spans:
        if len(span.positions) == 1:
            meanings[span.positions[0]].append(span.meaning)
    found = []
    for at, word in enumerate(sentence.words):
        known = meanings[at]
        if any(mark in known for mark in (*_OPERATORS, *SMALL_MARKS)):
            continue
        if at in sentence.small:
            found.append(Span((at,), Mark.SMALL))
        elif known:
            found.append(Span((at,), Phrase((at,), (word,)), ("meaning_ignored",)))
        else:
            found.append(Span((at,), Phrase((at,), (word,)), ("unknown_word",)))
            found += find_compound(sentence, at)
    return found

"""Cuts a sentence into what and where, in every way that its spans allow."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from search.query.concepts import Concept
from search.query.lexicon import Role
from search.query.logic import is_content, is_telling, role_of
from search.query.phrases import KIND_ROLES
from search.query.reading import Reading
from search.query.spans import (
    SMALL_MARKS,
    Mark,
    MaxDistance,
    Span,
    marked,
    positions_of,
)
from search.query.when import When

MAX_PLACE_WORDS = 7
MAX_BARE_PLACE_WORDS = 4
# A link may be a part of such a span: "nearest to", "close to".
_LOOSE_MARKS = (Mark.FILLER, Mark.NEAREST)
_LOOSE_ROLES = (Role.PADDING, Role.NEED, Role.TERM)


class Link(Enum):
    """What joins what to where."""

    NEAR = auto()
    """This word can hardly be anything else: "near", "lähellä"."""
    WITHIN = auto()
    """This one is in many other phrases too: "in", "at"."""
    NOTHING = auto()


class Cut(NamedTuple):
    what: str
    where: str
    link: Link
    typed: str
    """These are the words of the place with their link."""
    positions: range
    """These are the positions of the place's words."""


def cuts(reading: Reading) -> Iterator[Cut]:
    """Yields the cuts with the surest link and the longest place first."""
    sentence = reading.sentence
    layout = _Layout(reading)
    seen = set()
    for link, marker, where in (*layout.linked(), *layout.unlinked()):
        said = frozenset(where) & (layout.telling | layout.in_lines)
        if link is Link.WITHIN and where == range(len(sentence.words))[-1:]:
            said = frozenset(where) - sentence.small  # "In Nice"
        gone = {*marker, *where}
        if not said or (said, link) in seen:
            continue
        has_what = layout.subject - gone or (link is not Link.NOTHING and layout.times - gone)
        if has_what and layout.allows(link, where):
            seen.add((said, link))
            what = sentence.replacing(dict.fromkeys(gone, "")).strip(" ,")
            if what:  # The two words of "¼" are one character, and go together.
                yield Cut(what, sentence.excerpt(where), link, sentence.excerpt(gone), where)


class _Layout:
    """Knows what each position of a sentence is taken up by."""

    def __init__(self, reading: Reading) -> None:
        self._sentence, self._spans = reading.sentence, reading.spans
        self._length = len(reading.sentence.words)
        self._starts: list[int] = []
        """Recognised spans start here, the last first. A place may end before any of them."""
        self._extra_starts: list[int] = []
        """These are the starts of all but kinds."""
        self._ends: set[int] = set()
        self._joined_to_next: set[int] = set()
        self._idle: set[int] = set()
        self._fixed: set[int] = set()
        """An amount, a question or an operator is no part of a place."""
        self._needs: set[int] = set()
        self._lines: set[tuple[int, ...]] = set()
        self.in_lines: set[int] = set()
        self.times: set[int] = set()
        self.telling: set[int] = set()
        self.subject: set[int] = set()
        """What is left of the sentence must have one of these positions."""
        for span in reversed(reading.spans):
            self._note_edges(span)
            self._note_words(span)

    def _note_edges(self, span: Span) -> None:
        first, last, role = span.positions[0], span.positions[-1], role_of(span)
        if not (_is_unknown(span) or _is_small(span)):
            self._starts.append(first)
            self._ends.add(last + 1)
            if role not in KIND_ROLES:
                self._extra_starts.append(first)
        if span.meaning not in _LOOSE_MARKS and role not in _LOOSE_ROLES:
            self._joined_to_next.update(range(first, last))

    def _note_words(self, span: Span) -> None:
        positions = set(span.positions)
        if span.meaning in _LOOSE_MARKS or isinstance(span.meaning, When):
            self._idle |= positions
        elif _is_ready(span) or not (is_content(span) or _is_small(span)):
            self._fixed |= positions
        elif is_telling(span):
            self.telling |= positions - self._sentence.small
            self.subject |= positions - self._sentence.small
        if _is_ready(span) or span.meaning is Mark.EMERGENCY:
            self.subject |= positions
        if isinstance(span.meaning, When):
            self.times |= positions
        if _is_line(span):
            self._lines.add(tuple(span.positions))
            self.in_lines |= positions
        if role_of(span) is Role.NEED and len(positions) > 1:
            self._needs |= positions

    def allows(self, link: Link, where: range) -> bool:
        """Returns False for words that are an amount, a question, a need or something negated."""
        if len(where) > MAX_PLACE_WORDS or where[-1] in self._idle:
            return False
        if link is not Link.NEAR and not self._needs.isdisjoint(where):
            return False
        if any(one.start == where.start for one in self._sentence.find("possessives")):
            return False
        negations = [at for at in self._positions(Mark.NOT) if at < where[0]]
        if negations and link is Link.NOTHING:
            return False
        if negations and self.telling.isdisjoint(range(negations[-1], where[0])):
            return False  # "Not at Starbucks"
        if link is Link.NEAR and tuple(where) in self._lines:
            return True
        return self._fixed.isdisjoint(where)

    def linked(self) -> Iterator[tuple[Link, range, range]]:
        """Yields a link, its positions, and those of the place."""
        for link, marker in self._markers_before():
            has_what = any(at < marker[0] for at in self.subject)
            for stop in (self._length, *(self._extra_starts if has_what else self._starts)):
                if stop > marker.stop:
                    yield link, marker, range(marker.stop, stop)
        for marker in self._longest("after"):
            for start in sorted({0, *self._ends, marker[0] - 2, marker[0] - 1}):
                if 0 <= start < marker[0] and start - 1 not in self._joined_to_next:
                    yield Link.NEAR, marker, range(start, marker[0])

    def unlinked(self) -> Iterator[tuple[Link, range, range]]:
        """The place comes last, or first if it begins with an unknown word: "Soho restaurants"."""
        stop = self._length
        while stop - 1 in self._idle or stop - 1 in self._fixed:
            stop -= 1
        for start in range(max(1, stop - MAX_BARE_PLACE_WORDS), stop):
            if start - 1 not in self._joined_to_next and self._may_precede_place(start - 1):
                yield Link.NOTHING, range(0), range(start, stop)
        if self._spans and _is_unknown(self._spans[0]):
            for end in self._starts:
                if end <= MAX_BARE_PLACE_WORDS and end not in self._positions(Mark.OR):
                    yield Link.NOTHING, range(0), range(end)

    def _may_precede_place(self, position: int) -> bool:
        is_known = position in self.telling or position in self._idle or position in self._fixed
        return is_known and position not in self._positions(Mark.OR)

    def _markers_before(self) -> Iterator[tuple[Link, range]]:
        for marker in self._longest("from"):
            if self._follows_distance(marker):
                yield Link.NEAR, marker
        for marker in self._longest("to"):
            if any(at < marker[0] for at in self._positions(Mark.NEAREST)):
                yield Link.WITHIN, marker
        for link, name in ((Link.NEAR, "near"), (Link.WITHIN, "within")):
            for marker in self._longest(name):
                is_free = self._joined_to_next.isdisjoint({marker[0] - 1, marker[-1]})
                is_initial = self._sentence.gap_before(marker.stop) in ("&", "-")  # "A&W"
                if link is Link.WITHIN and self._idle.issuperset(marker):  # "Zin in pizza"
                    continue
                if is_free and self._fixed.isdisjoint(marker) and not is_initial:
                    yield link, marker

    def _follows_distance(self, marker: range) -> bool:
        for span in self._spans:
            if isinstance(span.meaning, MaxDistance) and span.positions[-1] + 1 == marker[0]:
                return True
        return False

    def _longest(self, list_name: str) -> Iterator[range]:
        """Yields the phrases of a list that do not overlap, preferring the longest."""
        stop = 0
        for found in sorted(self._sentence.find(list_name), key=lambda one: (one.start, -one.stop)):
            if found.start >= stop:
                stop = found.stop
                yield found

    def _positions(self, mark: Mark) -> Sequence[int]:
        return positions_of(marked(self._spans, mark))


def _is_small(span: Span) -> bool:
    return span.meaning in SMALL_MARKS


def _is_unknown(span: Span) -> bool:
    return is_content(span) and not _is_ready(span) and role_of(span) in (None, Role.TERM)


def _is_ready(span: Span) -> bool:
    return isinstance(span.meaning, Concept)


def _is_line(span: Span) -> bool:
    return isinstance(span.meaning, Concept) and bool(span.meaning.line_terms)

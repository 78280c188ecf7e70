"""The ways in which a query may be cut into what and where."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from search.query.lexicon import Role, grammar_phrases
from search.query.phrases import KIND_ROLES, Phrase, excerpt, find_phrases
from search.query.sentence import is_small, tokens_of

LONGEST_PLACE_WORDS = 7
LONGEST_BARE_PLACE_WORDS = 4


class Connective(Enum):
    """What joins what to where."""

    NEAR = auto()
    """A word that can hardly be anything else: "near", "lähellä"."""
    WITHIN = auto()
    """One that is in many other phrases too: "in", "at"."""
    NOTHING = auto()


class Cut(NamedTuple):
    what: str
    where: str
    link: Connective
    typed: str
    """Where, with its link."""


def cuts(text: str, languages: tuple[str, ...]) -> Iterator[Cut]:
    """The likeliest first."""
    tokens = tokens_of(text)
    sentence = _Sentence(tuple(token.word for token in tokens), languages)
    seen = set()
    for link, marker, where in (*sentence.linked(), *sentence.unlinked()):
        what = [at for at in range(len(tokens)) if at not in where and at not in marker]
        said = sentence.telling.intersection(where)
        if link is Connective.WITHIN and where == range(len(tokens))[-1:]:
            said = frozenset(where) - sentence.small  # "In Nice"
        is_tight = said and where[-1] not in sentence.idle and len(where) <= LONGEST_PLACE_WORDS
        if link is not Connective.NEAR and not sentence.needs.isdisjoint(where):
            continue
        if is_tight and sentence.telling.intersection(what) and (said, link) not in seen:
            seen.add((said, link))
            typed = excerpt(text, tokens, sorted([*marker, *where]))
            yield Cut(excerpt(text, tokens, what), excerpt(text, tokens, where), link, typed)


class _Sentence:
    """Its spans are a link, the link's positions, and those of the place."""

    def __init__(self, typed: tuple[str, ...], languages: tuple[str, ...]) -> None:
        self._typed, self._languages = typed, languages
        meant = [p for p in find_phrases(typed, languages) if p.role not in (None, Role.TERM)]
        self._starts = sorted({phrase.positions[0] for phrase in meant}, reverse=True)
        extras = (phrase.positions[0] for phrase in meant if phrase.role not in KIND_ROLES)
        self._extras = sorted(extras, reverse=True)
        self._ends = {phrase.positions[-1] + 1 for phrase in meant}
        self.idle = _positions(meant, Role.FILLER, Role.TIME)
        self.needs = _positions([p for p in meant if len(p.words) > 1], Role.NEED)
        self.small = small = {at for at, word in enumerate(typed) if is_small(word, languages)}
        self.telling = (
            frozenset(range(len(typed))) - small - self.idle - _positions(meant, Role.PADDING)
        )
        self._unknown = self.telling - _positions(meant, *Role)
        fixed = (p for p in meant if p.role not in (Role.FILLER, Role.PADDING, Role.NEED))
        self._joined_to_next = {at for p in fixed for at in range(p.positions[0], p.positions[-1])}

    def linked(self) -> Iterator[tuple[Connective, range, range]]:
        for link, name in ((Connective.NEAR, "near"), (Connective.WITHIN, "within")):
            for marker in _markers(self._typed, _listed(name, self._languages)):
                if self._joined_to_next.isdisjoint({marker[0] - 1, marker[-1]}):
                    has_what = any(at < marker[0] for at in self.telling)
                    later = self._extras if has_what else self._starts
                    stops = (stop for stop in (len(self._typed), *later) if stop > marker.stop)
                    yield from ((link, marker, range(marker.stop, stop)) for stop in stops)
        for marker in _markers(self._typed, _listed("after", self._languages)):
            starts = {0, *self._ends, marker[0] - 2, marker[0] - 1}
            for start in sorted(start for start in starts if 0 <= start < marker[0]):
                if start - 1 not in self._joined_to_next:
                    yield Connective.NEAR, marker, range(start, marker[0])

    def unlinked(self) -> Iterator[tuple[Connective, range, range]]:
        """The place comes last, or first if it is all unknown words: "Soho restaurants"."""
        stop = len(self._typed)
        while stop - 1 in self.idle:
            stop -= 1
        for start in range(max(1, stop - LONGEST_BARE_PLACE_WORDS), stop):
            if start - 1 not in self._joined_to_next and start - 1 in self.telling | self.idle:
                yield Connective.NOTHING, range(0), range(start, stop)
        for end in self._starts:
            if end <= LONGEST_BARE_PLACE_WORDS and 0 in self._unknown:
                yield Connective.NOTHING, range(0), range(end)


def _positions(phrases: Sequence[Phrase], *roles: Role) -> frozenset[int]:
    return frozenset(at for phrase in phrases if phrase.role in roles for at in phrase.positions)


def _markers(typed: Sequence[str], markers: frozenset[tuple[str, ...]]) -> Iterator[range]:
    """The longest at each position."""
    stop = 0
    for start in range(len(typed)):
        lengths = [len(one) for one in markers if tuple(typed[start : start + len(one)]) == one]
        if lengths and start >= stop:
            stop = start + max(lengths)
            yield range(start, stop)


def _listed(name: str, languages: tuple[str, ...]) -> frozenset[tuple[str, ...]]:
    return frozenset().union(*grammar_phrases(name, languages).values())

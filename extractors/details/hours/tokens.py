"""Cuts lines of text into days, spans of time and the words between them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from extractors.details.hours import week
from extractors.details.hours.clock import DASHES, SPAN, read_span
from extractors.details.hours.vocabulary import ALL_DAY, LANGUAGES, UNTIL_DAY, phrases
from gazetteer.text import fold

LONGEST_PHRASE = 4
_WORD = re.compile(rf"[^\W_]+(?:'s\b)?|[{DASHES}]")


class Kind(Enum):
    DAYS = auto()
    SPAN = auto()
    UNTIL = auto()
    CLOSED = auto()
    OPEN = auto()
    FILLER = auto()
    OTHER_HOURS = auto()
    DOUBT = auto()
    """An exception or a time that we cannot put into the week."""
    NUMBER = auto()
    WORD = auto()


@dataclass(frozen=True, slots=True)
class Token:
    kind: Kind
    line: int
    days: tuple[int, ...] = ()
    span: week.Span = (0, 0)


def tokenise(lines: dict[int, str], page_language: str | None) -> list[Token]:
    """`lines` are by their numbers. All are read in the language whose days they name."""
    pieces = {number: list(_pieces(fold(text))) for number, text in lines.items()}
    words = {piece for line in pieces.values() for piece in line if isinstance(piece, str)}
    code = max(LANGUAGES, key=lambda code: (*_evidence(words, code), code == page_language))
    return [token for number, line in pieces.items() for token in _tokens(line, number, code)]


def _pieces(text: str) -> Iterator[str | re.Match[str]]:
    position = 0
    for span in SPAN.finditer(text):
        yield from _WORD.findall(text, position, span.start())
        yield span
        position = span.end()
    yield from _WORD.findall(text, position)


def _evidence(words: set[str], code: str) -> tuple[int, int]:
    """Long names of days tell most, since "to" and "do" are words too. Other words break ties."""
    days = sum(len(word) ** 2 for word in words & _telling_words(code))
    return days, len(words & _meanings(code).keys())


def _tokens(pieces: list[str | re.Match[str]], line: int, code: str) -> Iterator[Token]:
    position = 0
    while position < len(pieces):
        piece, length = pieces[position], 1
        if not isinstance(piece, str):
            yield _span_token(piece, line, code)
        elif piece in UNTIL_DAY:
            yield from (Token(Kind.UNTIL, line), Token(Kind.DAYS, line, (UNTIL_DAY[piece],)))
        else:
            length, kind, days = _meaning(pieces[position : position + LONGEST_PHRASE], code)
            if kind is not Kind.FILLER:
                yield Token(kind, line, days, week.ALL_DAY)
        position += length


def _span_token(match: re.Match[str], line: int, code: str) -> Token:
    with suppress(week.DoubtError):
        return Token(Kind.SPAN, line, span=read_span(match, LANGUAGES[code].twelve_hour_clock))
    is_time_of_day = all(int(hour or 0) <= 24 for hour in (match[2], match[6]))
    return Token(Kind.DOUBT if is_time_of_day else Kind.NUMBER, line)


def _meaning(pieces: list[str | re.Match[str]], code: str) -> tuple[int, Kind, tuple[int, ...]]:
    """Of the longest phrase that the pieces begin with, and its length."""
    meanings, first = _meanings(code), str(pieces[0]).removesuffix("'s")
    if first in _phrase_starts(code):
        for length in range(len(pieces), 1, -1):
            words = (str(piece) for piece in pieces[:length] if piece != "-")
            if pieces[length - 1] != "-" and (meaning := meanings.get(" ".join(words))):
                return length, *meaning
    return 1, *meanings.get(first, (Kind.NUMBER if first[0].isdigit() else Kind.WORD, ()))


@cache
def _meanings(code: str) -> dict[str, tuple[Kind, tuple[int, ...]]]:
    language = LANGUAGES[code]
    groups: list[tuple[str, Kind, tuple[int, ...]]] = [
        # A heading may be in another language than the days under it.
        *((other.other_hours, Kind.OTHER_HOURS, ()) for other in LANGUAGES.values()),
        *((other.open, Kind.OPEN, ()) for other in LANGUAGES.values()),
        (language.fillers, Kind.FILLER, ()),
        (f"{language.until} {' '.join(DASHES)}", Kind.UNTIL, ()),
        (language.closed, Kind.CLOSED, ()),
        (language.breaks, Kind.DOUBT, ()),
        (ALL_DAY, Kind.SPAN, ()),
        (language.weekdays, Kind.DAYS, (0, 1, 2, 3, 4)),
        (language.weekend, Kind.DAYS, (5, 6)),
        (language.every_day, Kind.DAYS, tuple(range(7))),
        (language.holidays, Kind.DAYS, (week.HOLIDAY,)),
        *((names, Kind.DAYS, (day,)) for day, names in enumerate(language.days.split(","))),
    ]
    return {phrase: (kind, days) for text, kind, days in groups for phrase in phrases(text)}


@cache
def _phrase_starts(code: str) -> frozenset[str]:
    return frozenset(phrase.split()[0] for phrase in _meanings(code) if " " in phrase)


@cache
def _telling_words(code: str) -> frozenset[str]:
    own = LANGUAGES[code]
    days = own.days.replace(",", " ")
    text = f"{days} {own.weekdays} {own.weekend} {own.every_day} {own.closed}"
    return frozenset(word for phrase in phrases(text) for word in phrase.split() if word.isalpha())

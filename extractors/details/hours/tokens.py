"""Cuts lines of text into days, spans of time and the words between them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from extractors.details.hours import week
from extractors.details.hours.clock import (
    CLOSING_TIME,
    DASHES,
    SPAN,
    SUFFIX,
    read_closing_time,
    read_span,
)
from gazetteer.folding import fold
from gazetteer.locales import languages

MAX_PHRASE_WORDS = 5
MIN_FOREIGN_WORD_CHARS = 6
"""A day's name this long is read in any language, since a page may give two side by side."""
LANGUAGES = tuple(languages.values("hours.days"))
TWELVE_HOUR_CLOCK = frozenset(languages.values("hours.twelve_hour_clock"))
UNTIL_DAY: dict[str, int] = {}
"""These words mean "until" and a day at once. Each language lists them from Monday on."""
for _number, _name in enumerate(languages.phrases("hours.until_days")):
    UNTIL_DAY[fold(_name)] = _number % 7
_WORD = re.compile(rf"[^\W_]+(?:'s\b)?|[{DASHES}]")
_UNSEEN = re.compile("[\x7f-\x9f\u200b-\u200f\u2060\ufeff]")
_ODD_MINUTES = re.compile(
    r"(?<=\d)(?:(?=[⁰¹³⁴][⁰⁵])| : (?=[0-5]\d\b(?![:.]\d| ?[-–] ?\d\d?\b(?! :))))"
)
_ODD_SPAN = re.compile(rf"(?<![\d,.])(\d\d?),([03]0) ?[{DASHES}] ?(\d\d?),([03]0)(?= ?{SUFFIX}\b)")


class TokenType(Enum):
    DAYS = auto()
    SPAN = auto()
    UNTIL = auto()
    CLOSING_TIME = auto()
    """It is the end of a span whose start is the previous rule's: "Friday until 13.00"."""
    EXCEPT = auto()
    BREAK = auto()
    TODAY = auto()
    PART_OF_DAY = auto()
    MEAL = auto()
    DINNER = auto()
    CLOSED = auto()
    APPOINTMENT = auto()
    APPOINTMENT_ONLY = auto()
    """`tokenise` turns these into APPOINTMENT."""
    OPEN = auto()
    FILLER = auto()
    OTHER_HOURS = auto()
    DOUBT = auto()
    """This is an exception, or a time that cannot be put into the week."""
    NUMBER = auto()
    WORD = auto()


@dataclass(frozen=True, slots=True)
class HoursToken:
    kind: TokenType
    line: int
    days: tuple[int, ...] = ()
    span: week.Span = (0, 0)


def tokenise(lines: dict[int, str], page_language: str | None) -> list[HoursToken]:
    """Reads lines, keyed by their numbers, in the language whose days they name."""
    pieces = {}
    words: set[str] = set()
    for number, text in lines.items():
        pieces[number] = list(_pieces(fold_line(text)))
        words.update(piece for piece in pieces[number] if isinstance(piece, str))
    code = max(LANGUAGES, key=lambda code: (*_evidence(words, code), code == page_language))
    tokens = []
    for number, line in pieces.items():
        tokens += _resolve_appointments(_tokens(line, number, code))
    return tokens


def rest_of_line(tokens: list[HoursToken], start: int, line: int) -> list[TokenType]:
    """Returns the types of the tokens from `start` on, as far as they are on that line."""
    kinds = []
    for position in range(start, len(tokens)):
        if tokens[position].line != line:
            break
        kinds.append(tokens[position].kind)
    return kinds


def fold_line(text: str) -> str:
    """Folds the text, and writes times such as "8⁰⁰", "8 : 30" and "8,30 - 12,30" as usual."""
    text = _UNSEEN.sub("", fold(_ODD_MINUTES.sub(":", text)))
    return _ODD_SPAN.sub(r"\1:\2-\3:\4", text)


def _resolve_appointments(line: Iterable[HoursToken]) -> list[HoursToken]:
    """Treats "by appointment" after times as a remark. "By appointment only" replaces them."""
    tokens: list[HoursToken] = []
    for token in line:
        is_remark = bool(tokens) and tokens[-1].kind in (TokenType.SPAN, TokenType.WORD)
        if token.kind is TokenType.APPOINTMENT_ONLY:
            while tokens and tokens[-1].kind is TokenType.SPAN:
                tokens.pop()
            token = HoursToken(TokenType.APPOINTMENT, token.line)
        elif token.kind is TokenType.APPOINTMENT and is_remark:
            token = HoursToken(TokenType.WORD, token.line)
        tokens.append(token)
    return tokens


def _pieces(text: str) -> Iterator[str | re.Match[str]]:
    position = 0
    for span in SPAN.finditer(text):
        yield from _pieces_between_spans(text[position : span.start()])
        yield span
        position = span.end()
    yield from _pieces_between_spans(text[position:])


def _pieces_between_spans(text: str) -> Iterator[str | re.Match[str]]:
    position = 0
    for time in CLOSING_TIME.finditer(text):
        yield from _WORD.findall(text, position, time.start())
        yield time
        position = time.end()
    yield from _WORD.findall(text, position)


def _evidence(words: set[str], code: str) -> tuple[int, int]:
    """Scores the words as evidence of a language.

    Long names of days count most, since "to" and "do" are words too. Other words break ties.
    """
    days = sum(len(word) ** 2 for word in words & _day_words(code))
    return days, len(words & _meanings(code).keys())


def _tokens(pieces: list[str | re.Match[str]], line: int, code: str) -> Iterator[HoursToken]:
    position = 0
    while position < len(pieces):
        piece, length = pieces[position], 1
        if not isinstance(piece, str):
            yield _span_token(piece, line, code)
        elif piece in UNTIL_DAY:
            yield from (
                HoursToken(TokenType.UNTIL, line),
                HoursToken(TokenType.DAYS, line, (UNTIL_DAY[piece],)),
            )
        else:
            length, kind, days = _meaning(pieces[position : position + MAX_PHRASE_WORDS], code)
            if kind is not TokenType.FILLER:
                yield HoursToken(kind, line, days, week.ALL_DAY)
        position += length


def _span_token(match: re.Match[str], line: int, code: str) -> HoursToken:
    if match.re is CLOSING_TIME:
        minutes = read_closing_time(match)
        if minutes is None:
            return HoursToken(TokenType.NUMBER, line)
        return HoursToken(TokenType.CLOSING_TIME, line, span=(0, minutes))
    with suppress(week.AmbiguousHoursError):
        return HoursToken(TokenType.SPAN, line, span=read_span(match, code in TWELVE_HOUR_CLOCK))
    if max(int(match[2] or 0), int(match[6] or 0)) > 24:  # These are no times of day.
        return HoursToken(TokenType.NUMBER, line)
    return HoursToken(TokenType.DOUBT, line)


def _meaning(
    pieces: list[str | re.Match[str]], code: str
) -> tuple[int, TokenType, tuple[int, ...]]:
    """Returns the length, type and days of the longest phrase that the pieces begin with."""
    meanings, first = _meanings(code), str(pieces[0]).removesuffix("'s")
    if first in _phrase_starts(code):
        for length in range(len(pieces), 1, -1):
            words = [str(piece) for piece in pieces[:length] if piece != "-"]
            phrase = " ".join(words)
            if pieces[length - 1] != "-" and phrase in meanings:
                return length, *meanings[phrase]
    if first in meanings:
        return 1, *meanings[first]
    if first[0].isdigit():
        return 1, TokenType.NUMBER, ()
    for kind, pattern in _compounds():
        if pattern.fullmatch(first):
            return 1, kind, ()
    return 1, TokenType.WORD, ()


@cache
def _meanings(code: str) -> dict[str, tuple[TokenType, tuple[int, ...]]]:
    def own(key: str) -> frozenset[str]:
        return languages.words(f"hours.{key}", code)

    groups: list[tuple[Iterable[str], TokenType, tuple[int, ...]]] = [
        # A heading may be in another language than the days under it.
        (languages.words("hours.other_hours"), TokenType.OTHER_HOURS, ()),
        (languages.words("hours.meals"), TokenType.MEAL, ()),
        (languages.words("hours.dinner"), TokenType.DINNER, ()),
        (languages.words("hours.open"), TokenType.OPEN, ()),
        (own("parts_of_day"), TokenType.PART_OF_DAY, ()),
        (own("exceptions"), TokenType.EXCEPT, ()),
        (own("fillers"), TokenType.FILLER, ()),
        (own("until").union(DASHES), TokenType.UNTIL, ()),
        (own("closed"), TokenType.CLOSED, ()),
        (own("appointment"), TokenType.APPOINTMENT, ()),
        (own("appointment_only"), TokenType.APPOINTMENT_ONLY, ()),
        (own("breaks"), TokenType.BREAK, ()),
        (own("today"), TokenType.TODAY, ()),
        (languages.words("hours.all_day"), TokenType.SPAN, ()),
        (own("weekdays"), TokenType.DAYS, (0, 1, 2, 3, 4)),
        (own("weekend"), TokenType.DAYS, (5, 6)),
        (own("every_day"), TokenType.DAYS, tuple(range(7))),
        (own("holidays"), TokenType.DAYS, (week.HOLIDAY,)),
    ]
    for day, names in enumerate(languages.phrases("hours.days", code)):
        groups.append((fold(names).split(), TokenType.DAYS, (day,)))
    meanings = dict(_long_words())
    for phrases, kind, meant_days in groups:
        meanings.update(dict.fromkeys(phrases, (kind, meant_days)))
    return meanings


@cache
def _long_words() -> dict[str, tuple[TokenType, tuple[int, ...]]]:
    """Returns the long names of days, and the long words for "closed", of all languages."""
    meanings: dict[str, tuple[TokenType, tuple[int, ...]]] = {}
    for word in languages.words("hours.closed"):
        meanings[word] = TokenType.CLOSED, ()
    for number, names in enumerate(languages.phrases("hours.days")):
        for name in fold(names).split():
            meanings[name] = TokenType.DAYS, (number % 7,)
    return {word: meanings[word] for word in meanings if len(word) >= MIN_FOREIGN_WORD_CHARS}


@cache
def _compounds() -> list[tuple[TokenType, re.Pattern[str]]]:
    """Returns patterns for the headings that are listed with a *, such as "*hotline"."""
    keys = {TokenType.OTHER_HOURS: "other_hours", TokenType.MEAL: "meals", TokenType.OPEN: "open"}
    patterns = []
    for kind, key in keys.items():
        starred = [word for word in languages.words(f"hours.{key}") if "*" in word]
        patterns.append((kind, re.compile("|".join(starred).replace("*", ".*"))))
    return patterns


@cache
def _phrase_starts(code: str) -> frozenset[str]:
    starts = set()
    for phrase in _meanings(code):
        if " " in phrase:
            starts.add(phrase.split()[0])
    return frozenset(starts)


@cache
def _day_words(code: str) -> frozenset[str]:
    words = []
    for key in "days", "weekdays", "weekend", "every_day", "closed":
        for phrase in languages.words(f"hours.{key}", code):
            words += phrase.split()
    return frozenset(filter(str.isalpha, words))

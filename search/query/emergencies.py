"""Recognises that someone needs help at once, and knows each country's number for it."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache
from pathlib import Path

from django.utils.translation import gettext as _

from gazetteer.locales import languages
from search.query.sentence import Sentence, tokens_of
from search.query.spans import Mark, Span

MAX_WORDS_BETWEEN = 3
_FILED_CHARS = 2
Pattern = tuple[str, ...]
"""These are a phrase's folded words. A final * stands for any ending."""


class Help(StrEnum):
    AMBULANCE = auto()
    FIRE = auto()
    POLICE = auto()


def find_emergencies(sentence: Sentence) -> Iterator[Span]:
    """Yields one span of all the words, since nothing else in them matters then."""
    if help_needed(sentence):
        yield Span(range(len(sentence.words)), Mark.EMERGENCY)


@lru_cache(maxsize=64)
def help_needed(sentence: Sentence) -> Help | None:
    """Looks for the signs of every language, as people in trouble use their own."""
    for service in Help:
        for sign in _occurrences(sentence, f"emergencies.{service}"):
            if not _is_false_alarm(sentence, sign):
                return service
    for service in (Help.AMBULANCE, Help.FIRE):
        if _is_cry(sentence, f"emergencies.{service}_alone"):
            return service
    return None


@dataclass(frozen=True, slots=True)
class Emergency:
    service: Help
    number: str | None
    """It is None where the country's number is not known."""


def emergency_in(sentence: Sentence) -> Emergency:
    service = help_needed(sentence) or Help.AMBULANCE
    return Emergency(service, emergency_number(service, sentence.country_code))


def emergency_advice(number: str | None) -> str:
    if number:
        return _("In an emergency, call %(number)s now.") % {"number": number}
    return _("In an emergency, call the local emergency number now: often 112 or 911.")


def names_other_care(name: str) -> bool:
    """Tells whether a hospital's name says that it treats animals, or only teeth or eyes."""
    return any(_occurrences(Sentence(name, ()), "emergencies.other_care"))


def emergency_number(service: Help, country_code: str | None) -> str | None:
    numbers = _numbers()
    return numbers.get((service, country_code)) or numbers.get((Help.AMBULANCE, country_code))


def _is_cry(sentence: Sentence, key: str) -> bool:
    """Tells whether the sentence is one word such as "fire". "The Fire" is a name."""
    rest = set(range(len(sentence.words)))
    for filler in sentence.find("fillers"):
        rest.difference_update(filler)
    said = " ".join(sentence.words[at] for at in sorted(rest))
    return any(said in _cries(key, language) for language in sentence.languages)


def _is_false_alarm(sentence: Sentence, sign: range) -> bool:
    for doubt in _occurrences(sentence, "emergencies.unless"):
        if doubt.start not in sign and not _says_where(sentence, doubt.start):
            return True
    for noun in _occurrences(sentence, "emergencies.unless_next"):
        if noun.start == sign.stop and not sentence.gap_before(noun.start).strip():
            return True
    for animal in _occurrences(sentence, "emergencies.animals"):
        between = range(animal.stop, sign.start)
        if animal.start < sign.start and sentence.small.issuperset(between):
            return not _says_where(sentence, animal.start)
    return False


def _says_where(sentence: Sentence, position: int) -> bool:
    """Tells whether a word such as "in" leads the word: "collapsed in the museum"."""
    for marker in (*sentence.find("within"), *sentence.find("near")):
        if marker.stop <= position and sentence.small.issuperset(range(marker.stop, position)):
            return True
    return False


def _occurrences(sentence: Sentence, key: str) -> Iterator[range]:
    patterns = _patterns(key)
    for start, word in enumerate(sentence.words):
        for pattern in patterns.get(word[:_FILED_CHARS], ()):
            if _fits(word, pattern[0]):
                stop = _end_of(pattern[1:], sentence, start + 1)
                if stop:
                    yield range(start, stop)


def _end_of(pattern: Sequence[str], sentence: Sentence, at: int) -> int | None:
    """Returns where the words end. Small words and one other may stand between them."""
    others = 0
    for expected in pattern:
        following = sentence.words[at : at + MAX_WORDS_BETWEEN + 1]
        for word in following:
            at += 1
            if _fits(word, expected):
                break
            others += at - 1 not in sentence.small
        else:
            return None
    return at if others <= 1 else None


def _fits(word: str, expected: str) -> bool:
    return word == expected or (expected[-1] == "*" and word.startswith(expected[:-1]))


@cache
def _patterns(key: str) -> dict[str, list[Pattern]]:
    """Returns the phrases of all languages, filed by their first letters."""
    patterns: dict[str, list[Pattern]] = {}
    for phrase in languages.phrases(key):
        pattern = []
        for token in tokens_of(phrase):
            pattern.append(token.word + "*" * phrase.startswith("*", token.end))
        patterns.setdefault(pattern[0][:_FILED_CHARS], []).append(tuple(pattern))
    return patterns


@cache
def _cries(key: str, language: str) -> frozenset[str]:
    return languages.words(key, language)


@cache
def _numbers() -> dict[tuple[str, str | None], str]:
    path = Path(__file__).with_name("emergency_numbers.toml")
    numbers: dict[tuple[str, str | None], str] = {}
    for service, table in tomllib.loads(path.read_text(encoding="utf-8")).items():
        for number, countries in table.items():
            for country_code in countries.split():
                numbers[service, country_code] = number
    return numbers

"""Other spellings of a street's name, above all of its numbers, in digits or in words."""

import re
from collections import defaultdict
from functools import cache

from gazetteer.locales import languages
from gazetteer.names.keys import words_of

MAX_NUMBER_WORDS = 5
_ENDINGS = languages.any_of("streets.ordinal_endings")
# A hyphen may part an ending from its digits, as in the Polish "3-go Maja".
_DIGITS = re.compile(rf"([1-9]\d{{0,2}})(?:[a-z]{{0,3}}| (?=\w\w){_ENDINGS})")


def other_spellings(street: str) -> list[str]:
    """Returns how else the map may write a street's numbers, and the type that leads its name."""
    words = words_of(street.replace(":", ""))  # Swedish writes "2:a".
    spellings = _with_other_numbers(words)
    for typed, mapped in _leads().get("".join(words[:1]), ()):
        if words[: len(typed)] == typed and len(words) > len(typed):
            renamed = mapped + words[len(typed) :]
            spellings += [" ".join(renamed), *_with_other_numbers(renamed)]
    return spellings


@cache
def _leads() -> dict[str, list[tuple[list[str], list[str]]]]:
    """Returns the words of each typed and mapped beginning, by the first that is typed."""
    leads = defaultdict(list)
    for typed, mapped in languages.pairs("streets.typed_leads"):
        leads[words_of(typed)[0]].append((words_of(typed), words_of(mapped)))
    return dict(leads)


def _with_other_numbers(words: list[str]) -> list[str]:
    """Returns "west 43 street" for "West Forty-Third Street", and the other way round."""
    for start in range(len(words)):
        for stop in range(min(len(words), start + MAX_NUMBER_WORDS), start, -1):
            number = _number_of(" ".join(words[start:stop]))
            if number:
                before, after = words[:start], words[stop:]
                return [" ".join([*before, form, *after]) for form in _forms_of(number)]
    return []


def _number_of(phrase: str) -> int | None:
    digits = _DIGITS.fullmatch(phrase)
    if digits:
        return int(digits[1])
    return _numbers_by_phrase().get(phrase)


def _forms_of(number: int) -> list[str]:
    forms = [str(number)]
    for ending in languages.phrases("streets.ordinal_endings"):
        forms.append(f"{number}{ending}")
    return forms + _in_words().get(number, [])


@cache
def _numbers_by_phrase() -> dict[str, int]:
    numbers = {}
    for number, phrases in _in_words().items():
        numbers.update(dict.fromkeys(phrases, number))
    return numbers


@cache
def _in_words() -> dict[int, list[str]]:
    found = defaultdict(list)
    for language in languages.values("streets.ordinals"):
        for number, phrase in _ordinals(language):
            found[number].append(phrase)
    return dict(found)


def _ordinals(language: str) -> list[tuple[int, str]]:
    """Returns each ordinal that the language's words can make, with its number."""
    simple = _numbered("streets.ordinals", language, first=1, step=1)
    below_hundred = simple + _numbered("streets.ordinal_tens", language, first=20, step=10)
    for tens, tens_word in _numbered("streets.tens", language, first=20, step=10):
        for units, units_word in simple:
            if units < 10:
                below_hundred.append((tens + units, f"{tens_word} {units_word}"))
    ordinals = list(below_hundred)
    for lead, hundreds in languages.pairs("streets.hundreds", language):
        for number, phrase in below_hundred:
            ordinals.append((int(hundreds) + number, f"{lead} {phrase}"))
    return ordinals


def _numbered(key: str, language: str, first: int, step: int) -> list[tuple[int, str]]:
    """Numbers a list in which each item has the forms of one number."""
    found = []
    for position, forms in enumerate(languages.phrases(key, language)):
        for word in words_of(forms):
            found.append((first + step * position, word))
    return found

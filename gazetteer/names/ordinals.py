"""Numbers in streets' names, which are written in digits as often as in words."""

import re
from collections import defaultdict
from functools import cache

from gazetteer.locales import languages
from gazetteer.names.keys import words_of

LONGEST_NUMBER_WORDS = 5
_DIGITS = re.compile(r"([1-9]\d{0,2})[a-z]{0,3}")


def other_spellings(street: str) -> list[str]:
    """ "West 43rd Street" for "West Forty-Third Street", and the other way round."""
    words = words_of(street.replace(":", ""))  # Swedish writes "2:a".
    for start, word in enumerate(words):
        digits = _DIGITS.fullmatch(word)
        for stop in range(min(len(words), start + LONGEST_NUMBER_WORDS), start, -1):
            phrase = " ".join(words[start:stop])
            if number := int(digits[1]) if digits and phrase == word else _numbers().get(phrase):
                endings = ("", *languages.phrases("streets.ordinal_endings"))
                forms = [f"{number}{end}" for end in endings] + _in_words().get(number, [])
                return [" ".join([*words[:start], form, *words[stop:]]) for form in forms]
    return []


@cache
def _numbers() -> dict[str, int]:
    return {phrase: number for number, phrases in _in_words().items() for phrase in phrases}


@cache
def _in_words() -> dict[int, list[str]]:
    found = defaultdict(list)
    for language in languages.values("streets.ordinals"):
        for number, phrase in _counted(language):
            found[number].append(phrase)
    return dict(found)


def _counted(language: str) -> list[tuple[int, str]]:
    def numbered(key: str, first: int, step: int) -> list[tuple[int, str]]:
        groups = enumerate(languages.phrases(f"streets.{key}", language))
        return [(first + step * at, word) for at, group in groups for word in words_of(group)]

    ordinals = numbered("ordinals", 1, 1)
    units = [(number, word) for number, word in ordinals if number < 10]
    ordinals += numbered("ordinal_tens", 20, 10)
    ordinals += [(a + b, f"{x} {y}") for a, x in numbered("tens", 20, 10) for b, y in units]
    return ordinals + [
        (int(hundreds) + number, f"{lead} {word}")
        for lead, hundreds in languages.pairs("streets.hundreds", language)
        for number, word in ordinals
    ]

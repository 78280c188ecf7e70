"""Finds streets that have no house number beside them, by looking back from a postcode."""

import re
from collections.abc import Sequence
from itertools import pairwise

from extractors.addresses import evidence, rules
from extractors.addresses.street.numbers import HouseNumber
from extractors.addresses.street.scoring import (
    MAX_NAME_WORDS,
    Street,
    ends_like_sure_street,
    has_capitals,
    is_false_street,
    scored_street,
    type_of,
    uninflected,
)
from extractors.addresses.street.screening import MAX_CHARS_TO_POSTCODE
from extractors.addresses.words import AddressWord, runs, words_before

MAX_PARTS_TO_POSTCODE = 6
MAX_PARTS_TO_PREMISES = 3
_PREMISES_NUMBER = re.compile(r"\.? ?([A-Z]{0,2}\d{1,4}[A-Za-z]?(?:(?:-|/| & )\d{1,4})?)\b")
_STREET_KEYWORDS = rules.SURE_TYPES.union(rules.NUMBER_WORDS, rules.PREMISES - rules.NUMBER_SIGNS)


def unnumbered_street(text: str, postcode: int, earliest: int) -> Street | None:
    """Returns the nearest part before the postcode that is a street name and nothing else.

    Of two such parts on one line, the first is taken. Text before `earliest` is not read.
    """
    max_chars = min(MAX_CHARS_TO_POSTCODE, postcode - earliest)
    keys = rules.key_of(text[postcode - max_chars : postcode]).replace(",", " ").split()
    if _STREET_KEYWORDS.isdisjoint(keys) and not any(map(ends_like_sure_street, keys[-3:])):
        return None
    parts = runs(words_before(text, postcode, max_chars))
    nearest_first = reversed(range(max(0, len(parts) - MAX_PARTS_TO_POSTCODE), len(parts)))
    for index in nearest_first:
        if _is_street(parts[index]):
            break
    else:
        return _estate(text, parts[-MAX_PARTS_TO_POSTCODE:])
    if index and "\n" not in parts[index][0].gap and _is_street(parts[index - 1]):
        index -= 1
    name = [*parts[index][:-1], uninflected(parts[index][-1])]
    if len(name) > 2 and name[0].key in rules.NUMBER_WORDS:
        number = HouseNumber(rules.NUMBER_WORDS[name[0].key], name[0].start, name[0].end)
        return scored_street(name[1:], number, [evidence.WHOLE_NAME])
    return scored_street(name, _premises(text, parts[:index]), [evidence.WHOLE_NAME])


def _estate(text: str, parts: Sequence[Sequence[AddressWord]]) -> Street | None:
    """Returns a trading estate or a business park as the street, if it follows "Unit 4"."""
    for before, part in pairwise(parts):
        is_name = 1 < len(part) <= MAX_NAME_WORDS and part[-1].key in rules.TYPES_AFTER
        if not (is_name and has_capitals(part)):
            continue
        number = _premises(text, [before])
        if number and number.end >= before[-1].end:
            return scored_street(part, number, [evidence.WHOLE_NAME])
    return None


def _is_street(part: Sequence[AddressWord]) -> bool:
    if part[0].joined or len(part) > MAX_NAME_WORDS:
        return False
    if any(word.text.isdigit() for word in part):
        return False
    kind, _ = type_of([*part[:-1], uninflected(part[-1])])
    is_numbered = len(part) > 2 and part[0].key in rules.NUMBER_WORDS  # One Liberty Center
    return kind is not None and (kind.sure or is_numbered) and not is_false_street(part)


def _premises(text: str, parts: Sequence[Sequence[AddressWord]]) -> HouseNumber | None:
    """Returns the "Unit D5" or "No. 63" that stands a few parts before its street."""
    for part in reversed(parts[-MAX_PARTS_TO_PREMISES:]):
        for sign in part[:2]:
            if sign.key not in rules.PREMISES:
                continue
            number = _PREMISES_NUMBER.match(text, sign.end)
            if number:
                start = sign.start
                if (
                    sign.key in rules.NUMBER_SIGNS
                ):  # "No." is not part of the number, but "Unit" is.
                    start = number.start(1)
                return HouseNumber(text[start : number.end()], part[0].start, number.end())
    return None

"""Streets that have no house number beside them, found by looking back from a postcode."""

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
    is_no_street,
    street,
    type_of,
    uninflected,
)
from extractors.addresses.street.screening import POSTCODE_REACH
from extractors.addresses.words import AddressWord, runs, words_before

MAX_PARTS_TO_POSTCODE = 6
MAX_PARTS_TO_PREMISES = 3
_PREMISES_NUMBER = re.compile(r"\.? ?([A-Z]{0,2}\d{1,4}[A-Za-z]?(?:(?:-|/| & )\d{1,4})?)\b")
_TELLING_WORDS = rules.SURE_TYPES.union(rules.NUMBER_WORDS, rules.PREMISES - rules.NUMBER_SIGNS)


def unnumbered_street(text: str, postcode: int, floor: int) -> Street | None:
    """The nearest part that is a street's name and nothing else; of two together, the first."""
    reach = min(POSTCODE_REACH, postcode - floor)
    keys = rules.key_of(text[postcode - reach : postcode]).replace(",", " ").split()
    if _TELLING_WORDS.isdisjoint(keys) and not any(map(ends_like_sure_street, keys[-3:])):
        return None
    parts = runs(words_before(text, postcode, reach))
    nearest_first = reversed(range(max(0, len(parts) - MAX_PARTS_TO_POSTCODE), len(parts)))
    index = next((index for index in nearest_first if _is_street(parts[index])), None)
    if index is None:
        return _estate(text, parts[-MAX_PARTS_TO_POSTCODE:])
    if index and "\n" not in parts[index][0].gap and _is_street(parts[index - 1]):
        index -= 1
    name = [*parts[index][:-1], uninflected(parts[index][-1])]
    if len(name) > 2 and name[0].key in rules.NUMBER_WORDS:
        number = HouseNumber(rules.NUMBER_WORDS[name[0].key], name[0].start, name[0].end)
        return street(name[1:], number, [evidence.WHOLE_NAME])
    return street(name, _premises(text, parts[:index]), [evidence.WHOLE_NAME])


def _estate(text: str, parts: Sequence[Sequence[AddressWord]]) -> Street | None:
    """A trading estate or a business park stands in for the street after "Unit 4"."""
    for before, part in pairwise(parts):
        is_name = 1 < len(part) <= MAX_NAME_WORDS and part[-1].key in rules.TYPES_AFTER
        number = _premises(text, [before]) if is_name and has_capitals(part) else None
        if number and number.end >= before[-1].end:
            return street(part, number, [evidence.WHOLE_NAME])
    return None


def _is_street(part: Sequence[AddressWord]) -> bool:
    if part[0].joined or len(part) > MAX_NAME_WORDS or any(w.text.isdigit() for w in part):
        return False
    kind, _ = type_of([*part[:-1], uninflected(part[-1])])
    is_numbered = len(part) > 2 and part[0].key in rules.NUMBER_WORDS  # One Liberty Center
    return kind is not None and (kind.sure or is_numbered) and not is_no_street(part)


def _premises(text: str, parts: Sequence[Sequence[AddressWord]]) -> HouseNumber | None:
    """The "Unit D5" or "No. 63" that stands some parts before its street."""
    for part in reversed(parts[-MAX_PARTS_TO_PREMISES:]):
        for sign in part[:2]:
            if sign.key in rules.PREMISES and (number := _PREMISES_NUMBER.match(text, sign.end)):
                start = number.start(1) if sign.key in rules.NUMBER_SIGNS else sign.start
                return HouseNumber(text[start : number.end()], part[0].start, number.end())
    return None

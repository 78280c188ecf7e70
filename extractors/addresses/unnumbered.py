"""Streets that have no house number beside them, found by looking back from a postcode."""

from collections.abc import Sequence

from extractors.addresses import evidence, rules
from extractors.addresses.numbers import HouseNumber
from extractors.addresses.screening import POSTCODE_REACH
from extractors.addresses.streets import (
    MAX_NAME_WORDS,
    Street,
    ends_like_sure_street,
    street,
    type_of,
    uninflected,
)
from extractors.addresses.words import Word, runs, words_before

MAX_PARTS_TO_POSTCODE = 6
MAX_PARTS_TO_PREMISES = 3


def unnumbered_street(text: str, postcode: int, floor: int) -> Street | None:
    """The nearest part that is a street's name and nothing else; of two together, the first."""
    reach = min(POSTCODE_REACH, postcode - floor)
    keys = rules.key_of(text[postcode - reach : postcode]).replace(",", " ").split()
    if rules.SURE_TYPES.isdisjoint(keys) and not any(map(ends_like_sure_street, keys[-3:])):
        return None
    parts = runs(words_before(text, postcode, reach))
    nearest_first = reversed(range(max(0, len(parts) - MAX_PARTS_TO_POSTCODE), len(parts)))
    index = next((index for index in nearest_first if _is_street(parts[index])), None)
    if index is None:
        return None
    if index and "\n" not in parts[index][0].gap and _is_street(parts[index - 1]):
        index -= 1
    name = [*parts[index][:-1], uninflected(parts[index][-1])]
    if len(name) > 2 and name[0].key in rules.NUMBER_WORDS:
        number = HouseNumber(rules.NUMBER_WORDS[name[0].key], name[0].start, name[0].end)
        return street(name[1:], number, [evidence.WHOLE_NAME])
    return street(name, _premises(text, parts[:index]), [evidence.WHOLE_NAME])


def _is_street(part: Sequence[Word]) -> bool:
    if part[0].joined or len(part) > MAX_NAME_WORDS or any(w.text.isdigit() for w in part):
        return False
    kind, _ = type_of([*part[:-1], uninflected(part[-1])])
    return kind is not None and kind.sure


def _premises(text: str, parts: Sequence[Sequence[Word]]) -> HouseNumber | None:
    """The "Unit D5" or "No. 63" that stands some parts before its street."""
    for part in reversed(parts[-MAX_PARTS_TO_PREMISES:]):
        for at, sign in enumerate(part[:2]):
            words = part[at + 1 : at + 3]
            words = words if words[1:] and not words[1].gap else words[:1]
            if sign.key in rules.PREMISES and words and words[-1].numeric:
                start = words[0].start if sign.key in rules.NUMBER_SIGNS else sign.start
                return HouseNumber(text[start : words[-1].end], part[0].start, words[-1].end)
    return None

"""The few places in a text that can hold an address, and the streets that could be read there."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from extractors.addresses import evidence, numbers, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.numbers import HouseNumber
from extractors.addresses.streets import (
    MAX_NAME_WORDS,
    Street,
    compound_type,
    names_after,
    names_before,
    street,
    type_of,
    uninflected,
)
from extractors.addresses.words import Word, runs, words_before, words_between
from gazetteer.lookup import Lookup

NAME_REACH = 70
LOOK_BACK = 130
MAX_RUNS_BACK = 5
MAX_DIGITS_AFTER_STREET = 4
# A table cell, a line break or a comma may part the number from the name.
_WORD_AFTER = re.compile(r"(,? ?\n|,? | - (?=\d))((?:[^\W\d_]|\d+(?=[a-z]{1,2}\b| [A-Z]))\w*)")
_WORD_BEFORE = re.compile(r"(\.?,? ?\n|\.?°?,? ?| ?[:#] ?)\Z")
_GAP_CHARACTERS = " .,\n°:#"
_POSTCODE = re.compile(
    r"(?<=[A-Z])\d[A-Z\d]?\s?\d?[A-Z][A-Z\d]|\d{5}\b|\d{4} [A-Z]|(?<=[A-Za-z] )\d{4}(?=,|$)|\d{3} \d\d [A-Z]|\d{6}\b",
    re.MULTILINE,
)


def numbered_streets(text: str, lookup: Lookup) -> Iterator[list[Street]]:
    """For each number that may be a house's, every reading of its street."""
    for match in numbers.NUMBER.finditer(text):
        if len(match["first"]) > 5 or not match["first"].strip("0"):
            continue
        start = match.start()
        head = text[max(0, start - NAME_REACH) : start]
        stem = head.rstrip(_GAP_CHARACTERS)
        gap, previous = head[len(stem) :], stem[max(stem.rfind(" "), stem.rfind("\n")) + 1 :]
        key = rules.key_of(previous) if "\n" not in gap and "," not in gap else ""
        if key in rules.BOXES or previous.endswith("©") or (not gap and previous[-1:].isupper()):
            continue
        after = _WORD_AFTER.match(text, match.end())
        if after and after[1] == " " and after[2].islower() and after[2] in rules.MEASURES:
            continue
        of_unit = key in rules.UNITS or "#" in gap
        found = list(_number_first(match, after, gap, of_unit, lookup)) if after else []
        if previous[-1:].isalpha() and not of_unit and _may_end_name(previous):
            found += _number_last(match, gap, after, lookup)
        if found:
            yield found


def _may_end_name(word: str) -> bool:
    key = rules.key_of(word)
    return (
        not word.islower()
        or key in rules.TYPES_AFTER
        or key in rules.NUMBER_SIGNS
        or compound_type(key) is not None
        or word.endswith(tuple(rules.STREET_CASES))
    )


def _number_first(
    match: re.Match[str], after: re.Match[str], gap: str, of_unit: bool, lookup: Lookup
) -> Iterator[Street]:
    text = match.string
    starts_part = match.start() == 0 or "\n" in gap or "," in gap
    if "\n" in after[1] and not (starts_part and len(match["first"]) <= MAX_DIGITS_AFTER_STREET):
        return
    if after[2].islower() and not after[2][0].isdigit() and not starts_part:
        key = rules.key_of(after[2])
        if key not in rules.TYPES_BEFORE and key not in rules.DIRECTIONS:
            return
    stop = after.start(2) + NAME_REACH
    words = list(islice(_one_run(words_between(text, after.start(2), stop)), MAX_NAME_WORDS + 2))
    if not words or _is_unit(words):
        return
    clues: list[Clue] = [evidence.UNIT_NUMBER] if of_unit else []
    parted = after[1].strip(" ") != "" and words[0].key not in rules.TYPES_BEFORE
    clues += [evidence.SPLIT] if parted else []
    for reading in names_after(numbers.before_street(match), words, lookup, clues):
        if reading.type or not (of_unit or parted):
            yield reading


def _is_unit(words: Sequence[Word]) -> bool:
    """Whether a unit follows the number, as in "12 Suite 4"; not so in "12 Bay Street"."""
    return words[0].key in rules.UNITS and not any(w.key in rules.TYPES_AFTER for w in words[1:3])


def _one_run(words: Iterator[Word]) -> Iterator[Word]:
    """The words up to a separator, and the one after it."""
    for word in words:
        yield word
        if not word.joined:
            return


def _number_last(
    match: re.Match[str], gap: str, after: re.Match[str] | None, lookup: Lookup
) -> Iterator[Street]:
    if len(match["first"]) > MAX_DIGITS_AFTER_STREET or not _WORD_BEFORE.match(gap):
        return
    if after and after[1] == " " and rules.key_of(after[2]) in rules.MEASURES:
        return
    words = words_before(match.string, match.start(), NAME_REACH)
    if len(words) > 1 and words[-1].key in rules.NUMBER_SIGNS:
        words, gap = words[:-1], ""
    if not words:
        return
    number = numbers.after_street(match)
    apart = "\n" in gap or ":" in gap
    if apart and match.string[number.end : number.end + 1] not in ("", "\n", ","):
        return
    for reading in names_before(number, runs(words)[-1], lookup, ()):
        languages = reading.type.languages if reading.type else frozenset()
        usual = "," not in gap or bool(languages & rules.COMMA_BEFORE_NUMBER)
        if not apart and usual:
            yield reading
        elif not reading.is_bare and len(match["first"]) < MAX_DIGITS_AFTER_STREET:
            yield reading.with_clue(evidence.SPLIT)


def postcode_places(text: str) -> Iterator[int]:
    """Where a postcode may be: an address without a house number is found from there."""
    for match in _DIGIT.finditer(text):
        if _POSTCODE.match(text, match.start()):
            yield match.start()


_DIGIT = re.compile(r"[0-9](?:[0-9]{2,}|(?<=[A-Z][0-9]))[0-9]*")


def unnumbered_street(text: str, postcode: int, floor: int) -> Street | None:
    """The nearest part before a postcode that is a street's name and nothing else."""
    parts = runs(words_before(text, postcode, min(LOOK_BACK, postcode - floor)))[-MAX_RUNS_BACK:]
    for index in reversed(range(len(parts))):
        name = [*parts[index][:-1], uninflected(parts[index][-1])]
        kind, _ = type_of(name)
        if name[0].joined or len(name) > MAX_NAME_WORDS or not (kind and kind.sure):
            continue
        if len(name) > 2 and name[0].key in rules.NUMBER_WORDS:
            number = HouseNumber(rules.NUMBER_WORDS[name[0].key], name[0].start, name[0].end)
            return street(name[1:], number, [evidence.WHOLE_NAME])
        if not any(word.text.isdigit() for word in name):
            return street(name, _premises(text, parts[:index]), [evidence.WHOLE_NAME])
    return None


def _premises(text: str, parts: Sequence[Sequence[Word]]) -> HouseNumber | None:
    """The "Unit 5" or "No. 63" that stands some parts before its street."""
    for part in reversed(parts[-3:]):
        if len(part) > 1 and part[0].key in rules.PREMISES:
            count = 3 if len(part) > 2 and not part[2].gap else 2
            lead = part[0].key in rules.NUMBER_SIGNS
            start, end = part[1 if lead else 0].start, part[count - 1].end
            if part[count - 1].numeric:
                return HouseNumber(text[start:end], part[0].start, end)
    return None

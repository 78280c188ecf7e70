"""The few places in a text that can hold an address, and the streets that could be read there.

A page has hundreds of numbers. Each gets a few cheap tests on the raw text, and only those that
pass have their neighbours split into words.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extractors.addresses import evidence, numbers, rules
from extractors.addresses.numbers import HouseNumber
from extractors.addresses.street_names import MAX_NAME_WORDS, names_after, names_before
from extractors.addresses.streets import Street, ends_like_street, street, type_of, uninflected
from extractors.addresses.words import Word, runs, words_before, words_between
from gazetteer.lookup import Lookup

NAME_REACH = 64
POSTCODE_REACH = 110
LEADING_POSTCODE_REACH = 50
MAX_RUNS_BACK = 6
MAX_DIGITS_BEFORE_STREET = 5
MAX_DIGITS_AFTER_STREET = 4
MAX_KNOWN_BARE_WORDS = 3
# A table cell, a line break or a comma may part the number from the name.
_RUN_AFTER = re.compile(rf"(,? ?\n|,? | - (?=\d))(\w[^\n,|;:()!?]{{0,{NAME_REACH}}})")
# Matched on the reversed text, since a pattern cannot run backwards.
_RUN_BEFORE = re.compile(rf"([ .,\n°:#)]{{0,4}})([^\n,|;()!?]{{0,{NAME_REACH}}})")
_USUAL_GAP = re.compile(r"\.?[)°]?(?:,? ?\n?| ?[:#] ?)")
_PART_END = re.compile(r"$|\n|,| [-–|·•]")
_MONTH = re.compile(r"\.? (\w{3,9})\b")
_TOWN_AFTER_COMMA = re.compile(r", ?[^\W\d_a-z]")
_POSTCODE = re.compile(
    r"""[0-9](?<![0-9#$€£][0-9])(?<![0-9][.,:/-][0-9])(?:
        [0-9]{4,5}\b | [0-9]?[ .][0-9]{3}\ [A-Z] | [0-9]{2}\ [0-9]{2}\ [A-Z] | [0-9]-[0-9]{3}\ [A-Z]
      | [0-9]{3}(?:-[0-9]{3})?(?:[ \n]?[A-ZÄÖÅØÜÉ]|(?<=[A-Za-z,]\ [0-9]{4})(?=[,.]|$))
      | (?<=[A-Z][0-9])[A-Z0-9]?\s?[0-9]?[A-Z][A-Z0-9]                 # NW1 6XE, V6X 3M1
      | (?<=[A-Z][0-9])[0-9A-Z]\ ?[A-Z0-9]{4}\b | [A-Z]\ [0-9][A-Z]
    )""",
    re.VERBOSE | re.MULTILINE,
)
_TYPE_WORDS = frozenset(rules.TYPES_AFTER.keys() | rules.TYPES_BEFORE.keys())


class Anchors:
    def __init__(self, text: str, lookup: Lookup) -> None:
        self._text, self._lookup = text, lookup
        self._backwards = text[::-1]
        self.postcodes = [match.start() for match in _POSTCODE.finditer(text)]
        """Where something shaped like a postcode stands."""

    def numbered_streets(self, trusted: bool = False) -> Iterator[list[Street]]:
        """For each number that may be a house's, every reading of its street."""
        text = self._text
        for match in numbers.NUMBER.finditer(text):
            digits = match["first"]
            if len(digits) > MAX_DIGITS_BEFORE_STREET or not digits.strip("0"):
                continue
            before = _RUN_BEFORE.match(self._backwards, len(text) - match.start())
            assert before
            gap, head = before[1][::-1], before[2][::-1].split()
            key = rules.key_of(head[-1]) if head and "\n" not in gap and "," not in gap else ""
            if key in rules.BOXES or key.endswith("©"):
                continue
            after = _RUN_AFTER.match(text, match.end())
            following = after[2].split() if after else []
            if after and after[1] == " " and following[0].rstrip(".") in rules.MEASURES:
                continue
            unit = head[-1] if key in rules.UNITS else "#" if "#" in gap else None
            found: list[Street] = []
            if after and (trusted or self._may_lead(match, following, after.end())):
                found += self._number_first(match, after, gap, key, unit)
            if head and not unit and (trusted or self._may_follow(match, head)):
                found += self._number_last(match, gap, following)
            if found:
                yield found

    def _postcode_near(self, number: re.Match[str], reach_back: int = 0) -> bool:
        index = bisect_left(self.postcodes, number.start() - reach_back)
        return any(
            place < number.end() + POSTCODE_REACH and place != number.start()
            for place in self.postcodes[index : index + 2]
        )

    def _is_known(self, words: Sequence[str]) -> bool:
        short = len(words) <= MAX_KNOWN_BARE_WORDS
        return short and (0, len(words)) in self._lookup.street_spans(words)

    def _may_lead(self, number: re.Match[str], following: Sequence[str], run_end: int) -> bool:
        keys = [rules.key_of(word) for word in following[:MAX_NAME_WORDS]]
        if not _TYPE_WORDS.isdisjoint(keys) or ends_like_street(keys[0]):
            return True
        if following[0].islower() or following[0].isdigit():
            return False
        if self._postcode_near(number) or self._is_known(following):
            return True
        short = len(following) <= MAX_KNOWN_BARE_WORDS
        return short and _TOWN_AFTER_COMMA.match(self._text, run_end) is not None

    def _may_follow(self, number: re.Match[str], head: Sequence[str]) -> bool:
        if len(number["first"]) > MAX_DIGITS_AFTER_STREET or not head[-1][-1].isalpha():
            return False
        keys = [rules.key_of(word) for word in head[-MAX_NAME_WORDS:]]
        last = keys[-2] if len(keys) > 1 and keys[-1] in rules.NUMBER_SIGNS else keys[-1]
        if last in rules.TYPES_AFTER or ends_like_street(last):
            return True
        if any(key in rules.SURE_TYPES_BEFORE or key[:2] == "c/" for key in keys[:-1]):
            return True
        if head[-1].islower() and keys[-1] not in rules.NUMBER_SIGNS:
            return False
        return bool(
            self._postcode_near(number, LEADING_POSTCODE_REACH)
            or _TOWN_AFTER_COMMA.match(self._text, number.end())
            or (_PART_END.match(self._text, number.end()) and self._is_known(head))
        )

    def _number_first(
        self, match: re.Match[str], after: re.Match[str], gap: str, key: str, unit: str | None
    ) -> Iterator[Street]:
        starts_part = match.start() == 0 or "\n" in gap or "," in gap
        if "\n" in after[1] and not (starts_part and len(match["first"]) <= MAX_DIGITS_AFTER_STREET):
            return
        number = numbers.before_street(match)
        words = _first_run(words_between(self._text, after.start(2), after.start(2) + NAME_REACH))
        if number is None or not words or _is_unit(words):
            return
        leads_with_type = words[0].key in rules.TYPES_BEFORE
        if words[0].text.islower() and not (starts_part or leads_with_type or words[0].numeric):
            return
        parted = after[1].strip(" ") != "" and not leads_with_type and key not in rules.NUMBER_SIGNS
        clues = [evidence.UNIT_NUMBER] * (unit is not None) + [evidence.SPLIT] * parted
        if key in rules.PREMISES and unit:
            number = replace(number, text=f"{unit} {number.text}")
        for reading in names_after(number, words, self._lookup, clues):
            is_cut = self._text[reading.end : reading.end + 2].rstrip("0123456789") == "-"
            if (reading.type or not clues) and not is_cut:
                yield reading

    def _number_last(self, match: re.Match[str], gap: str, after: Sequence[str]) -> Iterator[Street]:
        if len(match["first"]) > MAX_DIGITS_AFTER_STREET or not _USUAL_GAP.fullmatch(gap):
            return
        if after and not match["letter"] and rules.key_of(after[0]) in rules.MEASURES:
            return
        if _is_date(self._text, match.end()):
            return
        words = words_before(self._text, match.start(), NAME_REACH)
        if len(words) > 1 and words[-1].key in rules.NUMBER_SIGNS:
            words, gap = words[:-1], " "
        if not words or (not gap and words[-1].text.isupper()):
            return
        number = numbers.after_street(match)
        apart = "\n" in gap or ":" in gap
        if apart and not _PART_END.match(self._text, number.end):
            return
        reading = names_before(number, runs(words)[-1], self._lookup)
        if reading is None or (not gap and not reading.type):
            return
        if gap.startswith("."):
            reading = replace(reading, name=f"{reading.name}.")
        languages = reading.type.languages if reading.type else frozenset()
        if not apart and ("," not in gap or languages & rules.COMMA_BEFORE_NUMBER):
            yield reading
        elif not reading.is_bare and len(match["first"]) < MAX_DIGITS_AFTER_STREET:
            yield replace(reading, clues=(*reading.clues, evidence.SPLIT))


def _is_date(text: str, after_number: int) -> bool:
    month = _MONTH.match(text, after_number)
    return month is not None and rules.key_of(month[1]) in rules.DATES


def _is_unit(words: Sequence[Word]) -> bool:
    """Whether a unit follows the number, as in "12 Suite 4"; not so in "12 Bay Street"."""
    return words[0].key in rules.UNITS and not any(w.key in rules.TYPES_AFTER for w in words[1:3])


def _first_run(words: Iterator[Word]) -> list[Word]:
    """The words up to a separator, and the one after it."""
    run: list[Word] = []
    for word in words:
        run.append(word)
        if not word.joined or len(run) > MAX_NAME_WORDS + 1:
            break
    return run


def unnumbered_street(text: str, postcode: int, floor: int) -> Street | None:
    """The nearest part before a postcode that is a street's name and nothing else."""
    reach = min(POSTCODE_REACH + NAME_REACH, postcode - floor)
    keys = rules.key_of(text[postcode - reach : postcode]).replace(",", " ").split()
    if rules.SURE_TYPES.isdisjoint(keys) and not any(map(ends_like_street, keys[-3:])):
        return None
    parts = runs(words_before(text, postcode, reach))[-MAX_RUNS_BACK - 2 :]
    for index in reversed(range(max(0, len(parts) - MAX_RUNS_BACK), len(parts))):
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
        for at, sign in enumerate(part[:2]):
            words = part[at + 1 : at + 3]
            words = words if words[1:] and not words[1].gap else words[:1]
            if sign.key in rules.PREMISES and words and words[-1].numeric:
                start = words[0].start if sign.key in rules.NUMBER_SIGNS else sign.start
                return HouseNumber(text[start : words[-1].end], part[0].start, words[-1].end)
    return None

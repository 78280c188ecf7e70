"""Lists the streets that could be read beside each number in a text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extractors.addresses import evidence, rules
from extractors.addresses.street import numbers
from extractors.addresses.street.boundaries import names_after, names_before
from extractors.addresses.street.scoring import MAX_NAME_WORDS, Street
from extractors.addresses.street.screening import Screen, limited_matches
from extractors.addresses.words import AddressWord, keys_of, runs, words_before, words_between
from gazetteer.lookup import Lookup

MAX_NAME_CHARS = 64
MAX_DIGITS_AFTER_STREET = 4
STATE_POSTCODE_DIGITS = 5
# A table cell, a line break or a comma may part the number from the name.
_DASH_BEFORE_NAME = r" - (?=\d|(?<=\d{3} - )(?<!(?:19|20)\d\d - )[A-Z])"  # No rank or year.
_RUN_AFTER = re.compile(
    rf"(,? ?\n|,? |{_DASH_BEFORE_NAME})([^\W_][^\n,|;:()!?]{{0,{MAX_NAME_CHARS}}})"
)
# Matched on the reversed text, since a pattern cannot run backwards.
_RUN_BEFORE = re.compile(
    rf"([ .,\n°:#)]{{0,4}})(([^\s,|;()]{{0,30}})[^\n,|;()!?]{{0,{MAX_NAME_CHARS // 2}}})"
)
_USUAL_GAP = re.compile(r"\.?[)°]?(?:,? ?\n?| ?[:#] ?)")
_PART_END = re.compile(r"$|\n|,| [-–|·•]")
_NEXT_WORD = re.compile(r"(\.?) (\w{2,12})\b")


class StreetFinder:
    """Finds the possible house numbers in a text, and the streets beside them."""

    def __init__(self, text: str, lookup: Lookup) -> None:
        self._text, self._lookup = text, lookup
        self.screen = Screen(text, lookup)

    def numbered_streets(self, trusted: bool = False) -> Iterator[list[Street]]:
        """Yields all the possible streets of each number that may be a house number."""
        text, screen, backwards = self._text, self.screen, self._text[::-1]
        for match in limited_matches(numbers.NUMBER, text):
            if numbers.is_decimal(match):
                continue
            before = _RUN_BEFORE.match(backwards, len(text) - match.start())
            assert before
            gap, previous = before[1][::-1], before[3][::-1]
            word = previous
            if "\n" in gap or "," in gap:
                word = ""
            key = word.lower()
            if (key in rules.BOXES or key[-1:] == "©") and not _is_two_numbers(match):
                continue
            after = _RUN_AFTER.match(text, match.end())
            if after and after[1] == " " and after[2].partition(" ")[0] in rules.MEASURES:
                continue
            unit = _unit_sign(word, gap)
            found: list[Street] = []
            if after and (trusted or screen.may_precede_street(match, after)):
                found += self._number_first(match, after, gap, word, unit)
            follows_word = previous[-1:].isalpha() and not unit
            if follows_word and (trusted or screen.may_follow_street(match, before[2][::-1], gap)):
                found += self._number_last(match, gap)
            if found:
                yield found

    def _number_first(
        self, match: re.Match[str], after: re.Match[str], gap: str, previous: str, unit: str | None
    ) -> Iterator[Street]:
        key, starts_part = previous.lower(), match.start() == 0 or "\n" in gap or "," in gap
        may_end_line = starts_part and len(match["first"]) <= MAX_DIGITS_AFTER_STREET
        if "\n" in after[1] and not may_end_line:
            return
        number, words = self._number_and_name(match, after)
        if number is None or not words or _is_unit(words):
            return
        leads_with_type = words[0].key in rules.TYPES_BEFORE
        if words[0].text.islower() and not (starts_part or leads_with_type or words[0].numeric):
            return
        parted = after[1].strip(" ") != "" and not leads_with_type and key not in rules.NUMBER_SIGNS
        if unit and match["second"] and not parted and not number.is_range:  # Unit 4-1680 Elm Ave
            number, unit = replace(number, text=match["second"]), None
        elif key in rules.PREMISES and unit and len(match["first"]) < MAX_DIGITS_AFTER_STREET:
            number = replace(number, text=f"{unit} {number.text}")
        elif parted and key in rules.UNITS:
            return
        clues = []
        if unit is not None:
            clues.append(evidence.UNIT_NUMBER)
        if parted:
            clues.append(evidence.SPLIT)
        if gap == " " and _belongs_to_word(previous, number):
            clues.append(evidence.COUNTED)
        after_word = gap == " " and key.isalpha()
        yield from self._streets_after(number, words, clues, after_word)

    def _streets_after(
        self,
        number: numbers.HouseNumber,
        words: Sequence[AddressWord],
        clues: Sequence[evidence.Clue],
        after_word: bool,
    ) -> Iterator[Street]:
        for street in names_after(number, words, self._lookup, clues):
            is_cut = self._text[street.end : street.end + 2].rstrip("0123456789") == "-"
            if is_cut or (clues and not street.type):
                continue
            if after_word:
                street = replace(street, after_word=True)
            yield street

    def _number_and_name(
        self, match: re.Match[str], after: re.Match[str]
    ) -> tuple[numbers.HouseNumber | None, list[AddressWord]]:
        number = numbers.before_street(match)
        words = _first_run(
            words_between(self._text, after.start(2), after.start(2) + MAX_NAME_CHARS)
        )
        if number and words and "-" in (match["joint"] or "") and _is_type_alone(words):
            # 5555 - 51 Avenue
            number = replace(number, text=match["first"], end=match.end("first"))
            words = _first_run(words_between(self._text, match.start("second"), words[-1].end))
        elif number and _is_two_numbers(match) and not number.is_range:
            number = replace(number, text=match["second"], start=match.start("second"))
        return number, words

    def _number_last(self, match: re.Match[str], gap: str) -> Iterator[Street]:
        if len(match["first"]) > MAX_DIGITS_AFTER_STREET or not _USUAL_GAP.fullmatch(gap):
            return
        if _counts_something(self._text, match.end()):
            return
        words = words_before(self._text, match.start(), MAX_NAME_CHARS)
        if len(words) > 1 and words[-1].key in rules.NUMBER_SIGNS:
            words, gap = words[:-1], " "
        if not words or (not gap and words[-1].text.isupper()):
            return
        number = numbers.after_street(match)
        apart = "\n" in gap or ":" in gap
        if apart and not _PART_END.match(self._text, number.end):
            return
        street = names_before(number, runs(words)[-1], self._lookup, gap.startswith("."))
        if street is None or (not gap and not street.type):
            return
        if gap.startswith("."):
            street = replace(street, name=f"{street.name}.")
        if not apart and ("," not in gap or street.languages & rules.COMMA_BEFORE_NUMBER):
            yield street
        elif not street.is_bare and len(match["first"]) < MAX_DIGITS_AFTER_STREET:
            yield replace(street, clues=(*street.clues, evidence.SPLIT))


def _unit_sign(word: str, gap: str) -> str | None:
    """Returns the word or the "#" before a number that marks it as a unit's."""
    if word.lower() in rules.UNITS:
        return word
    if "#" in gap:
        return "#"
    return None


def _counts_something(text: str, after_number: int) -> bool:
    """Returns whether a measure or a month follows the number, as in "24 Stunden" or "7. Mai"."""
    match = _NEXT_WORD.match(text, after_number)
    if not match:
        return False
    full_stop, word = match.groups()
    key = rules.key_of(word)
    return key in rules.DATES or (key in rules.MEASURES and not full_stop)


def _is_unit(words: Sequence[AddressWord]) -> bool:
    """Returns whether a unit follows the number, as in "12 Suite 4" but not "12 Bay Street"."""
    if words[0].key not in rules.UNITS:
        return False
    if len(words) == 1:
        return True
    if not rules.TYPES_AFTER.keys().isdisjoint(keys_of(words[1:3])):
        return False
    second = words[1]
    return not (second.joined and second.capitalised and len(second.text) > 2)


def _is_two_numbers(match: re.Match[str]) -> bool:
    """Returns whether the match joins two separate numbers, as in "© 2014 - 1200 Main Street"."""
    return match["joint"] in (" - ", " – ", " / ")


def _belongs_to_word(previous: str, number: numbers.HouseNumber) -> bool:
    """Returns whether the number belongs to the word before it.

    It does in "Top 10", "May 2014", "in 2014" and "OR 97301".
    """
    key = previous.lower()
    if len(number.text) == STATE_POSTCODE_DIGITS and number.text.isdigit():
        return previous.isupper() and key in rules.REGIONS
    if number.may_be_year:
        return key in rules.DATES or key in rules.BEFORE_YEARS
    return key in rules.COUNTERS and len(number.text.partition("-")[0]) < MAX_DIGITS_AFTER_STREET


def _is_type_alone(words: Sequence[AddressWord]) -> bool:
    """Returns whether the name is only "Avenue" or "Street SW", and so lacks its number."""
    rest = [word for word in words[1:] if word.joined]
    return words[0].key in rules.FINAL_TYPES and (not rest or rest[0].key in rules.COMPASS_POINTS)


def _first_run(words: Iterator[AddressWord]) -> list[AddressWord]:
    """Returns the words up to the first separator, and the word after it."""
    run: list[AddressWord] = []
    for word in words:
        is_wrapped = word.gap == "\n" and word.key in rules.FINAL_TYPES  # Upper Middle / Rd. E
        is_route = word.gap == " #" and len(run) == 1 and run[0].key in rules.ROUTES  # Hwy #7
        is_led = word.gap == "\n" and len(run) == 1 and run[0].key in rules.COMPASS_POINTS
        if is_wrapped:
            is_wrapped = rules.TYPES_AFTER.keys().isdisjoint(keys_of(run))
        if is_route or is_led or is_wrapped:
            word.joined = True
        run.append(word)
        if not word.joined or len(run) > MAX_NAME_WORDS + 1:
            break
    return run

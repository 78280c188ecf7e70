"""Cheap tests that pick out the few numbers on a page that may belong to an address.

A page has hundreds of numbers, and reading one properly costs as much as screening a hundred.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from extractors.addresses import rules
from extractors.addresses.street.numbers import is_year
from extractors.addresses.street.scoring import (
    MAX_NAME_WORDS,
    ends_like_street,
    ends_like_sure_street,
    known_start,
)
from gazetteer.lookup import Lookup
from gazetteer.names.keys import CLIPPED_ENDINGS

MAX_NUMBERS = 20_000
FOOTER_CHARS = 5_000
MAX_CHARS_TO_POSTCODE = 110
MAX_CHARS_FROM_POSTCODE = 40
MAX_BARE_WORDS = 4
MAX_BARE_DIGITS = 3
MAX_LINES_TO_POSTCODE = 6
_POSTCODE = re.compile(
    r"""[0-9](?:
        (?<=[A-Z][0-9])(?P<lettered>[A-Z0-9]?\s?[0-9][A-Z]{2}|[A-Z][ -]?[0-9][A-Z][0-9]
            |[0-9W]\ ?(?=[0-9]*[A-Z])[A-Z0-9]{4})\b
      | (?<=[a-z][0-9])[a-z0-9]?\ [0-9][a-z]{2}\b(?P<lower>)
      | (?<![0-9#$€£][0-9])(?<![0-9][.,:/-][0-9])
        (?:[0-9]{3}(?:[0-9]{1,2}|-[0-9]{3}|(?P<dutch>\ ?[A-Z]{2}(?=[ ,\n]+(?:\|\ )?[A-Z'’])))?
          |[0-9][ .-][0-9]{3}|[0-9]{2}\ [0-9]{2})(?![^\WA-Z]|[A-Z][^a-z]|[.,:/][0-9])
    )""",
    re.VERBOSE,
)
_YEAR_AS_POSTCODE = re.compile(
    r"[A-Z,] \d{4}(?:\W|$)|[,\n-] ?\d{4} [A-Z]|\d \d{4} [A-Z]|^\d{4} [A-Z]"
)
_NAME_AFTER = re.compile(r",?(?: [-–|] |\s)(([^\W\d_][\w'’]+)([ -][^\W\d_][\w'’-]+)?)")
_NAME_BEFORE = re.compile(r"\b([^\W\d_][\w.]*+)[,)]?(?: [-–] |\s|-)?\Z")
_POSTCODE_AND_NAME = re.compile(
    r"(?: ?[A-Za-z]\b)?[ ,\n|·•–-]{1,3}(?:[A-Z]{1,3}-)?\d{3} ?\d\d? [^\W\d_a-z][^\W\d_A-Z]"
)
_TOWN_AFTER = re.compile(rf"(?:,|\n| [-–|·•]) ?([^\W\d_a-z][^\n]{{1,{MAX_CHARS_TO_POSTCODE}}})")
_APART = re.compile(r"$|[\n,]| [-–|·•(]| [^\W\d_a-z]")
_PROSE = re.compile(r" [a-z]{2,} [a-z]{2,} [a-z]{2,}|[$€£%!?@]")
_REGION_WORDS = frozenset(
    name.rpartition(" ")[2] for name in (*rules.REGIONS, *rules.COUNTRY_NAMES)
)
_CLIPPED_LETTERS = frozenset(ending[0] for ending in CLIPPED_ENDINGS)
_SURE_STARTS = rules.SURE_TYPES_BEFORE.union(rules.WHOLE_NAMES)
_WEAK_TYPES = frozenset(rules.TYPES_AFTER.keys() | rules.TYPES_BEFORE.keys())


def limited_matches(number: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Yields the first MAX_NUMBERS matches, and then those at the end of the text.

    A text with more numbers is a table, whose footer may still have an address.
    """
    end = 0
    for match in islice(number.finditer(text), MAX_NUMBERS):
        end = match.end()
        yield match
    yield from number.finditer(text, max(end, len(text) - FOOTER_CHARS))


def _lower_case_words_before_type(words: Sequence[str], keys: Sequence[str]) -> int:
    count = 0
    for word, key in zip(words, keys, strict=False):
        if key in rules.SURE_TYPES:
            break
        if word.isalpha() and word.islower():
            count += 1
    return count


class Screen:
    def __init__(self, text: str, lookup: Lookup) -> None:
        self._text, self._lookup = text, lookup
        self._is_town = cache(lambda name: len(name) > 2 and bool(lookup.towns(name)))
        self._has_place = cache(self._stands_beside_place)
        self._codes = {match.start(): match for match in limited_matches(_POSTCODE, text)}
        self.postcodes = [start for start, code in self._codes.items() if self._may_be_code(code)]
        """These are the offsets of everything that may be a postcode."""

    def _may_be_code(self, code: re.Match[str]) -> bool:
        if not is_year(code[0]):
            return True
        around = self._text[max(0, code.start() - 2) : code.end() + 2]
        return bool(_YEAR_AS_POSTCODE.search(around)) and self._has_place(code.start())

    def _stands_beside_place(self, start: int) -> bool:
        """Returns whether the postcode has letters, or a town, region or country next to it."""
        code, text = self._codes[start], self._text
        if code.lastgroup:
            return True
        before = _NAME_BEFORE.search(text[max(0, start - 20) : start])
        word = ""
        if before and not before[1].islower():
            word = before[1]
        if rules.key_of(word) in _REGION_WORDS and word not in rules.NOT_REGIONS:
            return True
        after = _NAME_AFTER.match(text, code.end())
        if after and rules.key_of(after[2]) not in rules.NOT_NAMES:
            is_name = after[2][0].isupper() or not is_year(code[0])
            if is_name and (self._is_town(after[2]) or (after[3] and self._is_town(after[1]))):
                return True
        return rules.key_of(word) not in rules.NOT_NAMES and self._is_town(word)

    def may_precede_street(self, number: re.Match[str], run: re.Match[str]) -> bool:
        """Returns whether the words after a number may be its street."""
        name = run[2]
        keys = rules.key_of(name).split(maxsplit=MAX_NAME_WORDS) or [""]
        if keys[0] in _SURE_STARTS or ends_like_sure_street(keys[0]):
            return True
        if not rules.SURE_TYPES.isdisjoint(keys):
            lower_case = _lower_case_words_before_type(name.split(), keys)
            if lower_case <= 1:
                return True
        elif name[0].islower():
            return False
        if self._postcode_follows(number.end()):
            return True
        has_weak_type = (
            not _WEAK_TYPES.isdisjoint(keys[1:])
            or ends_like_street(keys[0])
            or keys[0] in rules.COMPASS_POINTS
        )
        return len(keys) <= MAX_BARE_WORDS and self._has_town_or_is_known(
            name.split(), run.end(), has_weak_type
        )

    def may_follow_street(self, number: re.Match[str], name: str, gap: str) -> bool:
        """Returns whether the words before a number may end in its street."""
        keys = rules.key_of(name).split()[-MAX_NAME_WORDS:] or [""]
        signed = len(keys) > 1 and keys[-1] in rules.NUMBER_SIGNS
        last = keys[-1 - signed]
        if last in rules.SURE_TYPES or ends_like_sure_street(last):
            return True
        if not rules.SURE_TYPES_BEFORE.isdisjoint(keys[:-1]) or "c/" in " ".join(keys):
            return True
        has_weak_type = last in rules.TYPES_AFTER or ends_like_street(last)
        words = name.split()[-MAX_BARE_WORDS:]
        is_clipped = gap.startswith(".") and last[-1:] in _CLIPPED_LETTERS
        if is_clipped and known_start(words, self._lookup, has_full_stop=True) is not None:
            return True
        if words[-1].islower() and not (signed or has_weak_type):
            return False
        if last in rules.NOT_NAMES and rules.SURE_TYPES.isdisjoint(keys):
            return False
        if _POSTCODE_AND_NAME.match(self._text, number.end()):
            return True
        return len(number["first"]) <= MAX_BARE_DIGITS and (
            self._postcode_follows(number.end())
            or self._postcode_leads(number.start())
            or self._has_town_or_is_known(words, number.end(), has_weak_type)
        )

    def _has_town_or_is_known(self, words: Sequence[str], end: int, has_weak_type: bool) -> bool:
        """Returns whether the words are followed by a town, or are a known street.

        One of those is needed where there is neither a sure street type nor a postcode.
        """
        town = _TOWN_AFTER.match(self._text, end)
        if town and (has_weak_type or town[0][0] == ",") and self._names_place(town[1]):
            return True
        stands_apart = bool(_APART.match(self._text, end))
        return (stands_apart or has_weak_type) and known_start(words, self._lookup) is not None

    def _names_place(self, line: str) -> bool:
        parts = [part.strip(" .") for part in line.split(",")]
        for part in parts[1:]:
            if rules.key_of(part) in rules.COUNTRY_NAMES:
                return True
        return parts[0].count(" ") < MAX_BARE_WORDS and self._is_town(parts[0])

    def _postcode_follows(self, start: int) -> bool:
        index = bisect_left(self.postcodes, start)
        for place in self.postcodes[index : index + 2]:
            between = self._text[start : min(place, start + MAX_CHARS_TO_POSTCODE)]
            if len(between) == MAX_CHARS_TO_POSTCODE or between.count("\n") > MAX_LINES_TO_POSTCODE:
                return False
            if not _PROSE.search(between) and self._has_place(place):
                return True
        return False

    def _postcode_leads(self, stop: int) -> bool:
        index = bisect_left(self.postcodes, stop) - 1
        if index < 0:
            return False
        place = self.postcodes[index]
        near = place >= stop - MAX_CHARS_FROM_POSTCODE and "\n" not in self._text[place:stop]
        return near and self._has_place(place)

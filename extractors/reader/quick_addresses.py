"""Finds a page's addresses in less time than a full search would take."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from extractors.addresses import find_addresses, rules
from extractors.addresses.street.screening import MAX_NUMBERS
from extractors.html.lines import Line
from extractors.markup import read_markup
from extractors.page import Page
from extractors.results import FoundAddress
from gazetteer.lookup import Lookup

MAX_FULL_SEARCH_CHARS = 3000
"""A longer page is searched only in part, or finding addresses would double the time to read it."""
MAX_ADDRESS_LINE_CHARS, MAX_NEARBY_LINE_CHARS = 300, 80
MAX_STREET_NAME_CHARS = 40
"""A street's name is looked for this far on either side of a number."""

_NUMBER = re.compile(r"[0-9]+(?:[.,:/-][0-9]+)*")
_YEAR = re.compile(r"20[0-3]\d")
_POSTCODE = re.compile(
    r"(?<=[A-Z]\d)[A-Z\d]? \d[A-Z][A-Z\d]\b|(?<=\b\d{5}) [A-ZÅÄÖÉ]|(?<=[A-Z] \d{5})\b"
    r"|(?<=\b\d{3}) \d\d [A-ZÅÄÖ]|(?<=[\n,] \d{4}) [A-ZÅÄÖ]|(?<=[A-Z]{2} \d{4})$",
    re.MULTILINE,
)
_STREET_WORDS = frozenset(
    word for types in (rules.TYPES_AFTER, rules.TYPES_BEFORE) for word in types if types[word].sure
)
_STREET_ENDINGS = tuple(rules.TYPE_ENDINGS)


def quick_addresses(page: Page, lookup: Lookup) -> list[FoundAddress]:
    if len(page.text) <= MAX_FULL_SEARCH_CHARS:
        return find_addresses(page, read_markup(page), lookup)
    numbers = _likely_address_lines(page)
    is_declared = _declares_address(page)
    if not (numbers or is_declared):
        return []
    excerpt = Page.of_lines((page.lines[number].text for number in numbers), page.url)
    things = read_markup(page) if is_declared else ()
    addresses = []
    for found in find_addresses(excerpt, things, lookup):
        mentions = []
        for lines in found.mentions:  # These count the excerpt's lines, not the page's.
            mentions.append(range(numbers[lines[0]], numbers[lines[-1]] + 1))
        addresses.append(replace(found, mentions=tuple(mentions)))
    return addresses


def _declares_address(page: Page) -> bool:
    for script in page.tags("script"):
        if "ld+" in script.get("type", "") and "streetAddress" in (script.text or ""):
            return True
    return False


def _likely_address_lines(page: Page) -> list[int]:
    """Returns the lines with a postcode or a house number, and the short lines near them."""
    found = set()
    for line, number in islice(_numbers_from_bottom(page), MAX_NUMBERS):
        if _may_be_in_address(page.text, number):
            for near in page.lines[max(0, line.index - 2) : line.index + 3]:
                if near is line or len(near.text) <= MAX_NEARBY_LINE_CHARS:
                    found.add(near.index)
    return sorted(found)


def _numbers_from_bottom(page: Page) -> Iterator[tuple[Line, re.Match[str]]]:
    """Yields each number with its line. An address is likelier below a huge table than in it."""
    text = page.text
    for line in reversed(page.lines):
        # An address in the middle of a long paragraph is kept with that paragraph.
        if len(line.text) <= MAX_ADDRESS_LINE_CHARS:
            for number in _NUMBER.finditer(text, line.start, line.start + len(line.text)):
                yield line, number


def _may_be_in_address(text: str, number: re.Match[str]) -> bool:
    start, end = number.span()
    if _POSTCODE.match(text, end):
        return True
    if _YEAR.match(number[0]):
        return False
    return _street_follows(text, end) or _street_precedes(text, start)


def _street_follows(text: str, end: int) -> bool:
    """Tells whether the words from `end` on name a street, as in "12 High Street"."""
    after = text[end : end + MAX_STREET_NAME_CHARS].partition("\n")[0].split()[:4]
    if not after:
        return False
    first = after[0]
    if not (first.istitle() or first.isupper() or first in _STREET_WORDS):
        return False
    for word in after:
        may_be_name = word is first or not word.islower()
        if may_be_name and word.rstrip(".,").lower() in _STREET_WORDS:
            return True
    return False


def _street_precedes(text: str, start: int) -> bool:
    """Tells whether the words before `start` name a street, as in "Hauptstraße 12"."""
    before = text[max(0, start - MAX_STREET_NAME_CHARS) : start].rpartition("\n")[2].split()[-3:]
    if not before or before[-1].islower():
        return False
    if rules.key_of(before[-1]).endswith(_STREET_ENDINGS):
        return True
    if before[0].endswith(":") and rules.key_of(before[0][:-1]) in rules.LABELS:
        return True
    return not _STREET_WORDS.isdisjoint(map(str.lower, before))

"""Lists the ways to split a typed text into street, number, postcode, town and country."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gazetteer.lookup import Address
from gazetteer.names.countries import country_code, region_code

MAX_WORDS = 16
MAX_NAME_WORDS = 5

_POSTCODE = (
    r"(?:[A-Z]{1,3}-)?(?:\d{4,6}(?:-\d{3,4})?|\d{3} \d{2}|\d{2,4}-\d{3,4}|\d{4} ?[A-Z]{2})"
    r"|AD\d{3}|[A-Z]{1,2}\d[A-Z\d]?(?: ?\d[A-Z]{2}| ?\d[A-Z]\d| [A-Z\d]{4})?"
)
is_postcode = re.compile(_POSTCODE, re.IGNORECASE).fullmatch
_NUMBER = r"\d{1,5}(?:[ /]?(?:bis|ter|[a-z]))?(?: ?[-–/] ?\d{1,5}[a-z]?)*"
_STREET_LINES = (
    re.compile(rf"(?P<street>.*?[^\W\d].*?) (?P<number>{_NUMBER}(?: \d{{1,3}})?)", re.IGNORECASE),
    re.compile(rf"(?P<number>{_NUMBER}) (?P<street>.*[^\W\d].*)", re.IGNORECASE),
    re.compile(r"(?P<number>\d{1,5}) (?P<street>[nsew] .+)", re.IGNORECASE),
)

Words = tuple[str, ...]


class AddressQuery(NamedTuple):
    address: Address
    is_clear: bool
    """A number or comma sets the street apart, so the town counts even if the street is unknown."""
    skipped: int = 0
    """This many words of the text are left out."""

    @property
    def is_full_address(self) -> bool:
        address = self.address
        return bool(address.housenumber and address.postcode and address.city)


def queries_in(text: str) -> Iterator[AddressQuery]:
    """Yields every way to parse the text. Most are wrong, and the index tells which exist."""
    words = tuple(re.findall(r"[^\s,]+,?", re.sub(r"\s*,", ",", text)))
    if len(words) > MAX_WORDS:
        return
    seen = set()
    for rest, area in _without_country(words):
        for query in (*_with_postcode(rest, area), *_without_county(rest, area)):
            if query not in seen:
                seen.add(query)
                yield query


def areas_in(text: str) -> Iterator[Address]:
    """Yields every way to parse all of a text that follows a street line."""
    street, number = "Street", "1"
    for query in queries_in(f"{street} {number}, {text}"):
        address = query.address
        if (address.street, address.housenumber) == (street, number) and not query.skipped:
            yield replace(address, street=None, housenumber=None)


def _text(words: Words) -> str:
    return " ".join(words).replace(",", "")


def _endings(words: Words) -> Iterator[tuple[Words, str]]:
    """Yields each way to split a name off the end, as the remaining words and the name."""
    for length in range(1, min(MAX_NAME_WORDS, len(words) - 1) + 1):
        yield words[:-length], _text(words[-length:])


def _without_country(words: Words) -> Iterator[tuple[Words, Address]]:
    yield words, Address()
    for rest, name in _endings(words):
        code = country_code(name)
        if code:
            yield rest, Address(country_code=code)


def _without_county(words: Words, area: Address) -> Iterator[AddressQuery]:
    """Yields parses that skip an unknown last part, such as the county in "Bath, Somerset"."""
    parts = " ".join(words).rstrip(",").split(", ")
    last = parts[-1]
    if len(parts) > 1 and not (
        re.search(r"\d", last) or country_code(last) or region_code(last, None)
    ):
        skipped = len(last.split())
        for query in _with_postcode(words[:-skipped], area):
            if query.address.city or query.address.postcode:
                yield query._replace(skipped=skipped)


def _with_postcode(words: Words, area: Address) -> Iterator[AddressQuery]:
    yield from _with_region(words, area)
    for start in range(len(words)):
        for stop in range(start + 1, min(start + 2, len(words)) + 1):
            code = _text(words[start:stop])
            if not is_postcode(code):
                continue
            coded = replace(area, postcode=code.upper())
            before, after = words[:start], words[stop:]
            if after:
                yield from _with_street(
                    before, replace(coded, city=_text(after)), is_set_apart=True
                )
                if len(after) > 1 and after[0].endswith(","):  # "80130, Kanervala, Joensuu"
                    yield from _with_street(before, replace(coded, city=_text(after[1:])), True)
            else:
                yield from _with_region(before, coded)


def _with_region(words: Words, area: Address) -> Iterator[AddressQuery]:
    yield from _with_town(words, area)
    for rest, name in _endings(words):
        if region_code(name, area.country_code):
            yield from _with_town(rest, replace(area, region=name))


def _with_town(words: Words, area: Address) -> Iterator[AddressQuery]:
    yield from _with_street(words, area, is_set_apart=bool(area.postcode))
    if words:
        yield AddressQuery(replace(area, city=_text(words)), is_clear=False)
    for rest, name in _endings(words):
        if not name[0].isdigit():
            yield from _with_street(rest, replace(area, city=name), rest[-1].endswith(","))
    for length, word in enumerate(words[:-1], 1):  # "Helsinki, Mannerheimintie 5"
        if word.endswith(",") and any(c.isdigit() for c in _text(words[length:])):
            yield from _with_street(words[length:], replace(area, city=_text(words[:length])), True)
            break


def _with_street(words: Words, area: Address, is_set_apart: bool) -> Iterator[AddressQuery]:
    if not words:
        if area.postcode:
            yield AddressQuery(area, is_clear=False)
        return
    line = _text(words)
    for street, number in street_lines(line):
        yield AddressQuery(replace(area, street=street, housenumber=number), is_clear=True)
    yield AddressQuery(replace(area, street=line), is_set_apart)


def street_lines(line: str) -> Iterator[tuple[str, str]]:
    """Yields each way to split a line into street and house number."""
    for shape in reversed(_STREET_LINES):  # In "5 E Main St", E is likelier east than a letter.
        parts = shape.fullmatch(line)
        if parts:
            yield parts["street"], parts["number"]


def street_and_number(line: str) -> tuple[str, str]:
    """Splits a line into street and house number. The number is empty if there is none."""
    shapes = list(_STREET_LINES)
    if line[:1].isdigit():
        shapes.reverse()
    for shape in shapes:
        parts = shape.fullmatch(line)
        if parts:
            return parts["street"], parts["number"]
    return line, ""

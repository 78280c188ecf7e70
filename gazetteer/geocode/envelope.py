"""Takes a pasted address apart: the street line, the area, and what says nothing about where.

A word such as "Scala" or "Tower" marks a part of a building in one address, and is a street's name
in the next. So the street line is found first, and only what stands around it is left out.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, groupby
from typing import NamedTuple

from gazetteer.folding import fold
from gazetteer.locales import languages
from gazetteer.names.keys import words_of

MAX_TOKENS = 48
MAX_STREET_TOKENS = 7
MAX_AREA_PARTS = 6
MAX_SKIPPED_PARTS = 3
MIN_PHONE_DIGITS = 8
COMMA = ","

_SEPARATOR = re.compile(r"[\n\r\t;|·•]|\s[-–—/]\s(?!\d{1,3}\b(?!\.))|\([^()]*\)")
_WEB_ADDRESS = re.compile(r"(?<!\S)(?:\S+@\S+\.\S+|https?://\S+|www\.\S+)", re.IGNORECASE)
_PHONE = re.compile(
    r"\+\d[\d ()./-]{6,}\d|(?<![\w-])(?:1-)?\(?\d{3}\)?[ .-]?\d{3}[.-]\d{4}\b"
    r"|(?:(?<![\w-])\(?0|(?<=, )(?!\d{5}-\d{4}\b)\(?\d)[\d ()./-]{6,}\d(?=\s*(?:,|$))"
)
# A full stop ends a token, as in "3.tv", and a sign before a number is a token of its own.
_TOKEN = re.compile(r"[,#]|[nN]\.?[º°]|[^\s,#.:]+[.:]*")
_HOUSE_NUMBER = re.compile(r"\d{1,5}[a-z]?(?:[-–/](?:\d{1,5}[a-z]?|[a-z]{1,3}))*\.?", re.IGNORECASE)
_HOUSE_LETTER = re.compile(rf"[a-z]|{languages.any_of('streets.number_endings')}", re.IGNORECASE)
# The number or letter of a flat, floor or stair: "4B", "2º", "3rd", "1/2", "B", "III", "2:a".
_VALUE = re.compile(r"[a-z]?-?\d{1,3}(?:\D{0,4}\d{0,2}[a-z]?)|[a-z]|i{2,3}|iv|#|-")

Tokens = Sequence[str]


class Envelope(NamedTuple):
    """One way to take a pasted address apart."""

    street: str
    number: str
    area: str
    """It holds the postcode, town, region and country, as far as they are given."""
    names: tuple[str, ...]
    """These parts stand before the street, and may name a firm, a building or a person."""
    skipped: tuple[str, ...]
    """These parts after the street are left out of the area, as a district or a firm would be."""
    is_set_apart: bool
    """It is false if the words before the street may be a part of its name."""
    is_number_in_phrase: bool
    """The number leads the street and follows other words, as in "pizza for 2 Annankatu"."""


class _StreetLine(NamedTuple):
    start: int
    stop: int
    street: str
    number: str


def envelopes(text: str, is_street: Callable[[str], bool]) -> Iterator[Envelope]:
    """Yields the ways to read the text around each known street, or else around a likely one."""
    tokens = _TOKEN.findall(_without_contacts(text))
    if len(tokens) > MAX_TOKENS:
        return
    for line in _known_lines(tokens, is_street) or _whole_parts(tokens, is_street):
        lead, tail = tokens[: line.start], tokens[line.stop :]
        names = _names(lead)
        is_joined = bool(_names(_last_part(lead)))
        is_number_in_phrase = is_joined and tokens[line.start][0].isdigit()
        is_set_apart = is_number_in_phrase or not is_joined
        for area, skipped in _areas(tail):
            yield Envelope(
                line.street, line.number, area, names, skipped, is_set_apart, is_number_in_phrase
            )


def _without_contacts(text: str) -> str:
    """Replaces phone numbers, web addresses and remarks in brackets, and line breaks, by commas."""
    text = _WEB_ADDRESS.sub(COMMA, re.sub(r"[\n\r]+", ", ", text))
    text = _PHONE.sub(_without_phone, text)
    return _SEPARATOR.sub(COMMA, _labelled_number().sub(COMMA, text))


def _without_phone(found: re.Match[str]) -> str:
    is_phone = sum(map(str.isdigit, found[0])) >= MIN_PHONE_DIGITS
    return COMMA if is_phone else found[0]


@cache
def _labelled_number() -> re.Pattern[str]:
    """Matches a post box, or a phone's label with what is left of its number."""
    phone = languages.any_as_written("streets.contact_labels")
    box = languages.any_as_written("streets.post_boxes")
    return re.compile(
        rf"\b{phone}\b[.:]* ?(?=,|$|[\d(])[\d ()./-]*|\b{box}\.? ?\d+\b", re.IGNORECASE
    )


def _known_lines(tokens: Tokens, is_street: Callable[[str], bool]) -> list[_StreetLine]:
    lines = []
    for line in _numbered_lines(tokens):
        is_number_first = not " ".join(tokens[: line.stop]).rstrip(".").endswith(line.number)
        if is_number_first and _key(_token(tokens, line.stop)) in _compass_points():
            continue  # The E of "5 Main St E" is no flat.
        rest, _, last = line.street.rpartition(" ")
        if is_street(line.street):
            lines.append(line)
        elif _key(last) in _compass_points() and is_street(f"{last} {rest}"):
            lines.append(line._replace(street=f"{last} {rest}"))
    return lines


def _numbered_lines(tokens: Tokens) -> Iterator[_StreetLine]:
    """Yields each number with each run of words beside it."""
    for at, token in enumerate(tokens):
        if not _HOUSE_NUMBER.fullmatch(token):
            continue
        stops = [at + 1]
        if _HOUSE_LETTER.fullmatch(_token(tokens, at + 1)):
            stops.append(at + 2)  # It comes second, as the E of "5 E Main St" is likelier east.
        yield from _street_before(tokens, at, stops[-1])
        before = _key(_token(tokens, at - 1))
        if before in _number_signs() or before not in _unit_words():  # Not "Flat 3, High Street".
            for stop in stops:
                yield from _street_after(tokens, at, stop)


def _street_before(tokens: Tokens, at: int, stop: int) -> Iterator[_StreetLine]:
    end = at
    if _key(_token(tokens, end - 1)) in _number_signs():
        end -= 1
    if _token(tokens, end - 1) == COMMA:
        end -= 1
    for start in range(end - 1, max(end - MAX_STREET_TOKENS, 0) - 1, -1):
        if tokens[start] == COMMA:
            break
        yield _line(tokens, start, stop, tokens[start:end], tokens[at:stop])


def _street_after(tokens: Tokens, at: int, stop: int) -> Iterator[_StreetLine]:
    first = stop + (_token(tokens, stop) == COMMA)
    start = at - (_key(_token(tokens, at - 1)) in _number_signs())
    for end in range(first + 1, min(first + MAX_STREET_TOKENS, len(tokens)) + 1):
        if tokens[end - 1] == COMMA:
            break
        yield _line(tokens, start, end, tokens[first:end], tokens[at:stop])


def _line(tokens: Tokens, start: int, stop: int, street: Tokens, number: Tokens) -> _StreetLine:
    return _StreetLine(start, stop, " ".join(street), " ".join(number).rstrip("."))


def _whole_parts(tokens: Tokens, is_street: Callable[[str], bool]) -> list[_StreetLine]:
    """Returns the parts between commas that are a known street, or look like a street line."""
    lines = []
    start = 0
    for is_comma, group in groupby(tokens, COMMA.__eq__):
        part = list(group)
        if not is_comma and is_street(" ".join(part)):
            lines.append(_StreetLine(start, start + len(part), " ".join(part), ""))
        start += len(part)
    for line in _numbered_lines(tokens):
        begins_part = _token(tokens, line.start - 1) in ("", COMMA)
        following = _token(tokens, line.stop)
        ends_part = following == COMMA or _is_dwelling(_first_part(tokens[line.stop :]))
        if begins_part and ends_part and not _is_dwelling(tokens[line.start : line.stop]):
            lines.append(line)
    return lines


def _areas(tail: Tokens) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yields what may be the area, with the parts that it skips."""
    seen = set()
    for start in range(len(tail) + 1):
        if not _is_dwelling(tail[:start]):
            continue
        parts = _meaningful_parts(tail[start:])
        if len(parts) > MAX_AREA_PARTS or parts in seen:
            continue
        seen.add(parts)
        for count in range(min(MAX_SKIPPED_PARTS, len(parts)) + 1):
            for skipped in combinations(parts, count):
                yield ", ".join(part for part in parts if part not in skipped), skipped


def _meaningful_parts(tokens: Tokens) -> tuple[str, ...]:
    parts = []
    for part in _parts(tokens):
        if not (_is_dwelling(part) or _is_addressee(part)):
            parts.append(" ".join(word for word in part if not _is_label(word)))
    return tuple(filter(None, parts))


def _names(lead: Tokens) -> tuple[str, ...]:
    """Returns the parts before the street, without labels, addressees, flats and floors."""
    names = []
    for part in _parts(lead):
        for at, token in enumerate(part):
            if token.endswith(":") and _is_label(token):
                part = part[at + 1 :]
                break
        if not (_is_dwelling(part) or _is_addressee(part)):
            names.append(" ".join(part).rstrip(":"))
    return tuple(names)


def _is_dwelling(tokens: Tokens) -> bool:
    """Tells whether the words say only where in a building: "3. tv", "Apt 4B", "2º 1ª"."""
    keys = [_key(token) for token in tokens if token != COMMA]
    has_value = False
    has_unit = False
    for before, key in zip(["", *keys], keys, strict=False):
        is_long_value = before in _unit_words() and any(map(str.isdigit, key))  # "lgh 1102"
        if key in _unit_words():
            has_unit = True
        elif key in _position_words() or _VALUE.fullmatch(key) or is_long_value:
            has_value = True
        else:
            return False
    return has_value or not has_unit


def _is_addressee(part: Tokens) -> bool:
    words = " ".join(words_of(" ".join(part)))
    return f"{words} ".startswith(_addressee_leads())


def _is_label(token: str) -> bool:
    if token.endswith(":"):
        return _key(token) in _labels()
    return _key(token) in _postcode_labels()


def _parts(tokens: Tokens) -> list[list[str]]:
    return [list(part) for is_comma, part in groupby(tokens, COMMA.__eq__) if not is_comma]


def _first_part(tokens: Tokens) -> Tokens:
    return tokens[: tokens.index(COMMA)] if COMMA in tokens else tokens


def _last_part(tokens: Tokens) -> Tokens:
    return _first_part(tokens[::-1])[::-1]


def _token(tokens: Tokens, at: int) -> str:
    return tokens[at] if 0 <= at < len(tokens) else ""


def _key(token: str) -> str:
    return fold(token).replace(".", "").replace("°", "o").rstrip(":")


@cache
def _unit_words() -> frozenset[str]:
    words = languages.words("address.units") | languages.words("streets.dwellings")
    return words - _position_words()


@cache
def _position_words() -> frozenset[str]:
    words = set(languages.words("streets.dwelling_positions"))
    for forms in languages.words("streets.ordinals"):
        words.update(forms.split())
    return frozenset(words)


@cache
def _compass_points() -> frozenset[str]:
    return languages.words("address.compass_points")


@cache
def _number_signs() -> frozenset[str]:
    return languages.words("address.number_signs") | {"#"}


@cache
def _labels() -> frozenset[str]:
    lists = ("address.labels", "address.field_names", "streets.delivery_labels")
    return _postcode_labels().union(*map(languages.words, lists))


@cache
def _postcode_labels() -> frozenset[str]:
    return languages.words("streets.postcode_labels")


@cache
def _addressee_leads() -> tuple[str, ...]:
    return tuple(" ".join(words_of(lead)) + " " for lead in languages.phrases("streets.addressees"))

"""Postal addresses in a page's text and markup, confirmed and pinned by the gazetteer."""

import re
from collections.abc import Iterator, Sequence

from extractors.markup import Thing
from extractors.page import Page
from extractors.results import FoundAddress
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Lookup

_NAME = r"[A-ZÅÄÖ][\w.-]{1,30}(?: [A-Z][\w.]{1,20}){0,2}"
_SHAPES = (
    re.compile(rf"\b(?P<n>\d{{1,5}}) (?P<s>{_NAME}),?\s(?P<c>{_NAME}),? [A-Z]{{2}} (?P<p>\d{{5}})"),
    re.compile(rf"\b(?P<n>\d{{1,5}}) (?P<s>{_NAME}),?\s(?P<p>\d{{5}}) (?P<c>{_NAME})"),
    re.compile(rf"(?P<s>[A-ZÅÄÖ][\w.-]{{1,30}}) (?P<n>\d{{1,3}}),?\s(?P<p>\d{{5}}) (?P<c>\w+)"),
)


def _scan(text: str) -> Iterator[tuple[Address, re.Match[str]]]:
    for shape in _SHAPES:
        for match in shape.finditer(text):
            yield Address(match["s"], match["n"], match["p"], match["c"]), match


def find_addresses(
    page: Page, things: Sequence[Thing], lookup: Lookup, near: Point | None = None
) -> list[FoundAddress]:
    mentions: dict[Address, list[range]] = {}
    for address, match in sorted(_scan(page.text), key=lambda found: found[1].start()):
        lines = range(page.line_at(match.start()).index, page.line_at(match.end() - 1).index + 1)
        mentions.setdefault(address, []).append(lines)
    found = []
    for address, spans in mentions.items():
        pin = lookup.pin(address, near)
        found.append(FoundAddress(address, pin, tuple(spans)))
    return found


def find_addresses_in_text(text: str, lookup: Lookup) -> list[FoundAddress]:
    return [FoundAddress(address, lookup.pin(address), ()) for address, _ in _scan(text)]

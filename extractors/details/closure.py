"""Whether a page says that its business has closed for good, or has left an address.

Much else closes: terraces, roads, neighbours, and everything on Mondays. So a phrase counts only
if each word between it and its subject, and after it, is known to say nothing to the contrary.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache
from itertools import islice
from typing import NamedTuple

from extractors.page import Page
from extractors.results import Function, Service
from gazetteer.folding import fold
from gazetteer.locales import languages
from gazetteer.lookup import Address

LONGEST_LINE = 600
"""In characters. An announcement is short, and a history is long."""
MOST_LINES, MOST_ADDRESSES = 400, 20
"""Of those that are read, and of those that are looked for in one line."""

_WORD = re.compile(r"§?[^\W_]+")
_CLAUSE_END = re.compile(r"(?<![\d\s])\.(?!\S)|(?<=\d{4})\.|[!;,()|·•]|\s[-–—]\s")
_RANGE = re.compile(r"\d\.? ?[-–] ?\d")


class _ClosurePhrase(Enum):
    """Each has a list of that name in the languages' files."""

    FOR_GOOD = auto()
    CLOSED = auto()
    MOVED = auto()
    FORMERLY = auto()
    OLD = auto()


class _Notice(NamedTuple):
    phrase: _ClosurePhrase
    line: int
    before: list[str]
    """The clause's words before the phrase, the nearest first. An address is "§" and its number."""
    after: list[str]


def has_closed(page: Page, name: str | None) -> bool:
    """Of a page that gives no address."""
    notices = _notices(page, ())
    return any(_is_about_itself(notice, name) for notice in notices)


def with_closures(
    page: Page, services: Sequence[Service], function: Function, name: str | None
) -> list[Service]:
    notices = list(_notices(page, services)) if services else []
    has_moved = any(
        notice.phrase is _ClosurePhrase.MOVED and _is_ours(notice, name) for notice in notices
    )
    closed: set[int] = set()
    left: set[int] = set()
    for notice in notices:
        about = _addresses_in(notice, name)
        is_old = not _words("old").isdisjoint([*notice.before, *notice.after])
        if notice.phrase is _ClosurePhrase.FORMERLY or (
            notice.phrase is _ClosurePhrase.OLD and has_moved
        ):
            left |= _addresses_in(notice._replace(before=[]), name)
        elif (
            notice.phrase in (_ClosurePhrase.FOR_GOOD, _ClosurePhrase.CLOSED)
            and (has_moved or is_old)
            and about
        ):
            left |= about if _ends_plainly(notice, name) else set()
        elif notice.phrase is _ClosurePhrase.FOR_GOOD and _ends_plainly(notice, name):
            closed |= about or _all_meant(notice, services, function, name)
        elif notice.phrase is _ClosurePhrase.MOVED and _is_ours(notice, name):
            left |= _left_behind(_addresses_in(notice._replace(before=[]), name), services)
    if has_moved and len(closed) == len(services) > 1:
        closed = set()  # "We have closed our doors, and moved."
    return [
        replace(service, closed=True, moved=number in left) if number in closed | left else service
        for number, service in enumerate(services)
    ]


def _all_meant(
    notice: _Notice, services: Sequence[Service], function: Function, name: str | None
) -> set[int]:
    """By a notice that names no address: the entry that it stands in, or else the page's own."""
    entries = [n for n, service in enumerate(services) if notice.line in service.lines]
    if len(services) > 1 and len(entries) == 1:
        return set(entries) if _is_ours(notice, services[entries[0]].name) else set()
    is_plural = len(services) > 1 and _words("we").isdisjoint([*notice.before, *notice.after])
    if function is Function.DIRECTORY or is_plural or not _is_about_itself(notice, name):
        return set()
    return set(range(len(services)))


def _left_behind(new: set[int], services: Sequence[Service]) -> set[int]:
    """A page that says where it has moved to may still have the old address at its foot."""
    if len(services) != 2 or len(new) != 1:
        return set()
    first, second = services
    is_branch = first.phone and second.phone and first.phone != second.phone
    return set() if is_branch or first.address.city != second.address.city else {0, 1} - new


def _is_about_itself(notice: _Notice, name: str | None) -> bool:
    is_final = notice.phrase is _ClosurePhrase.FOR_GOOD
    return is_final and _is_ours(notice, name) and _ends_plainly(notice, name)


def _is_ours(notice: _Notice, name: str | None) -> bool:
    """Whether its subject is the business, or is left out."""
    plain = _plain_run(notice.before, name)
    rest = notice.before[len(plain) :]
    is_opened = not rest or (len(plain) > 1 and rest[0] in _words("openers"))
    return is_opened or not _words("we").isdisjoint(plain)


def _ends_plainly(notice: _Notice, name: str | None) -> bool:
    rest = notice.after[len(_plain_run(notice.after, name)) :]
    return not rest or rest[0] in _words("joining_words")


def _addresses_in(notice: _Notice, name: str | None) -> set[int]:
    """The nearest on the first side that has one."""
    for side in (notice.before, notice.after):
        for word in _plain_run(side, name):
            if word[0] == "§":
                return {int(word[1:])}
    return set()


def _plain_run(words: list[str], name: str | None) -> list[str]:
    own = set(_WORD.findall(fold(name or "")))
    if any(word[0].isdigit() for word in words):  # A date, and not "closed in July".
        own |= _words("months")
    is_host = not _words("hosts").isdisjoint(own)  # A hotel's restaurant closes by itself.
    for count, word in enumerate(words):
        is_plain = word in _plain_words() and not (is_host and _any_of("parts").fullmatch(word))
        if not (is_plain or word in own or word[0] == "§" or word[0].isdigit()):
            return words[:count]
    return words


def _notices(page: Page, services: Sequence[Service]) -> Iterator[_Notice]:
    for number, text in islice(_telling_lines(page), MOST_LINES):
        is_for_now = bool(_any_of("for_now").search(text))
        for clause in _CLAUSE_END.split(_with_addresses_marked(text, services)):
            words = _WORD.findall(clause)
            if "?" not in clause and not _RANGE.search(clause):
                for phrase, start, stop in _phrases_in(words):
                    if not (is_for_now and phrase is _ClosurePhrase.FOR_GOOD):
                        yield _Notice(phrase, number, words[:start][::-1], words[stop:])


def _telling_lines(page: Page) -> Iterator[tuple[int, str]]:
    """Those that have a phrase's longest word. A link's text is about another page."""
    lines = [(-1, page.title)] + [
        (line.index, line.text)
        for line in page.lines_with(_written_key_words())
        if line.link_length < len(line.text) - 2
    ]
    for number, text in lines:
        if len(text) <= LONGEST_LINE and not _key_words().isdisjoint(_WORD.findall(fold(text))):
            yield number, fold(text).replace("§", " ")


def _phrases_in(words: list[str]) -> Iterator[tuple[_ClosurePhrase, int, int]]:
    start = 0
    while start < len(words):
        for phrase, parts in _phrases().get(words[start], ()):
            if tuple(words[start : start + len(parts)]) == parts:
                yield phrase, start, start + len(parts)
                start += len(parts) - 1
                break
        start += 1


def _with_addresses_marked(text: str, services: Sequence[Service]) -> str:
    """A town's name stands for its address, if it has only one."""
    towns: dict[str, list[str]] = {}
    for number, service in enumerate(services):
        if service.address.city and _stem(service.address.city) in text:
            towns.setdefault(_stem(service.address.city), []).append(str(number))
    named = (
        (number, service.address)
        for number, service in enumerate(services)
        if service.address.street and _stem(service.address.street) in text
    )
    for number, address in list(named)[:MOST_ADDRESSES]:
        text = re.sub(_pattern(address), f" §{number} ", text)
    for town, numbers in list(towns.items())[:MOST_ADDRESSES]:
        if len(numbers) == 1:
            text = re.sub(rf"\b{re.escape(town)}\w*", f" §{numbers[0]} ", text)
    return text


def _pattern(address: Address) -> str:
    street = rf"{re.escape(_stem(address.street or ''))}\w*\.?"
    number = rf"{re.escape(fold(address.housenumber or ''))}\b"
    town = rf"{re.escape(_stem(address.city))}\w*" if address.city else ""
    rest = (town, *(re.escape(fold(part or "")) for part in (address.region, address.postcode)))
    tail = "|".join(filter(None, rest)) or "$"
    return rf"\b(?:{number},? {street}|{street},? {number}|{street}(?! ?\d))(?:,? (?:{tail})\b)*"


def _stem(name: str) -> str:
    """Finnish inflects it: "Kauppakatu" is in "Kauppakadulla"."""
    folded = fold(name).rstrip(".")
    return folded[: max(len(folded) - 2, 4)].rstrip()


@cache
def _words(key: str) -> frozenset[str]:
    return frozenset(_split(languages.words(f"closure.{key}")))


@cache
def _plain_words() -> frozenset[str]:
    trades = _split(languages.words("names.trades"))
    return _words("plain_words").union(_words("we"), _words("old"), trades)


@cache
def _any_of(key: str) -> re.Pattern[str]:
    return re.compile(rf"\b{languages.any_of(f'closure.{key}')}\b")


@cache
def _phrases() -> dict[str, list[tuple[_ClosurePhrase, tuple[str, ...]]]]:
    """By their first words, the longest first."""
    found = [
        (phrase, tuple(_WORD.findall(text)))
        for phrase in _ClosurePhrase
        for text in languages.words(f"closure.{phrase.name.lower()}")
    ]
    by_first: dict[str, list[tuple[_ClosurePhrase, tuple[str, ...]]]] = {}
    for phrase, parts in sorted(found, key=lambda one: -len(one[1])):
        by_first.setdefault(parts[0], []).append((phrase, parts))
    return by_first


@cache
def _key_words() -> frozenset[str]:
    return frozenset(max(parts, key=len) for some in _phrases().values() for _, parts in some)


@cache
def _written_key_words() -> frozenset[bytes]:
    """The key words with their accents and without."""
    phrases = (
        text for one in _ClosurePhrase for text in languages.phrases(f"closure.{one.name.lower()}")
    )
    written = {word for word in _split(map(str.lower, phrases)) if fold(word) in _key_words()}
    return frozenset(word.encode() for word in written | _key_words())


def _split(phrases: Iterable[str]) -> Iterator[str]:
    return (word for phrase in phrases for word in _WORD.findall(phrase))

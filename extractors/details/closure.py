"""Detects a page's notice that its business has closed for good, or has left an address.

Much else closes: terraces, roads, neighbours, and everything on Mondays. So a phrase counts only
if the words between it and its subject, and those after it, are all known to be neutral. What
guests say, or the page quotes, never counts.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache
from itertools import islice
from typing import NamedTuple

from extractors.details.guests import doubtful_lines, is_by_guest, speaker_of
from extractors.page import Page
from extractors.results import FoundAddress, Function, Service
from gazetteer.folding import fold
from gazetteer.locales import languages
from gazetteer.lookup import Address

MAX_LINE_CHARS = 600
"""A notice is short. A longer line is more likely the firm's history."""
MAX_LINES = 400
MAX_SPEAKER_WORDS = 5
MAX_ADDRESSES_PER_LINE = 20

_WORD = re.compile(r"§?[^\W_]+")
_CLAUSE_END = re.compile(r"(?<![\d\s])\.(?!\S)|(?<=\d{4})\.|[!;,()|·•]|\s[-–—]\s")
_QUOTATION = re.compile(r"""["“”„«»][^"“”„«»]*+(?:["“”„«»]|$)|(?<!\w)['‘].*""")
_RANGE = re.compile(r"\d\.? ?[-–] ?\d")


class _ClosurePhrase(Enum):
    """Each member names a list of phrases in the table [closure] of the language files."""

    FOR_GOOD = auto()
    CLOSED = auto()
    MOVED = auto()
    FORMERLY = auto()
    OLD = auto()


_STATEMENTS = (_ClosurePhrase.FOR_GOOD, _ClosurePhrase.MOVED, _ClosurePhrase.FORMERLY)
"""These say something by themselves. The others need an address beside them."""


class _Notice(NamedTuple):
    """A clause with a phrase about closing or moving. In its words, "§2" is service 2's address."""

    phrase: _ClosurePhrase
    line: int
    before: list[str]
    """These are the clause's words before the phrase, nearest first."""
    after: list[str]


def has_closed(page: Page, name: str | None) -> bool:
    """Returns whether a page that gives no address says that its business has closed for good."""
    notices = _notices(page, (), name)
    return any(_announces_closure(notice, name) for notice in notices)


def with_closures(
    page: Page, services: Sequence[Service], function: Function, name: str | None
) -> list[Service]:
    """Returns the services, with `closed` and `moved` set where the page says so."""
    if not services:
        return []
    notices = list(_notices(page, services, name))
    closed, left = _closed_and_left(notices, services, function, name)
    marked = []
    for number, service in enumerate(services):
        if number in closed or number in left:
            service = replace(service, closed=True, moved=number in left)
        marked.append(service)
    return marked


def hearsay_lines(page: Page, name: str | None) -> set[int]:
    """Returns the lines on which someone other than the owner tells of a closing or a move."""
    doubtful = doubtful_lines(page)
    numbers = set()
    for number, text in islice(_lines_with_keywords(page), MAX_LINES):
        if number < 0 or not _has_statement(text):
            continue
        if _is_reported(text, name) or number in doubtful or is_by_guest(page, number):
            numbers.add(number)
    return numbers


def without_hearsay(page: Page, addresses: list[FoundAddress]) -> list[FoundAddress]:
    """Leaves out the addresses that a guest says the business has moved to, or from."""
    if len(addresses) < 2:
        return addresses
    hearsay = hearsay_lines(page, page.title)
    doubtful = doubtful_lines(page)
    for number in list(hearsay):
        if number + 1 in doubtful or is_by_guest(page, number + 1):
            hearsay.add(number + 1)
    kept = []
    for found in addresses:
        if not found.mentions or any(lines.start not in hearsay for lines in found.mentions):
            kept.append(found)
    return kept or addresses


def _has_statement(text: str) -> bool:
    return any(phrase in _STATEMENTS for phrase, _, _ in _phrases_in(_WORD.findall(text)))


def _is_reported(text: str, name: str | None) -> bool:
    """Returns whether the line's statement stands in quotation marks, or after a speaker's name."""
    if any(map(_has_statement, _QUOTATION.findall(text))):
        return True
    speaker = speaker_of(text)
    words = _WORD.findall(speaker)
    if len(words) > MAX_SPEAKER_WORDS or any(_phrases_in(words)):
        return False
    return _neutral_run(words, name) != words


def _closed_and_left(
    notices: Sequence[_Notice], services: Sequence[Service], function: Function, name: str | None
) -> tuple[set[int], set[int]]:
    """Returns the indexes of the services that have closed, and of the addresses moved from."""
    has_moved = any(_announces_move(notice, name) for notice in notices)
    closed: set[int] = set()
    left: set[int] = set()
    for notice in notices:
        phrase = notice.phrase
        about = _addresses_in(notice, name)
        is_old = not _words("old").isdisjoint([*notice.before, *notice.after])
        is_closing = phrase in (_ClosurePhrase.FOR_GOOD, _ClosurePhrase.CLOSED)
        if phrase is _ClosurePhrase.FORMERLY or (phrase is _ClosurePhrase.OLD and has_moved):
            left |= _addresses_in(notice._replace(before=[]), name)
        elif is_closing and (has_moved or is_old) and about:
            if _ends_neutrally(notice, name):
                left |= about
        elif phrase is _ClosurePhrase.FOR_GOOD and _ends_neutrally(notice, name):
            closed |= about or _services_meant(notice, services, function, name)
        elif _announces_move(notice, name):
            left |= _left_behind(_addresses_in(notice._replace(before=[]), name), services)
    if has_moved and len(closed) == len(services) > 1:
        closed = set()  # "We have closed our doors, and moved."
    return closed, left


def _announces_move(notice: _Notice, name: str | None) -> bool:
    return notice.phrase is _ClosurePhrase.MOVED and _is_about_business(notice, name)


def _services_meant(
    notice: _Notice, services: Sequence[Service], function: Function, name: str | None
) -> set[int]:
    """Returns the services that a notice without an address is about.

    That is the entry in which the notice stands, or else all of the page's own services.
    """
    entries = [number for number, service in enumerate(services) if notice.line in service.lines]
    if len(services) > 1 and len(entries) == 1:
        if _is_about_business(notice, services[entries[0]].name):
            return set(entries)
        return set()
    is_plural = len(services) > 1 and _words("we").isdisjoint([*notice.before, *notice.after])
    if function is Function.DIRECTORY or is_plural or not _announces_closure(notice, name):
        return set()
    return set(range(len(services)))


def _left_behind(new: set[int], services: Sequence[Service]) -> set[int]:
    """Returns the old address, which a page may keep in its footer after naming the new one."""
    if len(services) != 2 or len(new) != 1:
        return set()
    first, second = services
    is_branch = first.phone and second.phone and first.phone != second.phone
    if is_branch or first.address.city != second.address.city:
        return set()
    return {0, 1} - new


def _announces_closure(notice: _Notice, name: str | None) -> bool:
    is_final = notice.phrase is _ClosurePhrase.FOR_GOOD
    return is_final and _is_about_business(notice, name) and _ends_neutrally(notice, name)


def _is_about_business(notice: _Notice, name: str | None) -> bool:
    """Returns whether the notice's subject is the business, or is left out."""
    neutral = _neutral_run(notice.before, name)
    rest = notice.before[len(neutral) :]
    is_opened = not rest or (len(neutral) > 1 and rest[0] in _words("openers"))
    return is_opened or not _words("we").isdisjoint(neutral)


def _ends_neutrally(notice: _Notice, name: str | None) -> bool:
    """Returns whether only neutral words follow the phrase, up to a conjunction or the end."""
    rest = notice.after[len(_neutral_run(notice.after, name)) :]
    return not rest or rest[0] in _words("joining_words")


def _addresses_in(notice: _Notice, name: str | None) -> set[int]:
    """Returns the address nearest before the phrase, or else the one nearest after it."""
    for side in (notice.before, notice.after):
        for word in _neutral_run(side, name):
            if word[0] == "§":
                return {int(word[1:])}
    return set()


def _neutral_run(words: list[str], name: str | None) -> list[str]:
    """Returns the leading words that are neutral, or are the business's name or address."""
    own = set(_WORD.findall(fold(name or "")))
    if any(word[0].isdigit() for word in words):  # A date, and not "closed in July".
        own |= _words("months")
    is_host = not _words("hosts").isdisjoint(own)  # A hotel's restaurant closes by itself.
    for count, word in enumerate(words):
        is_neutral = word in _neutral_words() and not (is_host and _any_of("parts").fullmatch(word))
        if not (is_neutral or word in own or word[0] == "§" or word[0].isdigit()):
            return words[:count]
    return words


def _notices(page: Page, services: Sequence[Service], name: str | None) -> Iterator[_Notice]:
    doubtful = doubtful_lines(page)
    for number, text in islice(_lines_with_keywords(page), MAX_LINES):
        marked = _with_addresses_marked(text, services)
        if "§" not in marked and not _has_statement(text):
            continue
        if _is_reported(marked, name) or number in doubtful or is_by_guest(page, number):
            continue
        is_temporary = bool(_any_of("for_now").search(text))
        for clause in _CLAUSE_END.split(marked):
            words = _WORD.findall(clause)
            if "?" not in clause and not _RANGE.search(clause):
                for phrase, start, stop in _phrases_in(words):
                    if not (is_temporary and phrase is _ClosurePhrase.FOR_GOOD):
                        yield _Notice(phrase, number, words[:start][::-1], words[stop:])


def _lines_with_keywords(page: Page) -> Iterator[tuple[int, str]]:
    """Yields the lines that have a keyword, folded. The title is line -1."""
    lines = [(-1, page.title)]
    for line in page.lines_with(_encoded_keywords()):
        if line.link_length < len(line.text) - 2:  # A link's text is about another page.
            lines.append((line.index, line.text))
    for number, text in lines:
        if len(text) <= MAX_LINE_CHARS and not _keywords().isdisjoint(_WORD.findall(fold(text))):
            yield number, fold(text).replace("§", " ")


def _phrases_in(words: list[str]) -> Iterator[tuple[_ClosurePhrase, int, int]]:
    """Yields each closure phrase in the words, with its start and stop."""
    start = 0
    while start < len(words):
        for phrase, parts in _phrases().get(words[start], ()):
            if tuple(words[start : start + len(parts)]) == parts:
                yield phrase, start, start + len(parts)
                start += len(parts) - 1
                break
        start += 1


def _with_addresses_marked(text: str, services: Sequence[Service]) -> str:
    """Replaces each service's address with "§" and its index.

    A town's name is replaced too, if only one service is in that town.
    """
    towns: dict[str, list[str]] = {}
    for number, service in enumerate(services):
        if service.address.city and _stem(service.address.city) in text:
            towns.setdefault(_stem(service.address.city), []).append(str(number))
    named = []
    for number, service in enumerate(services):
        if service.address.street and _stem(service.address.street) in text:
            named.append((number, service.address))
    for number, address in named[:MAX_ADDRESSES_PER_LINE]:
        text = re.sub(_address_pattern(address), f" §{number} ", text)
    for town, numbers in list(towns.items())[:MAX_ADDRESSES_PER_LINE]:
        if len(numbers) == 1:
            text = re.sub(rf"\b{re.escape(town)}\w*", f" §{numbers[0]} ", text)
    return text


def _address_pattern(address: Address) -> str:
    """Returns a regular expression for the ways in which a sentence may write the address."""
    street = rf"{re.escape(_stem(address.street or ''))}\w*\.?"
    number = rf"{re.escape(fold(address.housenumber or ''))}\b"
    parts = []
    if address.city:
        parts.append(rf"{re.escape(_stem(address.city))}\w*")
    for part in (address.region, address.postcode):
        folded = fold(part or "")
        if folded:
            parts.append(re.escape(folded))
    tail = "|".join(parts) or "$"
    return rf"\b(?:{number},? {street}|{street},? {number}|{street}(?! ?\d))(?:,? (?:{tail})\b)*"


def _stem(name: str) -> str:
    """Returns the name without its last letters, so that "Kauppakatu" matches "Kauppakadulla"."""
    folded = fold(name).rstrip(".")
    return folded[: max(len(folded) - 2, 4)].rstrip()


@cache
def _words(key: str) -> frozenset[str]:
    return frozenset(_split(languages.words(f"closure.{key}")))


@cache
def _neutral_words() -> frozenset[str]:
    trades = _split(languages.words("names.trades"))
    return _words("plain_words").union(_words("we"), _words("old"), trades)


@cache
def _any_of(key: str) -> re.Pattern[str]:
    return re.compile(rf"\b{languages.any_of(f'closure.{key}')}\b")


@cache
def _phrases() -> dict[str, list[tuple[_ClosurePhrase, tuple[str, ...]]]]:
    """Returns the phrases' words, indexed by their first word, longest phrase first."""
    found = []
    for phrase in _ClosurePhrase:
        for text in languages.words(f"closure.{phrase.name.lower()}"):
            found.append((phrase, tuple(_WORD.findall(text))))
    by_first: dict[str, list[tuple[_ClosurePhrase, tuple[str, ...]]]] = {}
    for phrase, parts in sorted(found, key=lambda one: -len(one[1])):
        by_first.setdefault(parts[0], []).append((phrase, parts))
    return by_first


@cache
def _keywords() -> frozenset[str]:
    """Returns the longest word of each phrase. A line without any of them is skipped."""
    keywords = set()
    for phrases in _phrases().values():
        for _, words in phrases:
            keywords.add(max(words, key=len))
    return frozenset(keywords)


@cache
def _encoded_keywords() -> frozenset[bytes]:
    """Returns the keywords in UTF-8, both with their accents and without."""
    spellings = set(_keywords())
    for phrase in _ClosurePhrase:
        for text in languages.phrases(f"closure.{phrase.name.lower()}"):
            for word in _WORD.findall(text.lower()):
                if fold(word) in _keywords():
                    spellings.add(word)
    return frozenset(word.encode() for word in spellings)


def _split(phrases: Iterable[str]) -> Iterator[str]:
    for phrase in phrases:
        yield from _WORD.findall(phrase)

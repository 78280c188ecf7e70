"""Recognises when a place should be open: "now", "tonight", "on Sunday after 6 pm"."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, replace
from datetime import time
from functools import cache

from gazetteer.locales import languages as language_files
from search.query.amounts import Measure, take_quantity
from search.query.clock_times import hour_words, take_clock
from search.query.dates import day_words, take_date, take_holiday, take_weekday
from search.query.numbers import has_number
from search.query.scanner import Phrases, Scanner
from search.query.sentence import Sentence
from search.query.spans import Span
from search.query.when import DAWN, NOW, Part, When, written_time

MAX_MINUTES_AHEAD = 24 * 60
Taker = Callable[[Scanner, bool], When | None]
"""It takes a part of a time. The flag tells that the words around lead one to expect it."""


def find_times(sentence: Sentence) -> Iterator[Span]:
    """Yields each run of words that tell a time. `combined` joins those that stand apart."""
    spans: list[Span] = []
    for language in sentence.languages:
        if language_files.values("times.open", language):
            spans += _runs(sentence, language)
    covered: set[int] = set()
    for span in sorted(spans, key=lambda span: -len(span.positions)):
        if covered.isdisjoint(span.positions):
            covered.update(span.positions)
            yield span


def combined(whens: Iterable[When]) -> When | None:
    """Joins times such as "open", "tomorrow" and "at 8". Of two that conflict, the first counts."""
    whole = None
    for when in whens:
        whole = _joined(whole or NOW, when)
    return whole


def _joined(first: When, second: When) -> When:
    if first.names_a_day and not (isinstance(first.day, int) and _is_dated(second)):
        second = replace(second, day=None, days_ahead=None, is_weekend=False)
    elif second.names_a_day:  # "Friday 24 December"
        first = replace(first, day=None, days_ahead=None)
    if first.clock and second.clock:  # "Late, until 2 am" is as exact as its last hour.
        first = replace(first, clock=None, bound=None, end=None)
    when = first
    for field in fields(When):
        if getattr(first, field.name) is getattr(NOW, field.name):
            when = replace(when, **{field.name: getattr(second, field.name)})
    if when.clock and when.part:
        end = when.end and _in_part(when.end, when.part)
        when = replace(when, clock=_in_part(when.clock, when.part), end=end)
    if when.clock and (when.clock >= DAWN or when.bound):
        return replace(when, part=None)
    return when


def _is_dated(when: When) -> bool:
    return when.day is not None and not isinstance(when.day, int)


def _in_part(clock: time, part: Part) -> time:
    """Moves an hour to the half of the day that was named: "tonight at 8", "at night at 2"."""
    hour = clock.hour % 12
    is_small_hour = hour < DAWN.hour and part in (Part.EVENING, Part.NIGHT)
    if part is Part.MORNING:
        return clock.replace(hour=hour or clock.hour)
    if is_small_hour:
        return clock.replace(hour=hour)
    return clock.replace(hour=hour + 12)


def _runs(sentence: Sentence, language: str) -> Iterator[Span]:
    scanner = Scanner(sentence, language)
    time_words = _time_words(language, sentence.country_code)
    if time_words.isdisjoint(scanner.texts) and not has_number(scanner):
        return
    while not scanner.is_at_end:
        scanner.start = scanner.at
        whens: list[When] = []
        while when := _take_part(scanner, is_in_run=bool(whens)):
            whens.append(when)
        if whens and scanner.positions():
            yield Span(scanner.positions(), combined(whens), _doubts(scanner))
        else:
            scanner.at = scanner.start + 1


def _doubts(scanner: Scanner) -> tuple[str, ...]:
    """A lone word such as "sunday" is in many names, and "till 4" may count people."""
    said = scanner.texts[scanner.start : scanner.at]
    if len(said) == 1 or (len(said) == 2 and said[1].isdigit()):
        return ("ambiguous",)
    return ()


def _take_part(scanner: Scanner, is_in_run: bool) -> When | None:
    """Takes one part of a time. A doubtful one counts only beside another."""
    takers = (_take_listed, _take_later, _take_day, _take_clock)
    return _take_longest(scanner, takers, is_in_run or _precedes_open(scanner))


def _take_longest(scanner: Scanner, takers: Iterable[Taker], is_expected: bool) -> When | None:
    start = end = scanner.at
    longest = None
    for take in takers:
        scanner.at = start
        when = take(scanner, is_expected)
        if when and scanner.at > end:
            longest, end = when, scanner.at
    scanner.at = end
    return longest


def _take_clock(scanner: Scanner, is_expected: bool) -> When | None:
    """Takes "at 8" if a day or a place follows, but not in "at 8 Main Street"."""
    start = scanner.at
    when = take_clock(scanner, True)
    if when is None or is_expected:
        return when
    following = Scanner(scanner.sentence, scanner.language, scanner.at)
    is_led = not scanner.texts[start][0].isdigit() and scanner.at > start + 1
    if is_led and following.sees("query.near"):
        return when
    if _take_longest(following, (_take_listed, _take_day), False):
        return when
    scanner.at = start
    return take_clock(scanner, False)


def _precedes_open(scanner: Scanner) -> bool:
    return Scanner(scanner.sentence, scanner.language, scanner.at + 1).sees("times.open")


def _take_listed(scanner: Scanner, is_expected: bool) -> When | None:
    return scanner.choose(_listed(scanner.language, is_expected))


def _take_later(scanner: Scanner, is_expected: bool) -> When | None:
    """Takes "in an hour", if "open" or the like came before."""
    quantity = is_expected and scanner.take("times.later") and take_quantity(scanner)
    if not quantity or scanner.sees("amounts.walking", "amounts.driving", "amounts.away"):
        return None
    number, unit = quantity
    if unit and unit.measure is Measure.DURATION and number * unit.size <= MAX_MINUTES_AHEAD:
        return When(minutes_ahead=round(number * unit.size))
    return None


def _take_day(scanner: Scanner, is_expected: bool) -> When | None:
    lead = scanner.take("times.day_links", "times.next")
    takers = (_take_named_day, take_weekday, take_date, _take_holiday)
    when = _take_longest(scanner, takers, is_expected or bool(lead))
    if when is None or not (when.is_weekend or isinstance(when.day, int)):
        return when
    if scanner.language in _next_behind():
        lead = scanner.take("times.next") or lead
    if lead == "times.next":
        return replace(when, days_ahead=2 if when.is_weekend else 1)
    return when


def _take_named_day(scanner: Scanner, _is_expected: bool) -> When | None:
    when = scanner.choose(_listed(scanner.language, False))
    if when and when.names_a_day:
        return when
    return None


def _take_holiday(scanner: Scanner, is_expected: bool) -> When | None:
    """Takes a holiday, unless it describes the next word: "christmas market"."""
    when = take_holiday(scanner)
    is_followed_by_time = scanner.sees("times.open", "times.at", "times.after", "times.clock_words")
    if is_expected or scanner.is_at_end or is_followed_by_time:
        return when
    return None


@cache
def _time_words(language: str, country_code: str | None) -> set[str]:
    """Returns words of which every time has one, unless it has a number."""
    listed = _listed(language, True).beginnings
    return {*listed, *day_words(language, country_code), *hour_words(language)}


@cache
def _next_behind() -> frozenset[str]:
    """Returns the languages in which "next" may follow the day: "lundi prochain"."""
    return frozenset(language_files.values("query.head_first"))


@cache
def _listed(language: str, with_weak_phrases: bool) -> Phrases[When | None]:
    meanings: dict[str, When | None] = {"open": NOW, "always": When(always=True)}
    meanings["after_tomorrow"] = When(days_ahead=2)
    pairs = language_files.pairs("times.phrases", language)
    if with_weak_phrases:
        meanings["now"] = NOW
        pairs += language_files.pairs("times.weak_phrases", language)
    listed = [(phrase, written_time(written)) for phrase, written in pairs]
    for name, when in meanings.items():
        listed += [(phrase, when) for phrase in language_files.phrases(f"times.{name}", language)]
    return Phrases(listed)

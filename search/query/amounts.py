"""Recognises numbers with their units: a distance, a walking time, a price, a party's size."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.units import format_unit

from gazetteer.locales import languages
from search.query.numbers import has_number, take_number
from search.query.scanner import Phrases, Scanner, grouped, listed_phrases, scanners
from search.query.sentence import Sentence
from search.query.spans import Mark, MaxDistance, MaxPrice, Span

DETOUR_FACTOR = 1.3
"""The way along streets tends to be this much longer than the straight line."""
WALKED_M_PER_MINUTE = 80
_M_PER_MINUTE = {
    "amounts.walking": WALKED_M_PER_MINUTE,
    "amounts.cycling": 250,
    "amounts.driving": 600,
}
MIN_DISTANCE_M, MAX_DISTANCE_M = 10, 1_000_000
MIN_BARE_DISTANCE_M = 100
"""With no word such as "within", a shorter length is a size: a 50 m pool."""
MIN_BARE_PRICE = 7
"""With no currency, a lower limit is likelier an age: under 5."""
MAX_PARTY = 60
_PER = tuple(f"amounts.per_{unit}" for unit in ("hour", "person", "night", "day", "month"))
_SIGNS = {"€": "EUR", "£": "GBP", "¥": "JPY", "$": "local"}
_ORDERS = {"amounts.nearest": Mark.NEAREST, "amounts.cheapest": Mark.CHEAPEST}
_DASH = re.compile("-")


class Measure(Enum):
    LENGTH = auto()
    DURATION = auto()
    MONEY = auto()
    PEOPLE = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Unit:
    measure: Measure
    size: float = 1
    """A length is given in metres, and a duration in minutes."""
    currency: str | None = None


_BABEL_UNITS = {
    "length-meter": Unit(Measure.LENGTH),
    "length-kilometer": Unit(Measure.LENGTH, 1000),
    "length-mile": Unit(Measure.LENGTH, 1609.344),
    "duration-minute": Unit(Measure.DURATION),
    "duration-hour": Unit(Measure.DURATION, 60),
}


def find_amounts(sentence: Sentence) -> Iterator[Span]:
    """Yields the longest amount at each place. One that no data can answer is a wish."""
    if not any(_may_have_amount(Scanner(sentence, one)) for one in sentence.languages):
        return
    covered: set[int] = set()
    spans = []
    for scanner in scanners(sentence):
        for read in (_order, _amount, _party):
            scanner.at = scanner.start
            meaning = read(scanner)
            if meaning and scanner.positions():
                # "24 hours" and "bis 22" are likelier times.
                is_vague = meaning is Mark.WISH or scanner.texts[scanner.at - 1].isdigit()
                doubts = ("ambiguous",) if is_vague and read is _amount else ()
                spans.append(Span(scanner.positions(), meaning, doubts))
    for span in sorted(spans, key=lambda span: -len(span.positions)):
        if covered.isdisjoint(span.positions):
            covered.update(span.positions)
            yield span


def take_quantity(scanner: Scanner) -> tuple[float, Unit | None] | None:
    """Takes a number and its unit, if it has one. Of "5-10 minutes" it gives the higher."""
    sign = _SIGNS.get(scanner.next)
    if sign:
        scanner.at += 1
    number = take_number(scanner)
    is_article = number is None
    if number is None:
        if not scanner.take("amounts.articles"):
            return None
        number = 1
    if scanner.match(_DASH):
        scanner.at += scanner.next in _SIGNS
        number = max(number, take_number(scanner) or 0)
    end = scanner.at
    if number < 1:
        scanner.take("amounts.before_unit")
    unit = scanner.choose(_units(scanner.language))
    if unit is None:
        scanner.at = end
    elif scanner.take("amounts.and_a_half"):
        number += 0.5
    if sign:
        return number, _money(sign)
    if is_article and not (unit and unit.size >= 60):  # "A mile", but not "a pound shop".
        return None
    return number, unit


def _may_have_amount(scanner: Scanner) -> bool:
    return has_number(scanner) or not _amount_words(scanner.language).isdisjoint(scanner.texts)


def _order(scanner: Scanner) -> Mark | None:
    return _ORDERS.get(scanner.take(*_ORDERS) or "")


def _amount(scanner: Scanner) -> MaxDistance | MaxPrice | Mark | None:
    before = _take_all(scanner, "links", "at_most", "at_least", "about", "walking", "driving")
    start = scanner.at
    quantity = take_quantity(scanner)
    if quantity is None:  # "A 5 minute walk"
        scanner.at = start
        if scanner.take("amounts.articles"):
            quantity = take_quantity(scanner)
    if quantity is None:
        scanner.at = start
        return _lone_kilometre(scanner, before)
    number, unit = quantity
    if unit is None:
        is_price = "amounts.at_most" in before and number >= MIN_BARE_PRICE and scanner.is_at_end
        return MaxPrice(number) if is_price else None
    limit: MaxDistance | MaxPrice | None = None
    if unit.measure is Measure.MONEY:
        limit = _price(scanner, number, unit)
    elif unit.measure in (Measure.LENGTH, Measure.DURATION):
        limit = _distance(scanner, number, unit, before)
    if limit is None or "amounts.at_least" in before:
        return Mark.WISH
    return limit


def _lone_kilometre(scanner: Scanner, before: set[str]) -> MaxDistance | None:
    """Finnish leaves the number one out: "kilometrin säteellä"."""
    unit = scanner.choose(_units(scanner.language))
    if unit != Unit(Measure.LENGTH, 1000):
        return None
    if "amounts.at_most" in before or scanner.sees("amounts.away", "amounts.at_most_after"):
        return _distance(scanner, 1, unit, before)
    return None


def _price(scanner: Scanner, number: float, unit: Unit) -> MaxPrice:
    scanner.take("amounts.at_most_after")
    per = scanner.take(*_PER) or ""
    scanner.take("amounts.at_most_after")
    return MaxPrice(number, unit.currency, per.partition("_")[2])


def _distance(scanner: Scanner, number: float, unit: Unit, before: set[str]) -> MaxDistance | None:
    """Returns None for a size or a duration: "50 m pool", "2 hour parking"."""
    after = _take_all(scanner, "away", "at_most_after", "walking", "cycling", "driving")
    said = before | after
    amount = number * unit.size
    speeds = [_M_PER_MINUTE[key] for key in sorted(said) if key in _M_PER_MINUTE]
    is_limit = bool(after or speeds) or "amounts.at_most" in said
    if unit.measure is Measure.LENGTH:
        distance = MaxDistance(amount)
        is_distance = is_limit or amount >= MIN_BARE_DISTANCE_M
    else:
        speed = min(speeds, default=WALKED_M_PER_MINUTE)
        # Cards round a walk to whole minutes.
        distance = MaxDistance(round((amount + 0.5) * speed / DETOUR_FACTOR), amount)
        is_short = amount <= 20 and (is_limit or bool(before) or scanner.is_at_end)
        is_distance = is_short or bool(speeds) or "amounts.away" in said
    if is_distance and MIN_DISTANCE_M <= distance.metres <= MAX_DISTANCE_M:
        return distance
    return None


def _party(scanner: Scanner) -> Mark | None:
    """Reads a party with no word for people: "for six", "neljälle"."""
    if scanner.next in _parties(scanner.language):
        scanner.at += 1
        return Mark.WISH
    if not scanner.take("amounts.party"):
        return None
    size = take_number(scanner)
    if size is None or not 1 <= size <= MAX_PARTY:
        return None
    scanner.take("amounts.people")
    if scanner.choose(_units(scanner.language)) or scanner.sees("amounts.ratings"):
        return None
    return Mark.WISH


def _take_all(scanner: Scanner, *names: str) -> set[str]:
    """Takes phrases of some lists in any order, and returns the lists' keys."""
    keys = [f"amounts.{name}" for name in names]
    taken = set()
    while key := scanner.take(*keys):
        taken.add(key)
    return taken


def _money(currency: str) -> Unit:
    return Unit(Measure.MONEY, currency=None if currency == "local" else currency)


@cache
def _amount_words(language: str) -> set[str]:
    """Returns words of which every amount has one, unless it has a number."""
    orders = listed_phrases(tuple(_ORDERS), language)
    return {*orders.beginnings, *_units(language).beginnings, *_parties(language)}


@cache
def _parties(language: str) -> frozenset[str]:
    return frozenset(grouped("amounts.parties", language))


@cache
def _units(language: str) -> Phrases[Unit]:
    units = {sign: _money(currency) for sign, currency in _SIGNS.items()}
    units.update(_babel_units(language))
    for word, metres in grouped("amounts.lengths", language).items():
        units[word] = Unit(Measure.LENGTH, float(metres))
    for word, currency in grouped("amounts.currencies", language).items():
        units[word] = _money(currency)
    listed = {
        "minutes": Unit(Measure.DURATION),
        "hours": Unit(Measure.DURATION, 60),
        "people": Unit(Measure.PEOPLE),
        "other_units": Unit(Measure.OTHER),
    }
    for name, unit in listed.items():
        units.update(dict.fromkeys(languages.phrases(f"amounts.{name}", language), unit))
    return Phrases(units.items())


def _babel_units(language: str) -> Iterator[tuple[str, Unit]]:
    try:
        locale = Locale.parse(language)
    except (UnknownLocaleError, ValueError):
        return
    for name, unit in _BABEL_UNITS.items():
        for count in (1, 2, 5):
            for text in (
                format_unit(count, name, "long", locale=locale),
                format_unit(count, name, "short", locale=locale),
            ):
                yield text.replace(str(count), "").strip(), unit

"""Works out one day from the rules: when the place is open, closed or unknown."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from search.hours.locality import Locality
from search.hours.rules import DAY_MINUTES, Rule, Time, parse_rules

DAY = timedelta(days=1)
# After an open end such as "18:00+", the state is unknown until midnight. If that begins in the
# evening, it is unknown until the small hours.
EVENING_MINUTES = 17 * 60
END_OF_NIGHT_MINUTES = DAY_MINUTES + 4 * 60
MIN_OPEN_END_MINUTES = 2 * 60


class Slot(NamedTuple):
    """A part of a day, in minutes from its midnight."""

    start: int
    end: int
    is_open: bool | None
    comment: str = ""
    is_open_end: bool = False
    is_fallback: bool = False


@lru_cache(maxsize=8192)
def day_plan(hours: str, locality: Locality, day: date) -> tuple[Slot, ...]:
    """Returns slots that cover the day. What depends on an uncertain holiday is unknown."""
    rules = parse_rules(hours)
    usual = _layers(rules, locality, day, all_holidays=False, no_school=False)
    variants = [usual]
    if any(rule.days.holiday_offsets for rule in rules):
        variants.append(_layers(rules, locality, day, all_holidays=True, no_school=False))
    if any(rule.days.in_school_holidays for rule in rules):
        variants.append(_layers(rules, locality, day, all_holidays=False, no_school=True))
    plan = []
    for start, end in pairwise(_edges(variants)):
        slot = _top_slot(usual, start)._replace(start=start, end=end)
        for variant in variants[1:]:
            if _top_slot(variant, start).is_open != slot.is_open:
                slot = slot._replace(is_open=None)
        plan.append(slot)
    return tuple(plan)


def _edges(variants: list[list[Slot]]) -> list[int]:
    """Returns the minutes of the day at which some slot starts or ends."""
    edges = set()
    for slot in chain.from_iterable(variants):
        for edge in slot.start, slot.end:
            if 0 <= edge <= DAY_MINUTES:
                edges.add(edge)
    return sorted(edges)


def _top_slot(slots: list[Slot], minute: int) -> Slot:
    top = slots[0]
    for slot in slots:
        if slot.start <= minute < slot.end and (top.is_open is False or not slot.is_fallback):
            top = slot
    return top


def _layers(
    rules: tuple[Rule, ...], locality: Locality, day: date, all_holidays: bool, no_school: bool
) -> list[Slot]:
    """Returns overlapping slots, of which the later win. The first covers the whole day."""

    def is_holiday(when: date) -> bool:
        holiday = locality.holiday_on(when)
        return holiday is not None and (holiday.is_certain or all_holidays)

    today = _in_force(rules, day, is_holiday, no_school)
    yesterday = _in_force(rules, day - DAY, is_holiday, no_school)
    # Hours such as "Su off" say nothing of the other days.
    only_closes = all(rule.is_open is False for rule in rules)
    slots = [Slot(0, DAY_MINUTES, None if only_closes else False)]
    for number, rule in enumerate(rules):
        # A night belongs to the day on which it began. By the syntax, a later rule for the next
        # day would end it at midnight, but nobody who writes "Sa 20:00-03:00; Su off" means that.
        if number in yesterday:
            for slot in _slots(rule, locality, day - DAY):
                start, end = slot.start - DAY_MINUTES, slot.end - DAY_MINUTES
                slots.append(slot._replace(start=start, end=end))
        if number not in today:
            continue
        if rule.replaces_earlier and not rule.is_open:
            slots[1:1] = _slots(rule, locality, day)  # These go beneath the night.
        else:
            slots.extend(_slots(rule, locality, day))
    return slots


def _in_force(
    rules: tuple[Rule, ...], day: date, is_holiday: Callable[[date], bool], no_school: bool
) -> list[int]:
    """Returns the numbers of the rules that hold on the day."""
    numbers: list[int] = []
    for number, rule in enumerate(rules):
        if rule.days.include(day, is_holiday, no_school):
            if rule.replaces_earlier:
                numbers.clear()
            numbers.append(number)
    return numbers


def _slots(rule: Rule, locality: Locality, day: date) -> Iterator[Slot]:
    def slot(start: int, end: int, is_open: bool | None, is_open_end: bool = False) -> Slot:
        return Slot(start, end, is_open, rule.comment, is_open_end, rule.is_fallback)

    for span in rule.spans:
        start = _minutes(span.start, locality, day)
        end = _minutes(span.end or span.start, locality, day)
        if start is None or end is None:
            yield slot(0, DAY_MINUTES, None)
            continue
        if span.end and end <= start:
            # "17:00-sunset" does not open on a day when the sun sets at four.
            if span.end.sun_event in ("sunset", "dusk") or span.start.sun_event == "sunrise":
                continue
            end += DAY_MINUTES
        yield slot(start, end, rule.is_open)
        if span.has_open_end:
            latest = DAY_MINUTES
            if end >= EVENING_MINUTES:
                latest = max(END_OF_NIGHT_MINUTES, end + MIN_OPEN_END_MINUTES)
            yield slot(end, latest, False if rule.is_open is False else None, is_open_end=True)


def _minutes(time: Time, locality: Locality, day: date) -> int | None:
    if not time.sun_event:
        return time.minutes
    event = locality.sun_minutes(time.sun_event, day)
    if event is None:
        return None
    return event + time.minutes

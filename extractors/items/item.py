"""The types of what a place offers."""

import datetime
from dataclasses import dataclass
from typing import NamedTuple

MAX_ITEMS = 500
"""This limits one page."""


@dataclass(frozen=True, slots=True)
class Item:
    """A dish, a priced service or an event."""

    name: str
    description: str = ""
    section: str = ""
    """This is the heading that it stands under."""
    price: float | None = None
    """This is the lowest of its sizes' prices."""
    currency: str | None = None
    """This is an ISO 4217 code."""
    date: datetime.date | None = None
    """This is the day on which it holds, or the first of them. It may be past."""
    end_date: datetime.date | None = None
    """This is the last day of a range."""
    weekday: int | None = None
    """Monday is 0. Without a date, the page does not say which week it means."""
    time: datetime.time | None = None
    event: bool = False
    lunch: bool = False
    diets: tuple[str, ...] = ()
    """These are the ids of facts, such as "vegan"."""
    lines: range = range(0)
    """This is where it stands on the page. An item that only the markup has is on no line."""


class Reading(NamedTuple):
    """What was read from a page, or from a part of it."""

    items: list[Item]
    lines: set[int]
    """These lines have been read, and belong to nothing else."""
    dated_lines: set[int]
    """These lines tell of past events or of days' lunches, so they do not hold for long."""

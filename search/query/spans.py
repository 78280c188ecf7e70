"""Spans: runs of typed words with a meaning. Recognisers mark them, and they may overlap.

A recogniser is a function from a sentence to spans. It marks all that the words may mean, and
leaves the choice to `covers.py`, which prefers few spans with few doubts.
"""

import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from pathlib import Path
from typing import TypeVar

from search.query.sentence import Sentence

COSTS: dict[str, float] = tomllib.loads(
    Path(__file__).with_name("costs.toml").read_text(encoding="utf-8")
)


@dataclass(frozen=True, slots=True)
class Span:
    positions: Sequence[int]
    """They are in order, and need not be neighbours."""
    meaning: object
    """It is one of the values below, a `When`, a `Phrase` of the lexicon or a ready `Concept`."""
    doubts: tuple[str, ...] = ()
    """These name the doubtful steps that it took, which costs.toml prices."""


Recogniser = Callable[[Sentence], Iterable[Span]]


class Mark(Enum):
    """A meaning that has no value."""

    SMALL = auto()
    FILLER = auto()
    NOT = auto()
    NOT_AFTER = auto()
    """It follows what it negates: "nut-free"."""
    OR = auto()
    AND = auto()
    BUT = auto()
    """It ends what is negated: "but", "with"."""
    NEAREST = auto()
    CHEAPEST = auto()
    FALSE_NOT = auto()
    """It asks for what follows it: "why not", "nothing but"."""
    WISH = auto()
    """No data can answer it, so it is set aside with a notice: "for six"."""
    EMERGENCY = auto()


@dataclass(frozen=True, slots=True)
class MaxDistance:
    metres: float
    minutes: float | None = None
    """This is set if it was given as the time of a walk, a ride or a drive."""


@dataclass(frozen=True, slots=True)
class MaxPrice:
    amount: float
    currency: str | None = None
    """This is an ISO code. None stands for the currency of the country searched."""
    per: str = ""
    """This is "hour", "person", "night", "day" or "month", if it was said."""


class Question(StrEnum):
    """What is asked about a place."""

    HOURS = auto()
    PHONE = auto()
    ADDRESS = auto()
    WEBSITE = auto()
    PRICES = auto()
    FACT = auto()
    """A yes or a no is asked for. The reading's `asked_facts` say about what."""
    OTHER = auto()


SMALL_MARKS = (Mark.SMALL, Mark.AND, Mark.BUT)
T = TypeVar("T")


def marked(spans: Iterable[Span], *marks: Mark) -> list[Span]:
    return [span for span in spans if span.meaning in marks]


def meanings_of(spans: Iterable[Span], sort: type[T]) -> list[T]:
    return [span.meaning for span in spans if isinstance(span.meaning, sort)]


def positions_of(spans: Iterable[Span]) -> list[int]:
    positions: list[int] = []
    for span in spans:
        positions += span.positions
    return sorted(positions)


def cost_of(doubts: Iterable[str]) -> float:
    return sum(COSTS[doubt] for doubt in doubts)

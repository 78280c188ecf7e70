"""The one loop: it tries readings from the cheapest, until none can beat the best so far."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from search.query.reading import Reading
from search.query.spans import COSTS, cost_of

MAX_TRIALS = 40

T = TypeVar("T")


class Step(NamedTuple):
    """A way from one reading to dearer ones. It is not taken until its cost is due."""

    doubt: str
    """Every reading that it gives costs at least this more."""
    take: Callable[[Reading], Iterable[Reading]]
    then: Sequence["Step"] = ()
    """These steps may follow it."""


@dataclass(frozen=True)
class Trial(Generic[T]):
    """A reading with what it found."""

    reading: Reading
    found: Sequence[T]
    doubts: tuple[str, ...] = ()
    """These are doubts about what it found."""

    @property
    def cost(self) -> float:
        return self.reading.cost + cost_of(self.doubts)


class _Waiting(NamedTuple):
    cost: float
    number: int
    """Of two that cost the same, the earlier goes first."""
    reading: Reading
    step: Step | None
    """If there is one, it is yet to be taken from the reading."""
    next_steps: Sequence[Step]


def try_readings(
    starts: Iterable[tuple[Reading, Sequence[Step]]], attempt: Callable[[Reading], Trial[T]]
) -> list[Trial[T]]:
    """Returns the trials in the order that they were made. Each start has its own steps."""
    queue: list[_Waiting] = []
    numbers = count()
    for reading, steps in starts:
        heappush(queue, _Waiting(reading.cost, next(numbers), reading, None, steps))
    max_cost = max(waiting.cost for waiting in queue) + COSTS["max_margin"]
    trials: list[Trial[T]] = []
    while queue and queue[0].cost < max_cost and len(trials) < MAX_TRIALS:
        cost, _number, reading, step, next_steps = heappop(queue)
        if step:
            for dearer in step.take(reading):
                heappush(queue, _Waiting(dearer.cost, next(numbers), dearer, None, step.then))
            continue
        trial = attempt(reading)
        trials.append(trial)
        if trial.found:
            max_cost = min(max_cost, trial.cost)
        for step in next_steps:
            heappush(queue, _Waiting(cost + COSTS[step.doubt], next(numbers), reading, step, ()))
    return trials


def best_trial(trials: Iterable[Trial[T]]) -> Trial[T] | None:
    return min((trial for trial in trials if trial.found), key=lambda one: one.cost, default=None)

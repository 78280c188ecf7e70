"""Ways to wait that end with the deadline, also when it is cancelled."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

from search.fetching.errors import too_late
from search.runtime.deadline import Deadline

T = TypeVar("T")

# A cancelled deadline is noticed this soon. Finished work is noticed at once.
POLL_SECONDS = 0.05


def within(deadline: Deadline, work: Callable[[], T]) -> T:
    """Runs `work` in a thread that is left behind at the deadline.

    Nothing else bounds a name look-up, or a server that sends a byte before each timeout.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    if not deadline.passed:
        threading.Thread(target=run, name="request", daemon=True).start()
    while not outcome.done():
        if deadline.passed:
            raise too_late()
        wait([outcome], min(POLL_SECONDS, deadline.remaining))
    return outcome.result()


class Turns:
    """Lets a few threads at a time work on each key, and forgets the keys that are idle."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._working: Counter[str] = Counter()
        self._changed = threading.Condition()

    @contextmanager
    def take(self, key: str, deadline: Deadline) -> Iterator[None]:
        with self._changed:
            while self._working[key] >= self._at_once:
                if deadline.passed:
                    raise too_late()
                self._changed.wait(min(POLL_SECONDS, deadline.remaining))
            self._working[key] += 1
        try:
            yield
        finally:
            with self._changed:
                self._working -= Counter([key])
                self._changed.notify_all()

"""One time limit, shared by all the work that a request starts."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - time.monotonic())

    @property
    def passed(self) -> bool:
        return self.remaining == 0

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stops the clock for the time spent inside the block."""
        remaining = self.remaining
        yield
        self._end = time.monotonic() + remaining

    def cancel(self) -> None:
        """Ends the time at once, for when nobody is waiting any more."""
        self._end = time.monotonic()

"""Limits how many of a server process's threads one kind of slow work may take up."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from search.runtime.ratelimit import RateLimitError

MAX_WAIT_SECONDS = 10
RETRY_SECONDS = 5


class Gate:
    def __init__(self, max_working: int, max_requests: int) -> None:
        """`max_requests` counts those that work and those that wait."""
        self._working = threading.Semaphore(max_working)
        self._requests = threading.Semaphore(max_requests)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Waits for a turn. Raises RateLimitError if too many wait, or if none comes in time."""
        with _holding(self._requests, 0), _holding(self._working, MAX_WAIT_SECONDS):
            yield


@contextmanager
def _holding(semaphore: threading.Semaphore, max_wait_seconds: float) -> Iterator[None]:
    if not semaphore.acquire(timeout=max_wait_seconds):
        raise RateLimitError(RETRY_SECONDS)
    try:
        yield
    finally:
        semaphore.release()

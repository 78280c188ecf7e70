"""What running web searches tell other threads, processes and machines, through the cache."""

import hashlib
import secrets
import time
from collections.abc import Iterable, Iterator

from django.core.cache import cache

from search.answer import Progress

HEARTBEAT_SECONDS = 0.25
"""A search reports at least this often, even if nothing has changed."""
LEASE_SECONDS = 2
"""A search or a follower that has been silent for this long is taken to be gone."""
RESULT_SECONDS = 60
"""The last report is kept this long, for followers that are slow to look."""
POLL_SECONDS = 0.05

_SEARCHING_KEY = "web:searching"


class SharedSearch:
    """Lets identical searches run once: one client claims the search, and the others follow it.

    Only the progress is shared. Every client reads the places from the database.
    """

    def __init__(self, query_keys: Iterable[str], is_refresh: bool) -> None:
        self.is_refresh = is_refresh
        identity = " ".join([str(is_refresh), *query_keys])
        self._key = f"web:running:3:{hashlib.sha256(identity.encode()).hexdigest()}"
        self._run_id = secrets.token_hex(8)

    def claim(self) -> bool:
        """Returns False if an identical search is running."""
        return cache.add(self._key, (self._run_id, Progress(finished=False)), LEASE_SECONDS)

    def publish(self, progress: Progress) -> None:
        """Tells the followers the progress, and renews the claim."""
        cache.set(self._key, (self._run_id, progress), LEASE_SECONDS)

    def finish(self, result: Progress) -> None:
        """Leaves the result for this run's followers. A later client starts a new run."""
        cache.set(f"{self._key}:result:{self._run_id}", result, RESULT_SECONDS)
        self.release()

    def release(self) -> None:
        cache.delete(self._key)

    def has_followers(self) -> bool:
        return bool(cache.get(f"{self._key}:followed"))

    def follow(self) -> Iterator[Progress]:
        """Yields the running search's progress, or nothing if none is running.

        The last one is finished, unless that search was cancelled or its process died.
        """
        state = cache.get(self._key)
        if state is None:
            return
        run_id = state[0]
        reported, repeat_at = None, 0.0
        while state is not None and state[0] == run_id:
            progress = state[1]
            if progress != reported or time.monotonic() > repeat_at:
                reported, repeat_at = progress, time.monotonic() + HEARTBEAT_SECONDS
                cache.set(f"{self._key}:followed", True, LEASE_SECONDS)
                yield progress
            time.sleep(POLL_SECONDS)
            state = cache.get(self._key)
        result = cache.get(f"{self._key}:result:{run_id}")
        if result is not None:
            yield result


def mark_searching(seconds: float) -> None:
    """Asks the crawler to pause. It learns that some search is running, and nothing about it."""
    cache.set(_SEARCHING_KEY, True, seconds)


def mark_idle() -> None:
    cache.delete(_SEARCHING_KEY)


def is_searching() -> bool:
    """Returns whether a search is reading the web, in any process on any machine."""
    return bool(cache.get(_SEARCHING_KEY))

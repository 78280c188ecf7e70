"""Lets one process run a metasearch while others, on any machine, follow its progress."""

import hashlib
import secrets
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from django.core.cache import cache

from search.answer import Progress
from search.models import Listing

HEARTBEAT_SECONDS = 0.25
LEASE_SECONDS = 2
"""A leader that has been silent this long is taken for dead."""
GLANCE_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class Snapshot:
    progress: Progress
    unsaved: list[Listing] = field(default_factory=list)
    """What was found, but is not in the database."""


class Relay:
    def __init__(self, subject: Iterable[str]) -> None:
        self._key = f"web:running:1:{hashlib.sha256(' '.join(subject).encode()).hexdigest()}"
        self._token = secrets.token_hex(8)

    def lead(self) -> bool:
        """False if another process leads already."""
        return cache.add(self._key, (self._token, 0, None), LEASE_SECONDS)

    def tell(self, changes: int, snapshot: Snapshot) -> None:
        cache.set(self._key, (self._token, changes, snapshot), LEASE_SECONDS)

    def end(self, last: Snapshot | None) -> None:
        """Without a last snapshot, a follower starts the search anew."""
        if last:
            cache.set(f"{self._key}:{self._token}", last, LEASE_SECONDS)
        cache.delete(self._key)

    def follow(self) -> Iterator[Snapshot]:
        """The last is finished, unless the leader gave up or died."""
        leader, seen, repeat_at = None, -1, 0.0
        while news := cache.get(self._key):
            token, changes, snapshot = news
            if token != (leader := leader or token):
                break
            if changes != seen or time.monotonic() > repeat_at:
                seen, repeat_at = changes, time.monotonic() + HEARTBEAT_SECONDS
                yield snapshot or Snapshot(Progress(finished=False))
            time.sleep(GLANCE_SECONDS)
        if last := cache.get(f"{self._key}:{leader}"):
            yield last

"""The backend of Django's caches: on disk, or in Redis for several machines.

A cache may be full, locked or down without failing the work that it only speeds up.
"""

import logging
import math
import os
import sqlite3
import threading
import time
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import diskcache
from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient

from search.clock import MAX_CLOCK_SKEW_SECONDS
from search.runtime.metrics import CACHE_FAILURES

REST_SECONDS = 5
"""A store that failed is left alone this long, so that one request waits for it and not all."""
LOCK_WAIT_SECONDS = 1
REDIS_WAIT_SECONDS = 0.5
"""A thousand times its usual answer, and a tenth of a search's deadline."""
REDIS_CONNECTIONS = 1000
"""More than a process has threads: the client refuses a thread that finds none free."""

logger = logging.getLogger(__name__)
_shared: dict[str, "Cache"] = {}


def shared_cache(location: str, params: dict[str, Any]) -> "Cache":
    """Django asks for a backend in each thread. All get the same, and know when it fails."""
    return _shared.setdefault(repr((location, params)), Cache(location, params))


def _after_fork() -> None:
    for cache in _shared.values():
        cache.begin_anew()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


class Cache(BaseCache):
    """While its store fails, this process's memory stands in.

    So rate limits, providers' rests and robots.txt still hold, for each process by itself.
    """

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.failing = False
        self._location, self._params, self._name = location, params, params["NAME"]
        entries = params["STAND_IN_ENTRIES"]
        self._stand_in = LocMemCache(self._name, {"OPTIONS": {"MAX_ENTRIES": entries}})
        self._retry_at = 0.0
        self._clock_offset = math.inf  # The clock may have been set back before the start.
        self._turn: AbstractContextManager[object] = nullcontext()
        self.begin_anew()

    def begin_anew(self) -> None:
        """A forked process must not use its parent's connection, nor wait for its threads."""
        if not self._params["IN_REDIS"]:
            self._turn = threading.Lock()
            vars(self).pop("store", None)

    @cached_property
    def store(self) -> "DiskStore | RedisStore":
        return (RedisStore if self._params["IN_REDIS"] else DiskStore)(self._location, self._params)

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        return self._call("get", self.make_key(key, version), default)

    def set(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        self._call("set", self.make_key(key, version), value, self._seconds(timeout))

    def add(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        return bool(self._call("add", self.make_key(key, version), value, self._seconds(timeout)))

    def incr(self, key: str, delta: int = 1, version: int | None = None) -> int:
        return int(self._call("incr", self.make_key(key, version), delta))

    def delete(self, key: str, version: int | None = None) -> bool:
        return bool(self._call("delete", self.make_key(key, version)))

    def clear(self) -> None:
        self._call("clear")

    def _seconds(self, timeout: Any) -> Any:
        return self.default_timeout if timeout is DEFAULT_TIMEOUT else timeout

    def _call(self, method: str, *arguments: object) -> Any:
        with self._turn:
            return self._call_in_turn(method, *arguments)

    def _call_in_turn(self, method: str, *arguments: object) -> Any:
        if self.failing:
            if time.monotonic() < self._retry_at:
                return getattr(self._stand_in, method)(*arguments)
            self._retry_at = time.monotonic() + REST_SECONDS  # The other threads need not try too.
        try:
            self._notice_clock_change()
            result = getattr(self.store, method)(*arguments)
        except Exception as error:  # Each store has errors of its own.
            if method == "incr" and type(error) is ValueError:  # Django's "no such counter".
                raise
            self._rest(error)
            return getattr(self._stand_in, method)(*arguments)
        self.failing = False
        return result

    def _notice_clock_change(self) -> None:
        """Entries expire by the wall clock, so setting it back would prolong rests and locks."""
        offset = time.time() - time.monotonic()
        was_set_back = offset < self._clock_offset - MAX_CLOCK_SKEW_SECONDS
        if was_set_back and isinstance(self.store, DiskStore):
            self.store.expire_future_entries()
        self._clock_offset = offset

    def _rest(self, error: Exception) -> None:
        CACHE_FAILURES.labels(self._name).inc()
        if not self.failing:
            message = "The %s cache cannot be used (%s). Searches go on. See: mopsi doctor"
            logger.warning(message, self._name, type(error).__name__)
        self._retry_at, self.failing = time.monotonic() + REST_SECONDS, True


class DiskStore(diskcache.Cache):  # type: ignore[misc]
    """diskcache's own Django backend would wait for a locked file for ever."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(location, LOCK_WAIT_SECONDS, size_limit=params["MEGABYTES"] * 2**20)

    @cached_property
    def _con(self) -> sqlite3.Connection:
        """Threads take turns at it. With one each, a few searches would use up all open files."""
        path = Path(self.directory, diskcache.core.DBNAME)
        return sqlite3.connect(
            path, LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )

    def expire_future_entries(self) -> None:
        future = [time.time() + MAX_CLOCK_SKEW_SECONDS]
        # Looking first spares a write, for which a process would have to wait its turn.
        if self._con.execute("SELECT 1 FROM Cache WHERE store_time > ?", future).fetchall():
            self._con.execute("UPDATE Cache SET expire_time = 0 WHERE store_time > ?", future)

    def incr(self, key: str, delta: int) -> int:
        try:
            return int(super().incr(key, delta, default=None))
        except KeyError:
            raise ValueError(f"There is no counter {key}.") from None


class RedisStore(RedisCache):
    def __init__(self, location: str, params: dict[str, Any]) -> None:
        options = {
            "socket_connect_timeout": REDIS_WAIT_SECONDS,
            "socket_timeout": REDIS_WAIT_SECONDS,
            "max_connections": REDIS_CONNECTIONS,
        }
        super().__init__([location], {"KEY_PREFIX": params["NAMESPACE"], "OPTIONS": options})
        self._class = _OneClient

    @property
    def client(self) -> Any:
        return self._cache.get_client()

    def clear(self) -> None:
        """Only this cache's keys. The others, and the job queue, are in the same database."""
        keys = self.client.scan_iter(f"{self.key_prefix}:*", count=1000)
        while batch := list(islice(keys, 1000)):
            self.client.unlink(*batch)


class _OneClient(RedisCacheClient):
    """Making a client for each command, as Django does, costs more than the command."""

    def get_client(self, key: object = None, *, write: bool = False) -> Any:
        return self._shared_client

    @cached_property
    def _shared_client(self) -> Any:
        return super().get_client(write=True)

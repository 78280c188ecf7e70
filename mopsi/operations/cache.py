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

RETRY_SECONDS = 5
"""A store that failed is left alone this long, so that one request waits for it and not all."""
LOCK_TIMEOUT_SECONDS = 1
REDIS_TIMEOUT_SECONDS = 0.5
"""This is a thousand times Redis's usual response time, and a tenth of a search's deadline."""
MAX_REDIS_CONNECTIONS = 1000
"""This exceeds a process's threads, since the client raises if no connection is free."""

logger = logging.getLogger(__name__)
_shared: dict[str, "Cache"] = {}


def shared_cache(location: str, params: dict[str, Any]) -> "Cache":
    """Returns the same backend to every thread, so that all of them know when it fails."""
    return _shared.setdefault(repr((location, params)), Cache(location, params))


def _after_fork() -> None:
    for cache in _shared.values():
        cache.reset_after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


class Cache(BaseCache):
    """Falls back to this process's memory while its store fails.

    Rate limits, providers' back-off and robots.txt then still hold within each process.
    """

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.failing = False
        self._location, self._params, self._name = location, params, params["NAME"]
        entries = params["MAX_FALLBACK_ENTRIES"]
        self._fallback = LocMemCache(self._name, {"OPTIONS": {"MAX_ENTRIES": entries}})
        self._retry_at = 0.0
        self._clock_offset = math.inf  # The clock may have been set back before the start.
        self._lock: AbstractContextManager[object] = nullcontext()
        self.reset_after_fork()

    def reset_after_fork(self) -> None:
        """Drops the disk store's connection and lock, which belong to the parent process."""
        if not self._params["IN_REDIS"]:
            self._lock = threading.Lock()
            vars(self).pop("store", None)

    @cached_property
    def store(self) -> "DiskStore | RedisStore":
        if self._params["IN_REDIS"]:
            return RedisStore(self._location, self._params)
        return DiskStore(self._location, self._params)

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
        with self._lock:
            return self._call_with_fallback(method, *arguments)

    def _call_with_fallback(self, method: str, *arguments: object) -> Any:
        if self.failing:
            if time.monotonic() < self._retry_at:
                return getattr(self._fallback, method)(*arguments)
            self._retry_at = time.monotonic() + RETRY_SECONDS  # Only this thread tries it now.
        try:
            self._notice_clock_change()
            result = getattr(self.store, method)(*arguments)
        except Exception as error:  # Each store has errors of its own.
            if method == "incr" and type(error) is ValueError:  # Django's "no such counter".
                raise
            self._record_failure(error)
            return getattr(self._fallback, method)(*arguments)
        self.failing = False
        return result

    def _notice_clock_change(self) -> None:
        """Entries expire by the wall clock, so setting it back would prolong rests and locks."""
        offset = time.time() - time.monotonic()
        was_set_back = offset < self._clock_offset - MAX_CLOCK_SKEW_SECONDS
        if was_set_back and isinstance(self.store, DiskStore):
            self.store.expire_future_entries()
        self._clock_offset = offset

    def _record_failure(self, error: Exception) -> None:
        CACHE_FAILURES.labels(self._name).inc()
        if not self.failing:
            message = "The %s cache cannot be used (%s). Searches go on. See: mopsi doctor"
            logger.warning(message, self._name, type(error).__name__)
        self.failing = True
        self._retry_at = time.monotonic() + RETRY_SECONDS


class DiskStore(diskcache.Cache):  # type: ignore[misc]
    """Gives up on a locked file, for which diskcache's own Django backend waits for ever."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(location, LOCK_TIMEOUT_SECONDS, size_limit=params["MEGABYTES"] * 2**20)

    @cached_property
    def _con(self) -> sqlite3.Connection:
        """All threads share one connection. With one each, they would use up all open files."""
        path = Path(self.directory, diskcache.core.DBNAME)
        return sqlite3.connect(
            path, LOCK_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False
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
            "socket_connect_timeout": REDIS_TIMEOUT_SECONDS,
            "socket_timeout": REDIS_TIMEOUT_SECONDS,
            "max_connections": MAX_REDIS_CONNECTIONS,
        }
        super().__init__([location], {"KEY_PREFIX": params["NAMESPACE"], "OPTIONS": options})
        self._class = _SharedRedisClient

    @property
    def client(self) -> Any:
        return self._cache.get_client()

    def clear(self) -> None:
        """Deletes only this cache's keys: other caches and the job queue share the database."""
        keys = self.client.scan_iter(f"{self.key_prefix}:*", count=1000)
        while batch := list(islice(keys, 1000)):
            self.client.unlink(*batch)


class _SharedRedisClient(RedisCacheClient):
    """Reuses one client. Django makes one for each command, which costs more than the command."""

    def get_client(self, key: object = None, *, write: bool = False) -> Any:
        return self._shared_client

    @cached_property
    def _shared_client(self) -> Any:
        return super().get_client(write=True)

"""Caches that may be full, locked or down without failing the work that they only speed up."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from django.core.cache import BaseCache, caches
from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache
from django.utils.module_loading import import_string

from search.runtime.metrics import CACHE_FAILURES

Result = TypeVar("Result")

REST_SECONDS = 5
"""A store that failed is left alone this long, so that one request waits for it and not all."""

logger = logging.getLogger(__name__)


def load(alias: str, key: str) -> Any:
    with _forgiving(alias):
        return caches[alias].get(key)
    return None


def load_shared(alias: str, key: str) -> Any:
    """Like `load`, but None while other processes' changes to the value would not be seen."""
    value, backend = load(alias, key), caches[alias]
    return None if isinstance(backend, Cache) and backend.keeper.failing else value


def store(alias: str, key: str, value: object, seconds: float) -> None:
    with _forgiving(alias):
        caches[alias].set(key, value, seconds)


def drop(alias: str, key: str) -> None:
    with _forgiving(alias):
        caches[alias].delete(key)


@contextmanager
def _forgiving(alias: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each backend has errors of its own.
        logger.warning("The %s cache cannot be used: %s.", alias, type(error).__name__)


class CacheStore(Protocol):
    """Where a cache's values are: on disk, in Redis, or in memory."""

    def get(self, key: str, default: Any, /) -> Any: ...
    def set(self, key: str, value: Any, seconds: float | None, /) -> object: ...
    def add(self, key: str, value: Any, seconds: float | None, /) -> bool: ...
    def incr(self, key: str, delta: int, /) -> int: ...
    def delete(self, key: str, /) -> bool: ...
    def clear(self) -> object: ...


class Keeper:
    """One store, for all threads. While it fails, this process's memory stands in for it.

    So rate limits, providers' rests and robots.txt still hold, for each process by itself.
    """

    def __init__(
        self, name: str, open_store: Callable[[], CacheStore], stand_in_entries: int
    ) -> None:
        self.failing = False
        self._name = name
        self._open_store = open_store
        self._store: CacheStore | None = None
        self._stand_in = LocMemCache(name, {"OPTIONS": {"MAX_ENTRIES": stand_in_entries}})
        self._retry_at = 0.0
        self._opening = threading.Lock()

    @property
    def store(self) -> CacheStore:
        with self._opening:
            if self._store is None:
                self._store = self._open_store()
            return self._store

    def do(self, action: Callable[[CacheStore], Result]) -> Result:
        if self.failing:
            if time.monotonic() < self._retry_at:
                return action(self._stand_in)
            self._retry_at = time.monotonic() + REST_SECONDS  # The other threads need not try too.
        try:
            result = action(self.store)
        except Exception as error:  # Each store has errors of its own.
            if type(error) is ValueError:  # Django's word for "no such counter".
                raise
            self._rest(error)
            return action(self._stand_in)
        self.failing = False
        return result

    def _rest(self, error: Exception) -> None:
        CACHE_FAILURES.labels(self._name).inc()
        if not self.failing:
            message = "The %s cache cannot be used (%s). Searches go on. See: mopsi doctor"
            logger.warning(message, self._name, type(error).__name__)
        self._retry_at, self.failing = time.monotonic() + REST_SECONDS, True


class Cache(BaseCache):
    """The backend of all of Mopsi's caches. Django makes one for each thread."""

    _keepers: dict[str, Keeper] = {}

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        keeper = Keeper(
            params["NAME"],
            lambda: import_string(params["STORE"])(location, params),
            params["STAND_IN_ENTRIES"],
        )
        self.keeper = self._keepers.setdefault(repr((location, params)), keeper)

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        return self.keeper.do(lambda store: store.get(self.make_key(key, version), default))

    def set(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        key, seconds = self.make_key(key, version), self._seconds(timeout)
        self.keeper.do(lambda store: store.set(key, value, seconds))

    def add(
        self, key: str, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> bool:
        key, seconds = self.make_key(key, version), self._seconds(timeout)
        return self.keeper.do(lambda store: store.add(key, value, seconds))

    def incr(self, key: str, delta: int = 1, version: int | None = None) -> int:
        return self.keeper.do(lambda store: store.incr(self.make_key(key, version), delta))

    def delete(self, key: str, version: int | None = None) -> bool:
        return self.keeper.do(lambda store: store.delete(self.make_key(key, version)))

    def clear(self) -> None:
        self.keeper.do(lambda store: store.clear())

    def _seconds(self, timeout: Any) -> float | None:
        seconds: float | None = self.default_timeout if timeout is DEFAULT_TIMEOUT else timeout
        return seconds

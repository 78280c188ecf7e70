"""Where the caches keep their values: on disk, or in Redis for several machines."""

from functools import cached_property
from itertools import islice
from typing import Any

import diskcache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient

LOCK_WAIT_SECONDS = 1
REDIS_WAIT_SECONDS = 0.5
"""A thousand times its usual answer, and a tenth of a search's deadline."""
REDIS_CONNECTIONS = 1000
"""More than a process has threads: the client refuses a thread that finds none free."""


class DiskStore(diskcache.Cache):  # type: ignore[misc]
    """diskcache's own Django backend would wait for a locked file for ever."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(location, LOCK_WAIT_SECONDS, size_limit=params["MEGABYTES"] * 2**20)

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

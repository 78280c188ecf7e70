"""huey's queue, which may be down without failing a request or filling the log.

Every job finds its work in the database, or makes something that is also made on demand. So a
job that could not be queued only waits for the next periodic round.
"""

import logging
import sqlite3
import time
from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

import huey
from django.core.cache import cache
from django.utils.crypto import salted_hmac
from huey import signals
from huey.storage import SqliteStorage

from search.runtime.metrics import JOBS

Result = TypeVar("Result")

HEARTBEAT_KEY, HEARTBEAT_SECONDS = "jobs:heartbeat", 150
"""Each worker renews it once a minute."""

logger = logging.getLogger(__name__)


def installation_mark() -> str:
    """Returns a value that is the same in all processes that share a data folder."""
    return salted_hmac("installation", "").hexdigest()


class Queue(huey.Huey):  # type: ignore[misc]
    _failing = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.signal(signals.SIGNAL_COMPLETE, signals.SIGNAL_ERROR, signals.SIGNAL_EXPIRED)(
            _count_job
        )

    def enqueue(self, task: Any) -> Any:
        return self._try(super().enqueue, task)

    def dequeue(self) -> Any:
        task = self._try(super().dequeue)
        if self._failing:
            time.sleep(1)
        return task

    def read_schedule(self, timestamp: datetime | None = None) -> list[Any]:
        return self._try(super().read_schedule, timestamp) or []

    def read_periodic(self, timestamp: datetime | None) -> Any:
        cache.set(HEARTBEAT_KEY, installation_mark(), HEARTBEAT_SECONDS)
        return super().read_periodic(timestamp)

    def _try(self, action: Callable[..., Result], *arguments: object) -> Result | None:
        try:
            result = action(*arguments)
        except Exception as error:  # Each storage has errors of its own.
            if not self._failing:
                message = "The job queue cannot be used (%s). Jobs wait. See: mopsi doctor"
                logger.warning(message, type(error).__name__)
            self._failing = True
            return None
        self._failing = False
        return result


def _count_job(outcome: str, task: Any, *_: object) -> None:
    JOBS.labels(task.name, outcome).inc()


class _LazySqliteStorage(SqliteStorage):  # type: ignore[misc]
    """Opens its file at first use, so that a fault in it stops no command from starting."""

    def initialize_schema(self) -> None:
        pass

    def _create_connection(self) -> sqlite3.Connection:
        connection: sqlite3.Connection = super()._create_connection()
        connection.executescript(";".join(self.ddl))
        return connection


class SqliteQueue(Queue):
    storage_class = _LazySqliteStorage


class RedisQueue(Queue):
    READ_SECONDS = 1

    def get_storage(self, url: str) -> Any:
        from huey.storage import RedisStorage
        from redis import ConnectionPool

        wait = self.READ_SECONDS + 1
        pool = ConnectionPool.from_url(url, socket_connect_timeout=wait, socket_timeout=wait)
        return RedisStorage(self.name, read_timeout=self.READ_SECONDS, connection_pool=pool)

"""Django looks for the backend in a module of this name."""

import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base
from filelock import FileLock

MAX_IDLE_CONNECTIONS = 6
"""Each keeps up to 2 MB of the database's pages, and takes about a millisecond to open."""
WRITER_LOCK_TIMEOUT_SECONDS = 1

_DISK_FULL_ERRORS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY)
_idle: list[sqlite3.Connection] = []


class DatabaseWrapper(base.DatabaseWrapper):
    init_commands: list[str]
    _is_read_only = False

    @property
    def pool(self) -> bool:
        """Tells whether a thread's connection goes to the next thread instead of being closed."""
        return bool(self.settings_dict.get("POOLED"))

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        self._is_read_only = False
        with suppress(IndexError):
            return _idle.pop()
        try:
            return self._open(conn_params)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in _DISK_FULL_ERRORS:
                raise
        # There is no room for the index of the write-ahead log, which a reader can keep in memory.
        self._is_read_only, self.init_commands = True, []
        address = f"{Path(conn_params['database']).as_uri()}?mode=ro&readonly_shm=1"
        return self._open(conn_params | {"database": address})

    def _open(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        commands, self.init_commands = self.init_commands, []
        connection: sqlite3.Connection = super().get_new_connection(conn_params)
        try:
            connection.executescript(";".join([*commands, "PRAGMA schema_version"]))
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _start_transaction_under_autocommit(self) -> None:
        """Queues writers at a file lock.

        SQLite's own waiting writer retries only now and then, so a load would always get in first.
        """
        lock = FileLock(f"{self.settings_dict['NAME']}-turn", thread_local=False)
        with suppress(OSError):  # Without the lock it is slower, and no less safe.
            lock.acquire(WRITER_LOCK_TIMEOUT_SECONDS, poll_interval=0.005)
        try:
            self.cursor().execute("BEGIN IMMEDIATE")
        finally:
            lock.release()

    def _close(self) -> None:
        connection: sqlite3.Connection = self.connection
        if self.errors_occurred or self._is_read_only:
            _idle.clear()  # They share its view of the files.
        elif self.pool and len(_idle) < MAX_IDLE_CONNECTIONS and not self.in_atomic_block:
            _idle.append(connection)
            return
        with self.wrap_database_errors:
            connection.close()

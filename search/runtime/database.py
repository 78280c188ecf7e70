"""The database's faults in plain words, and its connections shared among threads."""

import logging
import sqlite3

from django.db import Error, OperationalError, connection

LOCKED = "The database is locked by another program. Try again in a moment."
FULL = "The server's disk is full, or cannot be written to. Run: mopsi doctor"
DAMAGED = "The database is damaged. Run: mopsi doctor"
DAMAGED_INDEX = "The index of known places is damaged. Run: mopsi reindex"
UNREACHABLE = "The database cannot be reached. Run: mopsi doctor"
FAILED = "The database failed. Run: mopsi doctor"

_SQLITE_FAULTS = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_LOCKED: LOCKED,
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: FULL,
    sqlite3.SQLITE_READONLY: FULL,
    sqlite3.SQLITE_CANTOPEN: UNREACHABLE,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}
_POSTGRESQL_FAULTS = {
    "55P03": LOCKED,
    "40P01": LOCKED,
    "53100": FULL,
    "25006": FULL,
    "57P01": UNREACHABLE,
    "XX001": DAMAGED,
    "XX002": DAMAGED_INDEX,
}

logger = logging.getLogger(__name__)


def report_fault(error: Error) -> str:
    """Logs it, and gives what a searcher is told."""
    message = describe_fault(error)
    logger.error("%s (%s)", message, type(error.__cause__ or error).__name__)
    return message


def describe_fault(error: Error) -> str:
    """Never the error's own text, which may quote a query or name a host."""
    cause = error.__cause__ or error
    if isinstance(cause, sqlite3.Error):
        code = getattr(cause, "sqlite_errorcode", 0)
        of_index = any(name in str(cause) for name in ("search_terms", "fts5"))
        if code == sqlite3.SQLITE_CORRUPT_VTAB:
            return DAMAGED_INDEX
        fault = _SQLITE_FAULTS.get(code & 0xFF, FAILED)
        return DAMAGED_INDEX if of_index and fault in (DAMAGED, FAILED) else fault
    if state := getattr(cause, "sqlstate", None):
        return _POSTGRESQL_FAULTS.get(state, FAILED)
    return UNREACHABLE if isinstance(error, OperationalError) else FAILED


def describe_fault_to_operator(error: Error, remedy: str = "") -> str:
    detail = " ".join(str(error).partition("\n")[0].split())
    fault, _, advice = describe_fault(error).partition(". ")
    return f"{fault} ({detail}). {remedy or advice}"


def release_connection() -> None:
    """Before waiting for the web: a server has many more threads than its pool has connections."""
    if getattr(connection, "pool", None) and not connection.in_atomic_block:
        connection.close()

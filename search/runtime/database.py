"""Describes database errors in plain words, and returns connections to the pool."""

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
    """Logs the error, and returns the message to show to the user."""
    message = describe_fault(error)
    logger.error("%s (%s)", message, type(error.__cause__ or error).__name__)
    return message


def describe_fault(error: Error) -> str:
    """Returns a fixed message, since the error's own text may quote a query or name a host."""
    cause = error.__cause__ or error
    if isinstance(cause, sqlite3.Error):
        return _describe_sqlite_fault(cause)
    state = getattr(cause, "sqlstate", None)
    if state:
        return _POSTGRESQL_FAULTS.get(state, FAILED)
    if isinstance(error, OperationalError):
        return UNREACHABLE
    return FAILED


def _describe_sqlite_fault(error: sqlite3.Error) -> str:
    code = getattr(error, "sqlite_errorcode", 0)
    if code == sqlite3.SQLITE_CORRUPT_VTAB:
        return DAMAGED_INDEX
    fault = _SQLITE_FAULTS.get(code & 0xFF, FAILED)
    names_index = "search_terms" in str(error) or "fts5" in str(error)
    if names_index and fault in (DAMAGED, FAILED):
        return DAMAGED_INDEX
    return fault


def describe_fault_to_operator(error: Error, remedy: str = "") -> str:
    detail = " ".join(str(error).partition("\n")[0].split())
    fault, _, advice = describe_fault(error).partition(". ")
    return f"{fault} ({detail}). {remedy or advice}"


def release_connection() -> None:
    """Returns the connection to the pool before a long wait, as threads outnumber connections."""
    if getattr(connection, "pool", None) and not connection.in_atomic_block:
        connection.close()

"""The archive's index: where each address lies in the stored files, and the words of each page.

It holds nothing that the stored files do not, so it can always be rebuilt.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings

from search.archive.errors import ArchiveError

FORMAT = 1
LOCK_WAIT_SECONDS = 2

_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE files (number INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    file INTEGER NOT NULL,
    offset INTEGER NOT NULL,
    skip INTEGER NOT NULL,
    url TEXT NOT NULL,
    key TEXT NOT NULL,
    site TEXT NOT NULL,
    kind TEXT NOT NULL,
    captured TEXT NOT NULL,
    title TEXT NOT NULL,
    summary TEXT NOT NULL
);
CREATE INDEX records_by_key ON records (key);
CREATE INDEX records_by_file ON records (file, kind);
CREATE VIRTUAL TABLE words USING fts5 (heading, body, tokenize = 'ascii');
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, row);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# Any other error means that the file is not what we wrote.
_TEMPORARY_ERRORS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_INTERRUPT,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_READONLY,
}


def folder() -> Path:
    home: Path = settings.MOPSI_HOME
    return home / "archive"


def index_path() -> Path:
    return folder() / "index.sqlite3"


def stored_files() -> list[Path]:
    """Returns the archive's files in the order in which they were added."""
    return sorted(folder().glob("[0-9]" * 6 + "-*-*.warc.gz"))


def exists() -> bool:
    """Tells whether anything was ever added. Files whose index is lost count."""
    return index_path().exists() or (folder().exists() and bool(stored_files()))


@contextmanager
def open_index() -> Iterator[sqlite3.Connection]:
    if not index_path().exists():
        raise _needs_rebuilding("is missing")
    with _connect(index_path()) as index:
        [written] = index.execute("PRAGMA user_version").fetchone()
        if not written:
            raise _needs_rebuilding("is damaged")
        if written != FORMAT:
            raise _needs_rebuilding("is from another version of Mopsi")
        yield index


@contextmanager
def new_index() -> Iterator[sqlite3.Connection]:
    """Yields an empty index, which takes the old one's place if the block ends well."""
    draft = folder() / "draft-index"
    with _connect(draft) as index:
        index.executescript(_SCHEMA)
        with index:
            yield index
    for suffix in ("-wal", "-shm"):  # They would be applied to the new file.
        Path(f"{index_path()}{suffix}").unlink(missing_ok=True)
    draft.replace(index_path())


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, LOCK_WAIT_SECONDS)) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        if (getattr(error, "sqlite_errorcode", 0) & 0xFF) in _TEMPORARY_ERRORS:
            raise ArchiveError(f"The archive's index cannot be used: {error}.") from None
        raise _needs_rebuilding("is damaged") from None


def _needs_rebuilding(fault: str) -> ArchiveError:
    # Searchers see this too, so it names the file from MOPSI_HOME on.
    return ArchiveError(
        f"The index archive/{index_path().name} {fault}. Run: mopsi archive rebuild"
    )

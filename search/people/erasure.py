"""Erases deleted data from the database's files, where deleting a row leaves copies.

SQLite overwrites the row, but copies stay in the text index and the write-ahead log, which `erase`
clears at once. About one row in a thousand also left a copy behind when its page was split. Only
rewriting the file removes those. That blocks writers, so it is done at night.
"""

from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction

from search.places.index import place_index

MAX_READER_WAIT_MS = 1000
"""How long to wait for readers, while writers are blocked. The hourly task tries again later."""
PERSONAL_TABLES = ("auth_user", "people_post", "search_listing", "search_indexedplace")


def erase_after_commit() -> None:
    """Schedule `erase` for when the transaction commits, once however often this is called."""
    if not any(erase in callback for callback in connection.run_on_commit):
        with suppress(OSError):  # A full disk must not keep anyone from deleting.
            _compaction_flag().touch()
        transaction.on_commit(erase, robust=True)


def erase() -> None:
    """Remove deleted text from the text index and from SQLite's write-ahead log."""
    place_index().forget_deleted_posts()
    if connection.vendor == "sqlite":
        _truncate_write_ahead_log()


def compact_if_due() -> None:
    """Compact the database if anything has been deleted since the last time."""
    if not _compaction_flag().exists():
        return
    # The flag is removed first, so that a deletion during the compaction sets it again.
    _compaction_flag().unlink()
    try:
        _compact()
    except BaseException:
        _compaction_flag().touch()
        raise


def _compact() -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("VACUUM")
            _truncate_write_ahead_log()
        else:
            # The planner's statistics hold values too. VACUUM FULL would block searches.
            cursor.execute(f"VACUUM ANALYZE {', '.join(PERSONAL_TABLES)}")


def _truncate_write_ahead_log() -> None:
    with connection.cursor() as cursor:
        (usual_wait,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {MAX_READER_WAIT_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_wait}")


def _compaction_flag() -> Path:
    return Path(settings.MOPSI_HOME, "compaction-due")

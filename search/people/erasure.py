"""Clears what users have deleted out of the database's files, where deleting a row leaves it.

SQLite overwrites the row, but copies stay in the text index and the write-ahead log, which `erase`
clears at once. About one row in a thousand also left a copy behind when its page was split. Only
rewriting the file removes those, and that keeps writers waiting, so it is done at night.
"""

from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction

from search.places.index import listing_index

READER_WAIT_MS = 1000
"""Writers wait as long. A backup reads for longer, and then the hourly job tries again."""
PERSONAL_TABLES = ("auth_user", "people_post", "search_listing")


def erase_after_commit() -> None:
    """Once, however many posts go in this transaction."""
    if not any(erase in waiting for waiting in connection.run_on_commit):
        with suppress(OSError):  # A full disk must not keep anyone from deleting.
            _compaction_mark().touch()
        transaction.on_commit(erase, robust=True)


def erase() -> None:
    listing_index().forget_deleted_posts()
    if connection.vendor == "sqlite":
        _empty_log()


def compact_if_due() -> None:
    if not _compaction_mark().exists():
        return
    _compaction_mark().unlink()  # First, so that a deletion made meanwhile marks it again.
    try:
        _compact()
    except BaseException:
        _compaction_mark().touch()
        raise


def _compact() -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("VACUUM")
            _empty_log()
        else:
            # The planner's statistics quote rows too. VACUUM FULL would stop every search.
            cursor.execute(f"VACUUM ANALYZE {', '.join(PERSONAL_TABLES)}")


def _empty_log() -> None:
    with connection.cursor() as cursor:
        (usual_wait,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {READER_WAIT_MS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_wait}")


def _compaction_mark() -> Path:
    return Path(settings.MOPSI_HOME, "compaction-due")

"""Looks addresses up in the archive, and tells what it holds."""

import hashlib
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from email.utils import format_datetime

from search.archive.errors import ArchiveError, WarcError
from search.archive.index import exists, folder, open_index
from search.responses import CAPTURED_HEADER, Response


@dataclass(frozen=True, slots=True)
class ArchivedFile:
    number: int
    stored_name: str
    """It is the file's number, the digest of its content and its name, joined by hyphens."""
    pages: int
    images: int
    unreadable: int

    @property
    def name(self) -> str:
        return self.stored_name.split("-", 2)[2]


def look_up(url: str) -> Response | None:
    """Returns the latest saved copy of the URL, or else of another spelling of it."""
    if not exists():
        return None
    from search.archive.streams import StreamPosition
    from search.archive.warc import address_key, read_response  # warcio is slow to load.

    with open_index() as index:
        row = index.execute(
            """
            SELECT name, offset, skip, captured
            FROM records JOIN files ON number = file WHERE key = :key
            ORDER BY url = :url DESC, kind = 'redirect', captured DESC, id DESC
            """,
            {"key": address_key(url), "url": url},
        ).fetchone()
    if row is None:
        return None
    name, offset, skip, captured = row
    try:
        with (folder() / name).open("rb") as file:
            response = read_response(file, StreamPosition(offset, skip))
    except (OSError, WarcError):
        raise ArchiveError(f"archive/{name} is damaged. Add its original again.") from None
    # A redirect to another spelling, whose page was not saved, would lead back here.
    circular = response.redirect and address_key(response.redirect) == address_key(url)
    if circular and response.url != url:
        return None
    with suppress(ValueError):
        response.headers[CAPTURED_HEADER] = format_datetime(datetime.fromisoformat(captured))
    return response


def version() -> str:
    """Returns a text that changes whenever the archive's content does."""
    try:
        names = _stored_names()
    except ArchiveError:
        return "unusable"
    return hashlib.sha256(" ".join(names).encode()).hexdigest()[:16]


def list_files() -> list[ArchivedFile]:
    if not exists():
        return []
    with open_index() as index:
        return describe_files(index)


def describe_files(index: sqlite3.Connection) -> list[ArchivedFile]:
    rows = index.execute(
        """
        SELECT number, name,
            count(*) FILTER (WHERE kind = 'page'),
            count(*) FILTER (WHERE kind = 'image'),
            count(*) FILTER (WHERE kind = 'unreadable')
        FROM files LEFT JOIN records ON file = number GROUP BY number ORDER BY number
        """
    )
    return [ArchivedFile(*row) for row in rows]


def _stored_names() -> list[str]:
    if not exists():
        return []
    with open_index() as index:
        return [name for [name] in index.execute("SELECT name FROM files ORDER BY number")]

"""Finds a response by its address in a WARC file that has not been added to the archive."""

import os
import pickle
import sqlite3
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from extractors.urls import web_url
from search.archive.errors import WarcError
from search.archive.streams import BLOCK_BYTES, Position
from search.archive.warc import address_key, read_records, read_response
from search.responses import MAX_REDIRECTS, Response


def find_in_warc(path: Path, url: str) -> Response | None:
    """Follows the file's redirects. The first call in a process reads the whole file."""
    contents = _contents(path, path.stat().st_mtime_ns, os.getpid())
    target = web_url(url)
    for _ in range(MAX_REDIRECTS + 1):
        row = target and contents.execute(
            "SELECT offset, skip, copy FROM records WHERE key = ? ORDER BY ok DESC, url = ? DESC",
            (address_key(target), target),
        ).fetchone()  # fmt: skip
        if not row:
            break
        offset, skip, copy = row
        with path.open("rb") as file:
            response = pickle.loads(copy) if copy else read_response(file, Position(offset, skip))
        if response.ok:
            return response
        target = response.redirect
    return None


@lru_cache(maxsize=2)
def _contents(path: Path, modified: int, process: int) -> sqlite3.Connection:
    # A nameless database spills to disk, so memory stays flat, and it goes with the process.
    contents = sqlite3.connect("", check_same_thread=False)
    contents.execute("CREATE TABLE records (key, url, ok, offset, skip, copy)")
    with path.open("rb") as file, suppress(WarcError):  # Whoever reads the pages reports it.
        for record in read_records(file):
            response = record.response
            # A file gzipped as a whole cannot be entered in the middle.
            copy = pickle.dumps(response) if record.position.skip > BLOCK_BYTES else None
            contents.execute(
                "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)",
                (address_key(response.url), response.url, response.ok, *record.position, copy),
            )
    contents.execute("CREATE INDEX by_key ON records (key)")
    return contents

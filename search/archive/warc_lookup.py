"""Finds a response by its address in a WARC file that has not been added to the archive."""

import pickle
import sqlite3
import tempfile
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from uuid import uuid4

from extractors.html.urls import web_url
from search.archive.errors import WarcError
from search.archive.streams import BLOCK_BYTES, StreamPosition
from search.archive.warc import address_key, read_records, read_response
from search.responses import MAX_REDIRECTS, Response

_FIND = "SELECT offset, skip, copy FROM records WHERE key = ? ORDER BY ok DESC, url = ? DESC"


@dataclass(frozen=True, slots=True)
class WarcLookup:
    """Its table of contents is in a file, so that it takes no memory and workers can share it."""

    warc: Path
    contents: Path
    has_images: bool

    @classmethod
    def of(cls, warc: Path) -> "WarcLookup":
        """Reads the whole WARC file to make its table of contents."""
        contents = Path(_temporary_folder().name, uuid4().hex)
        has_images = False
        with closing(sqlite3.connect(contents)) as table, table, warc.open("rb") as file:
            table.execute("PRAGMA synchronous=OFF")
            table.execute("CREATE TABLE records (key, url, ok, offset, skip, copy)")
            with suppress(WarcError):  # Whoever reads the pages reports it.
                for record in read_records(file):
                    found, position = record.response, record.position
                    has_images |= found.is_image
                    # A file gzipped as a whole cannot be entered in the middle.
                    copy = pickle.dumps(found) if position.skip > BLOCK_BYTES else None
                    row = (address_key(found.url), found.url, found.ok, *position, copy)
                    table.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", row)
            table.execute("CREATE INDEX by_key ON records (key)")
        return cls(warc, contents, has_images)

    def find(self, url: str) -> Response | None:
        """Returns the response for the URL, following the redirects in the file."""
        target = web_url(url)
        for _ in range(MAX_REDIRECTS + 1):
            if not target:
                return None
            response = self._response_at(target)
            if response is None or response.ok:
                return response
            target = response.redirect
        return None

    def _response_at(self, url: str) -> Response | None:
        with closing(sqlite3.connect(self.contents)) as table:
            row = table.execute(_FIND, (address_key(url), url)).fetchone()
        if row is None:
            return None
        offset, skip, copy = row
        with self.warc.open("rb") as file:
            if copy:
                response: Response = pickle.loads(copy)
                return response
            return read_response(file, StreamPosition(offset, skip))


@cache
def _temporary_folder() -> "tempfile.TemporaryDirectory[str]":
    """Returns a folder that is removed when this process ends, after its workers."""
    return tempfile.TemporaryDirectory(prefix="mopsi-")

"""Reads parts of a file on a server, by HTTP ranges."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import requests
from urllib3.util import Retry

from gazetteer.datasets.progress import Progress
from gazetteer.datasets.retries import Attempts, TemporaryError
from gazetteer.datasets.transfer import CHUNK_BYTES, FileVersion, open_url
from gazetteer.errors import GazetteerError

MAX_PART_BYTES = 2**28
MAX_GAP_BYTES = 2**13
"""Parts that lie this close together are fetched in one request."""


class RemoteFile(io.RawIOBase):
    """A file on a server that honours ranges. Only what is read is fetched."""

    def __init__(
        self, session: requests.Session, url: str, progress: Progress, policy: Retry | None = None
    ) -> None:
        self.url = url
        self._session = session
        self._progress = progress
        self._policy = policy
        self._position = 0
        self._version: FileVersion | None = None
        self._size = 0
        self._prefetched: dict[int, bytes] = {}
        self._read_part(0, 1)  # The reply tells the file's size.

    @contextmanager
    def prefetch(self, spans: Iterable[range]) -> Iterator[None]:
        """Fetches neighbouring parts together, since a request costs more than a few bytes."""
        joined: list[range] = []
        for span in sorted(spans, key=lambda span: span.start):
            if joined and span.start - joined[-1].stop <= MAX_GAP_BYTES:
                span = range(joined.pop().start, span.stop)
            joined.append(span)
        try:
            for span in joined:
                self._prefetched[span.start] = self._read_part(span.start, len(span))
            yield
        finally:
            self._prefetched = {}

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}
        self._position = origins[whence] + offset
        return self._position

    def readinto(self, buffer: Any) -> int:
        count = max(0, min(len(buffer), self._size - self._position))
        if count:
            buffer[:count] = self._read_part(self._position, count)
        self._position += count
        return count

    def _read_part(self, start: int, count: int) -> bytes:
        for first, prefetched in self._prefetched.items():
            offset = start - first
            if offset >= 0 and offset + count <= len(prefetched):
                return prefetched[offset : offset + count]
        if count > MAX_PART_BYTES:
            raise GazetteerError(f"{self.url} has a part of over {MAX_PART_BYTES // 2**20} MB.")

        attempts = Attempts(self._progress, self._policy)
        part = bytearray()
        while len(part) < count:
            received = len(part)
            try:
                self._fetch_into(part, start + received, count - received)
            except TemporaryError as error:
                if len(part) > received:
                    attempts.reset()
                attempts.wait_or_raise(error)
        return bytes(part)

    def _fetch_into(self, part: bytearray, start: int, count: int) -> None:
        """Adds the bytes to `part` as they arrive, so that a retry asks only for the rest."""
        span = f"{start}-{start + count - 1}"
        wanted_length = len(part) + count
        with open_url(self._session, self.url, {"Range": f"bytes={span}"}) as response:
            version = FileVersion.of(response)
            content_range = response.headers.get("Content-Range", "")
            if not version.size or not content_range.startswith(f"bytes {span}/"):
                raise GazetteerError(f"{self.url} was not read: the server does not honour ranges.")
            if self._version not in (None, version):
                raise GazetteerError(f"{self.url} changed while it was being read. Try again.")
            self._version = version
            self._size = version.size
            for chunk in response.iter_content(CHUNK_BYTES):
                if len(part) + len(chunk) > wanted_length:
                    raise GazetteerError(f"{self.url} sent more than was asked for.")
                part += chunk
        if len(part) < wanted_length:
            raise TemporaryError(f"{self.url} did not send the whole part that was asked for.")

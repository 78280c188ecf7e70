"""Fetches files, whole or in parts, from the publishers that the operator's settings name."""

import io
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from django.conf import settings

from gazetteer.datasets.progress import Progress
from gazetteer.errors import GazetteerError
from gazetteer.network import may_reach

SILENCE_SECONDS = 30
MOST_REDIRECTS = 5
CHUNK = 2**17
ROOM_NEEDED = 3  # Times the download's size: itself, the copy that is kept, and the index.
LARGEST_PART = 2**28
PART_ATTEMPTS = 3
LONGEST_GAP = 2**13  # Between two parts that are fetched as one.


class NotPublishedError(GazetteerError):
    """The server has no such file."""


class BrokenConnectionError(GazetteerError):
    """Another attempt may succeed."""


def download(url: str, path: Path, limit: int, progress: Progress) -> str:
    """Returns the address that the file came from in the end."""
    with requests.Session() as session, _opened(session, url) as response, path.open("wb") as file:
        length = response.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        if total and total <= limit and total * ROOM_NEEDED > shutil.disk_usage(path.parent).free:
            needed = total * ROOM_NEEDED // 2**20
            raise GazetteerError(f"{path.name} needs about {needed:,} MB of free disk space.")
        for chunk in response.iter_content(CHUNK):
            file.write(chunk)
            if max(file.tell(), total or 0) > limit:
                raise GazetteerError(f"{url} is too large to load: choose a smaller region.")
            progress(f"Downloading {path.name}", file.tell(), total)
        return response.url


class RemoteFile(io.RawIOBase):
    """A file on a server that honours ranges. Only what is read is fetched."""

    def __init__(self, session: requests.Session, url: str) -> None:
        self._session, self.url = session, url
        self._position = self._size = 0
        self._ahead: dict[int, bytes] = {}
        self._part_at_last(0, 1)

    @contextmanager
    def read_ahead(self, spans: Iterable[range]) -> Iterator[None]:
        """Fetches neighbouring parts together, since a request costs more than a few bytes."""
        joined: list[range] = []
        for span in sorted(spans, key=lambda span: span.start):
            if joined and span.start - joined[-1].stop <= LONGEST_GAP:
                span = range(joined.pop().start, span.stop)
            joined.append(span)
        self._ahead = {span.start: self._part_at_last(span.start, len(span)) for span in joined}
        try:
            yield
        finally:
            self._ahead = {}

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        count = max(0, min(len(buffer), self._size - self._position))
        if count:
            buffer[:count] = self._part_at_last(self._position, count)
        self._position += count
        return count

    def _part_at_last(self, start: int, count: int) -> bytes:
        """One lost connection among hundreds of requests should not lose them all."""
        for first, part in self._ahead.items():
            if first <= start and start + count <= first + len(part):
                return part[start - first : start - first + count]
        if count > LARGEST_PART:
            raise GazetteerError(f"{self.url} has a part of over {LARGEST_PART // 2**20} MB.")
        for _ in range(PART_ATTEMPTS - 1):
            with suppress(BrokenConnectionError):
                return self._part(start, count)
        return self._part(start, count)

    def _part(self, start: int, count: int) -> bytes:
        span = f"{start}-{start + count - 1}"
        with _opened(self._session, self.url, {"Range": f"bytes={span}"}) as response:
            given = re.fullmatch(rf"bytes {span}/(\d+)", response.headers.get("Content-Range", ""))
            if not given:
                raise GazetteerError(f"{self.url} was not read: the server does not honour ranges.")
            if self._size not in (0, int(given[1])):
                raise GazetteerError(f"{self.url} changed while it was being read. Try again.")
            self._size = int(given[1])
            part = bytearray()
            for chunk in response.iter_content(CHUNK):
                part += chunk
                if len(part) > count:
                    break
        if len(part) != count:
            raise BrokenConnectionError(f"{self.url} did not send the part that was asked for.")
        return bytes(part)


@contextmanager
def _opened(
    session: requests.Session, url: str, more_headers: Mapping[str, str] | None = None
) -> Iterator[requests.Response]:
    headers = {"User-Agent": settings.MOPSI_USER_AGENT, "Accept-Encoding": "identity"}
    headers |= more_headers or {}
    statuses = (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT if "Range" in headers else None)
    for _ in range(MOST_REDIRECTS + 1):
        if not may_reach(url):
            why = "MOPSI_OFFLINE is set" if settings.MOPSI_OFFLINE else "it is not a web address"
            raise GazetteerError(f"{url} was not downloaded: {why}. Load a file instead.")
        try:
            with session.get(
                url, headers=headers, stream=True, timeout=SILENCE_SECONDS, allow_redirects=False
            ) as response:
                if response.is_redirect:
                    url = urljoin(url, response.headers["Location"])
                    continue
                if (status := response.status_code) not in statuses:
                    raise _refusal(url, status)
                yield response
                return
        except requests.RequestException as error:
            host = urlsplit(url).netloc
            raise BrokenConnectionError(f"The connection to {host} failed or broke off.") from error
        except ValueError as error:
            raise GazetteerError(f"{url} redirects to what is not a web address.") from error
    raise GazetteerError(f"{url} was not downloaded: it redirects too many times.")


def _refusal(url: str, status: int) -> GazetteerError:
    message = f"{url} was not downloaded: the server answered {status}."
    if status == HTTPStatus.NOT_FOUND:
        return NotPublishedError(message)
    is_passing = status >= HTTPStatus.INTERNAL_SERVER_ERROR
    return BrokenConnectionError(message) if is_passing else GazetteerError(message)

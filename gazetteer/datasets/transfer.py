"""Downloads files from the publishers that the settings name, and resumes after a fault."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

import requests
from django.conf import settings
from urllib3.util import Retry

from gazetteer.datasets.progress import Progress
from gazetteer.datasets.retries import Attempts, TemporaryError, is_temporary_status
from gazetteer.errors import GazetteerError
from gazetteer.network import may_reach

TIMEOUT_SECONDS = 30
MAX_REDIRECTS = 5
CHUNK_BYTES = 2**17
# A load needs room for the download, for the copy that is kept, and for the index.
DISK_SPACE_FACTOR = 3


class NotPublishedError(GazetteerError):
    """The server has no such file."""


class FileVersion(NamedTuple):
    """Tells one version of a remote file from another, so that two are never spliced."""

    size: int | None
    validator: str
    """This is a strong ETag, or else the Last-Modified date. It is empty if there is neither."""

    @classmethod
    def of(cls, response: requests.Response) -> "FileVersion":
        headers = response.headers
        if headers.get("Content-Encoding", "identity") != "identity":
            return cls(None, "")  # Sizes and ranges would count the compressed bytes.
        validator = headers.get("ETag", "")
        if not validator or validator.startswith("W/"):
            validator = headers.get("Last-Modified", "")
        size = headers.get("Content-Length", "")
        if response.status_code == HTTPStatus.PARTIAL_CONTENT:
            size = headers.get("Content-Range", "").rpartition("/")[2]
        if not re.fullmatch(r"[0-9]{1,18}", size):
            return cls(None, validator)
        return cls(int(size), validator)


class FileDescription(NamedTuple):
    """Holds what a server's headers say of a file. What they do not say is empty."""

    url: str
    """This is the URL after any redirects."""
    validator: str = ""
    modified: str = ""
    """This is an ISO date."""

    @classmethod
    def of(cls, response: requests.Response) -> "FileDescription":
        modified = ""
        with suppress(ValueError, OverflowError):
            modified = str(parsedate_to_datetime(response.headers.get("Last-Modified", "")).date())
        return cls(response.url, FileVersion.of(response).validator, modified)

    def has_validator(self, validator: str) -> bool:
        return bool(validator) and validator == self.validator


def describe_remote_file(url: str, progress: Progress) -> FileDescription:
    """Asks for a file's headers alone. A server that refuses to give them has told nothing."""
    attempts = Attempts(progress)
    with requests.Session() as session:
        while True:
            try:
                with open_url(session, url, {}, "HEAD") as response:
                    return FileDescription.of(response)
            except TemporaryError as error:
                attempts.wait_or_raise(error)
            except GazetteerError:
                return FileDescription(url)


def download(
    url: str, path: Path, max_bytes: int, progress: Progress, policy: Retry | None = None
) -> FileDescription:
    """Saves the file at `path`."""
    attempts = Attempts(progress, policy)
    most_received = 0
    with requests.Session() as session:
        transfer = _Transfer(url, path, max_bytes, progress)
        while True:
            try:
                return transfer.fetch_remainder(session)
            except TemporaryError as error:
                # A large file may break off many times, as long as it gets further each time.
                if transfer.received > most_received:
                    most_received = transfer.received
                    attempts.reset()
                attempts.wait_or_raise(error)


class _Transfer:
    """Remembers how much of a file has arrived, and which version of the file that is."""

    def __init__(self, url: str, path: Path, max_bytes: int, progress: Progress) -> None:
        self._url = url
        self._path = path
        self._max_bytes = max_bytes
        self._progress = progress
        self._version = FileVersion(None, "")
        self.received = 0

    def fetch_remainder(self, session: requests.Session) -> FileDescription:
        headers = {}
        size, validator = self._version
        if validator and size and 0 < self.received < size:
            headers = {"Range": f"bytes={self.received}-", "If-Range": validator}
        with open_url(session, self._url, headers) as response:
            if response.status_code == HTTPStatus.OK:
                self._start_over(FileVersion.of(response))
            elif not self._is_continued_by(response):
                self.received = 0
                raise TemporaryError(f"{self._url} changed while it was being downloaded.")
            self._append(response)
        if self._version.size not in (None, self.received):
            raise TemporaryError(f"The download of {self._url} broke off.")
        return FileDescription.of(response)

    def _is_continued_by(self, response: requests.Response) -> bool:
        """Checks the part itself, because some servers ignore If-Range."""
        content_range = response.headers.get("Content-Range", "")
        starts_right = content_range.startswith(f"bytes {self.received}-")
        return starts_right and FileVersion.of(response) == self._version

    def _start_over(self, version: FileVersion) -> None:
        self._version = version
        self.received = 0
        self._path.write_bytes(b"")
        size = version.size or 0
        self._check_size(size)
        needed = size * DISK_SPACE_FACTOR
        if needed > shutil.disk_usage(self._path.parent).free:
            megabytes = needed // 2**20
            raise GazetteerError(
                f"{self._path.name} needs about {megabytes:,} MB of free disk space."
            )

    def _append(self, response: requests.Response) -> None:
        with self._path.open("ab") as file:
            for chunk in response.iter_content(CHUNK_BYTES):
                file.write(chunk)
                self.received += len(chunk)
                self._check_size(self.received)
                self._progress(f"Downloading {self._path.name}", self.received, self._version.size)

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise GazetteerError(f"{self._url} is too large to load: choose a smaller region.")


@contextmanager
def open_url(
    session: requests.Session, url: str, extra_headers: Mapping[str, str], method: str = "GET"
) -> Iterator[requests.Response]:
    """Makes one attempt. Errors in reading the body also become TemporaryError."""
    headers = {"User-Agent": settings.MOPSI_USER_AGENT, "Accept-Encoding": "identity"}
    headers.update(extra_headers)
    accepted = [HTTPStatus.OK]
    if "Range" in headers:
        accepted += [HTTPStatus.PARTIAL_CONTENT, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE]

    for _ in range(MAX_REDIRECTS + 1):
        _check_allowed(url)
        try:
            with session.request(
                method,
                url,
                headers=headers,
                stream=True,
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
            ) as response:
                if response.is_redirect:
                    url = urljoin(url, response.headers["Location"])
                    continue
                if response.status_code not in accepted:
                    raise _status_error(url, response)
                yield response
                return
        except ValueError as error:
            raise GazetteerError(f"{url} leads to what is not a web address.") from error
        except requests.RequestException as error:
            raise _connection_error(url, error) from error
    raise GazetteerError(f"{url} was not downloaded: it redirects too many times.")


def _check_allowed(url: str) -> None:
    if may_reach(url):
        return
    reason = "MOPSI_OFFLINE is set" if settings.MOPSI_OFFLINE else "it is not a web address"
    raise GazetteerError(f"{url} was not downloaded: {reason}. Load a file instead.")


def _status_error(url: str, response: requests.Response) -> GazetteerError:
    message = f"{url} was not downloaded: the server answered {response.status_code}."
    if response.status_code == HTTPStatus.NOT_FOUND:
        return NotPublishedError(message)
    if is_temporary_status(response.status_code):
        return TemporaryError(message, response.headers.get("Retry-After", ""))
    return GazetteerError(message)


def _connection_error(url: str, error: requests.RequestException) -> GazetteerError:
    host = urlsplit(url).netloc
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return GazetteerError(f"The certificate of {host} could not be verified.")
    return TemporaryError(f"The connection to {host} failed or broke off.")

"""Loads pages from the WARC files, HTML files and URLs that the command line names."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import IO

from extractors.html.urls import web_url
from extractors.page import MAX_PAGE_BYTES, Page
from extractors.pdf import is_pdf
from search.archive.errors import WarcError
from search.archive.streams import Unpacked
from search.archive.warc import is_warc, read_records
from search.archive.warc_lookup import WarcLookup
from search.errors import SearchError
from search.fetching import Document, FetchError, fetch_image, fetch_page
from search.responses import looks_like_html
from search.runtime.deadline import Deadline

# Someone who names an address will wait longer for it than a search does.
PAGE_TIMEOUT_SECONDS = 20
LINK_TIMEOUT_SECONDS = 5


class SourceError(SearchError):
    pass


@dataclass(frozen=True, slots=True)
class SourcePage:
    """A page that can load what it links to. It pickles, so a worker process can take it."""

    url: str
    """The source's own address, unchanged."""
    document: Document
    warc: WarcLookup | None = None
    fetched: bool = False
    captured: datetime | None = None
    """The date of the WARC record."""

    @property
    def modified(self) -> date | None:
        return self.document.modified

    def parse(self) -> Page:
        return Page.parse(self.document.body, self.document.url, self.document.content_type)

    def load_image(self, url: str) -> bytes | None:
        """Loads an image from the same WARC or, if this page was fetched, from the web."""
        if self.warc:
            if not self.warc.has_images:
                return None
            response = self.warc.find(url)
            if response and response.is_image:
                return response.body
        elif self.fetched:
            with suppress(FetchError):
                return fetch_image(url, Deadline(LINK_TIMEOUT_SECONDS)).body
        return None

    def load_page(self, url: str) -> Document | None:
        """Loads another page from the same WARC or, if this page was fetched, from the web."""
        if self.warc:
            response = self.warc.find(url)
            if response and response.is_html:
                return response.document
        elif self.fetched:
            with suppress(FetchError):
                return fetch_page(url, Deadline(LINK_TIMEOUT_SECONDS))
        return None


def read_sources(
    sources: Iterable[str | Path], url: str | None = None, pdfs: bool = False
) -> Iterator[SourcePage]:
    """Yields every whole HTML page in order, then raises one SourceError for all that failed.

    `url` is the address of an HTML file. With `pdfs`, PDFs are yielded too.
    """
    if url and not web_url(url):
        raise SourceError("--url must be an http or https address.")
    failures = []
    for source in map(str, sources):
        try:
            if source.lower().startswith(("http://", "https://")):
                document = fetch_page(source, Deadline(PAGE_TIMEOUT_SECONDS))
                yield SourcePage(source, document, fetched=True)
            else:
                yield from _read_file(Path(source), url, pdfs)
        except WarcError as error:
            failures.append(f"{source} {error}.")
        except FetchError as error:
            failures.append(f"{source}: {error}")
        except OSError as error:
            failures.append(f"{source}: {error.strerror}.")
    if failures:
        raise SourceError(" ".join(failures))


def _read_file(path: Path, url: str | None, pdfs: bool) -> Iterator[SourcePage]:
    with _open_seekable(path) as file:
        stream = Unpacked(file)
        if is_warc(stream):
            file.seek(0)
            warc = WarcLookup.of(path.resolve()) if path.is_file() else None
            for record in read_records(file):
                response = record.response
                if response.ok and (response.is_html or (pdfs and response.is_pdf)):
                    captured = _moment(record.captured)
                    yield SourcePage(response.url, response.document, warc, captured=captured)
            return
        body = stream.read(MAX_PAGE_BYTES + 1)
    if not body.strip():
        raise WarcError("is empty")
    if not looks_like_html(body) and not (pdfs and is_pdf(body)):
        raise WarcError("is neither a WARC file nor an HTML page")
    address = url or path.absolute().as_uri()
    yield SourcePage(address, Document(address, body, None, None))


def _moment(written: str) -> datetime | None:
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        return None


@contextmanager
def _open_seekable(path: Path) -> Iterator[IO[bytes]]:
    """A pipe, such as /dev/stdin, is read through a temporary file."""
    with path.open("rb") as file:
        if file.seekable():
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            yield copy

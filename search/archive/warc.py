"""Reads the pages, PDFs, images and redirects in a WARC file."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO, Any
from urllib.parse import unquote, urlsplit

import brotli
from warcio.bufferedreaders import BufferedReader, ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader

from extractors.html.urls import site_of, web_url
from extractors.page import MAX_PAGE_BYTES
from search.archive.errors import WarcError
from search.archive.streams import BLOCK_BYTES, CUT_SHORT, DAMAGED, StreamPosition, Unpacked
from search.responses import Response

_WARC_MAGIC = b"WARC/"
_KEPT_HEADERS = ("content-type", "date", "last-modified", "location")
_ROBOTS_HEADER = "x-robots-tag"
_ENCODINGS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "deflate"}


@dataclass(frozen=True, slots=True)
class Record:
    response: Response
    """A body past MAX_PAGE_BYTES is cut one byte after that, so that parsing refuses it."""
    position: StreamPosition
    captured: str
    """It is a time in ISO form, so it sorts in order of time."""


class _Loader(ArcWarcRecordLoader):  # type: ignore[misc]
    def _ensure_target_uri_format(self, headers: Any) -> str:
        """Keeps the URL as it is. warcio would rewrite one with spaces, and log a warning."""
        return _target_url(headers)


def is_warc(stream: Unpacked) -> bool:
    return stream.peek(len(_WARC_MAGIC)).lstrip().startswith(_WARC_MAGIC)


def read_records(file: IO[bytes]) -> Iterator[Record]:
    """Yields each page, PDF, image and redirect, then raises WarcError if the file ends badly."""
    stream = Unpacked(file)
    if not is_warc(stream):
        raise WarcError("is not a WARC file")
    while position := stream.find_record():
        record = _read_record(stream, position)
        if record:
            yield record


def read_response(file: IO[bytes], position: StreamPosition) -> Response:
    file.seek(position.offset)
    stream = Unpacked(file)
    stream.read(position.skip)
    if not stream.find_record():
        raise WarcError(DAMAGED)
    record = _read_record(stream, position)
    if record is None:
        raise WarcError(DAMAGED)
    return record.response


def address_key(url: str) -> str:
    """Returns one key for all spellings of a URL: links vary in scheme, www and final slash."""
    parts = urlsplit(url)
    site = site_of(url).removesuffix(":443" if parts.scheme == "https" else ":80")
    return unquote(f"{site}{parts.path.rstrip('/')}?{parts.query}")


def _read_record(stream: Unpacked, position: StreamPosition) -> Record | None:
    # warcio's own iterator takes a file that is cut short for a whole one, so we drive its loader.
    try:
        raw = _Loader(verify_http=False).parse_record_stream(stream, None, "warc")
    except (ArchiveLoadFailed, EOFError):
        raise _error_at(stream) from None
    if not raw.rec_headers.get_header("Content-Length", "").isdecimal():
        raise _error_at(stream)
    head = _response_without_body(raw)
    wanted = head and head.ok and _may_be_wanted(head)
    payload = b""
    if wanted:
        payload = raw.raw_stream.read(MAX_PAGE_BYTES + 1)
    while raw.raw_stream.read(BLOCK_BYTES):
        pass
    # Blank lines close every record, so even an empty one cannot end with its headers.
    if raw.raw_stream.limit or not (raw.length or stream.peek(1)):
        raise WarcError(CUT_SHORT)
    if head is None or not (wanted or head.redirect):
        return None
    response = replace(head, body=_decode(payload, raw.http_headers))
    return Record(response, position, raw.rec_headers.get_header("WARC-Date", ""))


def _error_at(stream: Unpacked) -> WarcError:
    return WarcError(DAMAGED if stream.peek(1) else CUT_SHORT)


def _target_url(headers: Any) -> str:
    written: str = headers.get_header("WARC-Target-URI", "")
    return written.removeprefix("<").removesuffix(">")  # As wget writes it.


def _response_without_body(raw: Any) -> Response | None:
    url = _target_url(raw.rec_headers)
    if not web_url(url):
        return None
    if raw.rec_type == "resource":
        return Response(url, 200, {"content-type": raw.content_type or ""})
    if raw.rec_type != "response" or not raw.http_headers:
        return None
    status = raw.http_headers.get_statuscode()
    if len(status) != 3 or not status.isdecimal():
        return None
    return Response(url, int(status), _kept_headers(raw.http_headers))


def _kept_headers(http_headers: Any) -> dict[str, str]:
    kept = {}
    for name in _KEPT_HEADERS:
        value = http_headers.get_header(name)
        if value:
            kept[name] = value
    robots_tags = []
    for name, value in http_headers.headers:
        if name.lower() == _ROBOTS_HEADER:
            robots_tags.append(value)
    robots = "\n".join(robots_tags)
    if robots:
        kept[_ROBOTS_HEADER] = robots
    return kept


def _decode(payload: bytes, headers: Any) -> bytes:
    """Undoes the chunking and compression of the transfer, which crawlers save as it came."""
    if not headers or len(payload) > MAX_PAGE_BYTES:
        return payload
    if headers.get_header("transfer-encoding", "").lower() == "chunked":
        payload = ChunkedDataReader(io.BytesIO(payload)).read()
    encoding = headers.get_header("content-encoding", "").lower()
    if encoding in _ENCODINGS:
        reader = BufferedReader(io.BytesIO(payload), decomp_type=_ENCODINGS[encoding])
        payload = reader.read(MAX_PAGE_BYTES + 1)
    elif encoding == "br":
        # Some crawlers save the unpacked body under the header that it came with.
        with suppress(brotli.error):
            unpacked = brotli.Decompressor().process(
                payload, output_buffer_limit=MAX_PAGE_BYTES + 1
            )
            payload = unpacked[: MAX_PAGE_BYTES + 1] or payload
    return payload


def _may_be_wanted(head: Response) -> bool:
    return head.may_be_html or head.may_be_image or head.may_be_pdf or head.may_be_calendar

"""Reads the pages, images and redirects in a WARC file."""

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

_MARK = b"WARC/"
_KEPT_HEADERS = ("content-type", "date", "last-modified", "location")
_ROBOTS_HEADER = "x-robots-tag"
_ENCODINGS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "deflate"}


@dataclass(frozen=True, slots=True)
class Record:
    response: Response
    """A body past MAX_PAGE_BYTES is cut one byte after that, so that parsing refuses it."""
    position: StreamPosition
    captured: str
    """In ISO form, which sorts by time."""


class _Loader(ArcWarcRecordLoader):  # type: ignore[misc]
    def _ensure_target_uri_format(self, headers: Any) -> str:
        """warcio would rewrite an address with spaces, and log a warning for each."""
        return _address(headers)


def is_warc(stream: Unpacked) -> bool:
    return stream.peek(len(_MARK)).lstrip().startswith(_MARK)


def read_records(file: IO[bytes]) -> Iterator[Record]:
    """Every whole record of use to Mopsi; then a WarcError, if the file does not end properly."""
    stream = Unpacked(file)
    if not is_warc(stream):
        raise WarcError("is not a WARC file")
    while position := stream.find_record():
        if record := _read_record(stream, position):
            yield record


def read_response(file: IO[bytes], position: StreamPosition) -> Response:
    file.seek(position.offset)
    stream = Unpacked(file)
    stream.read(position.skip)
    record = _read_record(stream, position) if stream.find_record() else None
    if record is None:
        raise WarcError(DAMAGED)
    return record.response


def address_key(url: str) -> str:
    """What the spellings of one address share. Links are careless about scheme, www and slash."""
    parts = urlsplit(url)
    site = site_of(url).removesuffix(":443" if parts.scheme == "https" else ":80")
    return unquote(f"{site}{parts.path.rstrip('/')}?{parts.query}")


def _read_record(stream: Unpacked, position: StreamPosition) -> Record | None:
    # warcio's own iterator takes a file that is cut short for a whole one, so we drive its loader.
    try:
        raw = _Loader(verify_http=False).parse_record_stream(stream, None, "warc")
    except (ArchiveLoadFailed, EOFError):
        raise _broken(stream) from None
    if not raw.rec_headers.get_header("Content-Length", "").isdecimal():
        raise _broken(stream)
    head = _head(raw)
    wanted = head and head.ok and (head.may_be_html or head.may_be_image)
    payload = raw.raw_stream.read(MAX_PAGE_BYTES + 1) if wanted else b""
    while raw.raw_stream.read(BLOCK_BYTES):
        pass
    # Blank lines close every record, so even an empty one cannot end with its headers.
    if raw.raw_stream.limit or not (raw.length or stream.peek(1)):
        raise WarcError(CUT_SHORT)
    if head is None or not (wanted or head.redirect):
        return None
    response = replace(head, body=_decode(payload, raw.http_headers))
    return Record(response, position, raw.rec_headers.get_header("WARC-Date", ""))


def _broken(stream: Unpacked) -> WarcError:
    return WarcError(DAMAGED if stream.peek(1) else CUT_SHORT)


def _address(headers: Any) -> str:
    written: str = headers.get_header("WARC-Target-URI", "")
    return written.removeprefix("<").removesuffix(">")  # As wget writes it.


def _head(raw: Any) -> Response | None:
    url = _address(raw.rec_headers)
    if not web_url(url):
        return None
    if raw.rec_type == "resource":
        return Response(url, 200, {"content-type": raw.content_type or ""})
    if raw.rec_type != "response" or not raw.http_headers:
        return None
    status = raw.http_headers.get_statuscode()
    if len(status) != 3 or not status.isdecimal():
        return None
    headers = {name: raw.http_headers.get_header(name) for name in _KEPT_HEADERS}
    robots_tags = [
        value for name, value in raw.http_headers.headers if name.lower() == _ROBOTS_HEADER
    ]
    headers[_ROBOTS_HEADER] = "\n".join(robots_tags)
    return Response(url, int(status), {name: value for name, value in headers.items() if value})


def _decode(payload: bytes, headers: Any) -> bytes:
    """Undoes what the server did for the transfer, which crawlers save as it came."""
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

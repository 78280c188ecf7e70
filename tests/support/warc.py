"""Writes small WARC files."""

import gzip
from http import HTTPStatus
from pathlib import Path

from tests.support.sites import Reply


def write_warc(path: Path, pages: dict, *, date: str = "2026-01-01T00:00:00Z") -> Path:
    """`pages` maps addresses to HTML or a Reply. A name in .gz gets each record gzipped."""
    records = [response_record(url, page, date) for url, page in pages.items()]
    path.write_bytes(b"".join(map(gzip.compress, records) if path.suffix == ".gz" else records))
    return path


def response_record(url: str, page: str | Reply, date: str = "2026-01-01T00:00:00Z") -> bytes:
    reply = page if isinstance(page, Reply) else Reply(page)
    body = reply.body.encode() if isinstance(reply.body, str) else reply.body
    status = f"HTTP/1.1 {reply.status} {HTTPStatus(reply.status).phrase}"
    block = _head(status, {"Content-Type": reply.content_type} | reply.headers) + body
    return record("response", url, "application/http; msgtype=response", block, date)


def record(
    kind: str, url: str, content_type: str, block: bytes, date: str = "2026-01-01T00:00:00Z"
) -> bytes:
    headers = {
        "WARC-Type": kind,
        "WARC-Target-URI": url,
        "WARC-Date": date,
        "Content-Type": content_type,
        "Content-Length": len(block),
    }
    return _head("WARC/1.1", headers) + block + b"\r\n\r\n"


def _head(first_line: str, headers: dict) -> bytes:
    lines = [first_line, *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode()

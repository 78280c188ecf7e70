"""Sites that misbehave."""

import gzip
import socket
import struct
import threading
import time
import tracemalloc
from functools import cache

import brotli
import pytest

from search.fetching import Failure, FetchError, fetch_image, fetch_page
from search.fetching.fetch import MAX_BYTES
from search.responses import MAX_REDIRECTS
from search.runtime.deadline import Deadline
from tests.support.installation import free_port
from tests.support.sites import Reply

HEAD = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n"


class Drip:
    """Sends `start`, and then `drop` again and again until the client hangs up."""

    def __init__(self, start, drop=b"a", pause=0.02):
        self.start, self.drop, self.pause = start, drop, pause
        self.ended = threading.Event()

    def __call__(self, request):
        try:
            request.wfile.write(self.start)
            while not request.server.site.closing.wait(self.pause):
                request.wfile.write(self.drop)
        finally:
            self.ended.set()


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
@pytest.mark.parametrize("start", [HEAD, b"HTTP/1.0 200 OK\r\nX-Slow: "], ids=["body", "headers"])
def test_dripping_ends_at_the_deadline_and_the_line_is_hung_up(serve_site, failure, path, start):
    drip = Drip(start)
    started = time.monotonic()
    assert failure(serve_site({path: drip}).url, 0.5) is Failure.TIMEOUT
    assert time.monotonic() - started < 3
    assert drip.ended.wait(5)


def test_cancelling_ends_the_wait_for_a_site_that_hangs(serve_site):
    site = serve_site(delay=60)
    deadline = Deadline(60)
    threading.Timer(0.1, deadline.cancel).start()
    started = time.monotonic()
    with pytest.raises(FetchError) as raised:
        fetch_page(site.url, deadline)
    assert raised.value.kind is Failure.TIMEOUT
    assert time.monotonic() - started < 3


def test_nothing_is_asked_after_the_deadline(serve_site, failure):
    site = serve_site()
    assert failure(site.url, 0) is Failure.TIMEOUT
    assert site.paths == []


def reset(request):
    request.wfile.write(HEAD.replace(b"\r\n\r\n", b"\r\nContent-Length: 99\r\n\r\n<p>"))
    request.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.connection.close()


def raw(answer):
    return lambda request: request.wfile.write(answer) and None


FAULTS = {
    "resets": (reset, Failure.OTHER),
    "says nothing": (lambda request: None, Failure.OTHER),
    "is not HTTP": (raw(b"SSH-2.0\r\n"), Failure.OTHER),
    "endless headers": (Drip(b"HTTP/1.0 200 OK\r\n", b"A: b\r\n" * 99, 0), Failure.OTHER),
    "bad chunks": (
        raw(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"),
        Failure.OTHER,
    ),
    "shorter than stated": (Reply("<p>", headers={"Content-Length": "999"}), Failure.OTHER),
    "not gzip as stated": (Reply("<p>", headers={"Content-Encoding": "gzip"}), Failure.OTHER),
    "states a huge length": (Reply(headers={"Content-Length": "9" * 12}), Failure.TOO_LARGE),
    "endless body": (Drip(HEAD, b"<p>" * 30_000, 0), Failure.TOO_LARGE),
    "endless video": (Drip(HEAD.replace(b"text/html", b"video/mp4")), Failure.NOT_HTML),
    "PDF called HTML": (Reply("%PDF-1.7 <html>"), Failure.NOT_HTML),
    "binary called HTML": (Reply(bytes(range(256))), Failure.NOT_HTML),
    "redirects to a file": (Reply(status=302, headers={"Location": "file:///a"}), Failure.OTHER),
    "redirects to nonsense": (
        Reply(status=302, headers={"Location": "http://127.0.0.1:port/"}),
        Failure.OTHER,
    ),
    "not modified, unasked": (Reply(status=304), Failure.OTHER),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_has_its_kind_and_a_message_without_the_address(serve_site, fault):
    reply, kind = FAULTS[fault]
    with pytest.raises(FetchError) as raised:
        fetch_page(serve_site({"/secret": reply}).url + "/secret", Deadline(20))
    assert raised.value.kind is kind
    assert "secret" not in str(raised.value)


def test_a_closed_port_and_a_site_without_tls(serve_site, failure):
    site = serve_site()
    assert failure(f"http://127.0.0.1:{free_port()}/") is Failure.OTHER
    assert failure(site.url.replace("http:", "https:"), 2) in (Failure.OTHER, Failure.TIMEOUT)


def test_endless_redirects_are_given_up(serve_site, failure):
    site = serve_site({"/": lambda r: Reply(status=302, headers={"Location": f"{r.path}a"})})
    assert failure(f"{site.url}/?a") is Failure.OTHER
    assert site.paths.count("/") == MAX_REDIRECTS + 1


def test_the_body_of_a_redirect_is_not_waited_for(serve_site):
    site = serve_site({"/": Drip(b"HTTP/1.0 302 Found\r\nLocation: /a\r\n\r\n"), "/a": "<p>Here"})
    assert fetch_page(site.url, Deadline(10)).body == b"<p>Here"


@cache
def bomb(encoding):
    if encoding == "br":
        return brotli.compress(b" " * 40 * MAX_BYTES, quality=3)
    gigabyte = gzip.compress(b" " * 10_000_000) * 100
    if encoding == "gzip, br":
        return brotli.compress(gigabyte, quality=3)
    return gzip.compress(gigabyte)


@pytest.mark.parametrize(("fetch", "kind"), [(fetch_page, "text/html"), (fetch_image, "image/png")])
@pytest.mark.parametrize("encoding", ["gzip, gzip", "gzip, br", "br"])
def test_a_compression_bomb_is_not_unpacked(serve_site, failure, fetch, kind, encoding):
    site = serve_site({"/": Reply(bomb(encoding), kind, headers={"Content-Encoding": encoding})})
    tracemalloc.start()
    try:
        assert failure(site.url, fetch=fetch) is Failure.TOO_LARGE
        assert tracemalloc.get_traced_memory()[1] < 5 * MAX_BYTES
    finally:
        tracemalloc.stop()

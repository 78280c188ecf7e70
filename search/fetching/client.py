"""The one place where the search package opens connections."""

import os
import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Self
from urllib.parse import quote

import requests
import urllib3
from django.conf import settings
from requests.cookies import RequestsCookieJar, extract_cookies_to_jar

from search.fetching.connections import Adapter, HeadersTooLargeError
from search.fetching.directives import ROBOTS_HEADER
from search.fetching.errors import Failure, FetchError, too_late
from search.fetching.guard import Address
from search.fetching.waiting import within
from search.responses import Response
from search.runtime.deadline import Deadline

Guard = Callable[[str, int], list[Address]]

# How long to try one of a host's addresses while it has others, such as IPv4 after IPv6.
NEXT_ADDRESS_AFTER_SECONDS = 1.0
# An error's body may explain it, and once it is read the connection can be used again.
MAX_ERROR_BYTES = 64_000
_CHUNK_BYTES = 65_536

# The keys are OpenSSL's codes. It gives one code, 20, for both ways in which a chain can break off.
_CERTIFICATE_FAULTS = {
    9: "The site's certificate is not valid yet, or this server's clock is behind.",
    10: "The site's certificate has expired.",
    18: "The site's certificate is self-signed.",
    19: "The site's certificate is from an unknown authority.",
    20: "The site leaves out an intermediate certificate, or its authority is unknown.",
    62: "The site's certificate is for another name.",
    64: "The site's certificate is for another name.",
}


class Client:
    """Makes single requests under one deadline, over connections that last until it is closed.

    It drives a requests adapter without a session, so it follows no redirect and takes no proxy,
    cookie or password from the environment. The cookies that it is given end with it.
    """

    def __init__(self, deadline: Deadline, guard: Guard) -> None:
        self.deadline = deadline
        self._guard = guard
        self._adapter = Adapter(connect=self._connect, watch=self._watch)
        self.cookies = RequestsCookieJar()
        self._lock = threading.Lock()
        self._socket: socket.socket | None = None
        """The socket on which an answer is awaited."""
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Hangs up, which also ends a request that was left behind at the deadline."""
        with self._lock:
            self._closed = True
            if self._socket:
                # This goes beneath TLS, whose state belongs to the reading thread.
                with suppress(OSError):
                    socket.socket.shutdown(self._socket, socket.SHUT_RDWR)
        self._adapter.close()

    def get(
        self,
        url: str,
        headers: Mapping[str, str],
        max_bytes: int,
        check_head: Callable[[Response], None] = lambda head: None,
    ) -> Response:
        """Returns the answer, unpacked. A body longer than `max_bytes` is cut just past it.

        `check_head` sees a successful answer's headers, and may raise before the body is read.
        """

        def exchange() -> Response:
            try:
                return self._exchange(url, headers, max_bytes, check_head)
            finally:
                self._stop_watching()

        try:
            return within(self.deadline, exchange)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            if self.deadline.passed:
                raise too_late() from None
            raise _explain(error) from None

    def _exchange(
        self,
        url: str,
        headers: Mapping[str, str],
        max_bytes: int,
        check_head: Callable[[Response], None],
    ) -> Response:
        ours = {"User-Agent": settings.MOPSI_USER_AGENT, "Accept-Encoding": "gzip, deflate, br"}
        request = requests.Request("GET", url, ours | dict(headers), cookies=self.cookies)
        timeout = self.deadline.remaining
        with self._adapter.send(request.prepare(), stream=True, timeout=timeout) as reply:
            extract_cookies_to_jar(self.cookies, reply.request, reply.raw)  # type: ignore[no-untyped-call]
            head = Response(url, reply.status_code, _read_headers(reply))
            if head.ok:
                check_head(head)
                return replace(head, body=self._read(reply, max_bytes))
            if not head.redirect or head.headers.get("content-length") == "0":
                with suppress(requests.RequestException):  # The status is answer enough.
                    return replace(head, body=self._read(reply, MAX_ERROR_BYTES))
            return head

    def _read(self, reply: requests.Response, max_bytes: int) -> bytes:
        body = bytearray()
        for chunk in reply.iter_content(_CHUNK_BYTES):
            body += chunk
            if len(body) > max_bytes or self._closed:
                break
        return bytes(body)

    def _watch(self, sock: socket.socket) -> None:
        with self._lock:
            if self._closed:
                raise too_late()
            # While a file of it is open, its number cannot pass to someone else's socket.
            self._socket_file = sock.makefile("rb")
            self._socket = sock

    def _stop_watching(self) -> None:
        with self._lock:
            if self._socket:
                self._socket = None
                self._socket_file.close()

    def _connect(self, host: str, port: int) -> socket.socket:
        *others, last = self._guard(host, port)
        for address in others:
            with suppress(OSError):
                return self._connect_to(address, port, NEXT_ADDRESS_AFTER_SECONDS)
        return self._connect_to(last, port, self.deadline.remaining)

    def _connect_to(self, address: Address, port: int, timeout: float) -> socket.socket:
        if self.deadline.passed or self._closed:
            raise too_late()
        connection = socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6)
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.settimeout(timeout)
            connection.connect((str(address), port))
        except BaseException:
            connection.close()
            raise
        connection.settimeout(self.deadline.remaining)
        return connection


def _read_headers(reply: requests.Response) -> dict[str, str]:
    headers = {name.lower(): value for name, value in reply.headers.items()}
    if "location" in headers:  # Headers are read as Latin-1, but servers write addresses in UTF-8.
        headers["location"] = quote(
            headers["location"], safe="%/:?#[]@!$&'()*+,;=", encoding="latin-1"
        )
    if ROBOTS_HEADER in headers:  # Joined by commas, one that names a crawler would cover the rest.
        headers[ROBOTS_HEADER] = "\n".join(reply.raw.headers.getlist(ROBOTS_HEADER))
    return headers


def _explain(error: Exception) -> FetchError:
    """Says what failed in our own words, since the libraries' messages quote the address."""
    if isinstance(error, requests.Timeout):
        return too_late()
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            message = _CERTIFICATE_FAULTS.get(
                cause.verify_code, "The site's certificate is not valid."
            )
            return FetchError(Failure.OTHER, message)
        if isinstance(cause, HeadersTooLargeError):
            return FetchError(Failure.OTHER, "The headers of the site's answer are too large.")
    if isinstance(error, requests.exceptions.SSLError):
        return FetchError(Failure.OTHER, "No secure connection to the site could be made.")
    if isinstance(error, requests.exceptions.ContentDecodingError):
        return FetchError(Failure.OTHER, "The site's answer could not be unpacked.")
    if isinstance(error, ValueError):
        return FetchError(Failure.OTHER, "The address or the site's answer is malformed.")
    for cause in _causes(error):
        if isinstance(cause, OSError) and cause.errno:
            return FetchError(Failure.OTHER, f"The connection failed ({os.strerror(cause.errno)}).")
    return FetchError(Failure.OTHER, "The connection failed.")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__

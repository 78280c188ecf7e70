"""The one place where the search package opens connections."""

import http.client
import os
import socket
import ssl
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, Self
from urllib.parse import quote

import requests
import urllib3
from django.conf import settings
from requests.adapters import HTTPAdapter
from requests.cookies import RequestsCookieJar, extract_cookies_to_jar
from requests.utils import DEFAULT_CA_BUNDLE_PATH

from search.fetching.errors import Failure, FetchError, too_late
from search.fetching.guard import Address
from search.fetching.waiting import within
from search.responses import Response
from search.runtime.deadline import Deadline

Guard = Callable[[str, int], list[Address]]
Connect = Callable[[str, int], socket.socket]
Listen = Callable[[socket.socket], None]

# How long to try one of a host's addresses while it has others, such as IPv4 after IPv6.
NEXT_ADDRESS_AFTER_SECONDS = 1.0
# An error's body may explain it, and once it is read the connection can be used again.
MAX_ERROR_BYTES = 64_000
_CHUNK_BYTES = 65_536


class Client:
    """Single requests under one deadline, over connections that last until it is closed.

    It drives a requests adapter without a session, so it follows no redirect and takes no proxy,
    cookie or password from the environment. The cookies that it is given end with it.
    """

    def __init__(self, deadline: Deadline, guard: Guard) -> None:
        self.deadline = deadline
        self._guard = guard
        self._adapter = _Adapter(connect=self._connect, listen=self._listen)
        self.cookies = RequestsCookieJar()
        self._lock = threading.Lock()
        self._line: socket.socket | None = None
        """Where an answer is awaited."""
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Hangs up, which also ends a request that was left behind at the deadline."""
        with self._lock:
            self._closed = True
            if self._line:
                with suppress(OSError):  # Beneath TLS, whose state is the reading thread's.
                    socket.socket.shutdown(self._line, socket.SHUT_RDWR)
        self._adapter.close()

    def get(
        self,
        url: str,
        headers: Mapping[str, str],
        max_bytes: int,
        vet: Callable[[Response], None] = lambda head: None,
    ) -> Response:
        """The answer, with its body unpacked. A body longer than `max_bytes` is cut just past it.

        `vet` sees a successful answer's headers, and may raise before the body is read.
        """

        def exchange() -> Response:
            try:
                return self._exchange(url, headers, max_bytes, vet)
            finally:
                self._stop_listening()

        try:
            return within(self.deadline, exchange)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise too_late() if self.deadline.passed else _explain(error) from None

    def _exchange(
        self, url: str, headers: Mapping[str, str], max_bytes: int, vet: Callable[[Response], None]
    ) -> Response:
        ours = {"User-Agent": settings.MOPSI_USER_AGENT, "Accept-Encoding": "gzip, deflate"}
        request = requests.Request("GET", url, ours | dict(headers), cookies=self.cookies)
        timeout = self.deadline.remaining
        with self._adapter.send(request.prepare(), stream=True, timeout=timeout) as reply:
            extract_cookies_to_jar(self.cookies, reply.request, reply.raw)  # type: ignore[no-untyped-call]
            head = Response(url, reply.status_code, _read_headers(reply))
            if head.ok:
                vet(head)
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

    def _listen(self, line: socket.socket) -> None:
        with self._lock:
            if self._closed:
                raise too_late()
            # While a file of it is open, its number cannot pass to someone else's socket.
            self._line, self._line_file = line, line.makefile("rb")

    def _stop_listening(self) -> None:
        with self._lock:
            if self._line:
                self._line = None
                self._line_file.close()

    def _connect(self, host: str, port: int) -> socket.socket:
        *others, last = self._guard(host, port)
        for address in others:
            with suppress(OSError):
                return self._connect_to(address, port, NEXT_ADDRESS_AFTER_SECONDS)
        return self._connect_to(last, port, self.deadline.remaining)

    def _connect_to(self, address: Address, port: int, patience: float) -> socket.socket:
        if self.deadline.passed or self._closed:
            raise too_late()
        connection = socket.socket(socket.AF_INET if address.version == 4 else socket.AF_INET6)
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.settimeout(patience)
            connection.connect((str(address), port))
        except BaseException:
            connection.close()
            raise
        connection.settimeout(self.deadline.remaining)
        return connection


class _Adapter(HTTPAdapter):
    """Gets its sockets from `connect`, so that urllib3 never looks a name up for itself."""

    def __init__(self, connect: Connect, listen: Listen) -> None:
        super().__init__()
        self._hooks = {"connect": connect, "listen": listen}

    def get_connection_with_tls_context(self, request: Any, *_: Any, **__: Any) -> Any:
        secure = request.url.startswith("https:")
        options = {"ssl_context": tls_context()} if secure else {}
        pool: Any = self.poolmanager.connection_from_url(request.url, options)
        pool.ConnectionCls = _SecureConnection if secure else _Connection
        pool.conn_kw |= self._hooks
        return pool

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """`tls_context` verifies. requests would load the authorities again for each host."""


class _FinalResponse(http.client.HTTPResponse):
    """Passes over interim answers, such as 103 Early Hints. Python knows only 100."""

    def begin(self) -> None:
        super().begin()
        while http.HTTPStatus.SWITCHING_PROTOCOLS < self.status < http.HTTPStatus.OK:
            self.headers = None  # type: ignore[assignment]
            super().begin()


class _Connection(urllib3.connection.HTTPConnection):
    response_class = _FinalResponse

    def __init__(self, connect: Connect, listen: Listen, **options: Any) -> None:
        super().__init__(**options)
        self._open_socket, self._listen = connect, listen

    def getresponse(self) -> Any:
        self._listen(self.sock)
        return super().getresponse()

    def _new_conn(self) -> socket.socket:
        return self._open_socket(self.host, self.port)


class _SecureConnection(_Connection, urllib3.connection.HTTPSConnection):
    pass


_loading_authorities = threading.Lock()


def tls_context() -> ssl.SSLContext:
    """Trusts the system's authorities and those that come with requests."""
    with _loading_authorities:
        return _tls_context()


@cache
def _tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
    return context


def _read_headers(reply: requests.Response) -> dict[str, str]:
    headers = {name.lower(): value for name, value in reply.headers.items()}
    if "location" in headers:  # Headers are read as Latin-1, but servers write addresses in UTF-8.
        headers["location"] = quote(
            headers["location"], safe="%/:?#[]@!$&'()*+,;=", encoding="latin-1"
        )
    return headers


def _explain(error: Exception) -> FetchError:
    """In our own words, since the libraries' messages quote the address."""
    if isinstance(error, requests.Timeout):
        return too_late()
    if isinstance(error, requests.exceptions.SSLError):
        return FetchError(Failure.OTHER, "No secure connection to the site could be made.")
    if isinstance(error, requests.exceptions.ContentDecodingError):
        return FetchError(Failure.OTHER, "The site's answer could not be unpacked.")
    if isinstance(error, ValueError):
        return FetchError(Failure.OTHER, "The address or the site's answer is malformed.")
    return FetchError(Failure.OTHER, f"The connection failed{_system_cause(error)}.")


def _system_cause(error: BaseException | None) -> str:
    """Such as " (Too many open files)"."""
    while error:
        if isinstance(error, OSError) and error.errno:
            return f" ({os.strerror(error.errno)})"
        error = error.__cause__ or error.__context__
    return ""

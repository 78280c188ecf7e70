"""Makes requests and urllib3 use the sockets that our client opens, and take unusual replies."""

import http.client
import socket
import ssl
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import urllib3
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH

Connect = Callable[[str, int], socket.socket]
Watch = Callable[[socket.socket], None]

MAX_HEADERS = 1000
MAX_HEADER_BYTES = 256_000
"""The limit is on all the headers of a reply together, and is about that of browsers."""

# Python takes 100, which sites that set many cookies exceed. It has no public setting for this.
http.client._MAXHEADERS = MAX_HEADERS  # type: ignore[attr-defined]

_loading_authorities = threading.Lock()


def tls_context() -> ssl.SSLContext:
    """Returns a context that trusts the system's authorities and those that come with requests."""
    with _loading_authorities:
        return _tls_context()


@cache
def _tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
    return context


class Adapter(HTTPAdapter):
    """Gets its sockets from `connect`, so that urllib3 never looks a name up for itself.

    It calls `watch` with the socket on which it is about to wait for a reply.
    """

    def __init__(self, connect: Connect, watch: Watch) -> None:
        super().__init__()
        self._hooks = {"connect": connect, "watch": watch}

    def get_connection_with_tls_context(self, request: Any, *_: Any, **__: Any) -> Any:
        pool: Any
        if request.url.startswith("https:"):
            pool = self.poolmanager.connection_from_url(request.url, {"ssl_context": tls_context()})
            pool.ConnectionCls = _SecureConnection
        else:
            pool = self.poolmanager.connection_from_url(request.url)
            pool.ConnectionCls = _Connection
        pool.conn_kw |= self._hooks
        return pool

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """Leaves verifying to `tls_context`. requests would load the authorities for each host."""


class HeadersTooLargeError(http.client.HTTPException):
    pass


class _HeaderReader:
    """Reads the lines of a reply's head from a file, up to MAX_HEADER_BYTES in all."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._bytes_left = MAX_HEADER_BYTES
        self.close = file.close

    def readline(self, limit: int) -> bytes:
        line: bytes = self._file.readline(limit)
        self._bytes_left -= len(line)
        if self._bytes_left < 0:
            raise HeadersTooLargeError
        return line


class _FinalResponse(http.client.HTTPResponse):
    """Passes over interim replies, such as 103 Early Hints. Python knows only 100."""

    def begin(self) -> None:
        file = self.fp
        self.fp = _HeaderReader(file)  # type: ignore[assignment]
        try:
            super().begin()
            while http.HTTPStatus.SWITCHING_PROTOCOLS < self.status < http.HTTPStatus.OK:
                self.headers = None  # type: ignore[assignment]
                super().begin()
        finally:
            if self.fp:  # It is gone if the reply was not HTTP.
                self.fp = file


class _Connection(urllib3.connection.HTTPConnection):
    response_class = _FinalResponse

    def __init__(self, connect: Connect, watch: Watch, **options: Any) -> None:
        super().__init__(**options)
        self._open_socket = connect
        self._watch = watch

    def getresponse(self) -> Any:
        self._watch(self.sock)
        return super().getresponse()

    def _new_conn(self) -> socket.socket:
        return self._open_socket(self.host, self.port)


class _SecureConnection(_Connection, urllib3.connection.HTTPSConnection):
    pass

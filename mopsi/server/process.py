"""gunicorn's threaded worker, changed so that slow clients cannot stall a server process.

Mopsi often runs without a reverse proxy, and gunicorn's own worker relies on one. With it, a few
more clients than threads stall the whole process if they do any of the following.

- They send half a request, for which a thread waits. Here the event loop receives a request, and
  hands it to a thread only once it is complete. Large uploads may take only a few threads.
- They do not read their replies. Here they are cut off as soon as their threads are needed.
- They do not close their connections, for which the event loop itself waits. Here it carries on.

This overrides methods that gunicorn does not document, so pyproject.toml pins its major version.
tests/mopsi/test_stress.py tries each case, and docs/limits.md states the limits.
"""

import ctypes
import mmap
import re
import select
import selectors
import socket
import struct
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from gunicorn.workers.gthread import TConn, ThreadWorker

MAX_REQUEST_SECONDS = 10
"""A request that is not an upload must arrive whole within this time."""
MAX_HEAD_BYTES = 32_768
MAX_BUFFERED_BODY_BYTES = 65_536
"""A request with a larger body counts as an upload."""
MAX_UPLOADS = 8
RECEIVE_TIMEOUT_SECONDS = 30
SEND_TIMEOUT_SECONDS = 8
LINGER_SECONDS = 2
"""Closing at once, with input unread, could cost the client the end of its reply."""
ACCEPT_DELAY_SECONDS = 0.003
MAX_PROCESSES = 256

_CONTENT_LENGTH = re.compile(rb"\r\ncontent-length:[ \t]*0*(\d{1,12})", re.IGNORECASE)
_STREAMED_BODY = re.compile(rb"\r\n(?:expect|transfer-encoding):", re.IGNORECASE)
_REFUSAL = b"HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"

_connection_counts = (ctypes.c_int * MAX_PROCESSES).from_buffer(
    mmap.mmap(-1, ctypes.sizeof(ctypes.c_int) * MAX_PROCESSES)
)
"""Each process writes its number of connections to its slot in this shared memory."""


def assign_slot(master: Any, process: "ServerProcess") -> None:
    """Gives a process a free slot in `_connection_counts`, before it is forked."""
    taken = {worker.slot for worker in master.WORKERS.values()}
    process.slot = min(set(range(MAX_PROCESSES)) - taken)


class ServerProcess(ThreadWorker):  # type: ignore[misc]
    slot: int

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._waiting: dict[TConn, float] = {}
        """The deadlines of the connections that the event loop watches, oldest first."""
        self._answering: set[TConn] = set()
        """These connections have a thread, or are queued for one."""
        self._uploads: set[TConn] = set()

    def init_process(self) -> None:
        """Sets timeouts on the listeners, from which the connections inherit them."""
        receive_timeout = struct.pack("ll", RECEIVE_TIMEOUT_SECONDS, 0)
        send_timeout = struct.pack("ll", SEND_TIMEOUT_SECONDS, 0)
        for listener in self.sockets:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, receive_timeout)
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, send_timeout)
        super().init_process()

    def accept(self, listener: socket.socket) -> None:
        """Lets a less busy process accept first, and makes room if connections run out.

        Clients keep their connections, so a process that took most of them would leave cores idle.
        Of eight clients on two processes, the busier takes 5.8 without the delay and 4.6 with it.
        """
        if self._connection_count > min(_connection_counts[: self.cfg.workers]):
            time.sleep(ACCEPT_DELAY_SECONDS)
        super().accept(listener)
        if self.nr_conns >= self.worker_connections and self._waiting:
            oldest = next(iter(self._waiting))
            self._close(oldest)

    @property
    def _connection_count(self) -> int:
        return int(self.nr_conns) - len(self._waiting)

    def enqueue_req(self, conn: TConn) -> None:
        """Starts to receive a request. gunicorn would hand the connection to a thread here."""
        conn.init()
        conn.sock.setblocking(False)
        if not self._receive(conn):
            self._wait(conn, MAX_REQUEST_SECONDS, self._receive)

    def handle_request(self, req: Any, conn: TConn) -> bool:
        try:
            return bool(super().handle_request(req, conn))
        except BlockingIOError:  # The client has stopped reading.
            return False

    def finish_request(self, conn: TConn, fs: Future[bool]) -> None:
        self._answering.discard(conn)
        self._uploads.discard(conn)
        if fs.cancelled() or fs.exception() or fs.result():
            super().finish_request(conn, fs)
        else:
            self._hang_up(conn)

    def murder_pending(self) -> None:
        """Enforces the deadlines. gunicorn calls this after each round of its event loop."""
        now = time.monotonic()
        for conn, deadline in list(self._waiting.items()):
            if deadline < now or not self.alive:
                self._close(conn)
        if len(self._answering) > self.cfg.threads:
            self._cut_off_slow_readers()
        _connection_counts[self.slot] = self._connection_count

    def _cut_off_slow_readers(self) -> None:
        """Frees the threads of the clients whose sockets have no room for more of a reply."""
        watched = select.poll()
        for conn in self._answering:
            with suppress(ValueError):  # Its thread has closed it.
                watched.register(conn.sock, select.POLLOUT)
        writable = dict(watched.poll(0))
        for conn in self._answering:
            if conn.sock.fileno() not in writable:
                with suppress(OSError):
                    conn.sock.shutdown(socket.SHUT_RDWR)

    def _receive(self, conn: TConn) -> bool:
        """Buffers what has arrived. Returns False if the request must wait for more."""
        buffer = conn.parser.unreader
        chunk = _read_available(conn)
        data = (buffer.take_buffered() + (chunk or b"")).lstrip(b"\r\n")
        buffer.unread(data)
        head, end_of_head, body = data.partition(b"\r\n\r\n")
        length = _content_length(head)
        is_upload = length > MAX_BUFFERED_BODY_BYTES or _STREAMED_BODY.search(head)
        if len(head) > MAX_HEAD_BYTES:
            self._hang_up(conn, b"431 Request Header Fields Too Large")
        elif end_of_head and is_upload and len(self._uploads) >= MAX_UPLOADS:
            self._hang_up(conn, b"503 Service Unavailable\r\nRetry-After: 10")
        elif end_of_head and (is_upload or len(body) >= length):
            if is_upload:
                self._uploads.add(conn)
            self._stop_waiting(conn)
            self._answering.add(conn)
            super().enqueue_req(conn)
        elif chunk == b"":
            self._close(conn)
        else:
            return False
        return True

    def _hang_up(self, conn: TConn, status: bytes = b"") -> None:
        """Ends our side of the connection, and waits for the client's without blocking."""
        self._stop_waiting(conn)
        try:
            conn.sock.setblocking(False)
            if status:
                conn.sock.send(_REFUSAL % status)
            conn.sock.shutdown(socket.SHUT_WR)
        except OSError:
            self._close(conn)
        else:
            self._wait(conn, LINGER_SECONDS, self._discard_input)

    def _discard_input(self, conn: TConn) -> None:
        if _read_available(conn) == b"":
            self._close(conn)

    def _wait(self, conn: TConn, seconds: float, on_input: Callable[[TConn], object]) -> None:
        def if_still_waiting(_socket: socket.socket) -> None:
            if conn in self._waiting:
                on_input(conn)

        self._waiting[conn] = time.monotonic() + seconds
        self.poller.register(conn.sock, selectors.EVENT_READ, if_still_waiting)

    def _stop_waiting(self, conn: TConn) -> None:
        if self._waiting.pop(conn, None):
            self.poller.unregister(conn.sock)

    def _close(self, conn: TConn) -> None:
        self._stop_waiting(conn)
        self.nr_conns -= 1
        with suppress(OSError):
            conn.close()


def _content_length(head: bytes) -> int:
    header = _CONTENT_LENGTH.search(head)
    if header is None:
        return 0
    return int(header[1])


def _read_available(conn: TConn) -> bytes | None:
    """Returns None if nothing has arrived yet, and no bytes if the client has gone."""
    try:
        return bytes(conn.sock.recv(MAX_BUFFERED_BODY_BYTES))
    except BlockingIOError:
        return None
    except OSError:
        return b""

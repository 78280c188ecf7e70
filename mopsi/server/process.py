"""One server process: gunicorn's threaded worker, changed so that no client can hold it up.

gunicorn gives each connection a thread that waits for the request. Here a request gets its thread
only when it has arrived whole, and uploads, which are too large for that, get only a few.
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

ARRIVAL_SECONDS = 10
"""For a whole request, unless it is an upload."""
LARGEST_HEAD, LARGEST_AWAITED_BODY = 32_768, 65_536
MOST_UPLOADS = 8
UPLOAD_SILENCE_SECONDS, UNREAD_REPLY_SECONDS = 30, 8
LINGER_SECONDS = 2
"""Closing at once, with input unread, could cost the client the end of its reply."""
GIVE_WAY_SECONDS = 0.003
MOST_PROCESSES = 256

_LENGTH = re.compile(rb"\r\ncontent-length:[ \t]*0*(\d{1,12})", re.IGNORECASE)
_SENT_IN_STEPS = re.compile(rb"\r\n(?:expect|transfer-encoding):", re.IGNORECASE)
_REFUSAL = b"HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"

_loads = (ctypes.c_int * MOST_PROCESSES).from_buffer(
    mmap.mmap(-1, ctypes.sizeof(ctypes.c_int) * MOST_PROCESSES)
)
"""How many connections each process has. All of them share this memory."""


def share_loads(master: Any, process: "ServerProcess") -> None:
    """Gives a process, before it is forked, a place among `_loads` that no other has."""
    process.place = min(set(range(MOST_PROCESSES)) - {one.place for one in master.WORKERS.values()})


class ServerProcess(ThreadWorker):  # type: ignore[misc]
    place: int

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._waiting: dict[TConn, float] = {}
        """Connections that have no thread, the oldest first, with when each is given up."""
        self._answering: set[TConn] = set()
        """Those that have a thread, or are queued for one."""
        self._uploads: set[TConn] = set()

    def init_process(self) -> None:
        for listener in self.sockets:  # Its connections inherit these.
            for option, seconds in (
                (socket.SO_RCVTIMEO, UPLOAD_SILENCE_SECONDS),
                (socket.SO_SNDTIMEO, UNREAD_REPLY_SECONDS),
            ):
                listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", seconds, 0))
        super().init_process()

    def accept(self, listener: socket.socket) -> None:
        """A client keeps its connection, so a process that took most would leave cores idle."""
        if self._load > min(_loads[: self.cfg.workers]):
            time.sleep(GIVE_WAY_SECONDS)
        super().accept(listener)
        if self.nr_conns >= self.worker_connections and self._waiting:
            self._drop(next(iter(self._waiting)))

    @property
    def _load(self) -> int:
        return int(self.nr_conns) - len(self._waiting)

    def enqueue_req(self, conn: TConn) -> None:
        """Called when a connection is new, or has begun another request."""
        conn.init()
        conn.sock.setblocking(False)
        if not self._receive(conn):
            self._wait(conn, ARRIVAL_SECONDS, self._receive)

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
        """Called after each round of events."""
        now = time.monotonic()
        for conn in [one for one, end in self._waiting.items() if end < now or not self.alive]:
            self._drop(conn)
        if len(self._answering) > self.cfg.threads:
            self._cut_off_slow_readers()
        _loads[self.place] = self._load

    def _cut_off_slow_readers(self) -> None:
        """Their threads are needed. Such a client has left no room for more of its reply."""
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
        """Takes in what has come, and tells whether the waiting is over."""
        unread = conn.parser.unreader
        chunk = _available(conn)
        data = (unread.take_buffered() + (chunk or b"")).lstrip(b"\r\n")
        unread.unread(data)
        head, end_of_head, body = data.partition(b"\r\n\r\n")
        length = int(given[1]) if (given := _LENGTH.search(head)) else 0
        is_upload = length > LARGEST_AWAITED_BODY or _SENT_IN_STEPS.search(head)
        if len(head) > LARGEST_HEAD:
            self._hang_up(conn, b"431 Request Header Fields Too Large")
        elif end_of_head and is_upload and len(self._uploads) >= MOST_UPLOADS:
            self._hang_up(conn, b"503 Service Unavailable\r\nRetry-After: 10")
        elif end_of_head and (is_upload or len(body) >= length):
            if is_upload:
                self._uploads.add(conn)
            self._stop_waiting(conn)
            self._answering.add(conn)
            super().enqueue_req(conn)
        elif chunk == b"":
            self._drop(conn)
        else:
            return False
        return True

    def _hang_up(self, conn: TConn, status: bytes = b"") -> None:
        """gunicorn would wait for the client's goodbye in the thread that accepts all others."""
        self._stop_waiting(conn)
        try:
            conn.sock.setblocking(False)
            if status:
                conn.sock.send(_REFUSAL % status)
            conn.sock.shutdown(socket.SHUT_WR)
        except OSError:
            self._drop(conn)
        else:
            self._wait(conn, LINGER_SECONDS, self._discard_input)

    def _discard_input(self, conn: TConn) -> None:
        if _available(conn) == b"":
            self._drop(conn)

    def _wait(self, conn: TConn, seconds: float, on_input: Callable[[TConn], object]) -> None:
        def if_still_waiting(_socket: socket.socket) -> None:
            if conn in self._waiting:
                on_input(conn)

        self._waiting[conn] = time.monotonic() + seconds
        self.poller.register(conn.sock, selectors.EVENT_READ, if_still_waiting)

    def _stop_waiting(self, conn: TConn) -> None:
        if self._waiting.pop(conn, None):
            self.poller.unregister(conn.sock)

    def _drop(self, conn: TConn) -> None:
        self._stop_waiting(conn)
        self.nr_conns -= 1
        with suppress(OSError):
            conn.close()


def _available(conn: TConn) -> bytes | None:
    """None if nothing has come, and empty if nothing more will."""
    try:
        return bytes(conn.sock.recv(LARGEST_AWAITED_BODY))
    except BlockingIOError:
        return None
    except OSError:
        return b""

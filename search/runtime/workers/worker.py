"""One worker: it takes a task from each channel that it is handed, and replies on the same."""

import gc
import os
import pickle
import signal
import socket
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from search.runtime.processes import prefer_killing_this_process
from search.runtime.workers.limits import Limits, OverLimitError

MAX_GROWTH_MEGABYTES = 100
"""Freed memory seldom goes back to the system, so a worker that has needed more than this ends."""
OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""A page makes thousands of objects that go when it does. Python would look at them every 700."""
OOM_SCORE = 1000
READY = b"."

_LIMITS = struct.Struct("ff")
_MEGABYTE = 2**20

if sys.platform != "win32":
    import resource


def send_channel(connection: socket.socket, channel: socket.socket, limits: Limits) -> None:
    socket.send_fds(connection, [_LIMITS.pack(*limits)], [channel.fileno()])


def receive_channel(connection: socket.socket) -> tuple[socket.socket, Limits] | None:
    message, descriptors, _, _ = socket.recv_fds(connection, _LIMITS.size, 1)
    if not descriptors:
        return None
    return socket.socket(fileno=descriptors[0]), Limits(*_LIMITS.unpack(message))


def error_reply(error: Exception) -> bytes:
    return pickle.dumps((None, error))


def work(control: socket.socket) -> None:
    """Runs tasks until the supervisor disconnects, or this process has grown too much."""
    gc.freeze()  # A collection would write to all that is shared with the parent, and copy it.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    prefer_killing_this_process(OOM_SCORE)
    max_megabytes = _peak_megabytes() + MAX_GROWTH_MEGABYTES
    with suppress(ConnectionError):
        while handed := receive_channel(control):
            _run_task(*handed)
            if _peak_megabytes() > max_megabytes:
                return
            control.send(READY)


def _run_task(channel: socket.socket, limits: Limits) -> None:
    with channel, suppress(OSError, EOFError, pickle.UnpicklingError):  # The caller has left.
        with channel.makefile("rb") as incoming:
            function, argument = pickle.load(incoming)
        try:
            with _limited(limits):
                reply = pickle.dumps((function(argument), None))
        except MemoryError:
            reply = error_reply(OverLimitError("It needs too much memory."))
        except RecursionError:
            reply = error_reply(OverLimitError("It is nested too deeply."))
        except Exception as error:
            reply = error_reply(_picklable(error))
        channel.sendall(reply)
        channel.shutdown(socket.SHUT_WR)


@contextmanager
def _limited(limits: Limits) -> Iterator[None]:
    """Limits CPU time and memory. The timer's signal ends the process even inside C code."""
    before, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    if sys.platform == "linux":
        held = int(Path("/proc/self/statm").read_text().split()[5]) * os.sysconf("SC_PAGE_SIZE")
        allowed = held + int(limits.megabytes * _MEGABYTE)
        if before == resource.RLIM_INFINITY or allowed < before:
            resource.setrlimit(resource.RLIMIT_DATA, (allowed, ceiling))
    signal.setitimer(signal.ITIMER_PROF, limits.seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_DATA, (before, ceiling))


def _picklable(error: Exception) -> Exception:
    """Returns the error, or a plain one with its name if it cannot be sent to the caller."""
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:  # Each library's errors refuse in their own way.
        return RuntimeError(type(error).__name__)
    return error


def _peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / _MEGABYTE

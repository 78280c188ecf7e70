"""Forks workers as tasks come, ends those that idle, and kills those that are stuck.

It has a process to itself, because only a process without threads forks safely.
"""

import ctypes
import mmap
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from search.runtime.processes import fork, wait_for_end
from search.runtime.workers.limits import DEFAULT_LIMITS, Limits, OverLimitError
from search.runtime.workers.worker import READY, error_reply, receive_channel, send_channel, work

MAX_IDLE_SECONDS = 10
"""A worker holds some tens of megabytes, and a new one starts in hundredths of a second."""
SLOW_SECONDS = 0.5
"""When all the workers have been on their tasks this long, a spare one takes those that wait."""
POLL_SECONDS = 0.25
MAX_PREPARE_SECONDS = 120
"""This is enough for the first call of `prepare` on a slow machine."""
STUCK_SHARE = 0.2
"""A worker is reported as stuck after this share of the time at which it would be killed."""


class SharedStatus(ctypes.Structure):
    """The supervisor's counters, in memory that is shared with processes forked afterwards."""

    _fields_ = (
        ("heartbeat_at", ctypes.c_double),
        ("running", ctypes.c_int),
        ("stuck", ctypes.c_int),
        ("over_limit", ctypes.c_int),
        ("lost", ctypes.c_int),
        ("stopped_at", ctypes.c_double),
    )

    @classmethod
    def shared(cls) -> "SharedStatus":
        return cls.from_buffer(mmap.mmap(-1, ctypes.sizeof(cls)))


@dataclass(eq=False)
class _Worker:
    pid: int
    control: socket.socket
    since: float
    """It is when the worker took its task, or finished its last one."""
    channel: socket.socket | None = None
    limits: Limits = DEFAULT_LIMITS


@dataclass
class Supervisor:
    queue: socket.socket
    status: SharedStatus
    size: int
    timeout_factor: float
    """A worker is killed when it has been on a task for this many times the task's CPU limit."""
    prepare: Callable[[], object]
    """Loads what the workers are to share. It is called before each is forked."""

    def run(self) -> None:
        self._workers: list[_Worker] = []
        parent = os.getppid()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        try:
            while os.getppid() == parent:
                self._poll()
                self._check_workers()
        finally:
            for worker in self._workers:
                with suppress(ProcessLookupError):
                    os.kill(worker.pid, signal.SIGKILL)
                wait_for_end(worker.pid)

    def _poll(self) -> None:
        watched = select.poll()
        for worker in self._workers:
            watched.register(worker.control, select.POLLIN)
        if self._has_room():
            watched.register(self.queue, select.POLLIN)
        readable = dict(watched.poll(POLL_SECONDS * 1000))
        for worker in list(self._workers):
            if worker.control.fileno() in readable:
                self._read_message(worker)
        if self.queue.fileno() in readable:
            task = receive_channel(self.queue)
            if task:
                self._assign(*task)

    def _has_room(self) -> bool:
        starts = [worker.since for worker in self._workers if worker.channel]
        if len(starts) == self.size:
            return time.monotonic() - max(starts) > SLOW_SECONDS
        return len(starts) < self.size

    def _read_message(self, worker: _Worker) -> None:
        with suppress(ConnectionError):
            if worker.control.recv(1) == READY and worker.channel:
                worker.channel.close()
                worker.channel, worker.since = None, time.monotonic()
                return
        self._remove(worker, wait_for_end(worker.pid) or 0)

    def _assign(self, channel: socket.socket, limits: Limits) -> None:
        try:
            if not _is_abandoned(channel):
                idle = (worker for worker in self._workers if not worker.channel)
                worker = next(idle, None) or self._start_worker(channel)
                send_channel(worker.control, channel, limits)
                worker.channel, worker.limits, worker.since = channel, limits, time.monotonic()
                return
        except OSError:  # The worker has just died, or none can be forked. The caller asks again.
            pass
        channel.close()

    def _start_worker(self, channel: socket.socket) -> _Worker:
        self.status.heartbeat_at = time.monotonic() + MAX_PREPARE_SECONDS
        with suppress(Exception):  # The task will meet the same fault, and report it.
            self.prepare()
        ours, theirs = socket.socketpair()

        def begin() -> None:
            for inherited in (self.queue, ours, channel):
                inherited.close()
            for other in self._workers:
                other.control.close()
                if other.channel:
                    other.channel.close()
            work(theirs)

        with theirs:
            self._workers.append(_Worker(fork(begin), ours, time.monotonic()))
        return self._workers[-1]

    def _check_workers(self) -> None:
        """Removes dead workers, kills stuck ones, dismisses idle ones, and updates the status."""
        now = time.monotonic()
        stuck = 0
        for worker in list(self._workers):
            elapsed = now - worker.since
            timeout = worker.limits.seconds * self.timeout_factor
            end_signal = wait_for_end(worker.pid, at_once=True)
            if end_signal is not None:
                self._remove(worker, end_signal)
            elif worker.channel:
                if elapsed > timeout * STUCK_SHARE:
                    stuck += 1
                if elapsed > timeout:
                    os.kill(worker.pid, signal.SIGKILL)
            elif elapsed > MAX_IDLE_SECONDS:
                worker.control.shutdown(socket.SHUT_RDWR)
        self.status.heartbeat_at = now
        self.status.running = len(self._workers)
        self.status.stuck = stuck

    def _remove(self, worker: _Worker, end_signal: int) -> None:
        """Forgets a worker that has ended, and tells its caller if the file was to blame."""
        self._workers.remove(worker)
        worker.control.close()
        reason = _over_limit_reason(end_signal, worker.limits) if worker.channel else None
        if end_signal:
            if reason:
                self.status.over_limit += 1
            else:
                self.status.lost += 1
            self.status.stopped_at = time.monotonic()
        if worker.channel:
            with worker.channel, suppress(OSError):
                if reason:
                    worker.channel.send(error_reply(OverLimitError(reason)), socket.MSG_DONTWAIT)


def _over_limit_reason(end_signal: int, limits: Limits) -> str | None:
    if end_signal == signal.SIGPROF:
        return f"It takes more than {limits.seconds:g} seconds to read."
    if end_signal in (signal.SIGABRT, signal.SIGBUS, signal.SIGSEGV, signal.SIGTRAP):
        return "It is damaged, or needs too much memory."
    return None


def _is_abandoned(channel: socket.socket) -> bool:
    watched = select.poll()
    watched.register(channel, select.POLLHUP)
    return bool(watched.poll(0))

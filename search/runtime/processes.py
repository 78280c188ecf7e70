"""Child processes that share their parent's memory, end with it, and are replaced if they stop."""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

CAN_FORK = sys.platform != "win32"
MIN_RESTART_SECONDS = 1
"""A child that dies at once is restarted no more often than this."""


def fork(work: Callable[[], object]) -> int:
    """Starts a process that does the work and then ends, and returns its id."""
    pid = os.fork()
    if pid:
        return pid
    try:
        for number in (signal.SIGCHLD, signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C for all.
        work()
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def wait_for_end(pid: int, at_once: bool = False) -> int | None:
    """Waits for a child to end, and returns the signal that ended it, or 0.

    With `at_once` it does not wait, and returns None if the child still runs.
    A suspended child is killed, because it would hold on to its work for ever.
    """
    options = os.WUNTRACED
    if at_once:
        options |= os.WNOHANG
    try:
        found, status = os.waitpid(pid, options)
    except ChildProcessError:  # gunicorn waits for any child.
        return 0
    if not found:
        return None
    if os.WIFSTOPPED(status):
        os.kill(pid, signal.SIGKILL)
        wait_for_end(pid)
        return os.WSTOPSIG(status)
    return max(0, -os.waitstatus_to_exitcode(status))


def prefer_killing_this_process(score: int) -> None:
    """Asks Linux to kill it when memory runs out. Those with the highest score, 1000, go first."""
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text(str(score))


def end_with_parent(parent: int | None = None) -> None:
    """A process that is slow to start needs its parent's id, since that may have ended already."""
    parent = parent or os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, name="parent", daemon=True).start()


class Child:
    """A restartable child process. Its methods do nothing outside the process that made it."""

    def __init__(self, work: Callable[[], object]) -> None:
        self._work = work
        self._owner = os.getpid()
        self._pid: int | None = None
        self._next_start = 0.0
        self._lock = threading.Lock()

    def keep_running(self) -> None:
        if os.getpid() == self._owner:
            with self._lock:
                if self._running_pid() is None and time.monotonic() >= self._next_start:
                    self._next_start = time.monotonic() + MIN_RESTART_SECONDS
                    self._pid = fork(self._work)

    def stop(self, signal_number: int) -> None:
        """Sends the signal, and waits for the child to end."""
        if os.getpid() != self._owner:
            return
        with self._lock:
            pid = self._running_pid()
            if pid:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal_number)
                wait_for_end(pid)
            self._pid = None

    def _running_pid(self) -> int | None:
        if self._pid and wait_for_end(self._pid, at_once=True) is not None:
            self._pid = None
        return self._pid

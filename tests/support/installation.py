"""Mopsi as its operator runs it, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import requests

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, str(ROOT / "manage.py")]


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path


class Installation:
    """A data folder and its settings. It is offline, but may fetch pages from loopback."""

    def __init__(self, home: Path, **settings: str) -> None:
        self.home = home
        self.command = COMMAND
        self.settings = {
            "MOPSI_HOME": str(home),
            "MOPSI_OFFLINE": "1",
            "MOPSI_RATE_LIMIT": "0",
            "MOPSI_ALLOW_NETWORKS": "127.0.0.0/8",
        } | settings

    @property
    def environment(self) -> dict[str, str]:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("MOPSI_")}
        return inherited | self.settings

    def stop_clock(self, moment: datetime) -> None:
        """Makes later commands and servers take it to be that moment."""
        self.command = [sys.executable, "-m", "tests.support.stopped_clock", moment.isoformat()]
        self.settings["PYTHONPATH"] = str(ROOT)

    def run(self, *arguments: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = [*self.command, *map(str, arguments)]
        result = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert result.returncode == 0 or not check, result.stderr
        return result

    def start(self, *arguments: object, **options: object) -> subprocess.Popen:
        """Starts a command in a process group of its own, so that all of it can be killed."""
        command = [*self.command, *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, start_new_session=True, **options)

    @contextmanager
    def serve(self, *arguments: object) -> Iterator[Server]:
        port = free_port()
        log = self.home.with_name(f"serve-{port}.log")
        with log.open("w") as output:
            process = self.start("serve", "--port", port, *arguments, stdout=output, stderr=output)
        server = Server(f"http://127.0.0.1:{port}", process, log)
        try:
            _wait_until_healthy(server)
            yield server
        finally:
            kill(process)


def kill(process: subprocess.Popen) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def processes_of(process: subprocess.Popen) -> list[int]:
    """It and its descendants, as Linux lists them."""
    found = [process.pid]
    for pid in found:
        with suppress(OSError):  # It has just ended.
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                found += map(int, children.read_text().split())
    return found


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _wait_until_healthy(server: Server, patience: float = 120) -> None:
    end = time.monotonic() + patience
    while server.process.poll() is None and time.monotonic() < end:
        with suppress(requests.RequestException):
            if requests.get(f"{server.url}/healthz", timeout=patience).ok:
                return
        time.sleep(0.1)
    raise AssertionError(f"The server did not start:\n{server.log.read_text()}")

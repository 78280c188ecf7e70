"""Answers on the server's port while the stored data is upgraded, which may take minutes."""

import json
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from django.conf import settings
from django.utils.html import format_html

from search.api.errors import API_PATHS
from search.runtime.upgrade_progress import following_upgrade

RETRY_SECONDS = 5
MAX_REQUEST_SECONDS = 5
POLL_SECONDS = 0.1

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="{seconds}">
<title>Mopsi is being upgraded</title>
<body style="font: 1rem/1.5 system-ui; max-width: 30rem; margin: 20vh auto; padding: 1rem">
<h1>Mopsi is being upgraded</h1>
<p><label>{progress}<br><progress style="width: 100%" max="100" {value}></progress></label>
<p>This page goes on by itself when Mopsi is ready.
"""

logger = logging.getLogger(__name__)


@contextmanager
def answering_during_upgrade(listener: socket.socket) -> Iterator[None]:
    """Answers with 503 once an upgrade reports. At an ordinary start, requests wait their turn."""
    server = _Server(listener)
    try:
        with following_upgrade(server.report):
            yield
    finally:
        server.stop()


class _Server(ThreadingHTTPServer):
    def __init__(self, listener: socket.socket) -> None:
        super().__init__(listener.getsockname()[:2], _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.stage = ""
        self.percent: int | None = None
        self._thread = threading.Thread(target=self.serve_forever, args=[POLL_SECONDS], daemon=True)

    def report(self, stage: str, done: int, total: int | None) -> None:
        self.stage = stage
        self.percent = 100 * done // total if total else None
        if not self._thread.is_alive():
            self._thread.start()
            logger.warning("Upgrading the stored data. Until that is done, requests get 503.")

    def stop(self) -> None:
        """Leaves the listener open, so that no connection is refused before Mopsi takes over."""
        if self._thread.is_alive():
            self.shutdown()
            self._thread.join()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Keeps the addresses of the clients that hang up out of the log."""


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = MAX_REQUEST_SECONDS

    def _answer(self) -> None:
        content_type, text = self._content()
        body = text.encode()
        self.send_response_only(HTTPStatus.SERVICE_UNAVAILABLE)
        self.send_header("Retry-After", str(RETRY_SECONDS))
        self.send_header("Cache-Control", "no-store")
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self._allow_origin()
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _answer  # noqa: N815

    def _content(self) -> tuple[str, str]:
        stage, percent = self.server.stage, self.server.percent
        progress = stage
        value = ""
        if percent is not None:
            progress = f"{stage}: {percent} %"
            value = f"value={percent}"
        if self.path.partition("?")[0] == "/healthz":
            health = {"status": "upgrading", "stage": stage, "percent": percent}
            return "application/json", json.dumps(health)
        if self.path.startswith(API_PATHS) or "text/html" not in self.headers.get("Accept", ""):
            error = {"message": f"Mopsi is being upgraded. {progress}.", "parameter": None}
            return "application/json", json.dumps(error)
        page = format_html(_PAGE, seconds=RETRY_SECONDS, progress=progress, value=value)
        return "text/html; charset=utf-8", page

    def _allow_origin(self) -> None:
        """Lets the map clients that may use the API read why it does not answer."""
        for allowed in settings.MOPSI_CORS_ORIGINS:
            if allowed in ("*", self.headers.get("Origin")):
                self.send_header("Access-Control-Allow-Origin", allowed)
                self.send_header("Access-Control-Expose-Headers", "Retry-After")
                return

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, since a request holds someone's words and position."""

"""Web sites on loopback, for tests and benchmarks."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Reply:
    body: str | bytes = b""
    content_type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class Site:
    """Serves `pages`: by path, some HTML, a Reply, or a function of the request handler.

    A function returns a Reply, or None when it has written to the socket itself. Every answer
    waits `delay` seconds first. `requests` keeps the handlers, with their path, query and headers.
    """

    def __init__(self, pages: dict | None = None, delay: float = 0, host: str = "127.0.0.1"):
        self.pages = pages or {}
        self.delay = delay
        self.requests = []
        self.closing = threading.Event()
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        self.url = f"http://{host}:{self._server.server_port}"

    @property
    def paths(self) -> list[str]:
        return [urlsplit(request.path).path for request in self.requests]

    def __enter__(self) -> "Site":
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        self.query = dict(parse_qsl(urlsplit(self.path).query))
        site.requests.append(self)
        if site.closing.wait(site.delay):
            return
        with suppress(ConnectionError):
            reply = site.pages.get(urlsplit(self.path).path, Reply(status=404))
            reply = reply(self) if callable(reply) else reply
            if reply is not None:
                self.send(reply if isinstance(reply, Reply) else Reply(reply))

    def do_HEAD(self):
        self.do_GET()

    def send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        headers = {"Content-Type": reply.content_type, "Content-Length": str(len(body))}
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass

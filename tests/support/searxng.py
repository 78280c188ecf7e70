"""SearXNG on loopback: a stand-in that keeps its contract, and the real one."""

import json
import os
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from tests.support.installation import free_port, kill
from tests.support.sites import Reply, Site
from tests.support.waiting import wait_until

SEARXNG_PYTHON = os.environ.get("SEARXNG_PYTHON")
"""The interpreter of an environment in which SearXNG is installed."""


class Searxng(Site):
    """Answers every query with `results`: addresses, or results as SearXNG writes them.

    `results` may also be a function of the query. `failed` lists [engine, reason] pairs, and
    `reply` replaces the whole answer. All three can be changed while it runs.
    """

    def __init__(self, results=(), *, failed=(), reply: Reply | None = None, delay: float = 0):
        super().__init__({"/search": self._search, "/healthz": Reply("OK", "text/plain")}, delay)
        self.results = results
        self.failed = failed
        self.reply = reply

    @property
    def queries(self) -> list[str]:
        return [request.query["q"] for request in self.requests if "q" in request.query]

    def _search(self, request):
        query = request.query.get("q", "")
        if self.reply:
            return self.reply
        if request.query.get("format") != "json":
            return Reply("<!doctype html><title>SearXNG</title>")
        if not query:
            return json_reply({"error": "No query"}, 400)
        if any(word.startswith("!!") for word in query.split()):
            return Reply(status=302, headers={"Location": f"{self.url}/elsewhere"})
        results = self.results(query) if callable(self.results) else self.results
        return json_reply(
            {
                "query": query,
                "results": [_result(each) if isinstance(each, str) else each for each in results],
                "unresponsive_engines": list(self.failed),
            }
            | {key: [] for key in ("answers", "corrections", "infoboxes", "suggestions")}
        )


@contextmanager
def real_searxng(folder: Path, engine_url: str):
    """Gives its address. Its only engine is at `engine_url`, and it has no plug-ins."""
    port = free_port()
    engine = {
        "name": "loopback",
        "engine": "json_engine",
        "categories": "general",
        "enable_http": True,
        "search_url": engine_url + "/search?format=json&q={query}&language={lang}",
        "results_query": "results",
    } | {f"{name}_query": name for name in ("url", "title", "content")}
    settings = {
        "use_default_settings": {"engines": {"keep_only": []}},
        "server": {"secret_key": "for a test", "port": port, "bind_address": "127.0.0.1"},
        "search": {"formats": ["html", "json"]},
        "plugins": {},
        "engines": [engine],
    }
    (path := folder / "settings.yml").write_text(json.dumps(settings))
    process = subprocess.Popen(
        [SEARXNG_PYTHON, "-m", "searx.webapp"],
        env={"PATH": os.defpath, "SEARXNG_SETTINGS_PATH": str(path), "TMPDIR": str(folder)},
        start_new_session=True,
    )
    url = f"http://127.0.0.1:{port}"

    def is_up():
        assert process.poll() is None
        with suppress(requests.ConnectionError):
            return requests.get(f"{url}/healthz", timeout=30).ok

    try:
        wait_until(is_up)
        yield url
    finally:
        kill(process)


def json_reply(data, status: int = 200, headers: dict[str, str] | None = None) -> Reply:
    return Reply(json.dumps(data), "application/json", status, headers or {})


def _result(url: str) -> dict:
    return {"url": url, "title": "", "content": "", "engine": "duckduckgo", "publishedDate": None}

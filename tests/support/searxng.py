"""A stand-in for SearXNG on loopback, which keeps the real one's contract."""

import json

from tests.support.sites import Reply, Site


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


def json_reply(data, status: int = 200, headers: dict[str, str] | None = None) -> Reply:
    return Reply(json.dumps(data), "application/json", status, headers or {})


def _result(url: str) -> dict:
    return {"url": url, "title": "", "content": "", "engine": "duckduckgo", "publishedDate": None}

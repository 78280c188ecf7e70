"""The search engines behind the real ddgs library, of which only the HTTP client is replaced."""

import threading
from dataclasses import dataclass, field
from html import escape
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import primp

from search.providers import Hit
from search.providers.ddgs import DdgsProvider
from search.providers.ddgs_engines import engine_names

ENGINES = engine_names()

# Yahoo's markup suits the library's older selectors and its newer ones.
_RESULT = {
    "duckduckgo": '<div class="result__body"><h2>{title}</h2><a href="{url}">{snippet}</a></div>',
    "brave": """<div data-type="web"><a href="{url}"><div class="title">{title}</div></a>
        <div class="snippet"><div class="content">{snippet}</div></div><div></div></div>""",
    "startpage": '<div class="result css-1"><a href="{url}"><h2>{title}</h2></a><p>{snippet}</div>',
    "mojeek": """<ul class="results-standard"><li><h2><a href="{url}">{title}</a></h2>
        <p class="s">{snippet}</p></li></ul>""",
    "yahoo": """<div class="relsrch"><div class="compTitle">
        <a href="https://r.search.yahoo.com/_ylt=A/RU={wrapped}/RK=2/RS=B"><h3>{title}</h3></a></div>
        <div class="compText">{snippet}</div></div>""",
}
# A later release of the library may enable an engine that has no result page here.
KNOWN_ENGINES = [name for name in ENGINES if name in _RESULT]


@dataclass
class Engine:
    name: str
    hits: list = field(default_factory=list)
    """Hits, or addresses."""
    delay: float = 0
    status: int = 200
    html: str | None = None
    error: Exception | None = None
    asked: list[dict] = field(default_factory=list)

    def result_page(self, method: str) -> str:
        hits = [Hit(hit, "", "") if isinstance(hit, str) else hit for hit in self.hits]
        results = []
        for hit in hits:
            url, wrapped = hit.url, quote(hit.url, safe="")
            if self.name == "duckduckgo" and method == "GET":
                url = f"//duckduckgo.com/l/?uddg={wrapped}&rut=0a1b"
            fields = {"title": escape(hit.title), "snippet": escape(hit.snippet)}
            markup = _RESULT.get(self.name, "")
            results.append(markup.format(url=escape(url), wrapped=wrapped, **fields))
        return self.html or f"<html><body>{''.join(results)}</body></html>"


class Engines(dict):
    """By name. Each finds nothing until it is told otherwise."""

    def __init__(self, monkeypatch):
        super().__init__({name: Engine(name) for name in ENGINES})
        self.closing = threading.Event()
        monkeypatch.setattr(primp, "Client", lambda timeout, **_: _Client(self, timeout))
        monkeypatch.setattr(DdgsProvider, "works_offline", True)

    def set_all(self, **behaviour):
        for engine in self.values():
            vars(engine).update(behaviour)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closing.set()


@dataclass
class _Client:
    engines: Engines
    timeout: float

    def request(self, method, url, params=None, data=None, **_):
        engine = self.engines[urlsplit(url).hostname.split(".")[-2]]
        if not (sent := params or data):  # Startpage's front page, for a token.
            return _response(200, "<html></html>")
        engine.asked.append(sent)
        self.engines.closing.wait(min(engine.delay, self.timeout))
        if engine.delay > self.timeout:
            raise primp.TimeoutError(f"timed out: {sent}")
        if engine.error:
            raise engine.error
        return _response(engine.status, engine.result_page(method))

    def headers_update(self, headers):
        pass

    def set_cookies(self, url, cookies):
        pass


def _response(status, text):
    return SimpleNamespace(status_code=status, text=text, content=text.encode())

"""Measures what a crawl lets a search find, and how fast it goes.

Usage: python -m benchmarks.crawl finding DATA_FOLDER [--errors]
       python -m benchmarks.crawl speed DATA_FOLDER [SITES]
"""

import json
import os
import re
import sqlite3
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from xml.sax.saxutils import quoteattr

from benchmarks.scratch import scratch_home
from extractors.html.urls import site_of
from tests.support.installation import Installation

RADIUS_M = 25_000
PATHS = ("/", "/services", "/prices", "/contact", "/about")
NAVIGATION = "".join(f'<a href="{path}">{path[1:]}</a> ' for path in PATHS).encode()


class Business(NamedTuple):
    name: str
    lat: float
    lon: float
    url: str


def write_map(path: Path, businesses: Iterable[Business]) -> Path:
    """Writes each business's name, position and site, with a kind that nobody searches for."""
    nodes = []
    for number, (name, lat, lon, url) in enumerate(businesses, 1):
        nodes.append(
            f'<node id="{number}" lat="{lat}" lon="{lon}"><tag k="office" v="yes"/>'
            f'<tag k="name" v={quoteattr(name)}/><tag k="website" v={quoteattr(url)}/></node>'
        )
    path.write_text(f'<osm version="0.6">{"".join(nodes)}</osm>', "utf-8")
    return path


def read_lines(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def is_on(url: str, host: str) -> bool:
    return f".{site_of(url)}".endswith(f".{host}")


def measure_finding(data: Path, show_errors: bool) -> None:
    searches = read_lines(data / "pages" / "searches.jsonl")
    labels = read_lines(data / "pages" / "business.jsonl")
    businesses = []
    for one in searches:
        pages = [label for label in labels if is_on(label["url"], one["host"])]
        # The home page, where the archive has it.
        first = min(
            pages, key=lambda label: (label["url"].rstrip("/").count("/"), len(label["url"]))
        )
        businesses.append(Business(first["names"][0], one["lat"], one["lon"], first["url"]))
    with scratch_home(MOPSI_PROVIDERS="none") as home:
        from django.core.management import call_command

        from search.pipeline import search
        from search.request import Parameters, make_request

        def is_found(one: dict[str, Any]) -> bool:
            given = Parameters(q=one["q"], lat=one["lat"], lon=one["lon"], radius=RADIUS_M, limit=3)
            results = search(make_request(given)).results
            return any(is_on(result.match.url or "", one["host"]) for result in results)

        call_command("archive", "add", str(data / "pages" / "business.warc.gz"))
        call_command(
            "gazetteer", "load", str(write_map(home.with_name("businesses.osm"), businesses))
        )
        before = sum(map(is_found, searches))
        call_command("crawl")
        found = list(map(is_found, searches))
        print(f"In the first three, of {len(searches)}: {before} before, {sum(found)} after.")
        print(f"Of the even lines {sum(found[::2])}, of the odd {sum(found[1::2])}.")
        for one, business, is_right in list(zip(searches, businesses, found, strict=True))[::2]:
            if show_errors and not is_right:  # The odd lines are kept out of tuning.
                print(f"  {one['q']}: {business.name}, {business.url}")


def real_sites(data: Path) -> list[tuple[str, list[bytes]]]:
    """Returns each business's name, and its pages with no links but those between PATHS."""
    from mopsi.management.inputs import read_sources

    names = {one["url"]: one.get("names") for one in read_lines(data / "pages" / "business.jsonl")}
    sites: dict[str, list[bytes]] = defaultdict(list)
    for source in read_sources([data / "pages" / "business.warc.gz"]):
        named = names.get(source.url)
        if named:
            body = re.sub(
                rb"(?i)<(?:base|i?frame)\b[^>]*>|http-equiv=.?refresh", b"", source.document.body
            )
            sites[named[0]].append(re.sub(rb"(?i)href=", b'href="#" lang=', body) + NAVIGATION)
    return list(sites.items())


def serve(sites: list[tuple[str, list[bytes]]], count: int) -> tuple[list[Business], list[str]]:
    """Starts a server for each site. Returns the businesses, and a list that logs page requests."""
    requested: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            pages = pages_of[self.server]
            status, body = 404, b""
            if self.path in PATHS:
                status, body = 200, pages[PATHS.index(self.path) % len(pages)]
                requested.append(self.path)
            self.send_response(status)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: Any) -> None:
            pass

    businesses, pages_of = [], dict[object, list[bytes]]()
    for number in range(count):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        name, pages_of[server] = sites[number % len(sites)]
        threading.Thread(target=server.serve_forever, args=(3600,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        businesses.append(Business(name, 41.8 + number // 40 / 200, -87.8 + number % 40 / 200, url))
    return businesses, requested


def measure_speed(data: Path, count: int) -> None:
    with scratch_home(), tempfile.TemporaryDirectory() as folder:
        businesses, requested = serve(real_sites(data), count)
        mopsi = Installation(Path(folder, "home"), MOPSI_PROVIDERS="none")
        mopsi.run("gazetteer", "load", write_map(Path(folder, "businesses.osm"), businesses))
        database = mopsi.home / "mopsi.sqlite3"
        size = database.stat().st_size
        for run in ("First", "Second"):
            requested.clear()
            started = time.monotonic()
            usage = os.wait4(mopsi.start("crawl").pid, 0)[2]
            seconds, cpu = time.monotonic() - started, usage.ru_utime + usage.ru_stime
            print(f"{run} run: {len(requested)} pages in {seconds:.0f} s, with {cpu:.0f} s of CPU.")
            if requested:
                print(f"  {len(requested) / seconds:.1f} pages a second,", end=" ")
                print(f"{cpu / len(requested) * 1000:.0f} ms of CPU a page.")
        with closing(sqlite3.connect(database)) as rows:
            [counted] = rows.execute("SELECT sum(size) FROM crawler_crawledsite").fetchone()
        grown = database.stat().st_size - size
        print(f"The database grew by {grown / 1e6:.0f} MB; the cap counts {counted / 1e6:.0f} MB.")


if __name__ == "__main__":
    if sys.argv[1] == "finding":
        measure_finding(Path(sys.argv[2]), "--errors" in sys.argv)
    else:
        measure_speed(Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 1000)

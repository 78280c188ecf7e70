"""Runs searches, a crawl, a load and bad pages at once, while killing the server's processes.

Usage: python -m benchmarks.soak [KILLS]

It fails if anything is lost, or if memory still grows at the end.
"""

import os
import random
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

import requests

from benchmarks.real_server import sampling_memory
from benchmarks.scratch import scratch_home
from tests.support.installation import Installation, Server, kill, processes_of
from tests.support.searxng import Searxng
from tests.support.sites import Reply, Site
from tests.support.waiting import wait_until

KILLS, SECONDS_BETWEEN_KILLS = 100, 1.5
CALM_SECONDS = 90
"""Memory is measured for this long after the kills, since each kill resets a process's."""
CRAWLED_SITES, LOADED_PLACES = 40, 10_000
MAX_MEMORY_GROWTH = 1.05
HERE = {"lat": 62.6, "lon": 29.76}
BAD_PAGES = [
    "<p " + " ".join(f"a{number}=1" for number in range(200_000)) + ">",
    "<p>" + "1 " * 900_000,
    "".join(f"<p>{number % 28 + 1} May 2026" for number in range(100_000)),
    "<div>" * 100_000,
]


class Soak:
    def __init__(self, mopsi: Installation, server: Server) -> None:
        self.mopsi, self.server = mopsi, server
        self.outcomes: Counter[str] = Counter()
        self.shown: set[str] = set()
        self.done = threading.Event()

    def search(self, words: str) -> Any:
        """Searches, and asks again if the process that had the request is killed."""
        while True:
            try:
                asked: dict[str, Any] = {"q": words, **HERE}
                reply = requests.get(f"{self.server.url}/api/v1/search", asked, timeout=60)
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                assert self.server.process.poll() is None, "The server has ended."
                self.outcomes["asked again"] += 1
            else:
                assert reply.ok, reply.text
                return reply.json()

    def search_known_places(self) -> None:
        while not self.done.wait(0.05):
            assert self.search("cafe")["features"]
            self.outcomes["searches of known places"] += 1

    def search_the_web(self) -> None:
        for number in count():
            if self.done.wait(0.2):
                return
            word = word_for(number)
            answer = self.search(word)
            names = {feature["properties"]["name"] for feature in answer["features"]}
            found = names & {word.title()}
            assert found or not answer["complete"], f"{word} was lost without a word."
            if answer["complete"]:
                self.shown |= found
            outcome = "found" if found else "said to be partial"
            self.outcomes[f"web searches, {outcome}"] += 1

    def kill_processes(self, kills: int, crawl: subprocess.Popen[bytes]) -> None:
        rng = random.Random(1)
        while self.outcomes["kills"] < kills:
            time.sleep(SECONDS_BETWEEN_KILLS)
            victims = processes_of(self.server.process)[1:] + processes_of(crawl)[1:]
            with suppress(ProcessLookupError):
                os.kill(rng.choice(victims), signal.SIGKILL)
                self.outcomes["kills"] += 1

    def rows(self, query: str) -> list[Any]:
        with closing(sqlite3.connect(self.mopsi.home / "mopsi.sqlite3", 30)) as database:
            return [row[0] for row in database.execute(query)]

    def check_that_nothing_is_lost(self) -> None:
        wait_until(
            lambda: (
                not self.rows("SELECT 1 FROM jobs_job WHERE kind = 'load' AND state = 'running'")
            ),
            300,
        )
        names = self.rows("SELECT name FROM search_listing")
        assert sum(name.startswith("Bar ") for name in names) == LOADED_PLACES
        assert self.shown <= set(names), self.shown - set(names)
        crawled = self.rows("SELECT DISTINCT site FROM search_listing WHERE anchor != ''")
        assert len(crawled) == CRAWLED_SITES, len(crawled)
        self.mopsi.run("doctor")


def word_for(number: int) -> str:
    """Returns a shop's name that is neither a known word nor a typo of another shop's."""
    return "".join(random.Random(number).choices("bdfghjklmnprstv", k=12))


def page_of(name: str, text: str) -> str:
    return f"<title>{name}</title><h1>{name}</h1><p>{text}"


def results_for(query: str, sites: list[Site]) -> list[str]:
    word = query.split()[0]
    if word == "cafe":
        return []
    rng = random.Random(word)
    shop, other = rng.sample(sites, 2)
    shop.pages[f"/{word}"] = page_of(word.title(), "A florist.<p>Tikkakuja 7, 80100 Joensuu")
    urls = []
    if rng.random() < 0.25:
        urls.append(f"{other.url}/bad{rng.randrange(len(BAD_PAGES))}")
    urls.append(f"{shop.url}/{word}")
    return urls


def write_cafes(path: Path, sites: list[Site]) -> Path:
    nodes = []
    for number, site in enumerate(sites, 1):
        name = f"Kahvila {word_for(-number - 10**6).title()}"
        site.pages["/"] = page_of(name, "We bake cloudberry pies every morning.")
        tags = {"name": name, "amenity": "cafe", "website": site.url}
        written = "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
        at = f'lat="{HERE["lat"] + number / 1000}" lon="{HERE["lon"]}"'
        nodes.append(f'<node id="{number}" {at}>{written}</node>')
    path.write_text(f'<osm version="0.6">{"".join(nodes)}</osm>')
    return path


def main(kills: int, folder: Path, running: ExitStack) -> None:
    from tests.support.operating import Person, furnish, write_map

    bad = {f"/bad{number}": Reply(page) for number, page in enumerate(BAD_PAGES)}
    sites = []
    for number in range(1, CRAWLED_SITES + 1):
        sites.append(running.enter_context(Site(dict(bad), 0.05, f"127.0.1.{number}")))
    engine = running.enter_context(Searxng(lambda query: results_for(query, sites)))
    mopsi = furnish(Installation(folder / "home", MOPSI_SEARXNG_URL=engine.url, MOPSI_CRAWL="0"))
    mopsi.run("gazetteer", "load", write_cafes(folder / "linked.osm", sites))
    server = running.enter_context(mopsi.serve())
    soak = Soak(mopsi, server)
    Person(server, "olga").upload_map(write_map(folder / "bars.osm", "bar", LOADED_PLACES))
    crawl = mopsi.start("crawl", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    running.callback(kill, crawl)

    with ThreadPoolExecutor(2) as users, sampling_memory(server, 0.5) as samples:
        searches = [users.submit(soak.search_known_places), users.submit(soak.search_the_web)]
        try:
            soak.kill_processes(kills, crawl)
            assert crawl.wait(300) == 0
            calm_from = len(samples)
            time.sleep(CALM_SECONDS)
        finally:
            soak.done.set()
        for each in searches:
            each.result()
    print(", ".join(f"{label}: {number}" for label, number in sorted(soak.outcomes.items())))
    calm = samples[calm_from:]
    third = len(calm) // 3
    middle, last = median(calm[third : 2 * third]), median(calm[2 * third :])
    print(f"Peak {max(samples):.0f} MB. The calm's later thirds: {middle:.0f} and {last:.0f} MB.")
    soak.check_that_nothing_is_lost()
    assert last <= middle * MAX_MEMORY_GROWTH
    print("Nothing was lost, and memory levelled off.")


if __name__ == "__main__":
    with scratch_home(), tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        main(int(sys.argv[1]) if sys.argv[1:] else KILLS, Path(scratch), stack)

"""The production server, in processes of its own."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
import requests

from tests.support.events import events
from tests.support.installation import Installation, kill
from tests.support.searxng import Searxng
from tests.support.town import AT_400_M, AT_900_M, HERE, shop_page, write_addresses
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def engine():
    with Searxng() as running:
        yield running


@pytest.fixture(scope="module")
def installation(engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    settings = {"MOPSI_SEARXNG_URL": engine.url, "MOPSI_PROVIDERS": "searxng"}
    mopsi = Installation(folder / "home", MOPSI_DEADLINE="30", **settings)
    mopsi.run("gazetteer", "load", write_addresses(folder))
    return mopsi


@pytest.fixture(scope="module")
def server(installation):
    with installation.serve() as running:
        yield running


def open_stream(server, words):
    reply = requests.get(f"{server.url}/api/v1/search/stream", {"q": words, **HERE}, stream=True)
    return reply, events(reply.iter_lines(None))


def next_place(stream):
    return next(data["properties"]["name"] for name, data in stream if name == "place")


def names_for(server, words):
    found = requests.get(f"{server.url}/api/v1/search", {"q": words, **HERE}).json()["features"]
    return [feature["properties"]["name"] for feature in found]


def test_it_says_where_it_is_and_shows_the_sample_town(server):
    wait_until(lambda: server.url in server.log.read_text())
    page = requests.get(f"{server.url}/search", {"q": "pizza", "near": "Mopsiville"})
    assert "Pug’s Pizzeria" in page.text


def test_a_quick_site_is_streamed_while_a_slow_one_is_awaited(server, engine, serve_site):
    quick = serve_site({"/": shop_page("Sauna Aamu", "A sauna.", AT_400_M)}, delay=0.2)
    slow = serve_site(delay=600)
    engine.results = [slow.url, quick.url]
    started = time.monotonic()

    reply, stream = open_stream(server, "sauna")

    with reply:
        assert next_place(stream) == "Sauna Aamu"
    assert time.monotonic() - started < 10


def test_a_client_that_goes_away_stops_its_search(server, engine, serve_site):
    site = serve_site({"/": shop_page("Kukka Ilta", "A florist.", AT_900_M)}, delay=3)
    engine.results = [site.url]
    reply, _stream = open_stream(server, "florist")
    wait_until(lambda: site.requests)

    reply.close()

    time.sleep(4)
    assert site.paths == ["/robots.txt"]


def test_more_open_streams_than_threads_starve_no_one(server, engine, serve_site):
    engine.results = [serve_site(delay=600).url]
    with ExitStack() as streams, ThreadPoolExecutor(8) as clients:
        for reply, _stream in clients.map(lambda _: open_stream(server, "dentist"), range(80)):
            streams.enter_context(reply)
        assert requests.get(f"{server.url}/healthz", timeout=10).ok
        assert requests.get(f"{server.url}/api/v1/reverse", HERE, timeout=10).ok


def test_queries_and_positions_stay_out_of_the_log(server, engine):
    engine.results = ["http://unreachable.example/secretword"]
    for path in ("/search", "/api/v1/search", "/api/v1/nothing", "/api/v1/reverse"):
        for lat in ("62.12345", "92.12345"):
            requests.get(server.url + path, {"q": "secretword", "lat": lat, "lon": "29.7"})
    requests.get(f"{server.url}/search?q=secretword", headers={"Host": "other.example"})
    requests.get(f"{server.url}/search?q=secretword&{'x' * 9000}")

    assert "secretword" not in server.log.read_text()
    assert "2.12345" not in server.log.read_text()


def test_a_taken_port_is_refused_in_one_line(server, installation):
    port = server.url.rpartition(":")[2]
    refused = installation.run("serve", "--port", port, check=False)
    assert refused.returncode != 0
    assert len(refused.stderr.splitlines()) == 1
    assert f"port {port}" in refused.stderr


def test_killed_during_a_search_it_keeps_what_it_found_and_asks_again(
    installation, engine, serve_site
):
    quick = serve_site({"/": shop_page("Leipomo Aamu", "A bakery.", AT_400_M)})
    slow = serve_site({"/": shop_page("Leipomo Ilta", "A bakery.", AT_900_M)}, delay=600)
    engine.results = [quick.url, slow.url]
    with installation.serve() as first:
        reply, stream = open_stream(first, "bakery")
        with reply:
            assert next_place(stream) == "Leipomo Aamu"
            # A place is shown as soon as it is found, which may be before it is stored.
            next(data for name, data in stream if name == "progress" and data["pages_read"])
            kill(first.process)

    engine.results, slow.delay = [slow.url], 0
    with installation.serve() as second:
        assert names_for(second, "bakery") == ["Leipomo Aamu", "Leipomo Ilta"]
        second.process.send_signal(signal.SIGINT)
        assert second.process.wait(30) == 0
        assert "Traceback" not in second.log.read_text()

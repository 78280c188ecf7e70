"""No page and no client stalls a real server."""

import os
import select
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import requests

from tests.support.installation import Installation, processes_of
from tests.support.operating import ask, names
from tests.support.searxng import Searxng
from tests.support.sites import Reply
from tests.support.town import AT_400_M, shop_page, write_addresses
from tests.support.waiting import wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It needs /proc.")

TOKEN = "0123456789abcdef"
ENDLESS = "<p>This page takes for ever."
# Real pages that are that slow get mended, so one is made slow here.
PROGRAM = f"""if True:
    from extractors.page import Page
    from mopsi.cli import main
    parse = Page.parse
    def slowly(html, *arguments):
        return sum(range(10**15)) if html == {ENDLESS.encode()!r} else parse(html, *arguments)
    Page.parse = slowly
    main()
"""


@pytest.fixture(scope="module")
def engine():
    with Searxng() as running:
        yield running


@pytest.fixture(scope="module")
def installation(engine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stress")
    mopsi = Installation(
        folder / "home",
        MOPSI_SEARXNG_URL=engine.url,
        MOPSI_DEADLINE="60",
        MOPSI_WORKERS="2",
        MOPSI_OPEN_READER="1",
        MOPSI_METRICS_TOKEN=TOKEN,
        RUNTIME_DIRECTORY=str(folder),
    )
    mopsi.run("gazetteer", "load", write_addresses(folder))
    mopsi.command = [sys.executable, "-c", PROGRAM]
    return mopsi


@pytest.fixture(scope="module")
def server(installation):
    with installation.serve("--no-jobs") as running:
        yield running


@pytest.fixture
def connect(server):
    with ExitStack() as open_sockets:

        def connected(sent):
            client = open_sockets.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.settimeout(30)
            client.connect(("127.0.0.1", urlsplit(server.url).port))
            client.sendall(sent)
            return client

        yield connected


def test_endless_pages_are_given_up_and_the_operator_can_see_it(
    installation, server, engine, serve_site
):
    endless = serve_site({"/": ENDLESS})
    bakery = serve_site({"/": shop_page("Leipomo Aamu", "A bakery.", AT_400_M)}, delay=0.3)
    engine.results = [endless.url, bakery.url]
    assert requests.get(f"{server.url}/healthz").json() == {"status": "ok"}

    with ThreadPoolExecutor(1) as meanwhile:
        read = meanwhile.submit(requests.get, f"{server.url}/read", {"url": endless.url})
        assert names(ask(server, "bakery")) == ["Leipomo Aamu"]

    assert "too large" in read.result().text
    assert requests.get(f"{server.url}/healthz").json()["page_workers"]["replaced"] == 2
    metrics = requests.get(f"{server.url}/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    assert 'mopsi_page_workers_replaced_total{cause="over_limit"} 2' in metrics.text
    wait_until(lambda: "too much time" in installation.run("doctor", check=False).stdout, 60)


def test_a_robots_txt_that_takes_minutes_is_given_up_once(server, serve_site):
    rules = (
        "".join(f"User-agent: a{number}\n" for number in range(12_000)) + "Disallow: /x\n" * 9_000
    )
    site = serve_site({"/robots.txt": Reply(rules, "text/plain")})
    for _ in range(2):
        assert "too large" in requests.get(f"{server.url}/read", {"url": site.url}).text
    assert site.paths == ["/robots.txt"]


def test_the_readers_views_come_whole_from_the_workers(server, serve_site):
    hours = "<p>Tel. +358 13 123 4567<p>Mon-Fri 10-18<a href='/menu'>Pizza menu</a>"
    front = shop_page("Pizzeria Ilta", f"Our pizza.{hours}<iframe src='/side'></iframe>", AT_400_M)
    site = serve_site({"/": front, "/side": "<p>Terrace open", "/menu": "<p>Pizza Funghi"})
    for options, text in [
        ({}, "Our pizza"),
        ({"view": "page"}, "Terrace open"),
        ({"filter": "terrace"}, " open"),
        ({"filter": "pizza", "view": "site"}, "Funghi"),
    ]:
        assert text in requests.get(f"{server.url}/read", {"url": site.url, **options}).text


def test_the_search_after_a_kill_of_every_worker_is_whole(server, engine, serve_site):
    engine.results = [serve_site({"/": shop_page("Kukka Aamu", "A florist.", AT_400_M)}).url]
    ask(server, "florist")
    for pid in processes_of(server.process)[4:]:  # After the master, a supervisor and two servers.
        os.kill(pid, signal.SIGKILL)

    engine.results = [serve_site({"/": shop_page("Sauna Ilta", "A sauna.", AT_400_M)}).url]
    found = ask(server, "sauna")
    assert (names(found), found.json()["complete"]) == (["Sauna Ilta"], True)


def test_identical_searches_share_their_work_across_processes(server, engine, serve_site):
    site = serve_site({"/": shop_page("Hammas Aamu", "A dentist.", AT_400_M)}, delay=0.5)
    engine.results = [site.url]
    with ThreadPoolExecutor(12) as clients:
        replies = list(clients.map(lambda _: ask(server, "dentist"), range(12)))

    assert [names(reply) for reply in replies] == [["Hammas Aamu"]] * 12
    assert sum("dentist" in query for query in engine.queries) == 1


POST = b"POST /account/sign-in HTTP/1.1\r\nHost: localhost\r\nCookie: csrftoken=%s\r\n" % (
    b"a" * 32
)
FORM = POST + b"Content-Type: application/x-www-form-urlencoded\r\n"


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"GET /healthz HTTP/1.1\r\nHost: loc",
        b"\r\n\r\nGET /healthz HTTP/1.1\r\n",
        b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\nGET /hea",
        b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n",
        b"GET /healthz HTTP/1.1\r\n" + b"X-Filler: %s\r\n" % (b"x" * 8000) * 6,
        b"GET /static/ninja/swagger-ui-bundle.js HTTP/1.1\r\nHost: localhost\r\n\r\n" * 9,
        FORM + b"Content-Length: 100\r\n\r\nusername=",
        FORM + b"Content-Length: 1000000\r\n\r\nusername=",
    ],
    ids=[
        "nothing",
        "head",
        "blank",
        "second",
        "never closes",
        "long head",
        "never reads",
        "form",
        "upload",
    ],
)
def test_more_stalled_clients_than_threads_hold_up_no_one(server, connect, sent):
    for _ in range(200):
        connect(sent)
    for _ in range(4):
        assert requests.get(f"{server.url}/healthz", timeout=15).ok


def test_a_request_that_comes_in_pieces_is_answered(connect):
    client = connect(b"GET /healthz HTTP/1.1\r\nHo")
    for piece in (b"st: localhost\r\nContent-Length: 2\r\n\r", b"\na", b"b"):
        time.sleep(0.05)
        client.sendall(piece)
    assert client.recv(100).startswith(b"HTTP/1.1 200")


def test_requests_past_the_limits_are_refused_or_cut_off(connect):
    unfinished = connect(b"GET /healthz HTTP/1.1\r\nHo")
    long_head = connect(b"GET /healthz HTTP/1.1\r\n" + b"X-Filler: %s\r\n" % (b"x" * 8000) * 5)
    assert long_head.recv(100).startswith(b"HTTP/1.1 431")

    # Each of the two server processes takes eight uploads.
    uploads = [connect(FORM + b"Content-Length: 1000000\r\n\r\nusername=") for _ in range(17)]
    answered, _, _ = select.select(uploads, [], [], 20)
    assert answered[0].recv(100).startswith(b"HTTP/1.1 503")

    assert unfinished.recv(100) == b""

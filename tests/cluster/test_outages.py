import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg

from mopsi.operations.services import POSTGRESQL_POOL
from tests.cluster.conftest import SERVER
from tests.support.events import events
from tests.support.operating import Person, ask, names, write_map
from tests.support.town import AT_400_M, shop_page
from tests.support.waiting import wait_until

CAFES = ["Cafe 301", "Cafe 302", "Cafe 303"]


def test_with_redis_hung_or_down_searches_answer_and_jobs_wait(
    cluster, own_redis, engine, serve_site, tmp_path
):
    site = serve_site({"/": shop_page("Leipomo Aamu", "A bakery.", AT_400_M)})
    engine.results = lambda query: [site.url] if "bakery" in query else []
    cluster.settings |= {"MOPSI_RATE_LIMIT": "1000", "MOPSI_DEADLINE": "20"}
    with cluster.serve() as server:
        own_redis.process.send_signal(signal.SIGSTOP)
        assert names(ask(server, "cafe")) == CAFES
        own_redis.stop()

        found = ask(server, "bakery")
        assert (names(found), found.json()["complete"]) == (["Leipomo Aamu"], True)
        olga = Person(server, "olga")
        assert olga.upload_map(write_map(tmp_path / "bars.osm", "bar", 1)).status_code == 302
        assert "Redis" in cluster.run("doctor", check=False).stdout

        own_redis.start()
        olga.upload_map(write_map(tmp_path / "banks.osm", "bank", 2))
        wait_until(lambda: names(ask(server, "bank")) and names(ask(server, "bar")), 90)
        assert "Traceback" not in server.log.read_text()


def test_a_server_outlasts_its_database_and_shares_its_connections(
    cluster, sql, engine, serve_site
):
    [name] = sql("SELECT current_database()").fetchone()
    cluster.settings["MOPSI_DEADLINE"] = "60"
    with cluster.serve("--no-jobs") as server, psycopg.connect(SERVER, autocommit=True) as admin:
        assert names(ask(server, "cafe")) == CAFES
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        sql(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND application_name = 'mopsi'"
        )
        refused = ask(server, "pie")
        assert (refused.status_code, "cannot be reached" in refused.text) == (503, True)

        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        wait_until(lambda: ask(server, "cloudberry").ok)

        engine.results = [serve_site(delay=600).url]
        anna = Person(server, "anna")

        def open_stream(_):
            path, cookies = "/api/v1/search/stream", anna.session.cookies
            reply = ask(server, "dentist", path, cookies=cookies, stream=True)
            lines = reply.iter_lines(None)
            assert next(events(lines))[0] == "progress"
            return reply, lines

        with ExitStack() as streams, ThreadPoolExecutor(8) as clients:
            opened = list(clients.map(open_stream, range(2 * POSTGRESQL_POOL["max_size"])))
            for reply, _lines in opened:
                streams.enter_context(reply)
            assert anna.get("/account/").ok

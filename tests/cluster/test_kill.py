"""It has a file to itself because it mostly waits, for the surviving worker's round."""

from contextlib import ExitStack

import pytest
import requests
from filelock import FileLock

from tests.support.events import events
from tests.support.installation import kill
from tests.support.operating import Person, ask, names, worker, write_map
from tests.support.town import AT_400_M, AT_900_M, shop_page
from tests.support.waiting import wait_until


@pytest.mark.timeout(300)
def test_of_two_servers_and_two_workers_one_of_each_is_killed_and_no_job_is_lost(
    cluster, sql, engine, serve_site, tmp_path
):
    def count(rows):
        return sql(f"SELECT count(*) FROM {rows}").fetchone()[0]

    cluster.settings["MOPSI_DEADLINE"] = "30"
    quick = serve_site({"/": shop_page("Leipomo Aamu", "A bakery.", AT_400_M)})
    slow = serve_site({"/": shop_page("Leipomo Ilta", "A bakery.", AT_900_M)}, delay=600)
    with ExitStack() as running:
        doomed, survivor = (running.enter_context(cluster.serve("--no-jobs")) for _ in range(2))
        doomed_worker = running.enter_context(worker(cluster))
        olga = Person(doomed, "olga")
        post = olga.post_photo("Bilberry soup").headers["Location"]

        # While this is held, the first load can do everything but finish.
        with FileLock(cluster.home / "gazetteer" / "catalogue.lock"):
            olga.upload_map(write_map(tmp_path / "bars.osm", "bar", 1500))
            wait_until(lambda: count("search_listing") > 1000, 60)
            running.enter_context(worker(cluster))
            olga.upload_map(write_map(tmp_path / "banks.osm", "bank", 2))
            engine.results = [quick.url, slow.url]
            with ask(doomed, "bakery", "/api/v1/search/stream", stream=True) as reply:
                next(data for _, data in events(reply.iter_lines(None)) if data.get("pages_read"))
                kill(doomed.process)
                kill(doomed_worker)
        assert count("jobs_job WHERE kind = 'load' AND state = 'done'") == 0

        engine.results, slow.delay = [slow.url], 0
        assert names(ask(survivor, "bakery")) == ["Leipomo Aamu", "Leipomo Ilta"]
        engine.results = []
        assert requests.get(f"{survivor.url}{post}/photo.jpg").content.startswith(b"\xff\xd8")
        wait_until(lambda: count("jobs_job WHERE kind = 'load' AND state = 'done'") == 2, 120)

        assert sql("SELECT attempts FROM jobs_job WHERE kind = 'load' ORDER BY id").fetchall() == [
            (2,),
            (1,),
        ]
        assert count("search_listing WHERE name LIKE 'Bar %'") == 1500
        assert names(ask(survivor, "bank")) == ["Bank 201", "Bank 202"]
        olga.server = survivor
        assert "bars" in olga.get("/admin/gazetteer/load/").text

import os
import signal
import threading

from tests.support.crawling import NAMES, cafe_pages, write_cafes
from tests.support.installation import kill
from tests.support.operating import worker
from tests.support.waiting import wait_until


def test_workers_share_the_background_crawl_and_one_takes_over_from_another(
    cluster, sql, serve_site, tmp_path
):
    def count(rows):
        return sql(f"SELECT count(*) FROM {rows}").fetchone()[0]

    def started():
        return sum("/" in site.paths for site in sites.values())

    killed = threading.Event()
    sites = {name: serve_site(cafe_pages(name)) for name in NAMES}
    for site in sites.values():
        site.pages["/menu"] = lambda _, menu=site.pages["/menu"]: killed.wait(120) and menu
    cluster.run("gazetteer", "load", write_cafes(tmp_path / "cafes.osm", sites))

    with worker(cluster) as doomed:
        wait_until(lambda: sum("/menu" in site.paths for site in sites.values()) == 4, 90)
        # Stopped, it keeps its sites, and leaves the jobs to the other.
        os.killpg(doomed.pid, signal.SIGSTOP)
        with worker(cluster):
            wait_until(lambda: started() == len(sites), 90)
            kill(doomed)
            killed.set()
            wait_until(lambda: count("jobs_job WHERE kind = 'crawl' AND state = 'done'") == 1, 90)

    assert count("search_listing WHERE passages LIKE '%Shakshuka%'") == len(sites)
    assert [site.paths.count("/") for site in sites.values()] == [1] * len(sites)

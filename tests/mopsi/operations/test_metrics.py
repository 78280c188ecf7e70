import requests
from prometheus_client.parser import text_string_to_metric_families

from tests.support.installation import free_port
from tests.support.operating import ask, names, worker
from tests.support.town import AT_400_M, shop_page
from tests.support.waiting import wait_until

TOKEN = "0123456789abcdef"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def scrape(url):
    text = requests.get(f"{url}/metrics", headers=BEARER).text
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }


def test_they_are_off_by_default_and_else_need_the_token(client, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.MOPSI_METRICS_TOKEN = TOKEN
    for given in ("", "Bearer ", "Bearer wrong", TOKEN):
        assert client.get("/metrics", headers={"Authorization": given}).status_code == 401


def test_each_stage_provider_and_job_is_counted_but_no_search_is_named(
    furnished, engine, serve_site, tmp_path
):
    furnished.settings |= {"MOPSI_METRICS_TOKEN": TOKEN, "RUNTIME_DIRECTORY": str(tmp_path)}
    engine.results = [serve_site({"/": shop_page("Leipomo Aamu", "A bakery.", AT_400_M)}).url]
    with furnished.serve() as server:
        assert names(ask(server, "bakery")) == ["Leipomo Aamu"]
        engine.results, engine.failed = [], [["duckduckgo", "timeout"]]
        ask(server, "dentist")
        requests.get(f"{server.url}/@anna")

        # Jobs run in another process, and are counted all the same.
        wait_until(
            lambda: ("mopsi_jobs_total", "reread_datasets", "complete") in scrape(server.url), 60
        )
        counts = scrape(server.url)

    for stage in ("locate", "ask", "fetch", "understand", "store", "rank"):
        assert counts["mopsi_stage_seconds_count", stage] >= 1
    assert counts["mopsi_provider_seconds_count", "searxng"] == 2
    assert counts["mopsi_provider_replies_total", "failed", "searxng"] == 1
    assert counts["mopsi_request_seconds_count", "/api/v1/search", "200"] == 2
    assert counts["mopsi_service_up", "database"] == 1
    assert not any(word in str(counts) for word in ("bakery", "anna"))


def test_a_worker_serves_its_own(furnished, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    assert "MOPSI_METRICS_TOKEN" in furnished.run("worker", "--port", port, check=False).stderr
    furnished.settings |= {"MOPSI_METRICS_TOKEN": TOKEN, "RUNTIME_DIRECTORY": str(tmp_path)}
    with worker(furnished, "--port", port):
        wait_until(lambda: ("mopsi_jobs_total", "reread_datasets", "complete") in scrape(url))
        assert requests.get(f"{url}/metrics").status_code == 401

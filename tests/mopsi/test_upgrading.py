"""The port while the stored data is upgraded."""

import socket

import pytest
import requests

from mopsi.server.upgrading import answering_during_upgrade
from search.runtime.upgrade_progress import report_upgrade


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        yield listening


def test_browsers_clients_and_monitors_are_told_the_progress(listener, settings, capfd):
    settings.MOPSI_CORS_ORIGINS = ["https://map.example"]
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with answering_during_upgrade(listener):
        report_upgrade("Indexing places", 2, 5)
        page = requests.get(f"{url}/search?q=secretword", headers={"Accept": "text/html"})
        api = requests.post(f"{url}/api/v1/posts", headers={"Origin": "https://map.example"})
        health = requests.get(f"{url}/healthz", headers={"Origin": "https://other.example"})

    for reply in (page, api, health):
        assert (reply.status_code, reply.headers["Retry-After"]) == (503, "5")
    assert "Indexing places: 40 %" in page.text
    assert api.json()["message"] == "Mopsi is being upgraded. Indexing places: 40 %."
    assert api.headers["Access-Control-Allow-Origin"] == "https://map.example"
    assert health.json() == {"status": "upgrading", "stage": "Indexing places", "percent": 40}
    assert "Access-Control-Allow-Origin" not in health.headers
    assert "secretword" not in capfd.readouterr().err


@pytest.mark.parametrize("is_upgraded", [True, False])
def test_a_later_connection_is_left_to_the_real_server(listener, is_upgraded):
    with answering_during_upgrade(listener):
        if is_upgraded:
            report_upgrade("Indexing places", 0, None)
    listener.settimeout(10)
    with socket.create_connection(listener.getsockname()) as client:
        accepted, address = listener.accept()
        accepted.close()
        assert address == client.getsockname()

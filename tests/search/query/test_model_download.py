"""The real client of Hugging Face, against a hub on loopback."""

import pytest
from huggingface_hub import constants

from search.query.meaning.download import MODEL, fetch_model
from search.query.meaning.encoder import CONFIG, PIECES, WEIGHTS
from tests.support.sites import Reply

HEADERS = {"ETag": '"abc"', "X-Repo-Commit": "0" * 40}


@pytest.mark.parametrize(
    "fault",
    [Reply(status=503), Reply("mo", headers={"Content-Length": "5"})],
    ids=["server error", "cut connection"],
)
def test_a_passing_fault_does_not_lose_the_model(serve_site, monkeypatch, tmp_path, fault):
    faults = [fault]

    def answer(request):
        if request.command == "GET" and faults:
            return faults.pop()
        return Reply("model", headers=HEADERS)

    names = (CONFIG, PIECES, WEIGHTS)
    hub = serve_site({f"/{MODEL}/resolve/main/{name}": answer for name in names})
    template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", hub.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))

    fetch_model(tmp_path / "model")

    assert not faults
    assert [(tmp_path / "model" / name).read_text() for name in names] == ["model"] * 3

"""deploy/nginx.conf, with only its ports and paths changed, in front of two servers."""

import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import requests
from requests.adapters import HTTPAdapter

from tests.support.events import events
from tests.support.installation import free_port, kill
from tests.support.operating import Person, ask
from tests.support.town import AT_400_M, HERE, shop_page
from tests.support.waiting import wait_until

NGINX = shutil.which("nginx")
CERTIFICATE = """openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2
    -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1
    -out fullchain.pem -keyout privkey.pem"""
TOKEN = "0123456789abcdef"


@contextmanager
def nginx(folder, servers):
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    port, site = free_port(), (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
    for old, new in {
        "server 127.0.0.1:8000;": "".join(f"server {urlsplit(s.url).netloc};" for s in servers),
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/mopsi.example.org": str(folder),
        "/var/log/nginx": str(folder),
    }.items():
        assert old in site
        site = site.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ {paths}\n{site} }}"
    )
    command = [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    process = subprocess.Popen(command, start_new_session=True)
    try:
        wait_until(lambda: is_listening(port))
        yield SimpleNamespace(url=f"https://127.0.0.1:{port}")
    finally:
        kill(process)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def status_for(address, url, **headers):
    adapter = HTTPAdapter()
    adapter.init_poolmanager(1, 1, source_address=(address, 0))
    with requests.Session() as session:
        session.mount("https://", adapter)
        return session.get(url, params={"q": "cafe", **HERE}, headers=headers).status_code


@pytest.mark.skipif(not NGINX, reason="nginx is not installed.")
def test_the_documented_proxy(cluster, engine, serve_site, tmp_path, monkeypatch):
    cluster.settings |= {
        "MOPSI_HOSTS": "mopsi.example.org",
        "MOPSI_HTTPS": "1",
        "MOPSI_RATE_LIMIT": "4",
        "MOPSI_DEADLINE": "90",
        "MOPSI_METRICS_TOKEN": TOKEN,
        "RUNTIME_DIRECTORY": str(tmp_path),
    }
    with ExitStack() as running:
        servers = [running.enter_context(cluster.serve("--no-jobs")) for _ in range(2)]
        proxy = running.enter_context(nginx(tmp_path, servers))
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "fullchain.pem"))

        # The limit is each client's own, whichever server answers and whatever the client claims.
        search = f"{proxy.url}/api/v1/search"
        claims = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in range(5)]
        assert [status_for("127.0.0.2", search, **claim) for claim in claims] == [200] * 4 + [429]
        assert status_for("127.0.0.3", search) == 200

        anna = Person(proxy, "anna")
        assert anna.post_photo("Bilberry soup").status_code == 302
        assert all(cookie.secure for cookie in anna.session.cookies)
        assert "max-age" in anna.get("/").headers["Strict-Transport-Security"]

        bearer = {"Authorization": f"Bearer {TOKEN}"}
        assert requests.get(f"{proxy.url}/metrics", headers=bearer).status_code == 404
        assert requests.get(f"{servers[0].url}/metrics", headers=bearer).ok

        kill(servers[0].process)
        [soup] = ask(proxy, "bilberry").json()["features"]
        assert soup["properties"]["image"].startswith(proxy.url)

        quick = serve_site({"/": shop_page("Sauna Aamu", "A sauna.", AT_400_M)})
        engine.results = [quick.url, serve_site(delay=600).url]
        with ask(proxy, "sauna", "/api/v1/search/stream", stream=True) as reply:
            started = time.monotonic()
            place = next(data for name, data in events(reply.iter_lines(None)) if name == "place")
        assert place["properties"]["name"] == "Sauna Aamu"
        assert reply.elapsed.total_seconds() + time.monotonic() - started < 15
    assert "bilberry" not in (tmp_path / "error.log").read_text()

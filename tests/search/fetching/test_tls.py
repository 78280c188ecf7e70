import shutil
import ssl
import subprocess

import pytest

from search.fetching import Failure, client, fetch_page
from search.runtime.deadline import Deadline

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "localhost.pem"
    options = """req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2
        -subj /CN=localhost -addext subjectAltName=DNS:localhost""".split()
    key = path.with_suffix(".key")
    subprocess.run(["openssl", *options, "-out", path, "-keyout", key], check=True)
    return path


@pytest.fixture
def port(serve_site, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    server = serve_site({"/": "<p>Secure"})._server
    server.socket = context.wrap_socket(server.socket, server_side=True)
    return server.server_port


def test_an_unknown_authority_is_not_trusted(port, failure):
    assert failure(f"https://localhost:{port}/") is Failure.OTHER


def test_a_trusted_certificate_counts_only_for_its_own_name(
    port, certificate, monkeypatch, failure
):
    trusting = ssl.create_default_context(cafile=certificate)
    monkeypatch.setattr(client, "tls_context", lambda: trusting)
    assert fetch_page(f"https://localhost:{port}/", Deadline(10)).body == b"<p>Secure"
    assert failure(f"https://127.0.0.1:{port}/") is Failure.OTHER

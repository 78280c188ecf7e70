import shutil
import ssl
import subprocess

import pytest

from search.fetching import FetchError, connections, fetch_page
from search.runtime.deadline import Deadline

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")

REQUEST = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    authority = "-addext keyUsage=keyCertSign"
    host = "-addext subjectAltName=DNS:localhost"
    for name, options in {
        "root": authority,
        "intermediate": f"{authority} -CA root.pem -CAkey root.key",
        "site": f"{host} -CA intermediate.pem -CAkey intermediate.key",
        "self-signed": host,
    }.items():
        command = f"{REQUEST} -subj /CN={name} -out {name}.pem -keyout {name}.key {options}"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def serve_chain(serve_site, certificates, tmp_path, monkeypatch):
    """Serves a page with the named certificates, to a client that trusts only the root."""
    trusting = ssl.create_default_context(cafile=certificates / "root.pem")
    monkeypatch.setattr(connections, "tls_context", lambda: trusting)

    def serve(*names):
        chain = tmp_path / "chain.pem"
        chain.write_text("".join((certificates / f"{name}.pem").read_text() for name in names))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(chain, certificates / f"{names[0]}.key")
        server = serve_site({"/": "<p>Secure"})._server
        server.socket = context.wrap_socket(server.socket, server_side=True)
        return server.server_port

    return serve


def test_a_trusted_certificate_counts_only_for_its_own_name(serve_chain):
    port = serve_chain("site", "intermediate")
    assert fetch_page(f"https://localhost:{port}/", Deadline(10)).body == b"<p>Secure"
    with pytest.raises(FetchError, match="for another name"):
        fetch_page(f"https://127.0.0.1:{port}/", Deadline(10))


def test_a_missing_intermediate_is_named_and_not_forgiven(serve_chain):
    # A browser would remember the intermediate from the first site.
    fetch_page(f"https://localhost:{serve_chain('site', 'intermediate')}/", Deadline(10))
    with pytest.raises(FetchError, match="leaves out an intermediate certificate"):
        fetch_page(f"https://localhost:{serve_chain('site')}/", Deadline(10))


@pytest.mark.parametrize(
    ("chain", "cause"),
    [(["self-signed"], "self-signed"), (["site", "intermediate", "root"], "unknown authority")],
)
def test_an_unknown_authority_is_not_trusted(serve_chain, monkeypatch, chain, cause):
    monkeypatch.setattr(connections, "tls_context", connections._tls_context)
    with pytest.raises(FetchError, match=cause):
        fetch_page(f"https://localhost:{serve_chain(*chain)}/", Deadline(10))

from ipaddress import ip_network

import pytest

from mopsi.operations.middleware import TrustedProxyMiddleware

PROXY, CLIENT, CLAIMED = "10.0.0.1", "192.0.2.7", "198.51.100.9"


@pytest.fixture
def as_seen(rf, settings):
    settings.MOPSI_TRUSTED_PROXIES = [ip_network("10.0.0.0/24")]

    def seen(peer, forwarded):
        headers = {"X-Forwarded-For": forwarded, "X-Forwarded-Proto": "https"}
        request = rf.get("/", headers=headers, REMOTE_ADDR=peer)
        return TrustedProxyMiddleware(lambda request: request)(request)

    return seen


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        (PROXY, CLIENT, CLIENT),
        (PROXY, f"{CLAIMED}, {CLIENT}", CLIENT),
        (PROXY, f"{CLAIMED}, {CLIENT}:4711, 10.0.0.2", CLIENT),
        (PROXY, "[2001:db8::1]:4711", "2001:db8::1"),
        (f"::ffff:{PROXY}", CLIENT, CLIENT),
        (PROXY, f"{CLAIMED}, unknown", PROXY),
        (PROXY, "", PROXY),
        (CLIENT, CLAIMED, CLIENT),
    ],
)
def test_only_a_trusted_proxy_may_name_the_client(as_seen, peer, forwarded, client):
    assert as_seen(peer, forwarded).META["REMOTE_ADDR"] == client


def test_only_a_trusted_proxy_may_say_that_it_was_https(as_seen):
    assert as_seen(PROXY, CLIENT).is_secure()
    assert not as_seen(CLIENT, CLAIMED).is_secure()


def test_a_balancer_may_ask_for_health_by_address(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz", headers={"Host": "10.0.0.5:8000"}).json() == {"status": "ok"}
    assert client.get("/", headers={"Host": "10.0.0.5:8000"}).status_code == 400

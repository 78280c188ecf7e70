"""Offline mode is off here, so the guard is what refuses. Nothing is looked up or connected to."""

import io
import ipaddress
import socket
import threading
import time

import pytest

from search.fetching import Failure, fetch_image, fetch_page
from search.runtime.deadline import Deadline

PUBLIC = "93.184.216.34"
PAGE = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>Open"
MISSING = b"HTTP/1.0 404 Not Found\r\n\r\n"
NOT_PUBLIC = """127.0.0.1 127.8.9.1 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254
    100.64.0.1 192.0.0.192 198.18.0.1 168.63.129.16 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1
    fe80::1 fec0::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1
    2002:a00:1:: 2001::1 2001:db8::1""".split()


class Network:
    """Stands in for the resolver and for connections, which get canned answers by path."""

    def __init__(self):
        self.names = {"shop.example": [PUBLIC]}
        self.answers = {"/": PAGE}
        self.unreachable = set()
        self.looked_up = []
        self.connected = []
        self.requests = []

    def getaddrinfo(self, host, port, *args, **kwargs):
        self.looked_up.append(host)
        if host not in self.names:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        found = self.names[host]
        return [(0, 0, 0, "", (ip, port)) for ip in (found() if callable(found) else found)]

    def connect(self, address):
        self.connected.append(address)
        if address[0] in self.unreachable:
            raise ConnectionRefusedError

    def answer(self, request):
        self.requests.append(request.decode())
        return self.answers.get(request.split()[1].decode(), MISSING)


@pytest.fixture(autouse=True)
def network(monkeypatch, settings):
    network = Network()

    class Socket:
        def __init__(self, *_):
            self.sent = b""

        def connect(self, address):
            network.connect(address)

        def sendall(self, data):
            self.sent += data

        def makefile(self, *_):
            return io.BytesIO(network.answer(self.sent))

        setsockopt = settimeout = shutdown = close = lambda *_: None

    monkeypatch.setattr(socket, "getaddrinfo", network.getaddrinfo)
    monkeypatch.setattr(socket, "socket", Socket)
    settings.MOPSI_OFFLINE = False
    return network


def redirect(location):
    return f"HTTP/1.0 302 Found\r\nLocation: {location}\r\n\r\n".encode()


def test_a_public_site_is_reached_at_the_checked_address_under_its_own_name(network):
    assert fetch_page("http://shop.example/", Deadline(10)).body == b"<p>Open"
    assert set(network.connected) == {(PUBLIC, 80)}
    assert "Host: shop.example\r\n" in network.requests[-1]


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_other_addresses_are_refused_as_literals_and_behind_names(failure, network, address):
    network.names["inside.example"] = [address]
    literal = f"[{address}]" if ":" in address else address
    assert failure(f"http://{literal}/") is Failure.REFUSED_ADDRESS
    assert failure("https://inside.example/", fetch=fetch_image) is Failure.REFUSED_ADDRESS
    assert network.connected == []


@pytest.mark.parametrize("host", ["2130706433", "0x7f.1", "127.1", "0177.0.0.1", "LOCALHOST."])
def test_other_spellings_are_judged_by_what_they_resolve_to(failure, network, host):
    network.names[host] = ["127.0.0.1"]
    assert failure(f"http://{host}/") is Failure.REFUSED_ADDRESS
    assert network.connected == []


@pytest.mark.parametrize(
    "url",
    [
        "file:///etc/hostname",
        "ftp://shop.example/",
        "http://shop.example:25/",
        "http://shop.example@10.0.0.1/",
        "http://10.0.0.1\\.shop.example/",
        "http://shop.example/" + "a" * 5000,
        "http://[/",
        "",
    ],
)
def test_only_plain_web_addresses_are_fetched(failure, network, url):
    assert failure(url) is Failure.REFUSED_ADDRESS
    assert network.connected == []


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
@pytest.mark.parametrize("target", ["http://10.0.0.1/a", "http://inside.example/a"])
def test_a_redirect_is_checked_too(failure, network, path, target):
    network.names["inside.example"] = ["192.168.0.1"]
    network.answers[path] = redirect(target)
    assert failure("http://shop.example/") is Failure.REFUSED_ADDRESS
    assert set(network.connected) == {(PUBLIC, 80)}


def test_a_name_that_changes_its_address_gains_nothing(failure, network):
    answers = iter([[PUBLIC], ["10.0.0.1"]])
    network.names["shop.example"] = lambda: next(answers)
    assert failure("http://shop.example/") is Failure.REFUSED_ADDRESS
    assert network.connected == [(PUBLIC, 80)]


def test_of_several_addresses_only_the_public_ones_are_tried(network):
    network.names["shop.example"] = ["10.0.0.1", "2606:2800:220:1::1", PUBLIC]
    network.unreachable.add("2606:2800:220:1::1")
    assert fetch_page("http://shop.example/", Deadline(10)).body == b"<p>Open"
    assert {address for address, _ in network.connected} == {"2606:2800:220:1::1", PUBLIC}


def test_a_listed_network_is_allowed_on_any_port_while_it_is_listed(failure, network, settings):
    settings.MOPSI_ALLOW_NETWORKS = [ipaddress.ip_network("10.1.0.0/16")]
    assert fetch_page("http://10.1.2.3:9000/", Deadline(10)).body == b"<p>Open"
    assert failure("http://10.2.0.1/") is Failure.REFUSED_ADDRESS
    settings.MOPSI_ALLOW_NETWORKS = []
    assert failure("http://10.1.2.3:9000/") is Failure.REFUSED_ADDRESS


def test_proxies_in_the_environment_are_not_used(failure, network, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, "http://10.9.9.9:3128")
    fetch_page("http://shop.example/", Deadline(10))
    assert failure("http://10.0.0.1/") is Failure.REFUSED_ADDRESS
    assert set(network.connected) == {(PUBLIC, 80)}


def test_offline_nothing_is_looked_up_or_connected_to(failure, network, settings):
    settings.MOPSI_OFFLINE = True
    assert failure("http://shop.example/") is Failure.OFFLINE
    assert failure(f"http://{PUBLIC}/") is Failure.OFFLINE
    assert network.looked_up == network.connected == []


def test_an_unknown_name_is_not_taken_for_a_page_that_is_gone(failure):
    assert failure("http://nowhere.example/") is Failure.OTHER


def test_the_deadline_holds_against_a_slow_resolver(failure, network):
    answered = threading.Event()

    def never():
        answered.wait(20)
        raise socket.gaierror(socket.EAI_AGAIN, "slow")

    network.names["shop.example"] = never
    started = time.monotonic()
    assert failure("http://shop.example/", 0.2) is Failure.TIMEOUT
    answered.set()
    assert time.monotonic() - started < 3

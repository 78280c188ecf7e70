"""One search in Safari's engine, through WebKitGTK's WebDriver on a virtual screen."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.browser.searching import add_pizzerias
from tests.support.waiting import wait_until

ENTER = "\ue007"
pytestmark = pytest.mark.skipif(
    not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")),
    reason="Needs Debian's webkit2gtk-driver, xvfb and xauth.",
)


class WebKit:
    """As much of the WebDriver protocol as the test needs."""

    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}/session"
        self._url += "/" + self.post("", capabilities={})["sessionId"]

    def post(self, path, **body):
        request = Request(self._url + path, json.dumps(body).encode())
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return json.load(reply)["value"]

    def value(self, expression):
        return self.post("/execute/sync", script=f"return {expression}", args=[])

    def wait_for(self, selector, texts):
        script = f"[...document.querySelectorAll('{selector}')].map((one) => one.textContent)"
        wait_until(lambda: self.value(script)[: len(texts)] == texts)

    def act(self, selector, action, **body):
        [element] = self.post("/element", using="css selector", value=selector).values()
        self.post(f"/element/{element}/{action}", **body)


@pytest.fixture
def webkit(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def is_listening():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    environment = os.environ | {"HOME": str(tmp_path), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    with subprocess.Popen(command, env=environment, start_new_session=True) as driver:
        try:
            wait_until(is_listening)
            yield WebKit(port)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def test_a_search_is_completed_streamed_narrowed_and_mapped(webkit, live_server):
    add_pizzerias(2, categories="cuisine=pizza", step_m=600)
    add_pizzerias(1, 3000, categories="cuisine=pizza", facts={"vegan": "yes"}, street="Kaukotie")
    webkit.post("/url", url=live_server.url)

    webkit.act("#near", "value", text="Joensuu")
    webkit.act("#q", "value", text="pizz")
    webkit.wait_for("#completions b", ["pizzeria"])
    webkit.act("#q", "value", text="a" + ENTER)
    webkit.wait_for("#places h2", ["Pizzeria 1", "Pizzeria 2", "Pizzeria 1"])
    assert webkit.value("performance.getEntriesByType('navigation')[0].name").endswith("/")

    webkit.act("#offers a", "click")
    webkit.wait_for("#places:not(.outdated) .address", ["Kaukotie 1"])

    webkit.value("[...document.querySelectorAll('[data-map=open]')].at(-1).click()")
    webkit.wait_for(".pin-name", ["Pizzeria 1"])
    assert webkit.value("document.documentElement.scrollWidth <= innerWidth")

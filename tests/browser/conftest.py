"""A real Chromium against a live server. Any error in its console fails the test."""

import shutil

import pytest
from django.core.handlers.wsgi import WSGIHandler
from playwright.sync_api import expect, sync_playwright

from tests.browser.checks import DESKTOP, INSECURE_HOST, PHONE
from tests.support.pictures import blank
from tests.support.sites import Reply, Site

PATIENCE_MS = 20_000
ONLY_LOOPBACK = (
    f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND,"
    " EXCLUDE localhost, EXCLUDE 127.0.0.1"
)
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    """The system's Chromium, or else the one from `playwright install chromium`."""
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    # Playwright keeps an event loop in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = playwright.chromium.launch(executable_path=executable, args=[ONLY_LOOPBACK])
        yield chromium
        chromium.close()


class _EveryPath(dict):
    def get(self, path, default):
        return self["*"]


@pytest.fixture(autouse=True)
def tiles(settings, live_server):
    """The tile server, which is another origin. No provider but the empty archive is asked."""
    settings.MOPSI_PROVIDERS = ["archive"]
    server, usual = live_server.thread.httpd, live_server.thread.httpd.get_app()
    with Site(_EveryPath({"*": Reply(blank(256, 256), "image/png")})) as site:
        settings.MOPSI_TILE_URL = site.url + "/{z}/{x}/{y}.png"
        # The content security policy names the tile server, and is written at the start.
        server.set_app(WSGIHandler())
        yield site
    server.set_app(usual)


@pytest.fixture
def console_errors():
    """A test that provokes an error, such as a 404, takes it out of this list."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_page(browser, live_server, console_errors):
    """Opens a tab in a new profile. The options are those of Playwright's `new_context`."""
    contexts = []

    def note(message):
        if message.type == "error":
            console_errors.append(f"{message.text} at {message.location['url']}")

    def open_page(viewport=PHONE, **options):
        usual = {"locale": "en-GB", "has_touch": viewport != DESKTOP, "reduced_motion": "reduce"}
        context = browser.new_context(
            base_url=live_server.url, viewport=viewport, **usual | options
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: console_errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(open_page):
    return open_page(PHONE)


@pytest.fixture(params=[PHONE, DESKTOP], ids=["phone", "desktop"])
def viewport(request):
    return request.param

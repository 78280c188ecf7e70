"""Challenges, interim answers, cookies, and many fetches at once."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import brotli
import pytest
from django.core.cache import caches

from search.fetching import Failure, FetchError, fetch_page
from search.fetching.fetch import CONNECTIONS_PER_HOST
from search.runtime.deadline import Deadline
from tests.support.installation import free_port
from tests.support.sites import Reply

OPEN_FILES = Path("/proc/self/fd")
PAGE = "<title>Aamu</title><p>Fresh bread."
LONG_TEXT = "<p>We bake rye bread every morning." * 40


def open_files():
    return len(list(OPEN_FILES.iterdir()))


def body_of(url):
    return fetch_page(url, Deadline(30)).body.decode()


@pytest.mark.parametrize(
    "reply",
    [
        Reply('<meta http-equiv="refresh" content="0;/.well-known/check">', status=202),
        Reply(status=202),
        Reply(f"<h1>Verify you are human</h1>{LONG_TEXT}", status=202),
        Reply(LONG_TEXT, status=405, headers={"X-Amzn-Waf-Action": "captcha"}),
        Reply("<title>Just a moment...</title>", status=403),
        Reply("<title>One moment, please...</title><script>setTimeout(go)</script>"),
        Reply("<h1>Making sure you&#39;re not a bot!</h1>"),
        Reply('<iframe src="/_Incapsula_Resource?SWUDNSAI=31"></iframe>'),
        Reply("<p>Checking your browser before accessing the site", status=404),
    ],
)
def test_a_challenge_is_not_the_page_and_is_not_kept(serve_site, failure, reply):
    site = serve_site({"/": reply})
    assert failure(site.url) is Failure.BLOCKED
    site.pages["/"] = PAGE
    assert body_of(site.url) == PAGE


@pytest.mark.parametrize(
    "reply",
    [
        Reply(f'{PAGE}<form><div class="g-recaptcha">I am not a robot</div></form>'),
        Reply('<div id="app"></div><script src="/cdn-cgi/challenge-platform/main.js"></script>'),
        Reply(f"<title>Just a Moment Café</title>{LONG_TEXT}"),
        Reply(LONG_TEXT, status=202),
        Reply(PAGE, status=203),
    ],
)
def test_a_page_that_only_resembles_a_challenge_is_read(serve_site, reply):
    assert body_of(serve_site({"/": reply}).url) == reply.body


def test_a_challenge_is_not_an_empty_robots_txt(serve_site, failure):
    site = serve_site({"/robots.txt": Reply(status=202), "/": PAGE})
    assert (failure(site.url), site.paths) == (Failure.BLOCKED, ["/robots.txt"])


@pytest.mark.parametrize("reply", [Reply(status=204), Reply("{}", "application/json", 202)])
def test_a_success_without_the_page_says_nothing_about_it(serve_site, failure, reply):
    assert failure(serve_site({"/": reply}).url) is Failure.OTHER


@pytest.mark.parametrize("statuses", [[103], [100, 103, 103], [102]])
def test_interim_answers_are_passed_over(serve_site, statuses):
    def hinting(reply):
        def answer(request):
            for status in statuses:
                request.wfile.write(b"HTTP/1.1 %d Wait\r\nLink: </a.css>\r\n\r\n" % status)
            return reply

        return answer

    rules = Reply("User-agent: *\nDisallow: /closed", "text/plain")
    assert body_of(serve_site({"/": hinting(PAGE), "/robots.txt": hinting(rules)}).url) == PAGE


def redirect(location, cookie=None):
    return Reply(
        status=302, headers={"Location": location} | ({"Set-Cookie": cookie} if cookie else {})
    )


@pytest.mark.parametrize("without_cookie", [redirect("/", "seen=1"), redirect("/door")])
def test_a_redirect_that_sets_a_cookie_is_followed_each_time(serve_site, without_cookie):
    page = Reply(PAGE, headers={"Cache-Control": "no-store"})
    site = serve_site(
        {
            "/": lambda request: page if request.headers["Cookie"] == "seen=1" else without_cookie,
            "/door": redirect("/", "seen=1; Path=/; HttpOnly"),
        }
    )
    assert body_of(f"{site.url}/") == body_of(f"{site.url}/") == PAGE


def test_a_cookie_reaches_neither_another_host_nor_a_later_fetch(serve_site):
    other = serve_site({"/": PAGE})
    site = serve_site({"/": redirect(other.url.replace("127.0.0.1", "localhost"), "id=7")})
    for _ in range(2):
        caches["pages"].clear()
        assert body_of(site.url) == PAGE
    assert not any(request.headers["Cookie"] for request in site.requests + other.requests)


@pytest.mark.skipif(not OPEN_FILES.exists(), reason="Only Linux lists its open files there")
def test_a_waiting_fetch_holds_one_open_file(serve_site):
    at_once, counts = 60, []
    all_waiting = threading.Barrier(at_once, lambda: counts.append(open_files()))

    def page(request):
        all_waiting.wait(30)
        return PAGE

    sites = [serve_site({"/": page}) for _ in range(at_once // CONNECTIONS_PER_HOST)]
    urls = [f"{site.url}/?{number}" for site in sites for number in range(CONNECTIONS_PER_HOST)]
    before = open_files()
    with ThreadPoolExecutor(at_once) as threads:
        assert list(threads.map(body_of, urls)) == [PAGE] * at_once
    assert counts[0] - before < 2.5 * at_once  # The sites' ends are in this process too.


def test_a_failed_connection_names_the_systems_reason(serve_site):
    with pytest.raises(FetchError, match="Connection refused"):
        body_of(f"http://127.0.0.1:{free_port()}/")


def test_brotli_is_offered_and_unpacked(serve_site):
    packed = brotli.compress(PAGE.encode())
    site = serve_site({"/": Reply(packed, headers={"Content-Encoding": "br"})})
    assert body_of(site.url) == PAGE
    assert "br" in site.requests[-1].headers["Accept-Encoding"]


def test_damaged_brotli_is_named(serve_site):
    site = serve_site({"/": Reply(b"\xff" * 50, headers={"Content-Encoding": "br"})})
    with pytest.raises(FetchError, match="could not be unpacked"):
        body_of(site.url)


def test_hundreds_of_headers_are_taken(serve_site):
    headers = {f"X-Preload-{number}": "/style.css" for number in range(500)}
    assert body_of(serve_site({"/": Reply(PAGE, headers=headers)}).url) == PAGE


def test_headers_larger_than_a_browser_takes_are_refused(serve_site):
    headers = {f"X-Preload-{number}": "a" * 1000 for number in range(300)}
    with pytest.raises(FetchError, match=r"headers .* too large"):
        body_of(serve_site({"/": Reply(PAGE, headers=headers)}).url)

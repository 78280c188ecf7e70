import gzip
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from mopsi.operations import services
from search.fetching import Failure, FetchError, fetch_image, fetch_page
from search.fetching.fetch import CONNECTIONS_PER_HOST
from search.runtime.deadline import Deadline
from tests.support.sites import Reply

PNG = b"\x89PNG\r\n\x1a\n\0\0"


def fetch(url):
    return fetch_page(url, Deadline(10))


def moved(location, status=302):
    return Reply(status=status, headers={"Location": location})


def test_a_page_comes_with_its_type_and_date_to_an_honest_agent(serve_site):
    headers = {"Last-Modified": "Fri, 01 May 2020 10:00:00 GMT", "Content-Encoding": "gzip"}
    site = serve_site({"/": Reply(gzip.compress(b"<p>Pizza"), headers=headers)})
    page = fetch(f"{site.url}/#menu")
    assert (page.url, page.body) == (f"{site.url}/", b"<p>Pizza")
    assert (page.content_type, page.modified) == ("text/html; charset=utf-8", date(2020, 5, 1))
    assert site.paths == ["/robots.txt", "/"]
    assert all(request.headers["User-Agent"].startswith("Mopsi/") for request in site.requests)


def test_a_date_that_is_garbled_or_only_says_now_is_no_date(serve_site):
    site = serve_site(
        {
            "/now": lambda request: Reply(headers={"Last-Modified": request.date_time_string()}),
            "/garbled": Reply(headers={"Last-Modified": "yesterday"}),
        }
    )
    assert fetch(f"{site.url}/now").modified is None
    assert fetch(f"{site.url}/garbled").modified is None


def test_redirects_are_followed_across_sites_and_in_utf8(serve_site):
    new = serve_site({"/kahvil%C3%A4": "<p>Here"})
    location = f"{new.url}/kahvilä".encode().decode("latin-1")
    old = serve_site({"/": moved("next", 301), "/next": moved(location)})
    assert fetch(f"{old.url}/").url == f"{new.url}/kahvil%C3%A4"


@pytest.mark.parametrize(
    ("status", "kind"),
    [(404, Failure.GONE), (410, Failure.GONE), (403, Failure.OTHER), (503, Failure.OTHER)],
)
def test_an_error_status_has_its_kind_and_is_not_cached(serve_site, failure, status, kind):
    site = serve_site({"/": Reply("<p>Sorry", status=status)})
    assert failure(f"{site.url}/") is kind
    site.pages["/"] = "<p>Back"
    assert fetch(f"{site.url}/").body == b"<p>Back"


def test_pages_and_images_are_not_mistaken_for_each_other(serve_site, failure):
    site = serve_site({"/": Reply("<html><p>Untyped", ""), "/a.png": Reply(PNG, "image/png")})
    assert fetch(f"{site.url}/").body == b"<html><p>Untyped"
    assert failure(f"{site.url}/a.png") is Failure.NOT_HTML
    assert fetch_image(f"{site.url}/a.png", Deadline(10)).body == PNG
    assert failure(f"{site.url}/a.png") is Failure.NOT_HTML
    assert failure(f"{site.url}/", fetch=fetch_image) is Failure.NOT_HTML


def test_a_fresh_copy_is_used_without_asking(serve_site):
    site = serve_site({"/": moved("/home"), "/home": "<p>Once"})
    assert fetch(f"{site.url}/") == fetch(f"{site.url}/")
    assert site.paths == ["/robots.txt", "/", "/home"]


@pytest.mark.parametrize(
    ("validator", "value", "condition"),
    [
        ("ETag", '"v1"', "If-None-Match"),
        ("Last-Modified", "Fri, 01 May 2020 10:00:00 GMT", "If-Modified-Since"),
    ],
)
def test_a_stale_copy_is_revalidated(serve_site, validator, value, condition):
    site = serve_site(
        {"/": Reply("<p>1", headers={validator: value, "Cache-Control": "max-age=0"})}
    )
    first = fetch(f"{site.url}/")
    site.pages["/"] = Reply(status=304)
    assert fetch(f"{site.url}/") == first
    assert site.requests[-1].headers[condition] == value
    site.pages["/"] = "<p>2"
    assert fetch(f"{site.url}/").body == b"<p>2"


def test_no_store_is_obeyed(serve_site):
    site = serve_site({"/": Reply(headers={"Cache-Control": "no-store", "ETag": '"1"'})})
    fetch(f"{site.url}/")
    fetch(f"{site.url}/")
    assert site.paths.count("/") == 2
    assert "If-None-Match" not in site.requests[-1].headers


def test_a_broken_cache_fails_no_fetch(serve_site, settings, home):
    (home / "cache").write_text("Not a folder")
    settings.CACHES = services.caches("", home, "mopsi")
    assert fetch(serve_site({"/": "<p>Open"}).url).body == b"<p>Open"


def test_threads_share_robots_txt_and_a_few_connections(serve_site):
    crowd = threading.Barrier(CONNECTIONS_PER_HOST, timeout=10)
    inside, sizes = set(), []

    def page(request):
        inside.add(request)
        crowd.wait()
        time.sleep(0.05)
        sizes.append(len(inside))
        inside.remove(request)
        return "<p>Page"

    site = serve_site({f"/{n}": page for n in range(3 * CONNECTIONS_PER_HOST)}, delay=0.02)
    with ThreadPoolExecutor(len(site.pages)) as pool:
        list(pool.map(fetch, [site.url + path for path in site.pages]))
    assert max(sizes) == CONNECTIONS_PER_HOST
    assert site.paths.count("/robots.txt") == 1


def test_robots_txt_and_the_page_share_a_connection(serve_site):
    ports = []

    def keep_alive(request):
        ports.append(request.client_address[1])
        request.protocol_version, request.close_connection = "HTTP/1.1", False
        return "<p>Hello"

    fetch(serve_site({"/robots.txt": keep_alive, "/": keep_alive}).url)
    assert len(ports) == 2
    assert len(set(ports)) == 1


def test_archive_only_asks_no_site(serve_site, failure):
    site = serve_site({"/": "<p>Live"})
    assert failure(site.url, archive_only=True) is Failure.OFFLINE
    assert site.paths == []


def test_an_error_can_cross_between_processes():
    error = pickle.loads(pickle.dumps(FetchError(Failure.GONE, "Gone.")))
    assert (error.kind, str(error)) == (Failure.GONE, "Gone.")

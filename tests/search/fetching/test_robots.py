import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.fetching import Failure, fetch_page
from search.fetching.robots import MAX_ROBOTS_BYTES, allows
from search.runtime.deadline import Deadline
from tests.support.sites import Reply

CLOSED = "User-agent: *\nDisallow: /\n"


@pytest.mark.parametrize(
    ("rules", "path", "allowed"),
    [
        (CLOSED, "/", False),
        (CLOSED + "Allow: /contact", "/contact", True),
        ("User-agent: *\nDisallow: /*.php$", "/a.php", False),
        ("User-agent: *\nDisallow: /closed", "/open/../closed", False),
        ("User-agent: *\nDisallow: /*?print", "/a?print=1", False),
        ("User-agent: MOPSI\nDisallow: /\n\nUser-agent: *\nAllow: /", "/", False),
        ("User-agent: other\nDisallow: /", "/", True),
        ("<html>Not found</html>", "/", True),
    ],
)
def test_rules(rules, path, allowed):
    assert allows(rules, f"http://shop.example{path}") is allowed


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Disallow", "Allow", "Crawl-delay", "Request-rate", "Visit-time", ""]),
            st.text("/*$%[]:?#ä1-. \0", max_size=12) | st.text(max_size=8),
        )
    )
)
def test_no_line_breaks_the_rules_after_it(lines):
    noise = "\n".join(f"{name}: {value}" for name, value in lines)
    rules = f"User-agent: other\nDisallow: /a\n{noise}\nUser-agent: Mopsi\nDisallow: /"
    assert not allows(rules, "http://shop.example/page")


def test_a_forbidden_page_is_not_requested_even_through_a_redirect(serve_site, failure):
    closed = serve_site({"/robots.txt": Reply("\ufeff" + CLOSED, "text/plain"), "/": "<p>No"})
    site = serve_site({"/": Reply(status=302, headers={"Location": closed.url})})
    assert failure(closed.url) is failure(site.url) is Failure.ROBOTS
    assert closed.paths == ["/robots.txt"]


def test_rules_are_taken_from_where_they_redirect_to(serve_site, failure):
    other = serve_site({"/rules": CLOSED})
    site = serve_site(
        {"/robots.txt": Reply(status=301, headers={"Location": f"{other.url}/rules"})}
    )
    assert failure(site.url) is Failure.ROBOTS


@pytest.mark.parametrize(
    "reply",
    [
        Reply(CLOSED, status=401),
        Reply(CLOSED, status=403),
        Reply(status=404, headers={"Content-Length": "999"}),
        Reply(status=302, headers={"Location": "/robots.txt"}),
    ],
)
def test_without_rules_anything_may_be_fetched(serve_site, reply):
    site = serve_site({"/robots.txt": reply, "/": "<p>Open"})
    assert fetch_page(site.url, Deadline(10)).body == b"<p>Open"


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_site_in_trouble_is_left_alone(serve_site, failure, status):
    site = serve_site({"/robots.txt": Reply(status=status), "/": "<p>Open"})
    assert failure(site.url) is failure(site.url) is Failure.OTHER
    assert site.paths == ["/robots.txt"]


def test_the_start_of_a_huge_file_is_obeyed(serve_site, failure):
    rules = "User-agent: *\nDisallow: /closed\n" + f"#{'.' * 999}\n" * (MAX_ROBOTS_BYTES // 100)
    site = serve_site({"/robots.txt": rules, "/": "<p>Open"})
    assert failure(f"{site.url}/closed") is Failure.ROBOTS
    assert fetch_page(site.url, Deadline(10)).body == b"<p>Open"


def test_one_thread_running_out_of_time_does_not_fail_the_next(serve_site, failure):
    site = serve_site({"/": "<p>Open"}, delay=0.3)
    with ThreadPoolExecutor(1) as pool:
        hasty = pool.submit(failure, site.url, 0.15)
        time.sleep(0.05)
        assert fetch_page(site.url, Deadline(10)).body == b"<p>Open"
    assert hasty.result() is Failure.TIMEOUT

import pytest

from search.fetching.client import Client
from search.fetching.directives import ROBOTS_HEADER, robots_directives
from search.fetching.guard import site_addresses
from search.runtime.deadline import Deadline
from tests.support.sites import Reply


@pytest.mark.parametrize(
    "text",
    [
        "noindex, max-image-preview:large",
        "max-snippet: -1, NoIndex",
        "max-snippet:20 noindex",
        "unavailable_after: Friday, 25 Jun 2010 15:00:00 PST, noindex",
        "unavailable_after: 2010-06-25T15:00:00+02:00, noindex",
        "none",
        "Mopsi: nofollow, noindex",
        "otherbot: nofollow, mopsi: noindex",
        "noindex, otherbot: all",
        "otherbot: nofollow\nnoindex",
    ],
)
def test_noindex_is_found_among_other_directives(text):
    assert "noindex" in robots_directives(text)


@pytest.mark.parametrize(
    "text", ["", "index, follow", "max-image-preview: none", "otherbot: nofollow, noindex"]
)
def test_other_directives_and_other_crawlers_forbid_nothing(text):
    assert robots_directives(text).isdisjoint({"noindex", "nofollow"})


def test_a_header_for_another_crawler_does_not_cover_the_next(serve_site):
    headers = {"X-Robots-Tag": "otherbot: nofollow", "x-robots-tag": "noindex"}
    site = serve_site({"/": Reply("<p>Menu", headers=headers)})
    with Client(Deadline(10), site_addresses) as client:
        response = client.get(site.url, {}, 1000)
    assert robots_directives(response.headers[ROBOTS_HEADER]) == {"noindex"}

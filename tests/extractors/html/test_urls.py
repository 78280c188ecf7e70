from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.html.urls import domain_of, web_url

pieces = st.sampled_from(["/", "/", "a", "b.c", ".", "..", "?", "#", ";", "=", "%20", ":", "ä"])
tails = st.lists(pieces, max_size=6).map("".join)


@given(st.sampled_from(["/a", "https://other.example/"]), tails, tails)
def test_a_link_is_joined_as_the_standard_library_joins_it(start, tail, base_path):
    base = f"https://shop.example/{base_path}"
    assert web_url(start + tail, base) == urljoin(base, start + tail)


@pytest.mark.parametrize("href", ["javascript:go()", "data:,x", "file:///etc", "ftp://x.example/"])
def test_a_link_that_is_not_of_the_web_is_dropped(href):
    assert web_url(href, "https://shop.example/") is None


@pytest.mark.parametrize(
    ("url", "domain"),
    [
        ("https://shop.Acme.co.uk:8080/a", "acme.co.uk"),
        ("https://www.leipomo.fi./", "leipomo.fi"),
        ("https://plumber.com.au", "plumber.com.au"),
        ("https://acme.wixsite.com/home", "acme.wixsite.com"),
        ("https://www.acme.wordpress.com", "acme.wordpress.com"),
        ("https://acme.blogspot.fi", "acme.blogspot.fi"),
        ("https://www.wordpress.com", "wordpress.com"),
        ("http://menu.bakery.example", "bakery.example"),
        ("http://127.0.0.1:8000/", "127.0.0.1"),
        ("http://[::1]:8000/", "[::1]"),
        ("http://localhost/", "localhost"),
        ("not a URL", ""),
    ],
)
def test_the_domain_is_what_one_owner_has(url, domain):
    assert domain_of(url) == domain

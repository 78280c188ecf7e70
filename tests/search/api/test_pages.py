import pytest

from tests.support.town import AT_400_M, shop_page

ROUTES = ["/api/v1/extract", "/api/v1/read"]


@pytest.fixture
def site(serve_site):
    return serve_site({"/": shop_page("Leipomo Aamu", "Rye bread every morning.", AT_400_M)})


@pytest.mark.parametrize("route", ROUTES)
def test_nothing_is_fetched_without_a_token(client, site, route):
    assert client.get(route, {"url": site.url}).status_code == 401
    assert site.requests == []


def test_a_client_with_a_token_gets_what_the_commands_print(client, site, token_header):
    extracted, read = (client.get(one, {"url": site.url}, headers=token_header) for one in ROUTES)

    assert extracted.json()["services"][0]["street"] == "Tikkakuja"
    assert "Rye bread every morning." in read.json()["text"]
    assert extracted["Cache-Control"] == read["Cache-Control"] == "private, no-store"


@pytest.mark.parametrize("route", ROUTES)
def test_a_page_that_cannot_be_had_is_blamed_on_the_url(client, site, token_header, route):
    for url, status in [("file:///notes.html", 400), (f"{site.url}/gone", 422)]:
        reply = client.get(route, {"url": url}, headers=token_header)
        assert (reply.status_code, reply.json()["parameter"]) == (status, "url")

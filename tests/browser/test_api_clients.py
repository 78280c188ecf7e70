"""The API's own page, and the example client in the docs."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from gazetteer.geometry import Point
from tests.browser.checks import DESKTOP
from tests.support.places import JOENSUU, add_place, north_of

EXAMPLE = Path(__file__).parents[2] / "docs/map-client.html"
HELSINKI = Point(60.171, 24.941)


def test_the_api_docs_load_and_search_without_the_internet(open_page, live_server):
    add_place("Pizza Forno")
    page, asked = open_page(DESKTOP), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs")

    page.locator("[data-path='/api/v1/search']").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_placeholder("q", exact=True).fill("pizza")
    page.get_by_placeholder("lat", exact=True).fill(str(JOENSUU.lat))
    page.get_by_placeholder("lon", exact=True).fill(str(JOENSUU.lon))
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text("Pizza Forno")
    posting = page.locator(".opblock-post")
    posting.locator(".opblock-summary").click()
    posting.get_by_role("button", name="Try it out").click()
    expect(posting.get_by_placeholder("description")).to_have_value("string")
    for name in ("near", "lat", "taken_at"):
        expect(posting.get_by_placeholder(name, exact=True)).to_have_value("")
    assert [url for url in asked if not url.startswith((live_server.url, "data:"))] == []


@pytest.fixture
def example(open_page, live_server, serve_site, settings):
    """The client's page, on an origin of its own that may use the API."""
    source = EXAMPLE.read_text("utf-8").replace("http://localhost:8000", live_server.url)
    site = serve_site({"/": source.replace("[100, 500]", "[2, 2]")})
    settings.CORS_ALLOWED_ORIGINS = [site.url]
    page = open_page(DESKTOP)
    page.goto(site.url)
    return page


def search(page, words):
    page.get_by_label("Search for").fill(words)
    page.get_by_role("button", name="Search here").click()
    return expect(page.get_by_role("status"))


def test_the_example_client_maps_a_search_from_another_origin(example):
    add_place("Pizza <b>Forno</b>", HELSINKI, city="Helsinki")
    add_place("Pizza Elsewhere")

    search(example, "pizza").to_contain_text("Found: 1.")

    expect(example.locator("canvas.leaflet-tile-loaded").first).to_be_visible()
    example.locator(".leaflet-interactive").click()
    expect(example.locator(".leaflet-popup")).to_contain_text("Pizza <b>Forno</b>")


def test_the_example_client_fetches_further_pages_and_admits_when_there_are_more(example):
    for number, name in enumerate(["Pizza Aamu", "Pizza Ilta", "Pizza Yö", "Aamu", "Ilta"]):
        add_place(name, north_of(HELSINKI, 200 * number), categories="amenity=cafe")

    search(example, "pizza").to_contain_text("Found: 3.")
    search(example, "cafe").to_contain_text("The best 4; zoom in for more")


def test_the_example_client_gives_the_real_reason_for_a_failure(
    example, live_server, settings, console_errors
):
    search(example, "?!").to_contain_text("Type what you are looking for")

    settings.CORS_ALLOWED_ORIGINS = []
    search(example, "pizza").to_contain_text("MOPSI_CORS_ORIGINS")

    example.context.set_offline(True)
    search(example, "pizza").to_contain_text("cannot be reached")

    example.context.set_offline(False)
    example.route(f"{live_server.url}/**", lambda route: route.abort())
    example.reload()
    expect(example.get_by_role("status")).to_contain_text(f"reached at {live_server.url}")
    console_errors.clear()

"""The API's own page, and the example client in the docs."""

from pathlib import Path

from playwright.sync_api import expect

from gazetteer.geometry import Point
from tests.browser.checks import DESKTOP
from tests.support.places import add_place

EXAMPLE = Path(__file__).parents[2] / "docs/map-client.html"


def test_the_api_docs_load_and_search_without_the_internet(open_page, live_server):
    add_place("Pizza Forno")
    page, asked = open_page(DESKTOP), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs")

    page.locator("[data-path='/api/v1/search']").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_placeholder("q", exact=True).fill("pizza")
    page.get_by_placeholder("near", exact=True).fill("Joensuu")
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text("Pizza Forno")
    assert [url for url in asked if not url.startswith((live_server.url, "data:"))] == []


def test_the_example_client_maps_a_search_from_another_origin(
    open_page, live_server, serve_site, settings
):
    add_place("Pizza <b>Forno</b>", Point(60.171, 24.941), city="Helsinki")
    add_place("Pizza Elsewhere")
    source = EXAMPLE.read_text("utf-8").replace("http://localhost:8000", live_server.url)
    source = source.replace(
        "https://tile.openstreetmap.org/{z}/{x}/{y}.png", settings.MOPSI_TILE_URL
    )
    site = serve_site({"/": source})
    settings.CORS_ALLOWED_ORIGINS = [site.url]
    page = open_page(DESKTOP)
    page.goto(site.url)

    page.get_by_label("Search for").fill("pizza")
    page.get_by_role("button", name="Search here").click()

    expect(page.get_by_role("status")).to_contain_text("Found: 1.")
    page.locator(".leaflet-interactive").click()
    expect(page.locator(".leaflet-popup")).to_contain_text("Pizza <b>Forno</b>")

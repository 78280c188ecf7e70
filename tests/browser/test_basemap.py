"""The map's ground as it is by default: all of it comes from Mopsi."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from search.sources.map_data import maps, tasks
from search.sources.map_data.store import dataset_store
from tests.support.drawn_maps import position, small_town

pytestmark = pytest.mark.django_db(transaction=True)

SHOW_MAP = """async ([lon, lat]) => {
    await import("/static/search/vendor/leaflet/leaflet.js");
    const { addBasemap } = await import("/static/search/basemap.js");
    const link = { rel: "stylesheet", href: "/static/search/vendor/leaflet/leaflet.css" };
    await new Promise((onload) =>
        document.head.append(Object.assign(document.createElement("link"), link, { onload })));
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    window.labels = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        labels.add(text);
        fillText.call(this, text, ...rest);
    };
    const element = document.body.appendChild(document.createElement("div"));
    Object.assign(element.style, { position: "fixed", inset: 0 });
    window.map = L.map(element).setView([lat, lon], 17);
    element.dataset.unbuilt = "Not drawn yet";
    window.basemap = addBasemap(map, element);
}"""
HAS_COLOUR = """(wanted) => [...document.querySelectorAll("canvas.leaflet-tile-loaded")].some(
    (tile) => tile.getContext("2d").getImageData(9, 9, 1, 1).data.slice(0, 3).join() === wanted)"""


def wait_until(page, condition, argument=None):
    """The page's policy forbids the `eval` that `wait_for_function` needs."""
    page.evaluate(
        f"""async (argument) => {{
            while (!({condition})(argument)) await new Promise((go) => setTimeout(go, 100));
        }}""",
        argument,
    )


def test_the_map_is_drawn_from_what_is_loaded_and_mopsi_fetches_the_rest(
    open_page, live_server, settings, tiles, tmp_path
):
    settings.MOPSI_RASTER_URL, settings.MOPSI_TILE_URL = settings.MOPSI_TILE_URL, ""
    town = small_town()
    town.node((0, -120), "railway=station | name=Asema")
    dataset_store().load(town.write(tmp_path / "town.osm"))
    page, asked = open_page(locale="sv-FI"), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/")

    page.evaluate(SHOW_MAP, position(0, -150))
    expect(page.get_by_text("Not drawn yet")).to_be_visible()
    maps.request_builds()
    tasks.run_map_builds.call_local()
    wait_until(page, "() => labels.has('Strandgatan') && labels.has('Asema')")
    expect(page.get_by_text("Not drawn yet")).to_be_hidden()

    page.wait_for_load_state("networkidle")
    page.evaluate("() => { labels.clear(); basemap.leaveOut(['Asema']); }")
    wait_until(page, "() => labels.has('Strandgatan')")
    assert not page.evaluate("labels.has('Asema')")
    page.evaluate("basemap.leaveOut([])")
    wait_until(page, "() => labels.has('Asema')")

    page.evaluate("([lon, lat]) => void map.setView([lat, lon], 17)", position(0, -450))
    wait_until(page, HAS_COLOUR, "185,216,225")
    page.emulate_media(color_scheme="dark")
    wait_until(page, HAS_COLOUR, "25,51,62")

    page.evaluate("([lon, lat]) => void map.setView([lat, lon], 15)", position(50_000, 0))
    expect(page.locator("img.leaflet-tile-loaded").first).to_be_visible()
    page.wait_for_load_state("networkidle")
    assert {request.headers["User-Agent"][:5] for request in tiles.requests} == {"Mopsi"}
    assert {urlsplit(url).netloc for url in asked} == {urlsplit(live_server.url).netloc}

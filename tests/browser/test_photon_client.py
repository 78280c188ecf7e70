"""leaflet-control-geocoder 4.0.0, as published, with the lines that docs/photon.md gives."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.checks import DESKTOP
from tests.support.district import load_district
from tests.support.places import JOENSUU, north_of

ROOT = Path(__file__).parents[2]
LEAFLET = ROOT / "search/static/search/vendor/leaflet"
CONTROL = Path(__file__).parent / "vendor/leaflet-control-geocoder"


def test_the_control_suggests_goes_to_a_house_and_reverses_from_another_origin(
    open_page, live_server, serve_site, settings, tmp_path
):
    load_district(tmp_path)
    site = serve_site({"/": '<link rel="icon" href="data:,"><div id="map" style="height:500px">'})
    settings.CORS_ALLOWED_ORIGINS = [site.url]
    [lines] = re.findall(r"```js\n(.*?)```", (ROOT / "docs/photon.md").read_text("utf-8"), re.S)
    page = open_page(DESKTOP)
    page.goto(site.url)
    page.add_style_tag(path=LEAFLET / "leaflet.css")
    page.add_style_tag(path=CONTROL / "Control.Geocoder.css")
    page.add_script_tag(path=LEAFLET / "leaflet.js")
    page.add_script_tag(path=CONTROL / "Control.Geocoder.js")
    page.add_script_tag(
        content='L.Marker.prototype.options.icon = L.divIcon(); const map = L.map("map");'
        + f"map.setView([{JOENSUU.lat}, {JOENSUU.lon}], 13);"
        + lines.replace("http://localhost:8000", live_server.url)
    )
    field = page.locator(".leaflet-control-geocoder-form input")
    rows = page.locator(".leaflet-control-geocoder-alternatives li")

    field.press_sequentially("Taidem")
    expect(rows.first).to_have_text("Onni Art Museum, Tikkakuja, 9, Joensuu, Finland")

    field.fill("Tikkakuja 7")
    field.press("Enter")
    rows.filter(has_text="Tikkakuja, 7, Joensuu").click()
    expect(page.locator(".leaflet-popup")).to_contain_text("Tikkakuja, 7, Joensuu")

    door = north_of(JOENSUU, 400)
    [found] = page.evaluate(f"photon.reverse({{lat: {door.lat + 0.00002}, lng: {door.lon}}})")
    assert found["name"] == "Tikkakuja, 7, Joensuu, Finland"
    assert found["center"] == pytest.approx({"lat": door.lat, "lng": door.lon}, abs=1e-6)

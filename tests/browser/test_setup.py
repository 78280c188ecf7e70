"""From the link that a real server prints to the first result, on a phone."""

import re

from playwright.sync_api import expect

from tests.browser.checks import PHONE, assert_accessible, assert_no_sideways_scroll
from tests.gazetteer import files
from tests.gazetteer.mirror import publish
from tests.gazetteer.overture import Publisher, place
from tests.support.waiting import wait_until


def test_a_newcomer_searches_their_own_town(browser, mopsi, serve_site):
    mirror = serve_site()
    publish(mirror, files.osm_pbf())
    Publisher(mirror).publish("2026-08-19.0", place=[[place("Aamu")]])
    suppliers = ("OVERTURE", "GEOFABRIK", "GEONAMES")
    mopsi.settings |= {f"MOPSI_{name}_URL": mirror.url for name in suppliers}
    here = {"geolocation": {"latitude": 62.6012, "longitude": 29.7634}}

    with (
        mopsi.serve() as server,
        browser.new_context(viewport=PHONE, permissions=["geolocation"], **here) as context,
    ):
        page = context.new_page()

        def tap(name):
            assert_accessible(page)
            assert_no_sideways_scroll(page)
            page.get_by_role("button", name=name, exact=True).click()

        wait_until(lambda: "key=" in server.log.read_text())
        (link,) = re.findall(r"http\S+key=\S+", server.log.read_text())
        page.goto(link)
        assert "key" not in page.url
        page.get_by_label("Username").fill("anna")
        for field in page.get_by_label("Password").all():
            field.fill("a long pug walk")
        tap("Create the account")

        expect(page.get_by_role("button", name="Use my location")).to_be_visible()
        tap("Use my location")
        expect(page.get_by_role("heading", level=1)).to_contain_text("Joensuu")
        assert "62.601" not in page.url
        tap("Download")

        expect(page.get_by_text("Map: finland")).to_be_visible()
        expect(page.locator("#jobs .done")).to_have_count(2, timeout=90_000)
        expect(page.get_by_text("You can leave this page")).to_be_hidden()
        page.get_by_role("searchbox").fill("coffee")
        tap("Search")
        expect(page.locator("#places")).to_contain_text("Aamu")

"""The operator loads map data in the admin of a real server, whose jobs run in the background."""

import re

from playwright.sync_api import expect

from tests.browser.checks import DESKTOP, assert_accessible
from tests.gazetteer import files
from tests.gazetteer.mirror import DATED, publish


def trickle(request):
    """A download that would take minutes."""
    request.send_response(200)
    request.send_header("Content-Length", str(2**27))
    request.end_headers()
    while not request.server.site.closing.wait(0.1):
        request.wfile.write(bytes(2**17))


def test_cancel_download_upload_try_and_remove(browser, mopsi, serve_site):
    mirror = serve_site()
    publish(mirror, files.osm_pbf())
    extract, mirror.pages[DATED] = mirror.pages[DATED], trickle
    mopsi.settings |= {
        "MOPSI_GEOFABRIK_URL": mirror.url,
        "MOPSI_GEONAMES_URL": mirror.url,
        "DJANGO_SUPERUSER_PASSWORD": "a long pug walk",
    }
    mopsi.run("createsuperuser", "--noinput", "--username", "op", "--email", "op@example.org")

    with mopsi.serve() as server, browser.new_context(viewport=DESKTOP) as context:
        page = context.new_page()
        page.goto(f"{server.url}/admin/gazetteer/load/")
        page.get_by_label("Username").fill("op")
        page.get_by_label("Password").fill("a long pug walk")
        page.get_by_label("Password").press("Enter")
        loads, sets = (page.get_by_role("table", name=n) for n in ("Latest loads", "Data sets"))

        def load(region="", file=()):
            page.get_by_role("link", name="Load map data").click()
            page.get_by_label("Region").fill(region)
            page.get_by_label("Or a file").set_input_files(file)
            page.get_by_role("button", name="Load").click()

        load(region="finland")
        expect(loads).to_contain_text(re.compile(r"Downloading finland\.osm\.pbf: [1-9]\d? %"))
        assert_accessible(page)
        page.get_by_role("button", name="Cancel").click()
        expect(loads).to_contain_text("Cancelled")

        mirror.pages[DATED] = extract
        load(region="finland")
        expect(sets).to_contain_text("2 postcodes")
        content = files.own_csv([files.HOUSES[0]._replace(street="Ojatie")]) + b"Ojatie,9,,,,\n"
        load(file={"name": "own.csv", "mimeType": "text/csv", "buffer": content})
        expect(sets).to_contain_text("1 row left out")
        assert_accessible(page)

        page.get_by_role("link", name="Try addresses").click()
        page.get_by_label("Text with addresses").fill("Welcome to Ojatie 7, Joensuu!")
        page.get_by_role("button", name="Find addresses").click()
        expect(page.get_by_role("row", name="Ojatie 7")).to_contain_text("62.60123, 29.76345")
        assert_accessible(page)

        page.goto(f"{server.url}/admin/gazetteer/load/")
        sets.get_by_role("row", name="own Address list").get_by_role("link", name="Remove").click()
        page.get_by_role("button", name="Yes, remove it").click()
        expect(page.get_by_text("Removed own.")).to_be_visible()
        expect(sets).not_to_contain_text("Address list")

"""What every page must pass."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 800}
NARROWEST = {"width": 320, "height": 568}
INSECURE_HOST = "mopsi.test"
"""The live server by a name that the browser does not trust as it does localhost."""


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = {
        violation["id"]: [node["html"] for node in violation["nodes"]]
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    }
    assert serious == {}


def assert_no_sideways_scroll(page):
    viewport = page.viewport_size
    page.set_viewport_size(NARROWEST)
    assert page.evaluate("document.documentElement.scrollWidth") <= NARROWEST["width"]
    page.set_viewport_size(viewport)

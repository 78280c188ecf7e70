"""Takes the manual's screenshots, of a fresh installation with central Helsinki's map loaded.

Usage: python -m benchmarks.screenshots HELSINKI.osm.pbf [OUTPUT_FOLDER]
"""

import shutil
import sys
import tempfile
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode

from PIL import Image
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from tests.support.installation import Installation
from tests.support.waiting import wait_until

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PHONE = ViewportSize(width=390, height=844)
SCALE = 1.5
IN_HELSINKI = {"lat": 60.1690, "lon": 24.9432}
DRAWING_MS = 5000  # The ground is painted again as its labels find their places.
MAX_BUILD_SECONDS = 300
MOMENT = datetime(2027, 3, 10, 10, tzinfo=UTC)  # This is noon on a day with no holiday near.
LUNCHTIME = "friday 12:30"


def visit(browser: Browser, url: str, *, locale: str = "en-GB", dark: bool = False) -> Page:
    page = browser.new_page(
        viewport=PHONE,
        device_scale_factor=SCALE,
        color_scheme="dark" if dark else "light",
        locale=locale,
        reduced_motion="reduce",
        geolocation={"latitude": IN_HELSINKI["lat"], "longitude": IN_HELSINKI["lon"]},
        permissions=["geolocation"],
    )
    page.goto(url)
    page.locator(".place, .pin").first.wait_for()
    return page


def first_place(page: Page) -> Page:
    page.locator(".place h2 a").first.click()
    page.locator("#distance b").wait_for()
    return page


def with_card(page: Page, name: str) -> Page:
    page.get_by_title(name, exact=True).first.click()
    page.locator("#preview .place").wait_for()
    return page


def save(page: Page, path: Path) -> None:
    page.mouse.move(0, 0)
    page.wait_for_load_state("networkidle")
    if page.locator("#map").is_visible():
        page.locator(".leaflet-tile-loaded").first.wait_for()
        page.wait_for_timeout(DRAWING_MS)
    picture = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture.save(path, quality=75, method=6)
    print(f"{path}: {path.stat().st_size // 1000} KB")


def take_all(browser: Browser, server: str, folder: Path) -> None:
    def url(words: str) -> str:
        return f"{server}/search?{urlencode({'q': words, 'open_at': LUNCHTIME} | IN_HELSINKI)}"

    vegan = visit(browser, url("vegan restaurant"))
    save(vegan, folder / "phone-list.webp")
    save(first_place(vegan), folder / "phone-place.webp")
    german = visit(browser, url("Café mit WLAN"), locale="de", dark=True)
    save(german, folder / "phone-german.webp")
    save(visit(browser, url("sushi") + "#map", dark=True), folder / "phone-map.webp")
    save(with_card(visit(browser, f"{server}/#map"), "Ateneum"), folder / "phone-explore.webp")


def main(extract: Path, folder: Path = IMAGES) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        mopsi = Installation(Path(scratch, "home"), MOPSI_DEADLINE="60")
        mopsi.run("gazetteer", "load", extract)
        with mopsi.serve():
            wait_until(lambda: any(mopsi.home.glob("gazetteer/maps/*.map")), MAX_BUILD_SECONDS)
        mopsi.stop_clock(MOMENT)
        with mopsi.serve("--no-jobs") as server:
            take_all(playwright.chromium.launch(executable_path=executable), server.url, folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

"""Takes the manual's screenshots, of a fresh installation with central Helsinki's map loaded.

Usage: python -m benchmarks.screenshots HELSINKI.osm.pbf [OUTPUT_FOLDER]
"""

import shutil
import sys
import tempfile
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode

from PIL import Image
from playwright.sync_api import Browser, Page, ViewportSize, expect, sync_playwright

from tests.support.installation import Installation

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PHONE = ViewportSize(width=390, height=844)
SCALE = 1.5
IN_HELSINKI = {"lat": 60.1690, "lon": 24.9432}
LUNCHTIME = "friday 12:30"  # So that the lists do not depend on when they are taken.


def search(browser: Browser, url: str, *, locale: str = "en-GB", dark: bool = False) -> Page:
    page = browser.new_page(
        viewport=PHONE,
        device_scale_factor=SCALE,
        color_scheme="dark" if dark else "light",
        locale=locale,
        reduced_motion="reduce",
    )
    page.goto(url)
    expect(page.locator(".place").first).to_be_visible()
    return page


def first_place(page: Page) -> Page:
    page.locator(".place h2 a").first.click()
    page.wait_for_url("**/places/*")
    return page


def with_map(page: Page) -> Page:
    page.locator("[data-map=open]:visible").click()
    page.locator(".pin").first.wait_for()
    return page


def save(page: Page, path: Path) -> None:
    page.mouse.move(0, 0)
    page.wait_for_load_state("networkidle")
    picture = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture.save(path, quality=75, method=6)
    print(f"{path}: {path.stat().st_size // 1000} KB")


def take_all(browser: Browser, server: str, folder: Path) -> None:
    def url(words: str, **more: object) -> str:
        return f"{server}/search?{urlencode({'q': words} | IN_HELSINKI | more)}"

    vegan = search(browser, url("vegan restaurant", open_at=LUNCHTIME))
    save(vegan, folder / "phone-list.webp")
    save(first_place(vegan), folder / "phone-place.webp")
    german = search(browser, url("Café mit WLAN", open_at=LUNCHTIME), locale="de", dark=True)
    save(german, folder / "phone-german.webp")
    # There are no tiles offline, and the sample town brings its own background.
    save(with_map(search(browser, url("pizza", near="Mopsiville"))), folder / "phone-map.webp")


def main(extract: Path, folder: Path = IMAGES) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        mopsi = Installation(Path(scratch, "home"), MOPSI_DEADLINE="60")
        mopsi.run("gazetteer", "load", extract)
        with mopsi.serve("--no-jobs") as server:
            take_all(playwright.chromium.launch(executable_path=executable), server.url, folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

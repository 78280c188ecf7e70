"""Takes the README's screenshots, of a fresh installation and its sample town.

Usage: python -m benchmarks.screenshots [OUTPUT_FOLDER]
"""

import shutil
import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.support.installation import Installation

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PHONE, DESKTOP = (390, 780), (1200, 780)
SCALE = 1.5


def search(browser: Browser, server: str, size: tuple[int, int], *, dark: bool = False) -> Page:
    page = browser.new_page(
        viewport={"width": size[0], "height": size[1]},
        device_scale_factor=SCALE,
        color_scheme="dark" if dark else "light",
        locale="en-GB",
        reduced_motion="reduce",
    )
    page.goto(f"{server}/search?q=pizza&near=Mopsiville")
    expect(page.locator(".place").first).to_be_visible()
    return page


def with_map(page: Page) -> Page:
    page.locator("[data-map=open]:visible").click()
    page.locator(".pin").first.wait_for()
    page.mouse.move(0, 0)
    return page


def save(page: Page, path: Path) -> None:
    page.wait_for_function("() => [...document.images].every((image) => image.complete)")
    picture = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture.save(path, quality=85, method=6)
    print(f"{path}: {path.stat().st_size // 1000} KB")


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    with (
        tempfile.TemporaryDirectory() as scratch,
        Installation(Path(scratch, "home"), MOPSI_DEADLINE="60").serve() as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=executable)
        save(search(browser, server.url, PHONE, dark=True), folder / "phone-list.webp")
        save(with_map(search(browser, server.url, PHONE)), folder / "phone-map.webp")
        save(with_map(search(browser, server.url, DESKTOP)), folder / "desktop.webp")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else IMAGES)

"""Using the search page."""

from playwright.sync_api import expect

from tests.support.places import JOENSUU, add_place, north_of

AT_JOENSUU = {
    "geolocation": {"latitude": JOENSUU.lat, "longitude": JOENSUU.lon},
    "permissions": ["geolocation"],
}


def add_pizzerias(count, first_m=200, step_m=200, **fields):
    return [
        add_place(
            f"Pizzeria {number + 1}",
            north_of(JOENSUU, first_m + number * step_m),
            **{"street": "Tikkakuja", "housenumber": str(number + 1)} | fields,
        )
        for number in range(count)
    ]


def search_for(page, words, near=None):
    if near:
        page.locator("#near").fill(near)
    page.get_by_label("Search for").fill(words)
    page.get_by_label("Search for").press("Enter")


def names(page):
    return page.locator("#places:not(.outdated) h2")


def wait_for_the_end(page):
    expect(page.locator("#places:not(.outdated) ~ #ending footer")).to_be_attached()
    expect(page.locator(".working")).to_have_count(0)


def take_errors(console_errors, text):
    """For a test that provokes them."""
    console_errors[:] = [error for error in console_errors if text not in error]

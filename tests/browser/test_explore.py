"""The map without a search, and searching from the map."""

import random

from playwright.sync_api import expect

from gazetteer.geometry import Point
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.pins import assert_nothing_covered, pin_position
from tests.browser.searching import AT_JOENSUU, names, search_for, take_errors, wait_for_the_end
from tests.support.places import JOENSUU, add_place, north_of


def add_museum(point):
    return add_place("Carelicum", point, categories="tourism=museum", prominence=0.9)


def test_the_start_page_opens_a_map_whose_places_can_be_tapped_and_searched(open_page, viewport):
    add_museum(north_of(JOENSUU, 50))
    add_place("Muki", north_of(JOENSUU, -40), categories="amenity=cafe")
    add_place("Kuppi", north_of(JOENSUU, 3000), categories="amenity=cafe")
    add_place("Käymälä", north_of(JOENSUU, -5000), categories="amenity=toilets")
    page = open_page(viewport, **AT_JOENSUU)
    page.goto("/")

    page.locator("[data-map=open]:visible").click()
    page.get_by_title("Carelicum").click()

    card = page.locator("#preview .place")
    expect(card).to_contain_text("50 m")
    assert_accessible(page)
    where = pin_position(page, "Muki")
    card.get_by_role("link", name="Carelicum").click()
    expect(page).to_have_title("Carelicum – Mopsi")
    page.go_back()
    expect(card).to_be_in_viewport(ratio=1)
    assert pin_position(page, "Muki") == where

    page.get_by_role("button", name="Coffee").click()
    expect(names(page)).to_have_text(["Muki"])
    expect(page.locator(".pin")).to_have_count(1)
    expect(card).to_have_count(0)
    assert pin_position(page, "Muki") == where

    # Typed words are also looked for beyond the view.
    search_for(page, "Kuppi")
    expect(page.get_by_title("Kuppi")).to_be_in_viewport()
    assert "62." not in page.url
    search_for(page, "")
    expect(page.get_by_title("Kuppi")).to_be_in_viewport()

    # So is a kind of which the view has none.
    page.get_by_role("button", name="Toilet").first.click()
    expect(names(page)).to_have_text(["Käymälä"])
    expect(page.get_by_title("Käymälä")).to_be_in_viewport()
    page.get_by_role("link", name="Remove: Toilet").click()
    expect(page.get_by_role("button", name="Coffee")).to_be_visible()
    expect(page.get_by_title("Käymälä")).to_be_in_viewport()
    assert_no_sideways_scroll(page)


def test_places_are_thinned_by_zoom_and_the_most_notable_stays(open_page):
    chance = random.Random(1)
    for number in range(30):
        north, east = chance.uniform(-0.0006, 0.0006), chance.uniform(-0.0013, 0.0013)
        point = Point(JOENSUU.lat + north, JOENSUU.lon + east)
        add_place(f"Shop {number}" + " and more" * (number % 4), point, categories="shop=books")
    add_museum(north_of(JOENSUU, 80))
    page = open_page(**AT_JOENSUU, color_scheme="dark")
    page.goto("/#map")
    expect(page.locator(".pin").nth(4)).to_be_attached()
    assert_nothing_covered(page)

    for _ in range(4):
        page.get_by_role("button", name="Zoom out").tap()
    expect(page.locator(".pin").nth(1)).not_to_be_attached()

    for _ in range(3):
        page.get_by_role("button", name="Zoom out").tap()
    expect(page.get_by_text("Zoom in to see places.")).to_be_visible()

    page.get_by_role("button", name="Show where I am").tap()
    expect(page.get_by_title("Your location")).to_be_in_viewport()
    page.get_by_title("Carelicum").press("Enter")
    expect(page.get_by_role("link", name="Carelicum")).to_be_focused()
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(page.locator("#preview .place")).to_have_count(0)


def test_without_a_position_a_typed_town_moves_the_map(page, console_errors):
    add_museum(north_of(JOENSUU, 50))
    page.goto("/#map")
    expect(page.get_by_text("Zoom in to see places.")).to_be_visible()

    page.get_by_role("button", name="Show where I am").tap()
    expect(page.locator("#locating")).to_contain_text("Type a town or address instead.")
    page.route("**/map/places?*", lambda route: route.fulfill(status=503))
    page.keyboard.type("Joensuu")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Places could not be loaded.")).to_be_visible()

    page.unroute("**/map/places?*")
    page.get_by_role("button", name="Zoom out").tap()
    expect(page.get_by_title("Carelicum")).to_be_visible()
    expect(page.get_by_text("Places could not be loaded.")).to_be_hidden()

    search_for(page, "ambulance")
    wait_for_the_end(page)
    expect(page.get_by_role("link", name="112")).to_be_in_viewport(ratio=1)
    take_errors(console_errors, "503")

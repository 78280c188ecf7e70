import re

import pytest
from playwright.sync_api import expect

from gazetteer.geometry import Point
from tests.browser.checks import DESKTOP, PHONE, assert_accessible, assert_no_sideways_scroll
from tests.browser.pins import assert_nothing_covered, pin_position
from tests.browser.searching import (
    AT_JOENSUU,
    add_pizzerias,
    names,
    search_for,
    take_errors,
    wait_for_the_end,
)
from tests.browser.test_posts import sign_in
from tests.support.people import add_user
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.sites import Reply

SELECTED = re.compile("selected")


@pytest.fixture
def open_map(open_page):
    def open_map(viewport=PHONE):
        page = open_page(viewport, **AT_JOENSUU)
        page.goto("/")
        search_for(page, "pizza")
        wait_for_the_end(page)
        page.locator("[data-map=open]:visible").click()
        return page

    return open_map


def test_pins_are_tied_to_cards_and_the_tile_server_learns_no_query(
    open_map, viewport, tiles, live_server
):
    add_pizzerias(3, step_m=400)
    page = open_map(viewport)

    page.get_by_title("Pizzeria 3").click()

    card = page.locator(".place", has_text="Pizzeria 3")
    expect(card).to_have_class(SELECTED)
    expect(card).to_be_in_viewport()
    expect(page.get_by_role("link", name="OpenStreetMap contributors")).to_be_in_viewport()
    expect(page.locator(".leaflet-tile-loaded").first).to_be_visible()
    assert {request.headers["Referer"] for request in tiles.requests} == {f"{live_server.url}/"}
    assert_accessible(page)

    first = page.locator(".place").first
    first.hover() if viewport == DESKTOP else first.scroll_into_view_if_needed()
    expect(page.get_by_title("Pizzeria 1")).to_have_class(SELECTED)
    assert_no_sideways_scroll(page)


def test_a_pair_stands_side_by_side_a_crowd_becomes_dots_and_nothing_is_covered(open_map):
    add_place("Pizza Upstairs", north_of(JOENSUU, 100), street="Kauppakatu", housenumber="1")
    add_place("Pizza Cellar", north_of(JOENSUU, 100), street="Torikatu", housenumber="2")
    add_pizzerias(7, first_m=2000, step_m=60)
    add_place("Pizza Somewhere", north_of(JOENSUU, -2000), precision="town")
    page = open_map()

    rough = page.get_by_title("Pizza Somewhere (approximate pin)").locator(".pin-head")
    expect(rough).to_have_css("border-style", "dashed")
    expect(page.locator(".pin")).to_have_count(10)
    for name in ("Pizza Upstairs", "Pizza Cellar"):
        expect(page.get_by_title(name).locator(".icon")).to_be_visible()
        expect(page.get_by_title(name).get_by_text(name)).to_be_visible()
    assert_nothing_covered(page)

    name = page.locator(".pin.dot").first.get_attribute("title")
    page.get_by_title(name).tap()
    expect(page.locator(".place.selected")).to_contain_text(name)
    expect(page.get_by_title(name).locator(".icon")).to_be_visible()
    assert_nothing_covered(page)


def test_more_results_go_on_to_the_next_card(open_map):
    add_pizzerias(43, step_m=50)
    page = open_map()

    for number in (21, 41):
        page.get_by_role("link", name="More results").tap()

        card = page.locator("#places .place").nth(number - 1)
        expect(card).to_have_class(SELECTED)
        wait_for_the_end(page)
        expect(card).to_be_in_viewport(ratio=1)
        expect(page.locator(".pin.selected")).to_be_in_viewport(ratio=1)


def test_search_this_area_finds_what_the_map_was_moved_to(open_map, viewport):
    add_pizzerias(1, first_m=100)
    page = open_map(viewport)
    expect(page.get_by_title("Pizzeria 1")).to_be_visible()
    expect(page.get_by_role("button", name="Search this area")).to_be_hidden()
    add_place("Pizza East", Point(JOENSUU.lat, JOENSUU.lon + 0.003))
    add_place("Pizza Outside", north_of(JOENSUU, 5000))

    page.get_by_role("button", name="Zoom out").click()
    page.get_by_role("button", name="Search this area").click()

    expect(names(page)).to_have_count(2)
    expect(page.get_by_title("Pizza East")).to_be_visible()
    assert "62." not in page.url


@pytest.mark.parametrize("fault", ["no tile server", "failing tile server"])
def test_pins_and_list_work_without_tiles(open_map, settings, tiles, console_errors, fault):
    add_pizzerias(2, step_m=600)
    tiles.pages["*"] = Reply(status=503)
    if fault == "no tile server":
        settings.MOPSI_TILE_URL = ""
    page = open_map()

    page.get_by_title("Pizzeria 2").tap()
    expect(page.locator(".place.selected")).to_contain_text("Pizzeria 2")

    page.go_back()
    expect(page.locator("#map")).to_be_hidden()
    expect(names(page)).to_have_count(2)
    page.close()
    take_errors(console_errors, "503")


def test_a_places_page_opens_with_its_map_and_the_distance_that_the_list_gave(open_page, settings):
    settings.MOPSI_RASTER_URL, settings.MOPSI_TILE_URL = settings.MOPSI_TILE_URL, ""
    add_pizzerias(1, first_m=300)
    page = open_page(geolocation={"latitude": JOENSUU.lat, "longitude": JOENSUU.lon})
    page.goto("/search?q=pizza&near=Joensuu")
    in_list = page.locator(".place .distance").inner_text().strip()
    page.get_by_role("link", name="Pizzeria 1").tap()

    expect(page.get_by_title("Pizzeria 1")).to_be_in_viewport()
    expect(page.locator("#distance")).to_contain_text(f"{in_list} from Joensuu")
    assert_accessible(page)
    assert_no_sideways_scroll(page)

    page.get_by_role("link", name="Explore nearby").tap()
    expect(page.locator("#preview")).to_contain_text("Pizzeria 1")

    page.locator("#preview").get_by_role("link", name="Pizzeria 1").tap()
    ask = page.get_by_role("button", name="How far is it?")
    expect(ask).to_be_visible()
    page.context.grant_permissions(["geolocation"])
    ask.tap()
    expect(page.locator("#distance")).to_contain_text("300 m from you")
    assert "62." not in page.url


def test_a_places_page_asks_another_party_for_tiles_only_after_a_tap(open_page, tiles):
    [place] = add_pizzerias(1)
    page = open_page(**AT_JOENSUU)
    page.goto(f"/places/{place.key}")
    expect(page.locator("#distance")).to_contain_text("200 m from you")
    assert tiles.requests == []

    page.get_by_role("button", name="Show the map").tap()

    expect(page.get_by_title("Pizzeria 1")).to_be_visible()


def test_a_picture_that_is_gone_leaves_no_empty_banner(page, serve_site):
    place = add_place("Forno", image=f"{serve_site({}).url}/gone.png")
    assert "picture wide" in page.goto(f"/places/{place.key}").text()
    expect(page.locator(".picture.wide")).to_have_count(0)


def test_the_view_and_the_chosen_card_outlast_an_area_search_a_reload_and_back(open_map):
    add_pizzerias(4, step_m=400)
    page = open_map()
    page.get_by_role("button", name="Zoom out").tap()
    page.get_by_role("button", name="Search this area").tap()
    expect(page.locator("#origin")).to_contain_text("In the map’s area")
    wait_for_the_end(page)
    expect(page.locator(".place").first).to_be_in_viewport(ratio=1)

    page.get_by_title("Pizzeria 3").tap()
    card = page.locator(".place", has_text="Pizzeria 3")
    expect(card).to_be_in_viewport(ratio=1)
    where = pin_position(page, "Pizzeria 1")
    card.get_by_role("link", name="Pizzeria 3").tap()
    expect(page).to_have_title("Pizzeria 3 – Mopsi")

    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.get_by_title("Pizzeria 3")).to_have_class(SELECTED)
        expect(card).to_be_in_viewport(ratio=1)
        assert pin_position(page, "Pizzeria 1") == pytest.approx(where, abs=2)


def test_the_area_takes_the_place_of_one_in_the_words_and_the_reverse(open_page):
    add_pizzerias(2, step_m=400)
    add_place("Pizza Turku", Point(60.4515, 22.2687), city="Turku")
    page = open_page(DESKTOP)
    page.goto("/search?q=pizza+in+Joensuu#map")

    page.get_by_role("button", name="Zoom out").click()
    page.get_by_role("button", name="Search this area").click()

    expect(page.get_by_label("Search for")).to_have_value("pizza")
    expect(page.locator("#origin")).to_contain_text("distances from its middle")
    expect(names(page)).to_have_count(2)

    search_for(page, "pizza in Turku")
    expect(names(page)).to_have_text(["Pizza Turku"])


def test_another_language_and_signing_in_keep_the_area_and_the_view(open_map):
    add_user("aino")
    add_pizzerias(2, step_m=400)
    page = open_map(DESKTOP)
    page.get_by_role("button", name="Zoom out").click()
    page.get_by_role("button", name="Search this area").click()
    expect(page.get_by_role("link", name="Remove: Map area")).to_be_visible()
    where = pin_position(page, "Pizzeria 2")

    page.get_by_role("link", name="Sign in").click()
    sign_in(page, "aino")
    expect(page.get_by_role("link", name="Remove: Map area")).to_be_visible()
    page.get_by_text("English").click()
    page.get_by_role("link", name="Suomi").click()

    expect(page.get_by_role("link", name="Poista: Kartan alue")).to_be_visible()
    assert pin_position(page, "Pizzeria 2") == pytest.approx(where, abs=2)


@pytest.mark.parametrize("place", ["", "&near=Xyzzyqwerty"])
def test_a_link_to_the_map_asks_for_a_missing_place_first(page, console_errors, place):
    add_pizzerias(1)
    page.goto(f"/search?q=pizza{place}#map")

    page.locator("#near").fill("Joensuu")
    page.keyboard.press("Enter")

    expect(page.get_by_title("Pizzeria 1")).to_be_visible()
    expect(page.locator(".place")).to_be_in_viewport(ratio=1)
    take_errors(console_errors, "400")

"""Completions, recent searches, chips, and how many cards they leave room for."""

import re

from playwright.sync_api import expect

from search.models import SourceName
from tests.browser.checks import PHONE, assert_accessible, assert_no_sideways_scroll
from tests.browser.searching import AT_JOENSUU, add_pizzerias, names, search_for, wait_for_the_end
from tests.support.maps import load_places
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.town import load_addresses


def test_the_box_completes_kinds_places_and_towns_and_remembers_on_the_device(open_page):
    add_place("Pharaoh Kebab", north_of(JOENSUU, 300))
    add_place("Aspirin", categories="amenity=pharmacy")
    page = open_page(**AT_JOENSUU)
    box, options = page.get_by_label("Search for"), page.locator("#completions li")
    page.goto("/")

    box.fill("phar")
    expect(options.filter(has_text="Pharaoh Kebab")).to_contain_text("300 m")
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    page.get_by_role("option", name="pharmacy", exact=True).tap()
    expect(names(page)).to_have_text(["Aspirin"])

    page.goto("/")
    box.tap()
    expect(options.first).to_have_text("pharmacy")
    assert "62." not in page.evaluate("JSON.stringify(localStorage)")
    page.get_by_role("option", name="Clear recent searches").tap()
    assert page.evaluate("localStorage.length") == 0

    box.fill("Tampe")
    page.get_by_role("option", name="Tampere Finland").tap()
    expect(page.locator("#near")).to_have_value("Tampere, Finland")
    expect(box).to_have_value("")


def test_chips_narrow_and_widen_a_search(open_page):
    pizzeria = {"categories": "amenity=restaurant cuisine=pizza"}
    add_place("Forno", facts={"terrace": "yes"}, opening_hours="Su 12:00-20:00", **pizzeria)
    add_place("Napoli", north_of(JOENSUU, 300), opening_hours="Su 18:00-22:00", **pizzeria)
    page = open_page(**AT_JOENSUU)
    page.goto("/search?q=pizza+in+Turku")

    page.get_by_role("link", name="Remove: Turku").tap()
    expect(names(page)).to_have_count(2)
    page.get_by_role("link", name="Outdoor seating").tap()
    expect(names(page)).to_have_text(["Forno"])
    page.get_by_label("Open on").select_option(label="Sunday")
    page.get_by_label("Open at").select_option(label="21:00")
    expect(page.get_by_text("Nothing nearby")).to_be_visible()
    page.get_by_role("link", name="Remove: Outdoor seating").tap()

    expect(names(page)).to_have_text(["Napoli"])
    expect(page.locator(".vitals")).to_contain_text("Sun 18:00–22:00")
    assert_accessible(page)


def test_removing_a_chip_keeps_the_others_and_the_first_tap_after_back_counts(open_page):
    add_place("Taidemuseo", categories="tourism=museum")
    add_place("Muki", north_of(JOENSUU, 300), categories="amenity=cafe", opening_hours="24/7")
    page = open_page(**AT_JOENSUU)
    chips = page.locator(".chosen")
    page.goto("/")
    search_for(page, "cafe sunday near Taidemuseo")
    expect(chips).to_have_text(["Café", "Taidemuseo", "Sunday"])
    assert "lat=" not in page.locator("#results").inner_html().replace("data-lat=", "")

    chips.first.tap()
    expect(page.locator("#q")).to_be_focused()
    expect(page.locator("#near")).to_have_value("Taidemuseo, Joensuu")
    expect(page.get_by_role("checkbox", name="Sunday")).to_be_checked()
    page.get_by_role("button", name="Coffee").tap()
    expect(page.get_by_label("Open on")).to_have_value("sunday")

    page.go_back()
    expect(page.get_by_role("checkbox", name="Sunday")).to_be_checked()
    page.locator("#q").focus()
    page.go_back()
    expect(chips).to_have_count(3)
    chips.last.tap()
    expect(chips).to_have_text(["Café", "Taidemuseo"])


def test_a_picked_row_means_that_very_place_and_is_shown_by_name(open_page):
    add_place("Kita", north_of(JOENSUU, 3000), categories="amenity=restaurant")
    for metres, street in ((500, "Alakatu"), (1500, "Yläkatu")):
        door = {"street": street, "housenumber": "1", "categories": "amenity=cafe"}
        add_place("Espresso House", north_of(JOENSUU, metres), **door)
    for metres in (520, 1520, 3020):
        add_place(f"WC {metres}", north_of(JOENSUU, metres), categories="amenity=toilets")
    page = open_page(**AT_JOENSUU)
    page.goto("/")

    page.get_by_label("Search for").fill("toilet near Kit")
    page.get_by_role("option", name="toilet near Kita").tap()
    expect(names(page).first).to_have_text("WC 3020")

    page.get_by_role("button", name="Change", exact=True).tap()
    page.keyboard.type("Espresso H")
    expect(page.locator("#suggestions li")).to_have_text(
        ["Espresso House Café · Yläkatu 1 1.5 km", "Espresso House Café · Alakatu 1 2.5 km"]
    )
    page.get_by_role("option", name="Alakatu").tap()
    expect(names(page).first).to_have_text("WC 520")

    page.reload()
    page.get_by_label("Order").select_option(label="Nearest")
    expect(page).to_have_url(re.compile("sort=distance"))
    expect(names(page).first).to_have_text("WC 520")
    expect(page.locator("#near")).to_have_value("Espresso House, Alakatu 1")
    expect(page.locator("#origin")).to_have_text("Near Espresso House, Alakatu 1")


def test_a_chip_under_a_finger_is_not_replaced(open_page):
    add_pizzerias(1)
    page = open_page(**AT_JOENSUU)
    # On a slow machine, the tap would otherwise turn into a long press.
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto("/search?q=pizza&near=Joensuu")
    held = []
    page.route("**/search/live*", lambda route: held.append(route), times=1)
    with page.expect_request("**/search/live*"):
        page.get_by_label("Order").select_option(label="Nearest")
    page.get_by_role("link", name="Remove: Pizzeria").hover()
    answer = held[0].fetch()

    page.mouse.down()
    with page.expect_request_finished():
        held[0].fulfill(response=answer)
    page.mouse.up()
    page.clock.resume()

    expect(page.locator("#q")).to_have_value("")


def test_house_numbers_are_offered_and_an_unknown_one_is_named(open_page, tmp_path):
    load_addresses(tmp_path)
    load_places(tmp_path, (300, "name:en=Harbour Beans | amenity=cafe"))
    page = open_page(**AT_JOENSUU)
    box, options = page.get_by_label("Search for"), page.locator("#completions li")
    page.goto("/")

    box.fill("Tikkakuja 7")
    expect(options.first).to_have_text("Tikkakuja 7 80100 Joensuu, Finland 400 m")
    box.fill("Tikkakuja 999")
    expect(options.first).to_contain_text("Number 999 is not known")
    box.press("Enter")
    expect(page.get_by_text("House number 999 is not known")).to_be_visible()

    search_for(page, "cafe")
    expect(names(page)).to_have_text(["Harbour Beans"])


def test_unknown_hours_follow_under_open_now_on_the_page_alone(open_page):
    for name, metres, hours in (("Near", 90, ""), ("Shut", 200, "off"), ("Open", 900, "24/7")):
        point = north_of(JOENSUU, metres)
        add_place(f"{name} WC", point, categories="amenity=toilets", opening_hours=hours)
    page = open_page(**AT_JOENSUU)
    page.goto("/search?q=toilet&near=Joensuu")

    page.get_by_label("Open now").check()

    expect(names(page)).to_have_text(["Open WC", "Near WC"])
    expect(page.locator(".place", has_text="Hours unknown")).to_contain_text("Near WC")
    features = page.request.get("/api/v1/search?q=toilet&near=Joensuu&open_now=1").json()[
        "features"
    ]
    assert [feature["properties"]["name"] for feature in features] == ["Open WC"]


def test_a_new_place_takes_over_from_the_one_in_the_words(page):
    add_pizzerias(1)
    page.goto("/search?q=pizza+in+Turku")

    page.get_by_role("button", name="Change", exact=True).tap()
    page.keyboard.type("Joensuu\n")

    expect(names(page)).to_have_text(["Pizzeria 1"])
    page.get_by_role("link", name="Remove: Pizzeria").tap()
    expect(page.get_by_role("button", name="Pharmacy")).to_be_visible()
    expect(page.locator("#near")).to_have_value("Joensuu")


def test_controls_take_a_sixth_of_a_phone_and_six_of_the_fullest_cards_fit(open_page):
    add_pizzerias(
        7,
        source=SourceName.DIRECTORY,
        categories="amenity=restaurant cuisine=pizza",
        opening_hours="Mo-Su 00:00-23:59",
        facts={"vegan": "yes", "wheelchair": "yes", "terrace": "yes", "wifi": "yes"},
        passages="Calzone with ham, mushrooms, mozzarella and a great deal of oregano 12,50 €",
        phone="+35813123456",
    )
    page = open_page(PHONE, **AT_JOENSUU)
    page.goto("/")
    search_for(page, "calzone")
    wait_for_the_end(page)
    page.evaluate("document.querySelector('.notice.aside')?.remove()")  # Of missing map data.

    assert page.locator(".place").first.bounding_box()["y"] < PHONE["height"] / 6
    sixth = page.locator(".place").nth(5)
    expect(sixth).to_be_in_viewport(ratio=1)
    expect(sixth.get_by_text("12,50 €")).to_be_in_viewport(ratio=1)


def test_a_browser_that_refuses_storage_can_still_search(open_page):
    add_pizzerias(1)
    page = open_page(**AT_JOENSUU)
    for name in ("localStorage", "sessionStorage"):
        page.add_init_script(f"Object.defineProperty(window, '{name}', {{get() {{ throw 1; }} }})")
    page.goto("/")

    search_for(page, "pizza")

    expect(names(page)).to_have_text(["Pizzeria 1"])

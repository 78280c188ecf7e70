"""Completions, recent searches, chips, and how many cards they leave room for."""

from playwright.sync_api import expect

from search.models import SourceName
from tests.browser.checks import PHONE, assert_accessible, assert_no_sideways_scroll
from tests.browser.searching import AT_JOENSUU, add_pizzerias, names, search_for, wait_for_the_end
from tests.support.places import JOENSUU, add_place, north_of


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


def test_a_new_place_takes_over_from_the_one_in_the_words(page):
    add_pizzerias(1)
    page.goto("/search?q=pizza+in+Turku")

    page.get_by_role("button", name="Change", exact=True).tap()
    page.keyboard.type("Joensuu\n")

    expect(names(page)).to_have_text(["Pizzeria 1"])
    page.get_by_role("link", name="Remove: Pizzeria").tap()
    expect(page.get_by_role("button", name="Pharmacy")).to_be_visible()
    expect(page.locator("#near")).to_have_value("Joensuu")


def test_five_of_the_fullest_cards_fit_a_phone(open_page):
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

    fifth = page.locator(".place").nth(4)
    expect(fifth).to_be_in_viewport(ratio=1)
    expect(fifth.get_by_text("12,50 €")).to_be_in_viewport(ratio=1)


def test_a_browser_that_refuses_storage_can_still_search(open_page):
    add_pizzerias(1)
    page = open_page(**AT_JOENSUU)
    for name in ("localStorage", "sessionStorage"):
        page.add_init_script(f"Object.defineProperty(window, '{name}', {{get() {{ throw 1; }} }})")
    page.goto("/")

    search_for(page, "pizza")

    expect(names(page)).to_have_text(["Pizzeria 1"])

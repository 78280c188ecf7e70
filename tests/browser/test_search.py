import pytest
from playwright.sync_api import expect

from tests.browser.checks import (
    DESKTOP,
    INSECURE_HOST,
    PHONE,
    assert_accessible,
    assert_no_sideways_scroll,
)
from tests.browser.searching import (
    AT_JOENSUU,
    add_pizzerias,
    names,
    search_for,
    take_errors,
    wait_for_the_end,
)
from tests.support.places import add_place

COUNT_LOCATING = """
    const locate = navigator.geolocation.getCurrentPosition.bind(navigator.geolocation);
    window.located = 0;
    navigator.geolocation.getCurrentPosition = (...given) => (window.located++, locate(...given));
"""


@pytest.mark.parametrize(
    ("viewport", "scheme"), [(PHONE, "light"), (PHONE, "dark"), (DESKTOP, "light")]
)
def test_search_by_location(open_page, viewport, scheme):
    add_pizzerias(2, phone="+35813123456", opening_hours="24/7", url="https://pizza.example/")
    add_place("Pizza " + "a" * 80, precision="town", opening_hours="off", passages="b" * 150)
    page = open_page(viewport, color_scheme=scheme, **AT_JOENSUU)
    page.add_init_script(COUNT_LOCATING)
    page.goto("/")
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    assert page.evaluate("located") == 0

    page.get_by_label("Search for").fill("pizza")
    page.get_by_role("button", name="Near me").click()

    expect(names(page)).to_have_count(3)
    expect(page.locator(".place").first).to_contain_text("200 m")
    assert page.url.endswith("/search?q=pizza")
    assert_accessible(page)
    assert_no_sideways_scroll(page)

    page.get_by_role("link", name="Pizzeria 1").click()
    expect(page.get_by_role("table", name="Opening hours")).to_be_visible()
    assert_accessible(page)
    assert_no_sideways_scroll(page)


def test_a_chip_searches_with_one_tap(open_page):
    add_place("Muki", categories="amenity=cafe")
    page = open_page(**AT_JOENSUU)
    page.goto("/")

    page.get_by_role("button", name="Coffee").tap()

    expect(names(page)).to_have_text(["Muki"])


def test_denied_location_leads_to_the_place_field_and_its_suggestions(open_page, viewport):
    add_pizzerias(1)
    page = open_page(viewport, permissions=[])
    page.goto("/")

    search_for(page, "pizza")

    expect(page.get_by_text("does not let Mopsi see your location")).to_be_visible()
    expect(page.locator("#near")).to_be_focused()
    page.keyboard.type("Joens")
    expect(page.get_by_role("option").first).to_have_text("Joensuu Finland")
    assert_accessible(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(names(page)).to_have_text(["Pizzeria 1"])


def test_plain_http_is_named_as_the_reason(page, live_server, settings, console_errors):
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, INSECURE_HOST]
    page.goto(live_server.url.replace("localhost", INSECURE_HOST))

    page.get_by_role("button", name="Near me").tap()

    expect(page.get_by_text("only to pages served over HTTPS")).to_be_visible()
    expect(page.locator("#near")).to_be_focused()
    take_errors(console_errors, "Cross-Origin-Opener-Policy")


def test_without_javascript_the_same_search_is_a_plain_form(open_page, viewport):
    add_pizzerias(22, step_m=100)
    page = open_page(viewport, java_script_enabled=False)
    page.goto("/")
    expect(page.get_by_role("button", name="Near me")).to_be_hidden()

    search_for(page, "pizza", near="Joensuu")
    expect(names(page)).to_have_count(20)
    page.get_by_role("link", name="More results").click()
    expect(names(page)).to_have_count(22)

    page.get_by_label("Radius").select_option("500")
    page.get_by_role("button", name="Apply").click()
    expect(names(page)).to_have_count(4)


def test_back_and_reload_keep_the_search_its_filters_and_the_scroll(open_page):
    add_pizzerias(24, opening_hours="24/7")
    add_place("Shut Pizza", opening_hours="off")
    page = open_page(**AT_JOENSUU)
    page.goto("/")
    search_for(page, "pizza")
    page.get_by_label("Order").select_option(label="Nearest")
    expect(names(page).first).to_have_text("Shut Pizza")
    page.get_by_label("Open now").check()
    expect(names(page).first).to_have_text("Pizzeria 1")
    page.get_by_role("link", name="More results").click()

    page.get_by_role("link", name="Pizzeria 23").click()
    expect(page).to_have_title("Pizzeria 23 – Mopsi")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(names(page)).to_have_count(24)
        expect(page.get_by_role("link", name="Pizzeria 23")).to_be_in_viewport()
        expect(page.get_by_label("Open now")).to_be_checked()

    page.go_back()
    expect(names(page).first).to_have_text("Shut Pizza")
    expect(page.get_by_label("Order")).to_have_value("distance")


def test_a_shared_link_names_the_place_and_nothing_of_the_sharer(open_page, live_server):
    [place] = add_pizzerias(1)
    allowed = ["geolocation", "clipboard-read", "clipboard-write"]
    page = open_page(**AT_JOENSUU | {"permissions": allowed})
    page.goto("/")
    search_for(page, "pizza")

    page.get_by_title("More").tap()
    page.get_by_role("link", name="Share").click()

    expect(page.get_by_text("Link copied")).to_be_visible()
    assert (
        page.evaluate("navigator.clipboard.readText()") == f"{live_server.url}/places/{place.key}"
    )


def test_offline_says_so_and_the_search_resumes_by_itself(page, console_errors):
    add_pizzerias(1)
    page.goto("/")
    page.context.set_offline(True)

    search_for(page, "pizza", near="Joensuu")
    expect(page.get_by_text("You seem to be offline")).to_be_visible()

    page.context.set_offline(False)
    expect(names(page)).to_have_text(["Pizzeria 1"])
    take_errors(console_errors, "ERR_INTERNET_DISCONNECTED")


def test_nothing_nearby_and_too_many_searches_say_what_to_do(page, settings, console_errors):
    add_pizzerias(1)
    settings.MOPSI_RATE_LIMIT = 1
    page.goto("/")

    search_for(page, "zeppelin", near="Joensuu")
    wait_for_the_end(page)
    expect(page.get_by_text("Nothing nearby")).to_be_visible()
    page.get_by_role("button", name="Change the search").tap()
    page.keyboard.type("pizza\n")

    expect(page.get_by_text("Too many searches")).to_be_visible()
    settings.MOPSI_RATE_LIMIT = 0
    page.get_by_role("button", name="Try again").tap()
    expect(names(page)).to_have_text(["Pizzeria 1"])
    take_errors(console_errors, "429")


def test_finnish_fits_the_narrowest_screen(open_page):
    add_pizzerias(1, phone="+35813123456", url="https://pizza.example/")
    page = open_page(locale="fi-FI", **AT_JOENSUU)
    page.goto("/")
    assert_no_sideways_scroll(page)

    page.get_by_label("Hakusanat").fill("pitsa")
    page.get_by_role("button", name="Läheltä").tap()

    expect(page.get_by_role("link", name="Reitti")).to_be_visible()
    assert_no_sideways_scroll(page)
    page.locator("summary", has_text="Suomi").tap()
    page.get_by_role("link", name="English").tap()
    expect(page.get_by_role("link", name="Directions")).to_be_visible()

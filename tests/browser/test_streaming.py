"""Results from the web, whose sites answer when the test lets them."""

import re
import threading
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from extractors.html.urls import site_of
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.searching import AT_JOENSUU, add_pizzerias, names, search_for, wait_for_the_end
from tests.search.sources.web.conftest import engine  # noqa: F401
from tests.support.pictures import photograph
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.sites import Reply
from tests.support.town import AT_400_M, AT_900_M, shop_page

pytestmark = pytest.mark.usefixtures("engine")
A_GLANCE_MS = 600


class HeldShop(NamedTuple):
    url: str
    gate: threading.Event

    def __call__(self):
        self.gate.set()


@pytest.fixture
def held_shop(request, serve_site):
    """Adds a site to the engine's results. It answers once what is returned is called."""
    engine_, gates = request.getfixturevalue("engine"), []

    def held_shop(name, address, extra=""):
        gates.append(gate := threading.Event())
        page = shop_page(name, "Wood-fired pizza every day.", address, extra)
        photo = Reply(photograph(), "image/jpeg")
        site = serve_site({"/": lambda _: gate.wait(60) and page, "/front.jpg": photo})
        engine_.results = [*engine_.results, f"{site.url}/"]
        return HeldShop(f"{site.url}/", gate)

    yield held_shop
    for gate in gates:
        gate.set()


def start(open_page, *options):
    page = open_page(*options, **AT_JOENSUU)
    page.goto("/")
    search_for(page, "pizza")
    return page


def test_known_places_come_at_once_and_stay_readable_while_the_webs_come(
    open_page, viewport, held_shop
):
    add_pizzerias(1, first_m=9000)
    let_quick, let_slow = held_shop("Pizza Quick", AT_900_M), held_shop("Pizza Slow", AT_400_M)

    page = start(open_page, viewport)
    expect(names(page)).to_have_text(["Pizzeria 1"])
    page.wait_for_timeout(A_GLANCE_MS)

    let_quick()
    expect(names(page)).to_have_text(["Pizzeria 1", "Pizza Quick"])
    expect(page.locator("#status")).to_have_text("Reading 1 of 2")

    let_slow()
    expect(page.locator("#status")).to_have_text("3 places")
    expect(names(page)).to_have_text(["Pizzeria 1", "Pizza Quick", "Pizza Slow"])
    page.get_by_role("button", name="Show new results").click()
    expect(names(page)).to_have_text(["Pizza Slow", "Pizza Quick", "Pizzeria 1"])


def test_a_card_in_use_gains_what_its_site_tells_and_stays_put(open_page, held_shop):
    extra = '<p>Open Mon-Sun 0:00-24:00</p><a href="tel:+35813123456">013 123 456</a>'
    extra += '<img src="/front.jpg" alt="Pizza Forno" width="800" height="600">'
    let_answer = held_shop("Pizza Forno", AT_400_M, extra)
    door = {"street": "Tikkakuja", "housenumber": "7"}
    add_place("Pizza Forno", north_of(JOENSUU, 400), url=let_answer.url, **door)
    add_pizzerias(12, first_m=2000, street="Kaukotie")
    page = start(open_page)
    forno, below = (page.locator(".place", has_text=name) for name in ("Forno", "Pizzeria 2"))
    forno.get_by_title("More").tap()
    page.mouse.wheel(0, 60)
    page.wait_for_function("scrollY === 60")
    below.hover()
    before = below.bounding_box()["y"]

    let_answer()

    expect(forno).to_contain_text("Open around the clock")
    expect(forno.locator("img")).to_be_visible()
    expect(forno.get_by_role("link", name="Call")).to_be_visible()
    assert below.bounding_box()["y"] == pytest.approx(before, abs=1)


def test_cards_on_the_screen_keep_their_heights_as_details_arrive(open_page, held_shop):
    extra = "<p>Open Mon-Sun 0:00-24:00</p><p>Free Wi-Fi. Wheelchair accessible. Vegan options.</p>"
    let_answer = held_shop("Pizza Forno", AT_400_M, extra)
    door = {"street": "Tikkakuja", "housenumber": "7"}
    add_place("Pizza Forno", north_of(JOENSUU, 400), url=let_answer.url, **door)
    add_pizzerias(3, first_m=2000, street="Kaukotie")
    page = start(open_page)
    forno = page.locator(".place", has_text="Forno")
    expect(forno).to_be_visible()
    page.wait_for_timeout(A_GLANCE_MS)
    before = [card.bounding_box() for card in page.locator(".place").all()]

    let_answer()
    wait_for_the_end(page)

    assert [card.bounding_box() for card in page.locator(".place").all()] == before
    expect(forno.get_by_text("around the clock")).to_be_in_viewport(ratio=1)
    expect(forno.locator(".snippet")).to_be_in_viewport(ratio=1)
    expect(forno.locator(".facts")).not_to_be_in_viewport()
    forno.get_by_title("More").tap()
    expect(forno.locator(".facts")).to_be_in_viewport(ratio=1)


def test_the_list_does_not_move_under_a_finger(open_page, held_shop):
    add_pizzerias(2, first_m=9000)
    let_answer = held_shop("Pizza Near", AT_400_M)
    page = start(open_page)
    touched = page.get_by_role("link", name="Pizzeria 2")
    page.get_by_title("More").first.tap()
    before = touched.bounding_box()

    let_answer()
    wait_for_the_end(page)

    expect(names(page)).to_have_text(["Pizzeria 1", "Pizzeria 2", "Pizza Near"])
    assert touched.bounding_box() == before
    page.get_by_role("button", name="Show new results").tap()
    expect(names(page).first).to_have_text("Pizza Near")


def test_a_result_opens_in_the_reader(open_page, viewport, held_shop):
    held_shop("Pizza Forno", AT_400_M)()
    page = start(open_page, viewport)

    page.get_by_title("More").click()
    page.get_by_role("link", name="Read").click()

    expect(page.get_by_role("link", name="Whole page", exact=True)).to_be_visible()
    expect(page.get_by_text("every day").first).to_be_visible()


def test_failed_engines_are_not_taken_for_an_empty_town(open_page, request):
    request.getfixturevalue("engine").failed = [["duckduckgo", "CAPTCHA"]]

    page = start(open_page)

    expect(page.get_by_role("heading", name="The search engines failed")).to_be_visible()
    expect(page.get_by_text(re.compile(r"Wait \d+ seconds?, then try again"))).to_be_visible()
    expect(page.get_by_role("link", name="Try again")).to_be_visible()
    expect(page.get_by_text("searxng")).to_have_count(0)
    expect(page.get_by_text("Nothing nearby")).to_have_count(0)


@pytest.fixture
def broken_site(request, serve_site):
    site, engine_ = serve_site({"/": Reply(status=500)}), request.getfixturevalue("engine")
    engine_.results = [*engine_.results, f"{site.url}/"]
    return site


def test_unreadable_pages_are_not_taken_for_an_empty_town(open_page, broken_site):
    page = start(open_page)
    expect(page.get_by_role("heading", name="The web could not be read")).to_be_visible()

    broken_site.pages["/"] = shop_page("Pizza Forno", "Wood-fired pizza.", AT_400_M)
    page.get_by_role("link", name="Try again").tap()

    expect(names(page)).to_have_text(["Pizza Forno"])


def test_a_site_that_failed_is_named_and_read_on_trying_again(open_page, held_shop, broken_site):
    held_shop("Pizza Forno", AT_400_M)()
    host = site_of(broken_site.url)

    page = start(open_page)
    page.locator("#status").get_by_text("1 site unread").tap()

    reason, try_again = (page.get_by_text(text) for text in (f"{host}: It could not", "Try again"))
    expect(reason).to_be_in_viewport()
    expect(page.get_by_text("web:")).to_have_count(0)
    assert "lat=" not in try_again.get_attribute("href")
    assert_accessible(page)
    assert_no_sideways_scroll(page)

    try_again.tap()
    wait_for_the_end(page)
    expect(reason).to_be_in_viewport()
    assert broken_site.paths.count("/") == 2

    broken_site.pages["/"] = shop_page("Pizza Lampo", "Wood-fired pizza.", AT_900_M)
    try_again.tap()
    expect(names(page)).to_have_text(["Pizza Forno", "Pizza Lampo"])
    expect(page.locator("#status")).to_have_text("2 places")

"""Results from the web, whose sites answer when the test lets them."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.searching import AT_JOENSUU, add_pizzerias, names, search_for, wait_for_the_end
from tests.search.sources.web.conftest import engine  # noqa: F401
from tests.support.town import AT_400_M, AT_900_M, shop_page

pytestmark = pytest.mark.usefixtures("engine")


@pytest.fixture
def held_shop(request, serve_site):
    """Adds a site to the engine's results. It answers once the returned function is called."""
    engine_, gates = request.getfixturevalue("engine"), []

    def held_shop(name, address):
        gates.append(gate := threading.Event())
        page = shop_page(name, "Wood-fired pizza every day.", address)
        site = serve_site({"/": lambda _: gate.wait(60) and page})
        engine_.results = [*engine_.results, f"{site.url}/"]
        return gate.set

    yield held_shop
    for gate in gates:
        gate.set()


def start(open_page, *options):
    page = open_page(*options, **AT_JOENSUU)
    page.goto("/")
    search_for(page, "pizza")
    return page


def test_known_places_come_at_once_and_the_webs_one_by_one(open_page, viewport, held_shop):
    add_pizzerias(1, first_m=9000)
    let_quick, let_slow = held_shop("Pizza Quick", AT_900_M), held_shop("Pizza Slow", AT_400_M)

    page = start(open_page, viewport)
    expect(names(page)).to_have_text(["Pizzeria 1"])

    let_quick()
    expect(names(page)).to_have_text(["Pizza Quick", "Pizzeria 1"])
    expect(page.locator("#status")).to_have_text("Reading pages: 1 of 2")

    let_slow()
    expect(names(page)).to_have_text(["Pizza Slow", "Pizza Quick", "Pizzeria 1"])
    expect(page.locator("#status")).to_have_text("3 places")


def test_the_list_does_not_move_under_a_finger(open_page, held_shop):
    add_pizzerias(2, first_m=9000)
    let_answer = held_shop("Pizza Near", AT_400_M)
    page = start(open_page)
    touched = page.get_by_role("link", name="Pizzeria 2")
    page.get_by_text("Why here?").first.tap()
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

    page.get_by_role("link", name="Read").click()

    expect(page.get_by_role("link", name="Whole page", exact=True)).to_be_visible()
    expect(page.get_by_text("every day").first).to_be_visible()


def test_failed_engines_are_not_taken_for_an_empty_town(open_page, request):
    request.getfixturevalue("engine").failed = [["duckduckgo", "CAPTCHA"]]

    page = start(open_page)

    expect(page.get_by_role("heading", name="The search engines failed")).to_be_visible()
    expect(page.get_by_role("link", name="Try again")).to_be_visible()
    expect(page.get_by_text("Nothing nearby")).to_have_count(0)

import pytest
from playwright.sync_api import expect

from search.reader.links import reader_url
from tests.browser.checks import DESKTOP, assert_accessible, assert_no_sideways_scroll
from tests.extractors.reader.pages import PARAGRAPHS, menu, site_page, story

LINK_RICH = """<p><a href="/menu">Rye bread</a> is a <a href="/a">staple food</a> of
<i><a href="/b">North Karelia</a></i> and <a href="/c">Savonia</a>.<sup><a href="/d">[1]</a>"""
FAR_DOWN = "In the end the loaves go out to the market, where most are sold well before noon."
WIDE = f"<table><tr>{'<td>Wednesday' * 9}</table><pre>{'x' * 200}</pre><p>{'y' * 200}.</p>"


@pytest.fixture
def site(serve_site):
    aside = "<aside><p>Follow us for news of the oven.</aside>"
    pages = {
        "/story": site_page(story(LINK_RICH) + aside),
        "/long": site_page(story(paragraphs=[*PARAGRAPHS * 8, FAR_DOWN, *PARAGRAPHS * 2])),
        "/menu": site_page(menu(), "Menu"),
        "/wide": site_page(story(WIDE)),
    }
    return serve_site(pages)


def open_whole(page, site, path="/story"):
    page.goto(reader_url(site.url + path))
    page.get_by_role("link", name="Whole page", exact=True).click()
    expect(page.locator("#tap-hint")).to_be_visible()
    return page.locator("#whole"), page.locator("#selected-text")


def centre_of(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def font_size(locator):
    return locator.evaluate("element => parseFloat(getComputedStyle(element).fontSize)")


@pytest.mark.parametrize("paragraph", [PARAGRAPHS[0], PARAGRAPHS[-1]], ids=["high", "low"])
def test_a_tap_opens_the_paragraph_and_a_second_its_whole_text(page, site, paragraph):
    whole, selection = open_whole(page, site)
    point = centre_of(whole.get_by_text(paragraph))
    page.touchscreen.tap(*point)
    expect(selection).to_have_text(paragraph)
    assert font_size(selection) >= 18 > font_size(whole)
    page.touchscreen.tap(*point)
    expect(selection.locator("p")).to_contain_text([*PARAGRAPHS, "Rye bread"])
    expect(selection.locator("h1")).to_have_text("How we bake")
    expect(selection).not_to_contain_text("Follow us")
    page.get_by_role("button", name="Close").tap()
    expect(selection).to_be_hidden()


def test_a_tap_on_a_link_in_a_link_rich_paragraph_selects_all_of_it(page, site):
    whole, selection = open_whole(page, site)
    page.touchscreen.tap(*centre_of(whole.get_by_text("North Karelia")))
    expect(selection).to_have_text("Rye bread is a staple food of North Karelia and Savonia.[1]")
    selection.get_by_text("Rye bread").tap()
    expect(page.get_by_text("Beef stew")).to_be_visible()
    page.go_back()
    expect(whole).to_be_visible()
    page.go_back()
    expect(page.locator(".text.content")).to_be_visible()


def test_a_long_text_opens_where_it_was_tapped_and_back_closes_it(page, site):
    whole, selection = open_whole(page, site, "/long")
    point = centre_of(whole.get_by_text(FAR_DOWN))
    page.touchscreen.tap(*point)
    page.touchscreen.tap(*point)
    expect(selection).to_contain_text(PARAGRAPHS[0])
    expect(selection.get_by_text(FAR_DOWN)).to_be_in_viewport(ratio=1)
    page.go_back()
    expect(selection).to_be_hidden()
    expect(whole.get_by_text(FAR_DOWN)).to_be_in_viewport()


def test_a_closed_sheet_leaves_no_step_for_back(page, site):
    whole, selection = open_whole(page, site)
    whole.get_by_text(PARAGRAPHS[0]).tap()
    page.get_by_role("button", name="Close").tap()
    expect(selection).to_be_hidden()
    page.wait_for_function("() => !history.state")
    page.go_back()
    expect(page.locator(".text.content")).to_be_visible()


def test_a_tap_on_a_menu_item_follows_it(page, site):
    whole, _ = open_whole(page, site)
    whole.get_by_text("Our menu").tap()
    expect(page.get_by_text("Beef stew")).to_be_visible()


def test_the_keyboard_selects_grows_and_closes(open_page, site):
    page = open_page(DESKTOP)
    whole, selection = open_whole(page, site)
    page.get_by_role("button", name="Search this site").focus()
    for key in ["Tab", *["ArrowDown"] * 7, "ArrowUp", "Enter"]:
        page.keyboard.press(key)
    expect(selection).to_have_text(PARAGRAPHS[1])
    page.keyboard.press("Enter")
    expect(selection).to_contain_text(PARAGRAPHS[-1])
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(selection).to_be_hidden()
    expect(whole.get_by_text(PARAGRAPHS[1])).to_be_focused()


def test_filtering_and_searching_the_site_need_no_javascript(open_page, site):
    page = open_page(java_script_enabled=False)
    page.goto(reader_url(f"{site.url}/menu", "vegan"))
    page.get_by_role("button", name="Filter").tap()
    dishes = page.locator(".slice li")
    expect(dishes).to_have_text(["Vegan burger", "Lentil curry, VEGAN"])
    page.get_by_role("link", name="More").tap()
    expect(dishes).to_contain_text(["13,50 €", "11,90 €"])
    page.get_by_text("Filter options").tap()
    page.get_by_label("Invert").check()
    page.get_by_role("button", name="Apply").tap()
    expect(page.locator(".slice")).to_contain_text("Beef stew")
    expect(page.locator(".slice")).not_to_contain_text("13,50")
    expect(page.get_by_label("Invert")).to_be_visible()
    page.get_by_label("Words to find").fill("karelia")
    page.get_by_role("button", name="Search this site").tap()
    expect(page.locator(".finding mark")).to_have_text("Karelia")
    expect(page.get_by_text("Reading the site")).to_be_hidden()


def test_a_menu_reads_as_its_dishes_with_the_price_beside_each(open_page, site):
    page = open_page(color_scheme="dark")
    page.goto(reader_url(f"{site.url}/menu"))
    dish = page.get_by_role("heading", name="Vegan burger").bounding_box()
    price = page.get_by_text("13,50 €").bounding_box()
    assert price["x"] >= dish["x"] + dish["width"] and abs(price["y"] - dish["y"]) < 4
    assert_accessible(page)
    assert_no_sideways_scroll(page)
    page.get_by_label("Words to find").fill("13,50€, stew?")
    page.get_by_role("button", name="Filter").tap()
    expect(page.locator(".slice mark")).to_have_text(["13,50 €", "stew"])


@pytest.mark.parametrize(
    ("view", "scheme"),
    [("", "light"), ("&filter=wednesday,yyy", "dark"), ("&filter=vegan&view=site", "light")],
)
def test_the_views_are_accessible_and_fit_a_narrow_phone(open_page, site, view, scheme):
    page = open_page(color_scheme=scheme)
    page.goto(reader_url(f"{site.url}/wide", "rye") + view)
    assert_accessible(page)
    assert_no_sideways_scroll(page)

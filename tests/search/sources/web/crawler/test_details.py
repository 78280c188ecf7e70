"""Which of a site's phones and hours a place gets."""

import pytest

from tests.search.sources.web.crawler.conftest import HOURS, crawl, links, page, place_of
from tests.support import town
from tests.support.places import JOENSUU, add_place, north_of

WEEKDAYS = "Mo-Fr 09:00-17:00"
LUNCH = "<p>Lunch Mon-Fri 11:00-14:00"


@pytest.fixture
def crawled(serve_site):
    def crawl_site(pages, name="Aamu", **fields):
        home = pages.pop("home", "") + links(*pages)
        bodies = {f"/{path}": page("Aamu", body) for path, body in pages.items()}
        site = serve_site({"/": page("Aamu", home)} | bodies)
        place = add_place(name, north_of(JOENSUU, 1500), url=site.url, **fields)
        crawl()
        return place_of(place)

    return crawl_site


def test_the_sites_only_address_is_the_places_though_its_pin_is_some_way_off(crawled):
    place = crawled({"home": f"<p>{town.AT_400_M}<p>Tel. 013 111 222{HOURS}"})
    assert (place.opening_hours, place.phone) == (WEEKDAYS, "+35813111222")


def test_the_addresses_in_a_legal_notice_are_no_branches(crawled):
    notice = f"<p>{town.AT_400_M}<p>Tel. 013 111 222<h2>Design</h2>"
    notice += f"<p>{town.AT_900_M}<p>Tel. 013 333 444"
    place = crawled({"home": f"<p>Tel. 013 111 222{HOURS}", "imprint": notice})
    assert (place.opening_hours, place.phone) == (WEEKDAYS, "+35813111222")


@pytest.mark.parametrize(("name", "phone"), [("Aamu Sepänkuja", "+35813333444"), ("Aamu", None)])
def test_a_branch_is_told_by_the_street_in_its_name(crawled, name, phone):
    branches = f"<div><p>{town.AT_400_M}<p>Tel. 013 111 222</div>"
    branches += f"<div><p>{town.AT_900_M}<p>Tel. 013 333 444</div>"
    assert crawled({"contact": branches}, name).phone == phone


def test_the_phone_beside_the_address_beats_a_sponsors_on_a_more_trusted_page(crawled):
    pages = {"contact": "<p>Our sponsor: Tel. 013 333 444"}
    pages["about"] = f"<p>{town.AT_400_M}<p>Tel. 013 111 222"
    assert crawled(pages).phone == "+35813111222"


def test_the_home_pages_number_serves_a_place_whose_branch_is_not_known(crawled):
    branches = f"<div><p>{town.AT_400_M}<p>Tel. 013 111 222</div>"
    branches += f"<div><p>{town.AT_900_M}<p>Tel. 013 333 444</div>"
    assert crawled({"home": "<p>Tel. 013 555 666", "contact": branches}).phone == "+35813555666"


def test_side_pages_that_disagree_give_no_hours(crawled):
    pages = {"menu": HOURS, "services": "<h2>Opening hours</h2><p>Mon-Sat 12:00-20:00"}
    assert crawled(pages).opening_hours is None


def test_the_hours_of_lunch_leave_other_times_unknown(crawled):
    assert crawled({"lunch": LUNCH}).opening_hours == "Mo-Fr 11:00-14:00 || unknown"


def test_the_hours_of_lunch_never_replace_the_maps(crawled):
    assert crawled({"lunch": LUNCH}, opening_hours=WEEKDAYS).opening_hours == WEEKDAYS

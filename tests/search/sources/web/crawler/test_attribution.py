"""Whose text and hours they are: chains, malls, portals, and domains that have changed hands."""

import pytest

from search.models import HiddenSite, Listing
from search.places.store import delete_listings
from search.sources.web.crawler.models import CrawledSite, Outcome
from tests.search.sources.web.crawler.conftest import (
    AT_400_M,
    AT_900_M,
    HOURS,
    MENU,
    crawl,
    found,
    let_days_pass,
    links,
    page,
    place_of,
)
from tests.support import town
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.sites import Reply

WEEKDAYS, SATURDAYS = "Mo-Fr 09:00-17:00", "Sa 10:00-14:00"
SATURDAY_HOURS = "<h2>Opening hours</h2><p>Sat 10:00-14:00"


def branches(first_url, second_url):
    return [
        add_place("Aamu Tikka", url=first_url, **AT_400_M),
        add_place("Aamu Seppä", url=second_url, **AT_900_M),
    ]


def details(places):
    return [(place_of(one).opening_hours, place_of(one).phone) for one in places]


def test_a_chain_is_read_once_and_each_branch_gets_the_hours_beside_its_address(serve_site):
    shops = f"""<div><h3>Aamu Tikka</h3><p>{town.AT_400_M}<p>Tel. 013 111 222{HOURS}<p>Terrace</div>
        <div><h3>Aamu Seppä</h3><p>{town.AT_900_M}<p>Tel. 013 333 444{SATURDAY_HOURS}</div>"""
    home = page("Aamu", links("menu", "locations"))
    site = serve_site({"/": home, "/menu": page("Menu", MENU), "/locations": page("Aamu", shops)})
    places = branches(site.url, f"{site.url}/")
    places.append(add_place("Aamu Korpi", north_of(JOENSUU, 3000), url=site.url))

    crawl()

    assert sorted(site.paths) == ["/", "/locations", "/menu", "/robots.txt"]
    assert found("shakshuka") == ["Aamu Tikka", "Aamu Seppä", "Aamu Korpi"]
    assert found("terrace") == ["Aamu Tikka"]
    assert details(places) == [
        (WEEKDAYS, "+35813111222"),
        (SATURDAYS, "+35813333444"),
        (None, None),
    ]


def test_branches_with_pages_of_their_own_share_only_the_rest(serve_site):
    navigation = links("menu", "locations/tikka", "locations/seppa")
    site = serve_site(
        {
            "/locations/tikka": page("Aamu Tikka", f"{navigation}{HOURS}<p>Billiards upstairs"),
            "/locations/seppa": page("Aamu Seppä", navigation + SATURDAY_HOURS),
            "/menu": page("Menu | Aamu", f"{MENU}<p>Tel. 013 555 666"),
        }
    )
    places = branches(f"{site.url}/locations/tikka", f"{site.url}/locations/seppa")

    crawl()

    assert site.paths.count("/menu") == 1
    assert (found("shakshuka"), found("billiards")) == (
        ["Aamu Tikka", "Aamu Seppä"],
        ["Aamu Tikka"],
    )
    assert details(places) == [(WEEKDAYS, None), (SATURDAYS, None)]


@pytest.mark.parametrize(("address", "first"), [(town.AT_400_M, WEEKDAYS), ("", None)])
def test_the_hours_on_a_chains_home_page_are_not_every_branchs(serve_site, address, first):
    site = serve_site({"/": page("Aamu", f"{MENU}<p>{address}{HOURS}")})
    places = branches(site.url, site.url)
    crawl()
    assert (details(places), len(found("shakshuka"))) == ([(first, None), (None, None)], 2)


def test_nor_does_the_only_known_branch_get_the_hours_of_one_that_is_not_known(serve_site):
    contact = page("Contact | Aamu", f"<p>{town.AT_900_M}<p>Tel. 013 333 444{SATURDAY_HOURS}")
    home = page("Aamu", MENU + SATURDAY_HOURS + links("contact"))
    site = serve_site({"/": home, "/contact": contact})
    place = add_place("Aamu", url=site.url, **AT_400_M)
    crawl()
    assert (found("shakshuka"), details([place])) == (["Aamu"], [(None, None)])


def test_a_place_that_is_known_without_its_street_takes_the_sites_only_address_for_its_own(cafe):
    cafe.pages["/"] = page("Aamu", f"<p>{town.AT_400_M}{HOURS}")
    crawl()
    assert place_of(cafe.place).opening_hours == WEEKDAYS


@pytest.mark.parametrize("layout", ["a page each", "one list"])
def test_branches_without_streets_are_told_by_their_pages_or_names(serve_site, layout):
    first = f"<div><h3>Aamu Tikka</h3><p>Kotikatu 1, 80100 Joensuu{HOURS}</div>"
    second = f"<div><h3>Aamu Seppä</h3><p>Rantatie 2, 80100 Joensuu{SATURDAY_HOURS}</div>"
    pages = {"/": first + second, "/a": first, "/b": second}
    site = serve_site({path: page("Aamu", body) for path, body in pages.items()})
    paths = ["/a", "/b"] if layout == "a page each" else ["/", "/"]
    places = [
        add_place("Aamu Tikka", north_of(JOENSUU, 1500), url=site.url + paths[0]),
        add_place("Aamu Seppä", north_of(JOENSUU, 2500), url=site.url + paths[1]),
    ]
    crawl()
    assert details(places) == [(WEEKDAYS, None), (SATURDAYS, None)]


def test_the_page_that_the_root_redirects_to_is_no_branchs_own(serve_site):
    site = serve_site(
        {
            "/": Reply(status=302, headers={"Location": "/start"}),
            "/start": page("Aamu", MENU + HOURS),
            "/seppa": page("Aamu Seppä", '<a href="/start">Menu</a>'),
        }
    )
    places = branches(site.url, f"{site.url}/seppa")
    crawl()
    assert (len(found("shakshuka")), details(places)) == (2, [(None, None)] * 2)


def test_two_domains_of_one_chain_are_one_site(serve_site):
    site = serve_site({"/": page("Aamu", HOURS + links("menu")), "/menu": page("Menu", MENU)})
    alias = serve_site({"/": Reply(status=301, headers={"Location": site.url})})
    places = branches(alias.url, site.url)
    crawl(limit=1)
    crawl()
    assert (site.paths.count("/menu"), len(found("shakshuka"))) == (1, 2)
    assert details(places) == [(None, None)] * 2


def test_a_large_chains_branch_pages_are_read_ten_a_day(serve_site):
    site = serve_site({"/menu": page("Menu | Aamu", MENU)})
    places = []
    for number in range(12):
        site.pages[f"/b{number}"] = page("Aamu", HOURS + links("menu"))
        point = north_of(JOENSUU, 500 * number)
        places.append(add_place("Aamu", point, url=f"{site.url}/b{number}"))

    assert (crawl().pages, len(found("shakshuka")), crawl().total) == (10, 12, 0)
    assert details(places).count((WEEKDAYS, None)) == 9
    let_days_pass(1)
    assert (crawl().pages, details(places)) == (3, [(WEEKDAYS, None)] * 12)


def test_a_branch_that_is_loaded_later_gets_the_text_without_a_request(cafe):
    crawl()
    cafe.requests.clear()
    add_place("Aamu Seppä", url=cafe.url, **AT_900_M)
    crawl()
    assert (cafe.paths, found("shakshuka")) == ([], ["Kahvila Aamu", "Aamu Seppä"])


def test_a_shop_on_a_malls_site_does_not_get_the_malls_pages(serve_site):
    mall = "<footer>© Isomyy</footer>"
    site = serve_site(
        {
            "/shops/aamu": page("Aamu | Isomyy", MENU + links("hours", "services") + mall),
            "/hours": page("Opening hours | Isomyy", HOURS + mall),
            "/services": page("Services | Isomyy", "<p>Strollers for loan" + mall),
        }
    )
    place = add_place("Aamu", url=f"{site.url}/shops/aamu")
    crawl()
    assert (found("shakshuka"), found("strollers")) == (["Aamu"], [])
    assert details([place]) == [(None, None)]


def test_portals_and_hidden_sites_are_never_asked(serve_site, cafe):
    HiddenSite.objects.create(site="127.0.0.1")
    add_place("Ilta", url="https://m.facebook.com/ilta")
    add_place("Yö", url="https://www.tripadvisor.co.uk/Restaurant_Review-yo")
    assert (crawl().total, cafe.paths) == (0, [])


def test_nor_is_a_portal_that_a_domain_leads_to(cafe):
    cafe.pages["/"] = Reply(status=302, headers={"Location": "https://www.instagram.com/aamu"})
    assert crawl().outcomes == {Outcome.PORTAL: 1}


OFFER = f"{MENU}<p>Tel. 013 666 777{HOURS}"
TAKEN_OVER = {
    "for sale": (page("Kahvila Aamu", f"<p>This domain may be for sale!{OFFER}"), Outcome.PARKED),
    "parked": (page("Aamu", f"<p>Tämä verkkotunnus on myynnissä.{OFFER}"), Outcome.PARKED),
    "sold": (page("Korhonen Roofing Ltd", f"{OFFER}<p>© Korhonen Roofing Ltd"), Outcome.UNRELATED),
    "hijacked": (page("Aamu: online casino and free spins", OFFER), Outcome.UNRELATED),
    "hijacked under its name": (
        page("Kahvila Aamu", "<p>Play poker and roulette at the best casino. " * 9 + OFFER),
        Outcome.UNRELATED,
    ),
}


@pytest.mark.parametrize(("home", "outcome"), TAKEN_OVER.values(), ids=TAKEN_OVER)
def test_a_domain_that_has_changed_hands_changes_nothing(cafe, home, outcome):
    cafe.pages["/"] = home
    assert (crawl().outcomes, list(Listing.objects.all())) == ({outcome: 1}, [cafe.place])
    assert crawl().total == 0


def test_and_what_it_said_before_no_longer_leads_there(cafe):
    crawl()
    cafe.pages["/"] = TAKEN_OVER["for sale"][0]
    let_days_pass(15)
    crawl()
    assert (found("shakshuka"), found("aamu")) == ([], ["Kahvila Aamu"])


@pytest.mark.parametrize(("title", "names"), [("Aamu", ["Kahvila Aamu"]), ("Menu", [])])
def test_a_new_domain_must_name_the_place(cafe, serve_site, title, names):
    new = serve_site({"/": page(title, MENU)}, host="127.0.0.2")
    cafe.pages["/"] = Reply(status=301, headers={"Location": new.url})
    crawl()
    assert found("shakshuka") == names


def test_a_place_under_a_new_name_is_known_by_its_phone(serve_site):
    site = serve_site({"/": page("Bistro Uusi", f"{MENU}<p>Tel. 013 111 222<p>© Bistro Uusi")})
    add_place("Aamu", url=site.url, phone="+35813111222")
    crawl()
    assert found("shakshuka") == ["Aamu"]


def test_spam_that_was_slipped_into_a_site_is_left_out_but_a_casino_keeps_its_words(
    cafe, serve_site
):
    spam = "<section><p>Buy cheap viagra and cialis with no prescription. " + "Order now. " * 9
    cafe.pages["/"] = page("Aamu", f"<p>{'Fresh bread and good coffee. ' * 20}{MENU}{spam}")
    casino = serve_site({"/": page("Veikko casino: poker", "<p>Roulette, poker and blackjack")})
    add_place("Veikko", url=casino.url, categories="amenity=casino")
    crawl()
    assert found("shakshuka") == ["Kahvila Aamu"]
    assert (found("viagra"), found("blackjack")) == ([], ["Veikko"])


def test_a_site_that_no_place_links_to_any_more_is_forgotten(cafe):
    crawl()
    delete_listings(Listing.objects.filter(pk=cafe.place.pk))
    crawl()
    assert (Listing.objects.count(), CrawledSite.objects.count()) == (0, 0)


def test_a_site_that_gives_no_address_closes_its_place(cafe):
    cafe.pages["/"] = page("Kahvila Aamu", "<p>We are permanently closed. Thank you!")
    crawl()
    assert (found("aamu"), place_of(cafe.place).closed) == ([], True)


def test_a_site_moves_its_place(serve_site):
    notice = f"<p>We have moved from {town.AT_400_M} to {town.AT_900_M}."
    site = serve_site({"/": page("Kahvila Aamu", notice)})
    mapped = add_place("Kahvila Aamu", url=site.url, **AT_400_M)
    crawl()
    assert (found("aamu"), place_of(mapped).address.street) == (["Kahvila Aamu"], "Sepänkuja")

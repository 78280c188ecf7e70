import pytest

from search.models import SourceName
from search.places.store import save_listings
from tests.support.places import JOENSUU, add_place, make_listing, north_of
from tests.support.searching import answer_to, names_for

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _known_places_only(settings):
    settings.MOPSI_PROVIDERS = ["none"]


def claims(count, name, text):
    """One owner's pages, each on a host of its own."""
    save_listings(
        make_listing(
            name.format(n),
            north_of(JOENSUU, 5 * n),
            SourceName.WEB,
            url=f"https://door{n}.keys.example/",
            street="Tie",
            housenumber=str(n),
            passages=text,
        )
        for n in range(count)
    )


def cafes(count):
    door = {"street": "Tie", "categories": "amenity=cafe"}
    save_listings(
        make_listing(f"Muki {n}", north_of(JOENSUU, 5 * n), housenumber=str(n), **door)
        for n in range(count)
    )


@pytest.mark.parametrize("sort", ["relevance", "distance"])
def test_hundreds_of_claimed_doors_hide_no_true_place(sort):
    claims(300, "Locksmith {}", "Locksmith at your door")
    add_place("Lukko", north_of(JOENSUU, 3000), categories="craft=locksmith")
    add_place("Locksmith Avain", north_of(JOENSUU, 3500), SourceName.WEB)
    assert {"Lukko", "Locksmith Avain"} <= set(names_for("locksmith", sort=sort)[:5])


def test_text_that_is_hung_on_known_places_counts_too():
    cafes(15)
    claims(15, "Muki {}", "Shakshuka")
    add_place("Aamu", north_of(JOENSUU, 3000), passages="Shakshuka")
    assert "Aamu" in names_for("shakshuka")[:4]


def test_a_site_cannot_push_places_down_by_naming_them():
    cafes(15)
    claims(15, "Muki {}", "A cafe")
    add_place("Aamu", north_of(JOENSUU, 3000), categories="amenity=cafe")
    assert "Aamu" not in names_for("cafe")[:15]


def found_on(site, name, metres, **fields):
    door = {"street": "Polku", "housenumber": str(metres), "url": f"https://{site}.example/"}
    return add_place(name, north_of(JOENSUU, metres), SourceName.WEB, **door | fields)


def test_many_sites_with_one_claim_each_leave_room_for_confirmed_places():
    for n in range(6):
        found_on(f"site{n}", f"Locksmith {n}", 100 + 50 * n)
    add_place("Lukko", north_of(JOENSUU, 3000), categories="craft=locksmith")
    assert names_for("locksmith").index("Lukko") == 2


@pytest.mark.parametrize(("metres", "first"), [(3000, "Lukko"), (9000, "Locksmith Aamu")])
def test_a_guide_leads_only_where_nothing_confirmed_is_near(metres, first):
    for n, name in enumerate(["Aamu", "Ilta", "Otso"]):
        found_on("guide", f"Locksmith {name}", 100 + 200 * n)
    add_place("Lukko", north_of(JOENSUU, metres), categories="craft=locksmith")
    assert names_for("locksmith", radius=20_000)[0] == first
    assert names_for("locksmith otso")[0] == "Locksmith Otso"


@pytest.mark.parametrize(("site", "first"), [("karhu", "Polku"), ("fake", "Tie")])
def test_a_namesake_leads_only_as_a_branch_on_the_places_own_site(site, first):
    mapped = {"street": "Tie", "housenumber": "1", "url": "https://karhu.example/"}
    add_place("Karhu", north_of(JOENSUU, 3000), categories="craft=locksmith", **mapped)
    found_on(site, "Karhu Locksmith", 100)
    assert answer_to("locksmith").results[0].place.address.street == first

"""Which listings are one place, and what becomes of ids when that changes."""

from itertools import permutations

import pytest

from gazetteer.geometry import Point
from search.directory.models import Service
from search.models import HiddenPlace, Listing, SourceName
from search.people.saves import save_place, saved_places, unsave_place
from search.people.viewers import viewer_for
from search.places.store import delete_listings, save_listings
from search.places.upgrade import regroup_earlier_listings
from search.places.visibility import place_by_id
from tests.support.people import add_user
from tests.support.places import JOENSUU, add_place, make_listing, north_of
from tests.support.searching import names_for
from tests.support.town import AT_400_M, AT_900_M, load_addresses

pytestmark = pytest.mark.django_db

DOOR = {"street": "Tikkakuja", "housenumber": "7"}
CAFE, SITE = {"categories": "amenity=cafe"}, "https://aamu.example/"


def listing(name, metres=0, source="osm", **fields):
    """Each as from a data set of its own, unless it says otherwise."""
    made = make_listing(name, north_of(JOENSUU, metres), source, **fields)
    made.dataset = fields.get("dataset", "" if source == SourceName.WEB else made.key)
    return made


def places():
    found = {}
    for one in Listing.objects.order_by("name"):
        found.setdefault(one.place_id, []).append(one.name)
    return sorted(found.values())


def count_of(*listings):
    save_listings(listings)
    return len(places())


def around(metres):
    south, north = north_of(JOENSUU, -metres), north_of(JOENSUU, metres)
    return [JOENSUU.lon - 0.01, south.lat, JOENSUU.lon + 0.01, north.lat]


def footer(name, address):
    return f"<title>{name}</title><h1>{name}</h1><p>Fresh buns.<footer>{name}<br>{address}</footer>"


def chain(*branches):
    entries = "".join(f"<li><h3>Aamu</h3><p>{branch}</li>" for branch in branches)
    return f"<title>Aamu: our shops</title><h1>Aamu</h1><p>Fresh buns.<ul>{entries}</ul>"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"name": "McTavish's"}, {"name": "Mc Tavishs", "metres": 20}),
        ({"name": "Kahvila Käpy", **CAFE}, {"name": "Cafe Käpy", **CAFE}),
        ({"name": "Kotipizza", **DOOR}, {"name": "Koti Pizza Joensuu", **DOOR}),
        ({"name": "Ateneum", "other_names": "Finnish Gallery"}, {"name": "Finnish Gallery"}),
        ({"name": "Sivu", **DOOR}, {"name": "Sivu", "metres": 400, **DOOR}),
        ({"name": "Sivu", **DOOR}, {"name": "Sivu", "street": "Torikatu", "housenumber": "2"}),
    ],
)
def test_two_data_sets_that_tell_of_one_place(first, second):
    assert count_of(listing(**first), listing(**second)) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"name": "Kahvila Käpy", **CAFE}, {"name": "Kahvila Sumu", **CAFE}),
        ({"name": "Joensuu Dental Clinic"}, {"name": "Joensuu Eye Clinic"}),
        ({"name": "Starbucks", **CAFE}, {"name": "Starbucks", "metres": 220, **CAFE}),
        (
            {"name": "Hakaniemi", "categories": "railway=station"},
            {"name": "Alko Hakaniemi", "source": "web", "metres": 40, **DOOR},
        ),
        ({"name": "Hall A", **DOOR}, {"name": "Hall B", **DOOR}),
        ({"name": "Sivu", **CAFE}, {"name": "Sivu", "metres": 300, **CAFE}),
        (
            {"name": "Sivu", "url": SITE, "street": "5th Avenue", "housenumber": "12"},
            {
                "name": "Sivu",
                "url": SITE,
                "street": "6th Avenue",
                "housenumber": "12",
                "metres": 90,
            },
        ),
        (
            {"name": "Ateneum", "categories": "tourism=museum"},
            {"name": "Ateneum", "categories": "amenity=bicycle_rental"},
        ),
        ({"name": "Sokos", "source": "web"}, {"name": "Sokos", "categories": "highway=bus_stop"}),
        ({"name": "", "categories": "amenity=atm"}, {"name": "", "categories": "amenity=atm"}),
        ({"name": "", "phone": "+358131"}, {"name": "Sokos", "phone": "+358131", "source": "web"}),
    ],
)
def test_two_places_that_are_alike(first, second):
    assert count_of(listing(**first), listing(**second)) == 2


def test_one_map_has_a_school_inside_its_grounds_once_and_a_chains_two_kiosks_twice():
    school = {"categories": "amenity=school", "dataset": "map"}
    kiosk = {"categories": "shop=kiosk", "dataset": "map"}
    save_listings([listing("Niinivaara", outline=around(200), **school), listing("R", **kiosk)])
    save_listings([listing("Niinivaara", 140, **school), listing("R", 70, **kiosk)])
    assert places() == [["Niinivaara", "Niinivaara"], ["R"], ["R"]]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_listing_joins_its_best_match_in_whatever_order_they_come(order):
    food = {"categories": "amenity=restaurant", "dataset": "map", **DOOR}
    three = [
        listing("Morrison's Grill & Green", **food),
        listing("Morrison's", 15, **food | {"categories": "amenity=restaurant cuisine=pizza"}),
        listing("Morrison's Pizzeria", source="web", **DOOR),
    ]
    for number in order:
        save_listings([three[number]])
    assert places() == [["Morrison's", "Morrison's Pizzeria"], ["Morrison's Grill & Green"]]


def test_a_vague_name_does_not_join_the_two_places_that_it_fits():
    hotel, restaurant = (listing(f"{kind} Aurora", **DOOR) for kind in ("Hotel", "Restaurant"))
    assert count_of(hotel, restaurant, listing("Aurora", **DOOR)) == 2
    assert hotel.place_id != restaurant.place_id


def test_a_merged_place_is_found_by_each_name():
    add_place("Kahvila Käpy", phone="+358131", **DOOR)
    add_place("Kahvila Käpy Virtanen", source="overture", phone="+358131", **DOOR)
    assert names_for("virtanen") == names_for("kahvila käpy") == ["Kahvila Käpy"]


def test_a_chain_has_one_address_in_two_towns(read_page):
    read_page(SITE, chain("Kauppakatu 5, Joensuu", "Kauppakatu 5, Kuopio"))
    assert places() == [["Aamu"], ["Aamu"]]


def test_a_chain_has_one_number_on_two_streets(read_page):
    streets = ("12 Rue de Rivoli", "12 Rue de Turenne")
    read_page(SITE, chain(*(f"{street}, 75004 Paris<p>Tél. 01 42 72 10 10" for street in streets)))
    assert places() == [["Aamu"], ["Aamu"]]


def service(name, phone):
    return Service.objects.create(name=name, phone=phone, lat=JOENSUU.lat, lon=JOENSUU.lon, **DOOR)


def test_a_health_centres_units_are_three_places():
    names = ["Siilainen Health Centre", "Siilainen Health Centre Laboratory", "Siilainen Maternity"]
    centre, *_ = (service(name, f"+35813100{n}") for n, name in enumerate(names))
    HiddenPlace.objects.create(place_id=centre.id, name=centre.name)
    assert sorted(names_for("siilainen")) == names[1:]


@pytest.mark.parametrize("changed", [0, 1])
def test_a_merge_is_undone_when_a_listing_changes_and_each_id_follows_its_listing(changed):
    two = [service("Siilainen", ""), service("Siilainen", "")]
    assert len(places()) == 1

    two[changed].name = "Niinivaara"
    two[changed].save()

    assert [place_by_id(one.id).name for one in two] == [one.name for one in two]


def test_ids_and_saves_outlive_the_listings_that_gave_them():
    first, second = add_place("Forno", source="web", **DOOR), add_place("Bella", **DOOR)
    save_place(user := add_user("saver"), second.place_id)
    third = add_place("Forno", source="overture", **DOOR)
    add_place("Forno", key=second.key, **DOOR)

    delete_listings(Listing.objects.filter(key__in=[first.key, second.key]))

    assert {place_by_id(one.key).id for one in (first, second, third)} == {first.key}
    assert [place.id for place in saved_places(user)] == [*viewer_for(user).saved] == [first.key]
    unsave_place(user, first.key)
    assert not user.saves.exists()


@pytest.mark.parametrize("new_address", [AT_900_M, "Tikkakuja 9, 80100 Joensuu"])
def test_the_old_id_leads_to_the_new_address_that_a_page_gives(read_page, tmp_path, new_address):
    load_addresses(tmp_path)
    [old] = read_page(SITE, footer("Leipomo Aamu", AT_400_M))
    read_page(SITE, footer("Leipomo Aamu", new_address))
    assert place_by_id(old.place_id).address_text == new_address
    assert names_for("buns") == ["Leipomo Aamu"]


def test_a_chain_that_closes_one_branch_and_opens_another_has_not_moved(read_page):
    stays = "Kauppakatu 5, 80100 Joensuu"
    _, old = read_page(SITE, chain(stays, "Torikatu 2, 80100 Joensuu"))
    read_page(SITE, chain(stays, "Puijonkatu 9, 70100 Kuopio"))
    assert place_by_id(old.place_id).address.street == "Torikatu"


def test_neighbours_are_found_across_the_date_line():
    west, east = (make_listing("Taveuni", Point(-16.8, lon)) for lon in (179.9999, -179.9999))
    save_listings([west])
    assert count_of(east) == 1


def test_what_an_earlier_release_merged_is_parted_and_only_what_was_hidden_stays_so():
    centre, laboratory = service("Siilainen", "+358131"), service("Siilainen Lab", "+358132")
    Listing.objects.update(place_id=centre.id, first_seen=None)
    HiddenPlace.objects.create(place_id=centre.id, name=laboratory.name)

    regroup_earlier_listings()

    assert names_for("siilainen") == ["Siilainen"]
    assert place_by_id(centre.id).phone == "+358131"


def test_the_queries_for_a_long_list_do_not_grow_with_it(django_assert_max_num_queries):
    branches = [
        listing("Aamu", 500 * n, "web", url=SITE, street="Tie", housenumber=str(n))
        for n in range(100)
    ]
    with django_assert_max_num_queries(20):
        save_listings(branches)
    assert len(places()) == 100

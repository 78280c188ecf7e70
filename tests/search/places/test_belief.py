"""Overture's faults, each loaded from a file as a user would load it."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from gazetteer.geometry import Point
from gazetteer.lookup import Precision
from search.places.visibility import place_by_id
from search.sources.map_data.store import dataset_store
from search.ui.wording import kind_label
from tests.gazetteer.overture import lines, place
from tests.support.places import JOENSUU, north_of
from tests.support.searching import answer_to, names_for

pytestmark = pytest.mark.django_db

FIRMS = """Aalto Berg Castren Dahl Eklund Forsman Grahn Holm Ilves Juntunen Kettu Laine Metso Niemi
    Orava Pajari Repo Susi Tikka Uotila""".split()
BOTH_ORDERS = pytest.mark.parametrize("order", [1, -1], ids=["map first", "map last"])


def record(name, kind, metres=0, line="", town="Joensuu", updated="2026-05-01", **more):
    point = north_of(JOENSUU, metres)
    usual = {
        "id": f"{name} {metres} {line}",
        "confidence": 0.97,
        "websites": [f"https://{name.split()[0].lower()}.example/"],
        "addresses": [{"freeform": line, "locality": town, "country": "FI"}],
        "sources": [{"property": "", "dataset": "meta", "update_time": updated}],
    }
    return place(name, kind, point.lat, point.lon, **usual | more)


def house(street, number):
    return {"addr:street": street, "addr:housenumber": number, "addr:city": "Joensuu"}


@pytest.fixture
def load(tmp_path):
    def load(*contents):
        for content in contents:
            path = tmp_path / f"file{len(list(tmp_path.glob('file*')))}"
            path.write_bytes(content)
            dataset_store().load(path)

    return load


def osm(*nodes):
    """Each node is its distance to the north, and its tags."""
    text = ""
    for number, (metres, tags) in enumerate(nodes, 1):
        point = north_of(JOENSUU, metres)
        text += f'<node id="{number}" lat="{point.lat}" lon="{point.lon}" version="1"'
        text += ' timestamp="2026-04-01T00:00:00Z">'
        text += "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
        text += "</node>"
    return f'<?xml version="1.0"?><osm version="0.6">{text}</osm>'.encode()


def places_for(words):
    return [result.place for result in answer_to(words, limit=40).results]


def metres_north(found):
    return round(found.point.distance_to(Point(JOENSUU.lat, JOENSUU.lon)), -1)


def pile():
    numbered = enumerate(FIRMS, 1)
    return [record(name, "florist", 0, f"Tikkakuja {number}") for number, name in numbered]


@BOTH_ORDERS
def test_a_pile_is_spread_to_its_houses_and_the_rest_are_approximate(load, order):
    houses = [(100 + 20 * number, house("Tikkakuja", number)) for number in range(1, 19)]
    load(*[osm(*houses), lines(pile())][::order])

    found = {one.name: one for one in places_for("florist")}

    for number, name in enumerate(FIRMS[:18], 1):
        assert metres_north(found[name]) == 100 + 20 * number
        assert found[name].precision is Precision.HOUSE
    assert [found[name].precision for name in FIRMS[18:]] == [Precision.POSTCODE] * 2


def test_a_pile_stays_approximate_when_more_is_loaded(load):
    houses = [(100 + 20 * number, house("Tikkakuja", number)) for number in range(1, 19)]
    load(lines(pile()), osm(*houses), lines([record("Kukkola", "bakery", 900)]))
    assert places_for("Uotila")[0].precision is Precision.POSTCODE


def test_a_true_pile_stays(load):
    tenants = [record(name, "florist", 0, f"Torikatu 5, Suite {len(name)}") for name in FIRMS]
    load(lines(tenants))
    assert [one.precision for one in places_for("florist")] == [Precision.HOUSE] * 20


def test_a_malls_tenants_may_give_different_addresses(load):
    load(lines([*pile(), record("Metropol", "shopping_center", 30)]))
    assert {one.precision for one in places_for("florist")} == {Precision.HOUSE}


@BOTH_ORDERS
def test_a_lone_pin_moves_to_its_house_and_joins_the_maps_place(load, order):
    mapped = osm((2000, {"name": "Kukka Aalto", "shop": "florist"} | house("Tikkakuja", 7)))
    load(*[mapped, lines([record("Kukka Aalto", "florist", 0, "Tikkakuja 7")])][::order])

    [found] = places_for("florist")

    assert (metres_north(found), sorted(found.sources)) == (2000, ["osm", "overture"])


def test_a_moved_pin_goes_back_when_the_map_that_moved_it_is_removed(load):
    mapped = osm((2000, {"name": "Kukka Aalto", "shop": "florist"} | house("Tikkakuja", 7)))
    load(lines([record("Kukka Aalto", "florist", 0, "Tikkakuja 7")]), mapped)

    call_command("gazetteer", "remove", "file1")

    [found] = places_for("florist")
    assert (metres_north(found), found.sources) == (0, ["overture"])


def test_a_sight_of_another_town_is_doubtful_and_comes_last(load):
    far = record("Ruissalo Park", "park", 10, "Puistotie 1", town="Turku")
    load(lines([far, record("Ilosaari Park", "park", 900, "Siltakatu 1")]))

    near, misplaced = places_for("park")

    assert (near.name, near.judgement.doubts) == ("Ilosaari Park", [])
    assert (misplaced.precision, misplaced.judgement.doubts) == (Precision.TOWN, ["position"])
    assert names_for("Ruissalo Park")[0] == "Ruissalo Park"


@BOTH_ORDERS
def test_a_parks_far_records_join_the_maps_park_and_keep_their_ids(load, order):
    mapped = osm((3200, {"name": "Linnunlahti Park", "leisure": "park"}))
    records = [record("Linnunlahti Park", "park", metres) for metres in (0, 600)]
    first, second = [mapped, lines(records)][::order]
    load(first)
    earlier_ids = [one.id for one in places_for("park")]
    load(second)

    [found] = places_for("park")

    assert metres_north(found) == 3200
    assert {place_by_id(earlier).id for earlier in earlier_ids} == {found.id}


def test_parks_that_are_only_called_by_their_kind_stay_apart(load):
    load(osm((3000, {"name": "Park", "leisure": "park"})), lines([record("Park", "park")]))
    assert len(places_for("park")) == 2


@BOTH_ORDERS
def test_an_old_shop_at_a_newly_mapped_shops_door_is_doubtful(load, order, client):
    mapped = osm((0, {"name": "Marketti", "shop": "supermarket"} | house("Tikkakuja", 7)))
    old = record("Penna Office", "office_supply_store", 0, "Tikkakuja 7", updated="2018-03-01")
    new = record("Paperi Office", "office_supply_store", 1500, "Sepänkuja 3")
    load(*[mapped, lines([old, new])][::order])

    here = {"lat": JOENSUU.lat, "lon": JOENSUU.lon}
    features = client.get("/api/v1/search", here | {"q": "stationery"}).json()["features"]

    marks = [[one["properties"][key] for key in ("name", "doubtful", "doubts")] for one in features]
    assert marks == [["Paperi Office", False, []], ["Penna Office", True, ["replaced"]]]
    page = client.get(reverse("ui:place", args=[features[1]["id"]])).text
    assert "The map has a newer business at its address." in page
    assert client.get("/search", here | {"q": "stationery"}).text.count(">doubtful<") == 1
    assert names_for("Penna Office")[0] == "Penna Office"


def test_a_weak_record_comes_later_and_is_found_by_its_name(load):
    weak = record("Zeta Holdings", "florist", 20, confidence=0.15, websites=[])
    load(lines([weak, record("Aalto Flowers", "florist", 900, "Tikkakuja 7")]))

    assert [one.judgement.doubts for one in places_for("florist")] == [[], ["record"]]
    assert names_for("Zeta Holdings") == ["Zeta Holdings"]


def test_a_layout_without_confidence_is_not_doubted(load):
    bare = {"confidence": None, "websites": None, "sources": None}
    load(lines([record("Aalto", "bakery", 0, "Tikkakuja 7", **bare)]))
    assert places_for("bakery")[0].judgement.doubts == []


def test_an_alternate_kind_comes_after_a_main_one(load):
    kinds = {"primary": "hair_salon", "alternate": ["bakery"]}
    salon = record("Kampaamo Tikka", None, 20, "Tikkakuja 7", categories=kinds)
    load(lines([salon, record("Aalto", "bakery", 1200, "Sepänkuja 3")]))
    assert names_for("bakery") == ["Aalto", "Kampaamo Tikka"]


def test_an_unlikely_alternate_kind_is_left_off_the_card(load):
    kinds = {"primary": "park", "alternate": ["real_estate_agent"]}
    load(lines([record("Ilosaari Park", None, categories=kinds, confidence=0.8)]))
    assert kind_label(places_for("park")[0]) == "Park"


def test_the_records_of_one_station_are_one_result_with_all_their_names(load):
    records = [
        record("Night Express", "train_station", 0, "Asemakatu 1"),
        record("Joensuu Railway Station", "train_station", 30),
        record("Karelia Rail", "train_station", 60, "Asemakatu 1"),
        record("Niittylahti", "train_station", 3000),
    ]
    load(lines(records))
    assert len(names_for("train station")) == 2
    assert places_for("Night Express")[0].id == places_for("train station")[0].id


def test_of_two_rivals_for_a_shop_front_the_likelier_leads(load):
    records = [
        record("Vanha", "gas_station", 100, "Tikkakuja 7", confidence=0.7),
        record("Uusi", "gas_station", 110, "Tikkakuja 7"),
        record("Kolmas", "gas_station", 700, "Sepänkuja 3"),
    ]
    load(lines(records))
    assert names_for("gas station") == ["Uusi", "Kolmas", "Vanha"]


def test_a_stops_platforms_are_one_stop(load):
    platform = {"name": "Wilgenplein", "highway": "bus_stop", "public_transport": "platform"}
    position = {"name": "Wilgenplein", "public_transport": "stop_position", "bus": "yes"}
    nodes = [(metres, platform) for metres in (0, 20, 45, 60)]
    load(osm(*nodes, (30, position), (90, platform | {"name": "Wilgenplein Noord"})))

    assert names_for("bus stop") == ["Wilgenplein", "Wilgenplein Noord"]
    stop = places_for("bus stop")[0]
    assert len(stop.listings) == 4
    assert 20 <= metres_north(stop) <= 50


def test_a_tram_stop_is_not_pinned_at_a_bus_stop_of_its_name(load):
    buses = [(metres, {"name": "Tori", "highway": "bus_stop"}) for metres in (0, 20, 40)]
    load(osm(*buses, (200, {"name": "Tori", "railway": "tram_stop"})))
    assert metres_north(places_for("tram stop")[0]) == 200


@pytest.mark.parametrize(
    ("name", "line", "shown"),
    [
        ("Wency&#39;s", "800 State St 800 State St", ("Wency's", "State St", "800")),
        ("Fish &amp;amp; Chips", "Torikatu 5, Torikatu 5", ("Fish & Chips", "Torikatu", "5")),
        ("Keys&notes", "12 Walla Walla Rd", ("Keys&notes", "Walla Walla Rd", "12")),
        ("Aalto", "12 Oak St Joensuu CO 80302", ("Aalto", "Oak St", "12")),
    ],
)
def test_dirty_text_is_cleaned(load, name, line, shown):
    load(lines([record(name, "bakery", 0, line, websites=[])]))
    [found] = places_for("bakery")
    assert (found.name, found.address.street, found.address.housenumber) == shown


def test_a_mountain_among_shops_is_doubtful_and_a_beach_beside_them_is_not(load):
    records = [record("Koli", "mountain", 0), record("Aavaranta", "beach", 100)]
    for number, name in enumerate(FIRMS):
        shop = record(name, "florist", 40 if number % 2 else -40, f"Torikatu {number + 1}")
        east = 0.0005 + number / 100_000
        lon, lat = shop["at"]
        records.append(shop | {"at": (lon + east if number % 4 < 2 else lon - east, lat)})
    load(lines(records))

    assert places_for("Koli")[0].judgement.doubts == ["position"]
    assert places_for("Aavaranta")[0].judgement.doubts == []


def test_a_beach_beats_a_cafe_that_is_named_after_one_in_any_season(load):
    mapped = osm((50, {"name": "Beach Cafe", "amenity": "cafe"}))
    load(mapped, lines([record("Aavaranta Beach", "beach", 2000)]))
    assert names_for("beach") == ["Aavaranta Beach", "Beach Cafe"]


def test_a_hospital_beats_a_nearer_animal_hospital(load):
    vet = record("Tassu Animal Hospital", "veterinarian", 100, "Tikkakuja 7")
    load(lines([vet, record("Siun Hospital", "hospital", 4000, "Sairaalatie 1")]))
    assert names_for("hospital")[0] == "Siun Hospital"


def test_practices_at_a_hospitals_address_stay_places_of_their_own(load):
    names = ("Karelia Heart", "Siun Hospital", "Siun Children's Hospital")
    load(lines([record(name, "hospital", 0, "Sairaalatie 1") for name in names]))
    assert len(names_for("hospital")) == 2
    assert len(places_for("Karelia Heart")[0].listings) == 1


@BOTH_ORDERS
def test_a_doubted_pin_is_merged_like_any_other(load, order):
    far = lines([record("Kukka Aalto", "florist", 0, town="Turku", websites=[])])
    load(*[osm((10, {"name": "Kukka Aalto", "shop": "florist"})), far][::order])
    [found] = places_for("florist")
    assert (found.precision, found.judgement.doubts) == (Precision.HOUSE, [])

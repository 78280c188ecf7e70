import pytest

from gazetteer.datasets.formats.base import FileFormat
from gazetteer.lookup import PointOfInterest
from search.models import Listing, SourceName
from search.sources.map_data.store import DatasetListings, dataset_store
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to, names_for
from tests.support.town import load_addresses

pytestmark = pytest.mark.django_db

FORNO = {"name": "Forno", "amenity": "restaurant", "cuisine": "pizza;ice cream"}
DOOR = {"addr:street": "Tikkakuja", "addr:housenumber": "7", "addr:city": "Joensuu"}


@pytest.fixture
def load_map(tmp_path):
    def load(*nodes, name="map.osm"):
        written = [
            f'<node id="{number}" lat="{JOENSUU.lat + number / 10_000}" lon="{JOENSUU.lon}">'
            + "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
            + "</node>"
            for number, tags in enumerate(nodes, 1)
        ]
        path = tmp_path / name
        path.write_text(f'<?xml version="1.0"?><osm version="0.6">{"".join(written)}</osm>')
        return dataset_store().load(path).dataset

    return load


def test_a_point_of_interest_becomes_a_place(load_map):
    load_map(FORNO | DOOR | {"phone": "013 123456; 013 654321", "website": "forno.example"})

    [result] = answer_to("gelato").results

    place = result.place
    assert (place.name, place.address_text) == ("Forno", "Tikkakuja 7, Joensuu")
    assert (place.phone, place.url) == ("+35813123456", "https://forno.example")
    assert place.sources == ["osm"]


def test_a_link_that_is_not_a_web_address_is_dropped(load_map):
    load_map(FORNO | {"website": "javascript:alert(1)"})
    assert answer_to("pizza").results[0].place.url is None


def test_a_place_drawn_twice_or_loaded_from_two_maps_is_one(load_map):
    load_map(FORNO, FORNO)
    load_map(FORNO, FORNO, {"name": "Muki", "amenity": "cafe"}, name="other.osm")
    assert names_for("pizza") == ["Forno"]


def test_a_new_edition_keeps_the_ids_and_removal_takes_the_places(load_map):
    load_map(FORNO)
    place_id = answer_to("pizza").results[0].place.id

    newer = load_map(FORNO | {"name": "Forno Nuovo"})

    [result] = answer_to("pizza").results
    assert (result.place.id, result.place.name) == (place_id, "Forno Nuovo")
    dataset_store().remove(newer.id)
    assert names_for("pizza") == []
    assert not Listing.objects.exists()


def test_the_points_of_an_unpublished_data_set_are_not_shown():
    add_place("Forno", categories="cuisine=pizza", dataset="still-loading")
    assert names_for("pizza") == []


def roughly_known():
    door = {"street": "Tikkakuja", "housenumber": "7", "postcode": "80100", "precision": "town"}
    return add_place("Pizzeria Forno", north_of(JOENSUU, 2000), SourceName.WEB, **door)


def test_a_place_from_the_web_keeps_its_id_when_the_map_names_it_too(load_map):
    known = roughly_known()
    load_map(FORNO | DOOR)
    [result] = answer_to("pizza").results
    assert (result.place.id, result.place.sources) == (known.place_id, ["osm", "web"])


def test_new_addresses_improve_old_pins(tmp_path):
    roughly_known()
    load_addresses(tmp_path)
    [result] = answer_to("pizza").results
    assert (result.place.precision, round(result.distance_m)) == ("house", 400)


def reimport(*names):
    """As when a data set is read again from its kept source. Each name is a file of it."""
    store, form = DatasetListings(), FileFormat("Map", "", "", "osm")
    for files in names:
        store.add(
            "kept", form, [PointOfInterest(id, name, JOENSUU, ()) for id, name in files.items()]
        )
    store.drop_unread("kept")
    return {one.name: (one.pk, one.place_id) for one in Listing.objects.all()}


def test_a_data_set_read_again_is_updated_in_place():
    before = reimport({"n1": "Forno", "n2": "Muki"}, {"n3": "Sivu"})

    after = reimport({"n1": "Bella", "n4": "Ketju"}, {"n3": "Sivu"})

    assert after.keys() == {"Bella", "Ketju", "Sivu"}
    assert (after["Bella"], after["Sivu"]) == (before["Forno"], before["Sivu"])


def test_a_reading_that_fails_midway_deletes_nothing():
    before = reimport({"n1": "Forno", "n2": "Muki"})

    def failing():
        yield PointOfInterest("n1", "Forno", JOENSUU, ())
        raise OSError

    store = DatasetListings()
    with pytest.raises(OSError):
        store.add("kept", FileFormat("Map", "", "", "osm"), failing())
    assert {one.name for one in Listing.objects.all()} == before.keys()


def test_one_cafe_under_two_ids_in_two_files_is_one_until_it_is_renamed(load_map):
    load_map(FORNO)
    load_map({}, FORNO, name="other.osm")
    assert names_for("pizza") == ["Forno"]
    load_map({}, FORNO | {"name": "Bella"}, name="other.osm")
    assert names_for("pizza") == ["Forno", "Bella"]


def test_postcodes_reconsider_only_the_pins_that_they_may_improve(tmp_path, monkeypatch):
    rough = roughly_known()
    add_place("At its street", source=SourceName.WEB, precision="street")
    add_place("Far away", north_of(JOENSUU, 300_000), SourceName.WEB, precision="town")
    tried = []
    monkeypatch.setattr("search.sources.map_data.repinning._pin_better", tried.append)
    path = tmp_path / "FI.txt"
    path.write_text(f"FI\t80100\tJoensuu{chr(9) * 7}{JOENSUU.lat}\t{JOENSUU.lon}\t\n")
    dataset_store().load(path)
    assert tried == [rough]

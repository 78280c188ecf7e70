import gzip
import json
import random

import pytest

from gazetteer.current import current_gazetteer
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Point
from gazetteer.lookup import Address, Precision
from tests.gazetteer import files
from tests.gazetteer.checks import assert_knows, points_of_interest
from tests.gazetteer.files import ADDRESS_FORMATS, HEADER, HOUSES, PACKINGS, node, text, way
from tests.support.shared import SHARED, needs_shared


def pin(*parts):
    return current_gazetteer().pin(Address(*parts))


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("write", ADDRESS_FORMATS)
def test_each_format_is_told_by_its_content(load, write, packing):
    dataset = load(PACKINGS[packing](write())).dataset

    assert (dataset.kind, dataset.rejected) == (ADDRESS_FORMATS[write], 0)
    assert dataset.counts == {"addresses": 3, "streets": 3}
    assert Point(61, 27) in dataset.area
    assert_knows(HOUSES)


@pytest.mark.parametrize("packing", PACKINGS)
def test_postcodes_pin_an_unknown_street(load, packing):
    dataset = load(PACKINGS[packing](files.postcodes())).dataset

    assert (dataset.kind, dataset.licence) == ("GeoNames postcodes", "CC BY 4.0")
    found = pin("Lokkikuja", "5", "00100", "Helsinki")
    assert (found.precision, found.point) == (Precision.POSTCODE, Point(60.172, 24.932))


def test_postcodes_get_their_zeros_back(load):
    load(text(files.postcode_row("FI", "100", "Helsinki", "60,172", "24,932")))
    assert current_gazetteer().postcodes("00100")[0].point == Point(60.172, 24.932)


@pytest.mark.parametrize("packing", PACKINGS)
def test_towns_are_loaded_without_lakes_and_ruins(load, packing):
    rows = text(
        files.town_row("Mopsikylä", 68.2, 28.9, 300, "Mopsby,MPS"),
        files.town_row("Mopsijärvi", 68.3, 28.9, 0, feature=("H", "LK")),
        files.town_row("Mopsilinna", 68.4, 28.9, 0, feature=("P", "PPLW")),
    )
    assert load(PACKINGS[packing](rows)).dataset.counts == {"towns": 1}

    gazetteer = current_gazetteer()
    assert gazetteer.reverse(Point(68.21, 28.9)).label == "Mopsikylä, Finland"
    assert [town.name for town in gazetteer.towns("Mopsby")] == ["Mopsikylä"]
    assert not gazetteer.towns("Mopsijärvi")


def test_ryhti_has_two_languages_letters_ranges_and_gaps(load):
    rows = [
        f'k,{count},,{names},{number},00100,HELSINKI,HELSINGFORS,3067,"POINT (24.94 {lat})"'
        for count, names, number, lat in [
            (1, "Lokkikuja,Måsgränden", "5,a,", 60.171),
            (2, "Lokkikuja,Måsgränden", "9,,11", 60.172),
            (1, ",Tärngränden", "2,,", 60.173),
            (1, ",", ",,", 60.174),
        ]
    ]
    dataset = load(text(files.RYHTI_HEADER, *rows)).dataset

    assert [each[:2] for each in dataset.rejections] == [(5, "it has no street")]
    assert pin("Måsgränden", "5 A", None, "Helsingfors").point.lat == 60.171
    assert pin("Lokkikuja", "11", "00100").point.lat == 60.172
    assert pin("Tärngränden", "2", "00100").point.lat == 60.173
    assert pin("Lokkikuja", "1", "00100").precision is Precision.STREET
    assert "Syke Ryhti" in current_gazetteer().attribution


@pytest.mark.parametrize("convert", [bytes, files.as_pbf], ids=["xml", "pbf"])
def test_a_map_has_outlines_streets_relations_and_places(load, convert):
    corners = [(0, 0), (0, 2), (2, 2), (2, 0)]
    content = files.osm(
        *(node(n, 62.6 + a / 1e4, 29.76 + b / 1e4) for n, (a, b) in enumerate(corners, 1)),
        node(5, 62.61, 29.76),
        node(6, 62.612, 29.76),
        node(7, 62.62, 29.76, {"addr:housenumber": "4"}),
        node(8, 62.63, 29.76, {"name": "Penkki", "amenity": "bench"}),
        way(1, [1, 2, 3, 4, 1], {"addr:street": "Tikkakuja", "addr:housenumber": "7"}),
        way(2, [5, 6, 99], {"highway": "residential", "name": "Ojatie", "name:sv": "Dikesvägen"}),
        way(3, [1, 2, 3, 4, 1]),
        '<relation id="1"><member type="node" ref="7" role="house"/>',
        files.tags({"type": "associatedStreet", "name": "Sepänkuja"}) + "</relation>",
        '<relation id="2"><member type="way" ref="3" role="outer"/>',
        files.tags({"type": "multipolygon", "name": "Aamu", "shop": "bakery"}) + "</relation>",
    )
    dataset = load(convert(content)).dataset

    assert pin("Tikkakuja", "7", None, "Joensuu").point == Point(62.6001, 29.7601)
    assert pin("Sepänkuja", "4", None, "Joensuu").point == Point(62.62, 29.76)
    street = pin("Dikesvägen", "1", None, "Joensuu")
    assert street.precision is Precision.STREET
    assert 62.61 < street.point.lat < 62.612
    bench, shop = points_of_interest(dataset)
    assert bench.categories == ("amenity=bench",)
    assert (shop.id, shop.name, shop.categories) == ("r2", "Aamu", ("shop=bakery",))
    assert (shop.address.city, shop.address.country_code) == ("Joensuu", "FI")


def test_a_large_map_keeps_its_nodes_on_disk(load, monkeypatch):
    monkeypatch.setattr("gazetteer.datasets.formats.osm.IN_MEMORY_BYTES", 0)
    address = {"addr:street": "Tikkakuja", "addr:housenumber": "7"}
    load(files.as_pbf(files.osm(node(1, 62.6, 29.76), way(1, [1], address))))
    assert pin("Tikkakuja", "7", None, "Joensuu").point == Point(62.6, 29.76)


def test_an_archive_may_hold_several_lists_and_a_summary(load):
    members = {
        "summary/fi.csv": "count,lon,lat\n3,29,62\n",
        "fi/east.csv": files.openaddresses_csv(HOUSES[:2]),
        "fi/south.csv": files.openaddresses_csv(HOUSES[2:]) + b",,1,Ojatie,,,,,,,\n",
    }
    dataset = load(files.zipped(members)).dataset
    assert dataset.rejections == ((3, "it has no coordinates", "fi/south.csv"),)
    assert_knows(HOUSES)


def test_rows_that_cannot_be_used_are_counted_and_listed(load):
    bad = {
        ",7,80100,Joensuu,62.6,29.7": "it has no street",
        "Ojatie,7,80100,Joensuu,,": "it has no coordinates",
        "Ojatie,7,80100,Joensuu,#N/A,29.7": "the coordinate '#N/A' is not a decimal number",
        "Ojatie,7,80100,Joensuu,nan,29.7": "the coordinate 'nan' is not a decimal number",
        "Ojatie,7,80100,Joensuu,0,0": "its coordinates are 0, 0",
        "Ojatie,7,80100,Joensuu,29.7,62.6": "latitude and longitude are swapped",
        "Ojatie,7,80100,Joensuu,62,6,29,7": "it has 8 cells, the header has 6",
        f"{'O' * 300},7,80100,Joensuu,62.6,29.7": "a value is over 200 characters long",
    }
    outcome = load(files.own_csv() + text(*bad))

    assert [each[:2] for each in outcome.dataset.rejections] == list(enumerate(bad.values(), 5))
    assert "3 addresses, 3 streets; 8 rows left out" in str(outcome)
    assert_knows(HOUSES)


def test_only_the_first_bad_rows_are_listed(load):
    dataset = load(files.own_csv() + b"Ojatie,7,80100,Joensuu,,\n" * 150).dataset
    assert (dataset.rejected, len(dataset.rejections)) == (150, 100)


def test_bad_features_are_listed(load):
    without_position = files.feature(HOUSES[0]) | {"geometry": None}
    dataset = load(files.openaddresses_geojson() + text(json.dumps(without_position), "{")).dataset
    assert [each[:2] for each in dataset.rejections] == [
        (4, "it has no coordinates"),
        (5, "it is not a GeoJSON Feature"),
    ]


def cut(content):
    return content[: len(content) * 4 // 5]


REFUSALS = {
    "empty": (b"", "it is empty"),
    "header only": (text(HEADER), "it holds no addresses"),
    "empty map": (files.osm(), "it holds no addresses"),
    "no usable row": (text(HEADER, "Ojatie,7,,,,"), r"line 2: it has no coordinates"),
    "no coordinates": (text("street,number", "Ojatie,7"), "no columns named latitude"),
    "no coordinates, zipped": (files.zipped({"a.csv": "street,number\n"}), "in a.csv, it has no"),
    "no street": (text("name,lat,lon", "Aamu,62,29"), "no column named street"),
    "open quotation mark": (text(HEADER, '"Ojatie,7,,,62,29', "b"), "line 2 opens a quotation"),
    "web page": (b"<!doctype html><title>Not found</title>", "not map data"),
    "picture": (b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(900), "not map data"),
    "zip of other things": (files.zipped({"notes.txt": "Buy milk."}), "not map data"),
    "open workbook": (files.zipped({"content.xml": "<document/>"}), "save it as .xlsx or CSV"),
    "old workbook": (b"\xd0\xcf\x11\xe0" + bytes(99), "save it as a plain .xlsx or CSV"),
    "collection": (b'{"type": "FeatureCollection", "features": []}', "holds no addresses"),
    "indented": (json.dumps([files.feature(HOUSES[0])], indent=1).encode(), "one Feature on each"),
    "resaved postcodes": (files.postcodes().replace(b"\t", b";"), "as it was downloaded"),
    "cut PBF": (cut(files.osm_pbf()), "cut short or damaged"),
    "cut XML": (cut(files.osm_xml()), "cut short or damaged"),
    "cut gzip": (cut(PACKINGS["gzip"](files.own_csv())), "cut short or damaged"),
    "cut bzip2": (cut(PACKINGS["bzip2"](files.osm_xml())), "cut short or damaged"),
    "cut zip": (cut(PACKINGS["zip"](files.postcodes())), "cut short or damaged"),
    "garbled name in a zip": (files.zipped({"ä": "x"}).replace("ä".encode(), b"\x9a?"), "damaged"),
    "endless line": (gzip.compress(text(HEADER) + b"a" * 10**6), "line 2 is over"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause_and_leaves_nothing(load, store, case):
    content, cause = REFUSALS[case]
    with pytest.raises(GazetteerError, match=f"^streets.csv was not loaded: .*{cause}"):
        load(content, "streets.csv")
    assert store.datasets() == list((store.root / "sets").iterdir()) == []


@pytest.mark.parametrize("packing", ["gzip", "zip"])
def test_a_file_that_unpacks_beyond_reason_is_refused(load, monkeypatch, packing):
    monkeypatch.setattr("gazetteer.datasets.formats.recognition.EXPANSION_ALLOWANCE", 0)
    with pytest.raises(GazetteerError, match="unpacks to over 200 times"):
        load(PACKINGS[packing](files.own_csv() + b"\n" * 10**6))


@needs_shared
def test_a_real_extract(load):
    dataset = load((SHARED / "data/osm/us-nyc-lower-east-side.osm.pbf").read_bytes()).dataset
    assert dataset.counts["addresses"] > 1_800
    assert pin("E Houston St", "205", "10002", "New York", "NY").precision is Precision.HOUSE

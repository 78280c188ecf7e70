"""Overture's places and addresses, in each container and layout."""

import gzip
import json
import tomllib
from datetime import date

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazetteer.current import current_gazetteer
from gazetteer.datasets.formats import overture_kinds
from gazetteer.datasets.formats.geojson import FeatureRow
from gazetteer.datasets.formats.overture import PLACE_COLUMNS, PLACES, read_overture
from gazetteer.datasets.formats.overture_kinds import map_tags
from gazetteer.datasets.formats.street_line import parse_street_line
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Point
from gazetteer.index.records import Rejection
from gazetteer.lookup import Address, PointOfInterest
from search.models import Listing
from tests.gazetteer import files, overture
from tests.gazetteer.checks import points_of_interest
from tests.gazetteer.overture import collection, features, lines, parquet, place

AAMU = place(
    "Kahvila Äämu",
    kind=None,
    names={
        "primary": "Kahvila Äämu",
        "common": {"sv": "Kafé Morgon"},
        "rules": [{"variant": "short", "value": "Äämu"}],
    },
    taxonomy={"primary": "coffee_shop", "alternates": ["vegan_restaurant"]},
    websites=["https://aamu.example/"],
    phones=["+358131234567"],
    brand={"names": {"primary": "Aamut"}},
    addresses=[
        {"freeform": "Tikkakuja 7", "locality": "Joensuu", "postcode": "80100", "country": "FI"}
    ],
    sources=[
        {"property": "", "dataset": "meta", "update_time": "2026-02-24T08:00:00.000Z"},
        {"property": "/properties/confidence", "dataset": "Overture", "update_time": "2026-08-01"},
    ],
    operating_status="open",
)


def as_gdal_writes(rows):
    flat = [
        {k: json.dumps(v) if isinstance(v, dict | list) else v for k, v in row.items()}
        for row in rows
    ]
    return collection(flat)


CONTAINERS = {
    "GeoParquet": parquet,
    "zipped GeoParquet": lambda rows: files.zipped({"part-0.parquet": parquet(rows)}),
    "lines": lines,
    "gzipped lines": lambda rows: gzip.compress(lines(rows)),
    "text sequence": lambda rows: b"\x1e" + lines(rows).replace(b"\n", b"\n\x1e"),
    "collection": collection,
    "indented collection with a BOM": lambda rows: b"\xef\xbb\xbf" + collection(rows, indent=2),
    "nested columns as text": as_gdal_writes,
}


def read(*rows):
    given = (FeatureRow(1, row, row["at"]) for row in rows)
    return list(read_overture(PLACES, given).records)


@pytest.mark.parametrize("container", CONTAINERS)
def test_each_container_gives_the_same_place(load, container):
    dataset = load(CONTAINERS[container]([AAMU, place(""), place("Lost", at=None)])).dataset

    (found,) = points_of_interest(dataset)
    assert found == PointOfInterest(
        id="overture:id of Kahvila Äämu",
        name="Kahvila Äämu",
        point=Point(62.6, 29.76),
        categories=("amenity=cafe", "cuisine=coffee_shop", "amenity=restaurant"),
        address=Address("Tikkakuja", "7", "80100", "Joensuu", None, "FI"),
        updated=date(2026, 2, 24),
        tags={
            "diet:vegan": "only",
            "website": "https://aamu.example/",
            "phone": "+358131234567",
            "brand": "Aamut",
        },
        other_names=("Kafé Morgon", "Äämu"),
        translated_names={"sv": "Kafé Morgon"},
        confidence=0.9,
        supplier="meta",
        alternate_tags=("amenity=restaurant",),
    )
    assert [row[:2] for row in dataset.rejections] == [
        (2, "it has no name"),
        (3, "it is not a point"),
    ]
    assert Listing.objects.get().source == "overture"


@pytest.mark.parametrize("write", [parquet, lines, collection])
def test_addresses_pin_houses(load, write):
    dataset = load(write([overture.address("Tikkakuja", "7", 62.60123, 29.76345)])).dataset

    (house,) = current_gazetteer().geocode("Tikkakuja 7, Joensuu")
    assert (house.point, dataset.kind) == (Point(62.60123, 29.76345), "Overture addresses")


@pytest.mark.parametrize(
    ("given", "categories"),
    [
        ({"categories": {"primary": "pizza_restaurant"}}, "amenity=restaurant cuisine=pizza"),
        ({"categories": {"primary": "supermarket"}}, "shop=supermarket"),
        ({"categories": {"primary": "atms"}}, "amenity=atm"),
        ({"categories": {"primary": "women's_clothing_store"}}, "shop=clothes"),
        ({"categories": {"primary": "orthodontist"}}, "amenity=dentist"),
        ({"categories": {"primary": "retail", "alternate": ["florist"]}}, "shop=florist"),
        ({"categories": {"primary": "Retail > Bookstore > Rare Bookstore"}}, "shop=books"),
        ({"categories": {"primary": "motel", "alternate": ["travel"]}}, "tourism=motel"),
        ({"taxonomy": {"primary": "textile_museum"}}, "tourism=museum"),
        ({"taxonomy": {"primary": "bar", "alternate": ["hostel"]}}, "amenity=bar tourism=hostel"),
        ({"taxonomy": {"primary": "x", "hierarchy": ["lodging", "hostel", "x"]}}, "tourism=hostel"),
        ({"taxonomy": {"primary": "x"}, "basic_category": "library"}, "amenity=library"),
        ({"taxonomy": {"primary": "x"}}, ""),
        ({"categories": None}, ""),
    ],
)
def test_kinds_of_either_layout_become_map_tags(given, categories):
    (found,) = read(place("Aamu", None, **given))
    assert " ".join(found.categories) == categories


def test_each_listed_kind_gets_the_tags_of_its_own_line():
    for tags, kinds in tomllib.loads(overture_kinds.KINDS.read_text()).items():
        for kind in kinds.split():
            categories, others = map_tags((kind,))
            assert {*categories, *map("=".join, others.items())} == set(tags.split()), kind


def test_nine_in_ten_of_the_published_kinds_have_tags():
    kinds = set(overture_kinds.PARENTS.read_text().split())
    assert sum(bool(map_tags((kind,))[0]) for kind in kinds) > 0.9 * len(kinds)


@pytest.mark.parametrize(
    ("given", "prominence", "closed"),
    [
        ({"operating_status": "open"}, 0, False),
        ({"operating_status": "temporarily_closed"}, -1, False),
        ({"operating_status": "permanently_closed"}, 0, True),
    ],
)
def test_status(given, prominence, closed):
    (found,) = read(place("Aamu", **given))
    assert (found.prominence, found.closed) == (prominence, closed)


@pytest.mark.parametrize(
    ("given", "kept"), [(0.5, 0.5), (0, 0), (None, None), ("x", None), (7, None)]
)
def test_confidence(given, kept):
    (found,) = read(place("Aamu", confidence=given))
    assert found.confidence == kept


def test_the_kind_of_the_oldest_layout_is_read():
    (found,) = read(place("Aamu", categories={"main": "bakery", "alternate": ["cafe"]}))
    assert found.categories == ("shop=bakery", "amenity=cafe")


@pytest.mark.parametrize(
    ("line", "street", "number"),
    [
        ("6550 Fannin St Ste 2221", "Fannin St", "6550"),
        ("611 Bounty Dr #3101", "Bounty Dr", "611"),
        ("40 N 9th St", "N 9th St", "40"),
        ("450 E Chase Ave (by the bank, 2nd door)", "E Chase Ave", "450"),
        ("Shop 9a, 166 Monier Road", "Monier Road", "166"),
        ("Town Mall, 12 High Street", "High Street", "12"),
        ("Via 4 Novembre, 8", "Via 4 Novembre", "8"),
        ("Rua 25 de Março, 18 - Centro", "Rua 25 de Março", "18"),
        ("8, rue de Rivoli", "rue de Rivoli", "8"),
        ("6 bis rue Saint-Georges", "rue Saint-Georges", "6 bis"),
        ("Mühlenstr. 18", "Mühlenstr.", "18"),
        ("Upper Mall, Crawley", "Upper Mall", ""),
        ("", "", ""),
    ],
)
def test_an_address_line_gives_its_street_and_number(line, street, number):
    assert parse_street_line(line) == (street, number)


def test_each_supplier_is_credited_once_with_its_licence(load):
    for name, source in {
        "one": {"dataset": "Foursquare"},
        "two": {"dataset": "Newcomer", "license": "CC0-1.0"},
    }.items():
        dataset = load(lines([AAMU, place(name, sources=[source])]), name).dataset

    assert dataset.licence == "CDLA Permissive 2.0, CC0 1.0"
    assert current_gazetteer().attribution.split("; ") == [
        "Overture Maps Foundation (CDLA Permissive 2.0)",
        "Foursquare (Apache 2.0)",
        "Meta (CDLA Permissive 2.0)",
        "Newcomer (CC0 1.0)",
        "GeoNames (CC BY 4.0)",
    ]


REFUSED = {
    "cut Parquet": (parquet([AAMU])[:-20], "cut short or damaged"),
    "other Parquet": (overture.written(pa.table({"price": [1]})), "not Overture's places"),
    "cut collection": (collection([AAMU] * 3)[:-99], "not valid JSON after feature 2"),
    "buildings": (lines([{"names": None, "height": 9, "at": (1, 2)}]), "neither Overture's"),
    "bare list": (json.dumps(features([AAMU]), indent=1).encode(), "neither a FeatureCollection"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_other_files_are_refused_with_the_cause(load, store, case):
    content, cause = REFUSED[case]
    with pytest.raises(GazetteerError, match=cause):
        load(content)
    assert not store.datasets() and not Listing.objects.exists()


KEYS = st.sampled_from("primary common rules value names alternate freeform dataset".split())
VALUES = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@given(st.sampled_from(PLACE_COLUMNS), VALUES)
def test_any_value_gives_a_place_or_a_reason(column, value):
    (found,) = read(AAMU | {column: value})
    if isinstance(found, Rejection):
        assert column == "names"
    else:
        assert found.name and -1 <= found.prominence <= 0

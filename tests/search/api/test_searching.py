import csv
import io
import subprocess

import pytest

from gazetteer.geometry import Point
from search.models import SourceName
from tests.support.events import events
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.town import HERE

SEARCH = "/api/v1/search"
PIZZA = {"q": "pizza", **HERE}


@pytest.fixture
def forno():
    return add_place(
        "Pizzeria Forno",
        north_of(JOENSUU, 400),
        SourceName.WEB,
        url="https://forno.example/",
        image="https://forno.example/front.jpg",
        street="Tikkakuja",
        housenumber="7",
        postcode="80100",
        phone="+358131234",
        opening_hours="24/7",
        passages="Pizza from a wood oven.",
    )


def names(reply):
    return [feature["properties"]["name"] for feature in reply.json()["features"]]


def test_a_search_gives_geojson(client, forno):
    reply = client.get(SEARCH, PIZZA)

    assert reply["Content-Type"] == "application/geo+json"
    collection = reply.json()
    assert collection["origin"] == {**HERE, "label": "Joensuu, Finland"}
    assert (collection["radius"], collection["complete"]) == (20_000, True)
    (feature,) = collection["features"]
    assert feature["geometry"]["coordinates"] == pytest.approx([forno.lon, forno.lat])
    expected = {
        "name": "Pizzeria Forno",
        "url": "https://forno.example/",
        "address": "Tikkakuja 7, 80100 Joensuu",
        "precision": "house",
        "distance_m": 400,
        "snippet": "Pizza from a wood oven.",
        "phone": "+358131234",
        "open_now": True,
        "sources": ["web"],
    }
    assert feature["properties"].items() >= expected.items()
    assert feature["properties"]["image"].startswith("http://testserver/thumbnails/")
    assert set(feature["properties"]["score"]) == {
        "total",
        "content",
        "location",
        "time",
        "network",
    }


def test_a_place_is_found_again_by_its_id(client, forno):
    (found,) = client.get(SEARCH, PIZZA).json()["features"]
    again = client.get(f"/api/v1/places/{found['id']}").json()
    assert (again["id"], again["geometry"]) == (found["id"], found["geometry"])


@pytest.mark.parametrize("bbox", ["179,-17.5,-179,-16", "179,-17.5,181,-16"])
def test_a_box_may_span_the_date_line(client, bbox):
    for name, lon in [("West", 179.9), ("East", -179.8), ("Outside", 178.0)]:
        add_place(f"Pizza {name}", Point(-16.8, lon), country_code="FJ")
    assert names(client.get(SEARCH, {"q": "pizza", "bbox": bbox})) == ["Pizza West", "Pizza East"]


def test_blank_parameters_count_as_absent(client, forno):
    blanks = {"q": "pizza", "near": "Joensuu", "lat": "", "lon": "", "radius": "", "sort": ""}
    assert names(client.get(SEARCH, blanks)) == ["Pizzeria Forno"]


def test_a_stream_gives_the_same_features_and_then_their_order(client, forno):
    add_place("Pizza Bella", north_of(JOENSUU, 4000))
    whole = client.get(SEARCH, PIZZA).json()

    reply = client.get(f"{SEARCH}/stream", PIZZA, headers={"Accept-Encoding": "gzip"})
    sent = list(events(b"".join(reply.streaming_content).splitlines()))

    assert reply["Content-Type"] == "text/event-stream"
    assert [data for name, data in sent if name == "place"] == whole["features"]
    assert [name for name, _ in sent][-2:] == ["progress", "done"]
    assert sent[-1][1]["ids"] == [feature["id"] for feature in whole["features"]]


@pytest.mark.parametrize("kind", ["geojson", "gpx"])
def test_gdal_opens_it(client, forno, tmp_path, kind):
    add_place("Pizza <&> \x07 Åke")
    saved = tmp_path / f"places.{kind}"
    saved.write_bytes(client.get(SEARCH, PIZZA | {"format": kind}).content)

    listed = subprocess.run(["ogrinfo", "-al", saved], capture_output=True, text=True, check=True)

    assert listed.stderr == ""
    for text in ("Feature Count: 2", "Pizzeria Forno", "Åke", f"POINT ({JOENSUU.lon} 62.601)"):
        assert text in listed.stdout


@pytest.mark.parametrize("start", ["=", "+", "-", "@", " =", "\t", "＝"])
def test_no_cell_can_become_a_formula(client, start):
    add_place(f"{start}SUM(1);=2 pizza", phone="+358131234")

    reply = client.get(SEARCH, PIZZA | {"format": "csv"})

    (row,) = csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")))
    assert (row["name"], row["phone"]) == (f"'{start}SUM(1);=2 pizza", "'+358131234")
    assert float(row["lat"]) == JOENSUU.lat

import pytest

from tests.support.searching import answer_to
from tests.support.town import load_addresses

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "typed", ["62.6036, 29.76", "N 62° 36.216 E 029° 45.600", "29.76°E 62.6036°N"]
)
def test_coordinates_alone_give_that_spot(client, typed):
    [feature] = client.get("/api/v1/search", {"q": typed}).json()["features"]

    assert feature["geometry"]["coordinates"] == pytest.approx([29.76, 62.6036])
    assert client.get(f"/api/v1/places/{feature['id']}").json()["geometry"] == feature["geometry"]


@pytest.mark.parametrize(
    ("typed", "name", "precision"),
    [
        ("Tikkakuja 7", "Tikkakuja 7", "house"),
        ("tikkakuja 7, joensuu", "Tikkakuja 7", "house"),
        ("Tikkakuja", "Tikkakuja", "street"),
        ("Turku", "Turku", "town"),
    ],
)
def test_an_address_alone_gives_that_spot(tmp_path, typed, name, precision):
    load_addresses(tmp_path)

    place = answer_to(typed).results[0].place

    assert place.name.startswith(name)
    assert place.precision == precision

"""A post ends up where its author meant, or they are asked."""

import html
import re

import pytest

from gazetteer.geometry import Point
from search.models import HiddenPlace
from search.people.models import Post
from tests.support.people import add_post, add_user, app_of, phone_photo, upload
from tests.support.places import JOENSUU, add_place, north_of

FAR_AND_SMALL = "Paradise Valley"


@pytest.fixture(autouse=True)
def _cafes():
    add_place("Café Muki", north_of(JOENSUU, 60), street="Tikkakuja", housenumber="7")
    add_place("Kioski", north_of(JOENSUU, 700))
    add_place("Kioski", north_of(JOENSUU, 3000))
    add_place("Milano", north_of(JOENSUU, 400))
    add_place("Pannu", Point(65.01, 25.47), city="Oulu")


def publish(client, url="/posts/new", **fields):
    return client.post(url, {"description": "Pie", "photo": upload(phone_photo())} | fields)


def choices(page):
    """Return the label and the signed value of each choice."""
    found = re.findall(r'name="place" value="(.*?)".*?<span>(.*?)<', page.text, re.DOTALL)
    return [(html.unescape(label), value) for value, label in found]


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("cafe muki", "Café Muki, Tikkakuja 7, Joensuu"),
        ("Milano", "Milano, Joensuu"),
        ("Pannu, Oulu", "Pannu, Oulu"),
        ("Joensuu", "Joensuu, Finland"),
        ("Stockholm", "Stockholm, Sweden"),
        (f"{FAR_AND_SMALL}, Arizona", f"{FAR_AND_SMALL}, Arizona, United States"),
    ],
)
def test_a_name_that_leaves_no_doubt_is_taken(client, typed, place):
    publish(client, near=typed)
    assert Post.objects.get().place == place


@pytest.mark.parametrize("typed", [FAR_AND_SMALL, "Kioski", "Muki", "Nurmes", "Nice", "Koti"])
def test_the_page_asks_about_any_other_and_offers_the_photos_own_place(client, typed):
    offered = dict(choices(publish(client, near=typed)))
    assert not Post.objects.exists()
    assert any(typed in label for label in offered)

    publish(client, near=typed, place=offered["Joensuu, Finland"])

    assert Post.objects.get().point.distance_to(JOENSUU) < 1


def test_namesakes_in_a_town_are_asked_about_and_twins_are_listed_once(client):
    add_place("Kioski", north_of(JOENSUU, 820), categories="highway=bus_stop")
    page = client.post("/posts/new", {"description": "Pie", "near": "Kioski, Joensuu"})
    assert not Post.objects.exists()
    assert [label for label, _ in choices(page)].count("Kioski, Joensuu") == 2


def test_a_business_is_found_by_its_name_with_no_position_to_go_by(client):
    assert "Pannu, Oulu" in dict(choices(client.post("/posts/places", {"near": "pannu"})))
    client.post("/posts/new", {"description": "Pie", "near": "Café Muki"})
    assert Post.objects.get().place == "Café Muki, Tikkakuja 7, Joensuu"


def test_the_api_takes_what_is_plausible_and_names_what_is_not(aino):
    app = app_of(aino)
    refusal = publish(app, "/api/v1/posts", near=FAR_AND_SMALL).json()
    assert (refusal["parameter"], "United States" in refusal["message"]) == ("near", True)

    publish(app, "/api/v1/posts", near="Nurmes")
    publish(app, "/api/v1/posts", near="Kioski")

    kiosk, town = Post.objects.all()
    assert (round(kiosk.point.distance_to(JOENSUU)), town.place) == (700, "Nurmes, Finland")


def test_an_edit_does_not_move_a_post_abroad_unasked(client, aino):
    post = add_post(aino)
    page = client.post(f"/posts/{post.id}/edit", {"description": "Pie", "near": FAR_AND_SMALL})
    assert choices(page)[0][0] == Post.objects.get().place == "Joensuu, Finland"


def test_the_start_of_a_photo_gives_its_surroundings_without_posts_or_hidden_places(client):
    add_post(add_user("eino"), "Secret spot")
    HiddenPlace.objects.create(place_id=add_place("Roska", north_of(JOENSUU, 20)).place_id)

    offered = choices(client.post("/posts/places", {"photo": upload(phone_photo()[:1500])}))

    labels = [label for label, _value in offered]
    assert labels == ["Joensuu, Finland", "Café Muki, Tikkakuja 7, Joensuu", "Joensuu, Finland"]
    publish(client, place=offered[-1][1])
    assert Post.objects.first().precision == "town"


@pytest.mark.parametrize("typed", ["[a*?", "a\\", "(%_", ",", "a,", "'\"", "x " * 100])
def test_any_text_can_be_asked_about(client, typed):
    assert (
        client.post("/posts/places", {"near": typed, "lat": 62.6, "lon": 29.76}).status_code == 200
    )

"""A post ends up where its author meant, or they are asked."""

import html
import re

import pytest

from gazetteer.geometry import Point
from search.models import HiddenPlace
from search.people.models import Post
from tests.support.people import add_post, add_user, app_of, phone_photo, send_and_sign_in, upload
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
        ("Tukholma", "Stockholm, Sweden"),
        ("Cambridge, MA", "Cambridge, Massachusetts, United States"),
        ("Stockholm", "Stockholm, Sweden"),
        (f"{FAR_AND_SMALL}, Arizona", f"{FAR_AND_SMALL}, Arizona, United States"),
    ],
)
def test_a_name_that_leaves_no_doubt_is_taken(client, typed, place):
    publish(client, near=typed)
    assert Post.objects.get().place == place


@pytest.mark.parametrize("typed", [FAR_AND_SMALL, "Kioski", "Muki", "Nurmes", "Nice", "Koti"])
def test_the_page_asks_about_any_other_and_offers_the_photos_own_place(client, typed):
    page = publish(client, near=typed)
    offered = dict(reversed(choices(page)))
    assert "Only the town" in page.text
    assert not Post.objects.exists()
    assert any(typed in label for label in offered)

    publish(client, near=typed, place=offered["Joensuu, Finland"])

    assert Post.objects.get().point.distance_to(JOENSUU) < 1


@pytest.mark.parametrize("position", [JOENSUU, None])
@pytest.mark.parametrize(
    "typed", ["Old Town", "Airport", "Home", "Home, kitchen", "Home 2", "Cambridge"]
)
def test_everyday_words_and_namesakes_do_not_send_a_post_abroad(client, aino, typed, position):
    publish(client, near=typed, photo=upload(phone_photo(position)))
    refusal = publish(
        app_of(aino), "/api/v1/posts", near=typed, photo=upload(phone_photo(position))
    )
    assert (refusal.status_code, Post.objects.count()) == (400, 0)


def test_the_api_takes_a_small_town_with_no_position_to_go_by(aino):
    app_of(aino).post("/api/v1/posts", {"description": "Pie", "near": "Nurmes"})
    assert Post.objects.get().place == "Nurmes, Finland"


def only_the_town(client):
    return choices(client.post("/posts/places", {"lat": 62.61, "lon": 29.77}))[-1][1]


def test_a_picked_place_is_still_picked_when_the_form_comes_back(client):
    town = only_the_town(client)
    refused = publish(client, place=town, taken_at="9999-01-01T00:00")
    draft = send_and_sign_in("/posts/new", {"description": "Pie", "place": town})

    for page in (refused, draft):
        assert choices(page) == [("Joensuu, Finland", town)]
        assert re.search(r'name="place"[^>]* checked', page.text)


def test_without_a_script_a_place_that_is_typed_anew_beats_the_earlier_pick(client):
    town = only_the_town(client)
    for typed in ("Oulu", "Kioski", ""):
        publish(client, place=town, choices_for="Kioski", near=typed)
    places = [(post.place, post.precision) for post in Post.objects.order_by("place")]
    assert places == [("Joensuu, Finland", "town")] * 2 + [("Oulu, Finland", "town")]


def test_a_pick_that_is_damaged_or_missing_does_not_become_the_exact_spot(client):
    assert "Choose the place again" in publish(client, place=only_the_town(client)[:-1]).text
    assert "Only the town" in publish(client, only_picked="1").text
    assert not Post.objects.exists()


@pytest.mark.parametrize("audience", ["public", "followers"])
def test_without_a_script_a_photos_spot_is_shown_before_it_is_shared(client, audience):
    page = publish(client, audience=audience, choices_for="")
    assert not Post.objects.exists()
    assert "choose that again" in page.text

    publish(client, audience=audience, choices_for="", place=choices(page)[-1][1])

    assert Post.objects.get().precision == "town"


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

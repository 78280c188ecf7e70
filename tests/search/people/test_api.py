import pytest

from search.people import limits
from search.people.models import Post
from tests.support.people import add_post, add_user, app_of, follow, phone_photo, upload
from tests.support.places import add_place

POSTS = "/api/v1/posts"


@pytest.fixture
def app(aino):
    return app_of(aino)


def create(app, photo=None, **fields):
    return app.post(POSTS, {"description": "Pie", "photo": upload(photo or phone_photo())} | fields)


def descriptions(reply):
    return [feature["properties"]["description"] for feature in reply.json()["features"]]


def test_an_app_creates_reads_changes_and_deletes_a_post(app):
    created = create(app)
    assert created.status_code == 201
    feature = created.json()
    url, properties = f"{POSTS}/{feature['id']}", feature["properties"]
    assert feature["geometry"]["coordinates"] == [29.7636, 62.601]
    assert properties["audience"] == "private"
    assert properties["taken_at"] == "2024-07-01T14:30:00+03:00"
    assert properties["photo"].startswith("http://testserver/")
    assert app.get(properties["photo"])["Content-Type"] == "image/jpeg"

    changed = app.patch(url, {"audience": "public"}, content_type="application/json").json()
    assert changed["properties"] == properties | {"audience": "public"}
    assert app_of(None).get(url).json() == changed

    assert app.delete(url).status_code == 204
    assert app.get(url).status_code == 404


@pytest.mark.parametrize(
    ("photo", "fields", "parameter"),
    [
        (b"not a picture", {}, "photo"),
        (phone_photo(None), {}, "near"),
        (None, {"lat": 60}, "lon"),
        (None, {"audience": "friends"}, "audience"),
        (None, {"taken_at": "2999-01-01T00:00:00Z"}, "taken_at"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_parameter(app, photo, fields, parameter):
    reply = create(app, photo, **fields)
    assert (reply.status_code, reply.json()["parameter"]) == (400, parameter)


def test_fields_that_a_form_sends_empty_count_as_left_out(app):
    blanks = dict.fromkeys(["audience", "lat", "lon", "taken_at", "photo"], "")
    assert app.post(POSTS, {"description": "Pie", "near": "Oulu"} | blanks).status_code == 201


def test_a_retry_with_the_same_key_is_the_same_post(app):
    note = {"description": "Pie", "near": "Joensuu"}
    replies = [app.post(POSTS, note, headers={"Idempotency-Key": key}) for key in "aab"]

    assert [reply.status_code for reply in replies] == [201] * 3
    assert replies[0].json()["id"] == replies[1].json()["id"]
    assert Post.objects.count() == 2


def test_an_upload_past_the_limit_gets_the_usual_error_shape(app, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PHOTO_BYTES", 1_000_000)

    reply = create(app, phone_photo() + bytes(1_100_000))

    assert reply.status_code == 413
    assert reply.json() == {"message": "A photo can be at most 1 MB.", "parameter": None}


def test_a_browsers_session_changes_nothing_here(client):
    reply = create(client)

    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")
    assert not Post.objects.exists()


def test_posts_come_newest_first_in_pages_and_the_feed_adds_those_followed(app, aino):
    eino = add_user("eino")
    follow(aino, eino)
    for owner, words in [(aino, "one"), (eino, "two"), (add_user("x"), "other"), (aino, "three")]:
        add_post(owner, words)

    assert descriptions(app.get(POSTS)) == ["three", "one"]
    second = app.get(POSTS, {"feed": "true", "limit": 1, "offset": 1})
    assert (descriptions(second), second.json()["has_more"]) == (["two"], True)


def test_an_app_saves_lists_and_unsaves_places(app):
    place = add_place("Forno")
    url = f"/api/v1/saves/{place.key}"

    assert [app.put(url).status_code for _ in range(2)] == [204, 204]
    assert app.get("/api/v1/saves").json()["features"] == [
        app.get(f"/api/v1/places/{place.key}").json()
    ]
    assert app.delete(url).status_code == 204
    assert app.get("/api/v1/saves").json()["features"] == []
    assert app.put("/api/v1/saves/nowhere").status_code == 404

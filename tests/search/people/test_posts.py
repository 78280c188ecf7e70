import os
from datetime import UTC, datetime
from io import BytesIO

import pytest
from django.db import OperationalError
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from gazetteer.geometry import Point
from mopsi.doctor.data import check_photos
from search.models import Listing
from search.people import limits, photo_files
from search.people.models import Post
from search.people.photos import PhotoError, read_photo
from search.people.viewers import viewer_for
from tests.support.people import HEIC, add_post, add_user, app_of, browser_of, phone_photo, upload
from tests.support.pictures import giant, photograph
from tests.support.places import JOENSUU, add_place
from tests.support.searching import names_for


def publish(client, photo=None, **fields):
    photo = upload(phone_photo() if photo is None else photo)
    return client.post("/posts/new", {"description": "Cloudberry pie", "photo": photo} | fields)


def served(client, url):
    return b"".join(client.get(url))


def stored_files(home):
    return [path for path in (home / "photos").rglob("*") if path.is_file()]


def test_place_and_time_come_from_the_photo(client, aino):
    response = publish(client)

    post = Post.objects.get()
    assert response.url == f"/posts/{post.id}"
    assert post.point.distance_to(JOENSUU) < 1
    assert post.taken_at == datetime(2024, 7, 1, 11, 30, tzinfo=UTC)
    assert (post.place, post.audience) == ("Joensuu, Finland", "private")
    assert names_for("cloudberry", viewer_for(aino)) == ["Cloudberry pie"]
    assert "openstreetmap.org/directions?to=62.601000" in client.get(response.url).text


def test_the_southern_and_western_hemispheres_are_read(client):
    santiago = Point(-33.4489, -70.6693)
    publish(client, phone_photo(santiago))
    assert Post.objects.get().point.distance_to(santiago) < 1


def test_what_is_typed_beats_the_photo(client):
    publish(client, near="Turku", taken_at="2023-01-02T10:00")

    post = Post.objects.get()
    assert (post.place, post.precision) == ("Turku, Finland", "town")
    assert post.taken_at == datetime(2023, 1, 2, 8, tzinfo=UTC)


@pytest.mark.parametrize("taken", [None, "0000:00:00 00:00:00", "2999:01:01 00:00:00"])
def test_the_phone_stands_in_for_a_photo_that_does_not_know(client, taken):
    before = datetime.now(UTC)
    publish(client, phone_photo(None, taken), lat=60.17, lon=24.94)

    post = Post.objects.get()
    assert post.point == Point(60.17, 24.94)
    assert post.taken_at >= before


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_served_photos_carry_nothing_of_the_file_but_its_pixels(client, kind):
    publish(client, phone_photo(kind=kind, xmp=b"<x>Pugphone</x>") + b"Pugphone")

    post = Post.objects.get()
    for url in (post.photo_url, post.thumbnail_url):
        content = served(client, url)
        assert b"Pugphone" not in content
        assert b"Exif" not in content
        assert Image.open(BytesIO(content)).format == "JPEG"


def test_an_iphones_photo_gives_its_place_and_time_and_stands_upright(client):
    publish(client, HEIC.read_bytes())

    post = Post.objects.get()
    assert post.point.distance_to(JOENSUU) < 1
    assert post.taken_at == datetime(2024, 7, 1, 11, 30, tzinfo=UTC)
    assert Image.open(BytesIO(served(client, post.photo_url))).size == (96, 128)
    assert b"Pugphone" not in served(client, post.photo_url)


def test_a_note_needs_a_place_but_no_photo(client, aino, home):
    note = {"description": "Cloudberry bog", "audience": "public"}
    assert "Give the place" in client.post("/posts/new", note).text

    url = client.post("/posts/new", note | {"near": "Joensuu"}).url

    for shown in (url, f"{url}/delete", f"{url}/edit", "/posts/", "/search?q=bog&near=Joensuu"):
        page = client.get(shown).text
        assert ("Cloudberry" in page, ".jpg" in page) == (True, False), shown
    assert app_of(aino).get(f"/api/v1{url}").json()["properties"]["photo"] is None
    assert (stored_files(home), list(check_photos())) == ([], [])


@pytest.mark.parametrize(
    ("description", "words"),
    [
        ("Free wifi and good coffee", "wifi"),
        ("Free wifi and good coffee", "wi-fi"),
        ("Free wifi and good coffee", "Free wifi and good coffee"),
        ("A long day\nThe ramp is fine for a wheelchair", "wheelchair"),
    ],
)
def test_a_post_is_found_by_words_that_are_also_facts_of_places(aino, description, words):
    add_place("Muki", categories="amenity=cafe internet_access=wlan wheelchair=yes")
    post = add_post(aino, description)
    assert set(names_for(words)) == {"Muki", post.title}


@pytest.mark.parametrize("title", ["No dogs or bikes", "Pizza or sushi"])
def test_a_title_finds_ones_own_post_and_takes_over_no_strangers_search(aino, title):
    add_place("Muki", categories="amenity=restaurant cuisine=pizza")
    before = names_for(title)
    add_post(aino, title)
    assert title in names_for(title, viewer_for(aino))
    assert set(before) <= set(names_for(title))


def test_a_form_that_is_sent_again_is_one_post(client):
    urls = [publish(client, csrfmiddlewaretoken=page).url for page in ("one", "one", "another")]
    assert urls[0] == urls[1] != urls[2]
    assert Post.objects.count() == Listing.objects.count() == 2


def test_a_second_attempt_brings_its_changes_to_the_same_post_of_its_own_sender(client):
    publish(client, submission="key", audience="public", near="Joensuu")
    publish(client, submission="key", audience="private", description="Bilberry tart")
    publish(browser_of(add_user("eino")), submission="key", audience="followers", near="Oulu")

    posts = set(Post.objects.values_list("description", "audience"))
    assert posts == {("Bilberry tart", "private"), ("Cloudberry pie", "followers")}


@pytest.mark.parametrize("photo", [phone_photo(width=200, height=100), None], ids=["other", "none"])
def test_a_second_attempt_with_another_photo_replaces_the_first(
    client, home, photo, django_capture_on_commit_callbacks
):
    publish(client, submission="key")
    fields = {"description": "Tart", "near": "Joensuu", "submission": "key"}
    if photo:
        fields["photo"] = upload(photo)

    with django_capture_on_commit_callbacks(execute=True):
        client.post("/posts/new", fields)

    assert (Post.objects.get().width, Listing.objects.get().name) == (200 if photo else 0, "Tart")
    assert len(stored_files(home)) == (2 if photo else 0)


def test_a_photo_is_turned_upright_and_made_smaller(client):
    publish(client, phone_photo(width=3200, height=2400, orientation=6))
    assert Image.open(BytesIO(served(client, Post.objects.get().photo_url))).size == (1200, 1600)


@pytest.mark.parametrize(
    ("photo", "fields", "message"),
    [
        (phone_photo(None), {}, "does not say where"),
        (phone_photo(Point(0, 0)), {}, "does not say where"),
        (phone_photo()[:900], {}, "is damaged"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", {}, "not a JPEG"),
        (photograph(kind="GIF"), {}, "not a JPEG"),
        (giant(6000), {}, "too many pixels"),
        (giant(60_000), {}, "too many pixels"),
        (HEIC.read_bytes()[:-200], {}, "is damaged"),
        (b"", {}, "empty"),
        (None, {"near": "Xyzzyqwerty"}, "No place called"),
        (None, {"lat": 91, "lon": 0}, "from -90 to 90"),
        (None, {"taken_at": "9999-12-31T23:59"}, "at that time"),
        (None, {"taken_at": "0001-01-01T00:00"}, "at that time"),
        (None, {"audience": "friends"}, "valid choice"),
        (None, {"description": "Cloudberry pie" * 80}, "at most 1000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_post_is_refused_with_the_reason_and_keeps_its_words(
    client, home, photo, fields, message
):
    page = publish(client, photo, **fields).text

    assert message in page
    assert "Cloudberry pie" in page
    assert not Post.objects.exists()
    assert stored_files(home) == []


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")
@given(st.integers(0, 400), st.binary(min_size=1, max_size=8))
def test_damaged_notes_give_a_photo_or_a_refusal(at, damage):
    whole = phone_photo(width=16, height=16)
    try:
        photo = read_photo(BytesIO(whole[:at] + damage + whole[at + len(damage) :]))
    except PhotoError:
        return
    assert photo.point is None or (abs(photo.point.lat) <= 90 and abs(photo.point.lon) <= 180)


def test_an_upload_past_the_limit_is_refused(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PHOTO_BYTES", 1_000_000)

    response = publish(client, phone_photo() + bytes(1_100_000))

    assert response.status_code == 413
    assert "at most 1 MB" in response.text


def test_posts_and_uploads_are_counted(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_POSTS", 1)
    monkeypatch.setattr(limits, "UPLOADS", limits.UPLOADS._replace(times=2))
    assert [publish(client).status_code for _ in range(3)] == [302, 409, 429]


def test_another_site_cannot_post_for_the_user(aino):
    client = Client(enforce_csrf_checks=True)
    client.force_login(aino)
    assert publish(client).status_code == 403


def test_a_post_that_cannot_be_stored_leaves_nothing(client, home, monkeypatch):
    def fail(listings):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr("search.sources.contract.save_listings", fail)

    assert publish(client).status_code == 507
    assert not Post.objects.exists()
    assert stored_files(home) == []


def test_files_that_a_crash_left_are_cleared_and_those_of_posts_stay(aino, home):
    kept = add_post(aino)
    photo_files.mark_pending(kept.id)
    for post_id in ("crashed", "uploading"):
        photo_files.write_files(post_id, b"whole", b"small")
    for post_id in (kept.id, "crashed"):
        os.utime(home / "photos/unsettled" / post_id, (0, 0))

    photo_files.reconcile_abandoned()

    assert {path.name.partition(".")[0] for path in stored_files(home)} == {kept.id, "uploading"}


def test_editing_keeps_what_is_left_empty_and_search_follows(client, aino):
    post = add_post(aino)

    client.post(f"/posts/{post.id}/edit", {"description": "Bilberry tart"})

    edited = Post.objects.get()
    assert (edited.point, edited.taken_at, edited.audience) == (post.point, post.taken_at, "public")
    assert (names_for("bilberry"), names_for("cloudberry")) == (["Bilberry tart"], [])


def test_deleting_takes_the_photo_too(client, aino, home, django_capture_on_commit_callbacks):
    post = add_post(aino)

    with django_capture_on_commit_callbacks(execute=True):
        client.post(f"/posts/{post.id}/delete")

    assert not Listing.objects.exists()
    assert stored_files(home) == []


def test_markup_in_a_description_stays_text(client, aino):
    post = add_post(aino, 'Cloudberry <b id="x">pie</b>')
    pages = [post.get_absolute_url(), "/posts/", "/@aino", "/search?q=cloudberry&near=Joensuu"]

    for url in pages:
        page = client.get(url).text
        assert "&lt;b id=" in page
        assert "<b id=" not in page

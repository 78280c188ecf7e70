"""No one sees or changes a post that is not theirs to see, by any route."""

import io
import zipfile

import pytest
from django.contrib.admin.models import LogEntry
from django.urls import get_resolver

from search.directory.models import Report
from search.models import HiddenPlace, Listing, Word
from search.people.models import Follow, Post, Save
from search.people.photo_files import photo_path
from tests.support.people import add_post, add_user, app_of, browser_of, follow
from tests.support.places import JOENSUU

SECRET = "Chanterelles behind the quarry"
SEARCH = f"q=chanterelles&lat={JOENSUU.lat}&lon={JOENSUU.lon}"
LISTS = [
    f"/search?{SEARCH}",
    f"/search/live?{SEARCH}",
    f"/search?q=chanterelles+yellow&lat={JOENSUU.lat}&lon={JOENSUU.lon}",
    "/search?q=chanterelles&near=Kuopio",
    *(f"/api/v1/search?{SEARCH}&format={kind}" for kind in ("geojson", "gpx", "csv")),
    f"/api/v1/search/stream?{SEARCH}",
    "/api/v1/search?q=chanterelles&bbox=29,62,30,63&sort=recent",
    "/@aino",
]
ROUTES_THAT_SHOW = [
    "/posts/{}",
    "/posts/{}/photo.jpg",
    "/posts/{}/small.jpg",
    "/places/{}",
    "/places/{}/report",
    "/places/{}/distance?lat=62.6&lon=29.7",
    "/map/card?place={}",
    "/api/v1/posts/{}",
    "/api/v1/places/{}",
]
OPERATORS_ROUTE = "/admin/directory/foundplace/correct/{}/"
ROUTES_THAT_CHANGE = [
    ("get", "/posts/{}/edit"),
    ("post", "/posts/{}/edit"),
    ("get", "/posts/{}/delete"),
    ("post", "/posts/{}/delete"),
    ("patch", "/api/v1/posts/{}"),
    ("delete", "/api/v1/posts/{}"),
]
ROUTES_THAT_SAVE = [
    ("post", "/places/{}/save"),
    ("post", "/places/{}/unsave"),
    ("put", "/api/v1/saves/{}"),
    ("delete", "/api/v1/saves/{}"),
]
OTHERS = ["anonymous", "stranger", "asking", "followed", "operator", "follower"]
SEEN_BY = {
    "private": {"owner"},
    "followers": {"owner", "follower"},
    "public": {"owner", *OTHERS},
}
NO_SUCH_ID = "0123456789abcdef"


@pytest.fixture
def people(aino):
    people = {name: add_user(name) for name in ("stranger", "asking", "followed", "follower")}
    follow(people["follower"], aino)
    follow(people["asking"], aino, approved=False)
    follow(aino, people["followed"])
    operator = add_user("operator", is_staff=True, is_superuser=True)
    return people | {"owner": aino, "anonymous": None, "operator": operator}


def body_of(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    return content.decode(errors="replace")


def shows(client, url, post):
    body = body_of(client.get(url, follow=True))
    return "quarry" in body or post.id in body


def send(client, method, url):
    changes = {"description": "Mine now", "audience": "public", "reason": "closed"}
    as_json = {"content_type": "application/json"} if "/api/" in url else {}
    return getattr(client, method)(url, changes, **as_json)


def test_every_route_that_takes_an_id_is_tried_here():
    def routes(resolver, prefix="/"):
        for entry in resolver.url_patterns:
            path = prefix + str(entry.pattern)
            yield from routes(entry, path) if hasattr(entry, "url_patterns") else [path]

    with_id = {
        f"{path.partition('<')[0]}{{}}{path.partition('>')[2]}"
        for path in routes(get_resolver())
        if "post_id>" in path or "place_id>" in path
    }

    writing = {url for _, url in ROUTES_THAT_CHANGE + ROUTES_THAT_SAVE}
    paths = [url.partition("?")[0] for url in ROUTES_THAT_SHOW]
    showing = {path for path in paths if "{}" in path}
    assert with_id == {*showing, *writing, OPERATORS_ROUTE}


def test_the_operator_cannot_open_a_private_post_as_a_place(people, admin_client):
    post = add_post(people["owner"], SECRET, "private")
    assert admin_client.get(OPERATORS_ROUTE.format(post.id)).status_code == 404


@pytest.mark.parametrize("audience", SEEN_BY)
@pytest.mark.parametrize("client_of", [browser_of, app_of])
def test_searches_and_lists_show_a_post_to_its_audience_only(people, audience, client_of):
    post = add_post(people["owner"], SECRET, audience)
    # The owner asks first, so that a cache that forgot who asked would show.
    clients = {name: client_of(people[name]) for name in ["owner", *OTHERS]}

    for url in LISTS:
        seen_by = {name for name, client in clients.items() if shows(client, url, post)}
        assert seen_by == SEEN_BY[audience], url


@pytest.mark.parametrize("audience", SEEN_BY)
@pytest.mark.parametrize("client_of", [browser_of, app_of])
def test_a_post_opens_for_its_audience_and_is_missing_for_others(people, audience, client_of):
    post = add_post(people["owner"], SECRET, audience)

    for name, user in people.items():
        client = client_of(user)
        for route in ROUTES_THAT_SHOW:
            response = client.get(route.format(post.id), follow=True)
            assert response.status_code == (200 if name in SEEN_BY[audience] else 404), (
                name,
                route,
            )
            assert name in SEEN_BY[audience] or "quarry" not in body_of(response)


@pytest.mark.parametrize("audience", SEEN_BY)
def test_only_its_owner_changes_a_post(people, audience):
    post = add_post(people["owner"], SECRET, audience)

    for name in OTHERS:
        for client in (browser_of(people[name]), app_of(people[name])):
            for method, route in ROUTES_THAT_CHANGE:
                refused = send(client, method, route.format(post.id))
                missing = send(client, method, route.format(NO_SUCH_ID))
                assert refused.status_code == missing.status_code in (302, 401, 404)

    assert Post.objects.values_list("description", "audience").get() == (SECRET, audience)
    assert Listing.objects.get().audience == audience
    assert photo_path(post.id).exists()


def test_saving_or_reporting_does_not_tell_that_a_private_post_exists(people):
    post = add_post(people["owner"], SECRET, "private")

    for client in (browser_of(people["follower"]), app_of(people["follower"])):
        for method, route in [*reversed(ROUTES_THAT_SAVE), ("post", "/places/{}/report")]:
            private, missing = (
                send(client, method, route.format(i)) for i in (post.id, NO_SUCH_ID)
            )
            assert private.status_code == missing.status_code

    assert not Save.objects.exists()
    assert not Report.objects.exists()


def _make_private(post, people):
    send_as_owner = {"description": SECRET, "audience": "private"}
    browser_of(people["owner"]).post(f"/posts/{post.id}/edit", send_as_owner)


def _remove_follower(post, people):
    browser_of(people["owner"]).post("/@follower/remove")


def _hide(post, people):
    HiddenPlace.objects.create(place_id=post.id)


def _delete(post, people):
    app_of(people["owner"]).delete(f"/api/v1/posts/{post.id}")


@pytest.mark.parametrize("take_back", [_make_private, _remove_follower, _hide, _delete])
def test_a_post_that_is_taken_back_is_gone_at_once_even_for_one_who_saved_it(people, take_back):
    post = add_post(people["owner"], SECRET, "followers")
    browser, app = browser_of(people["follower"]), app_of(people["follower"])
    browser.post(f"/places/{post.id}/save")
    routes = [(browser, url) for url in (*LISTS, "/posts/", "/account/saved")]
    routes += [(app, "/api/v1/saves"), (app, "/api/v1/posts?feed=true")]
    assert all(shows(client, url, post) for client, url in routes)
    etag = browser.get(post.photo_url)["ETag"]

    take_back(post, people)

    assert [url for client, url in routes if shows(client, url, post)] == []
    assert browser.get(post.photo_url, headers={"If-None-Match": etag}).status_code == 404
    exported = zipfile.ZipFile(io.BytesIO(b"".join(browser.get("/account/export"))))
    assert b"quarry" not in exported.read("account.json")


def test_no_shared_cache_may_keep_what_a_signed_in_user_was_shown(people):
    post = add_post(people["owner"], SECRET, "private")
    urls = [*LISTS, *(route.format(post.id) for route in ROUTES_THAT_SHOW)]

    for client in (browser_of(people["owner"]), app_of(people["owner"])):
        for url in [*urls, "/api/v1/posts", "/api/v1/saves", "/posts/", "/account/saved"]:
            caching = client.get(url, follow=True).get("Cache-Control", "")
            assert "private" in caching or "no-store" in caching, url


def test_no_one_approves_their_own_request(people):
    browser_of(people["asking"]).post("/@asking/approve")
    browser_of(people["asking"]).post("/@aino/approve")
    assert not Follow.objects.get(follower=people["asking"]).approved


def test_the_words_of_a_post_are_never_offered_as_a_spelling(people):
    add_post(people["owner"], SECRET, "private")

    page = browser_of(None).get(f"/search?{SEARCH.replace('chanterelles', 'chanterelels')}")

    assert "chanterelles" not in body_of(page).lower()
    assert not Word.objects.exists()


def test_the_admin_neither_shows_nor_acts_on_a_post_that_is_not_public(people):
    post = add_post(people["owner"], SECRET, "followers")
    browser_of(people["follower"]).post(f"/places/{post.id}/report", {"reason": "unfit"})
    operator, row = browser_of(people["operator"]), Listing.objects.get().pk
    pages = [
        *("people/post/", f"people/post/{post.id}/change/", f"people/post/{post.id}/delete/"),
        *("directory/foundplace/", f"directory/foundplace/{row}/change/", "directory/report/"),
        *(f"auth/user/{post.owner_id}/delete/", "directory/service/", "directory/service/export/"),
    ]
    for model, action, chosen in [
        ("directory/foundplace", "add_to_directory", row),
        ("directory/report", "correct", Report.objects.get().pk),
        ("people/post", "delete_selected", post.id),
    ]:
        operator.post(f"/admin/{model}/", {"action": action, "_selected_action": chosen, "post": 1})

    for page in pages:
        assert "quarry" not in body_of(operator.get(f"/admin/{page}", follow=True)), page
    assert Post.objects.count() == Listing.objects.count() == 1
    assert not LogEntry.objects.exists()


def test_private_posts_do_not_crowd_a_public_one_out_of_a_search(people, monkeypatch):
    for _ in range(31):
        add_post(people["owner"], SECRET, "private")
    public = add_post(people["stranger"], "Chanterelles", lat=JOENSUU.lat + 0.01, lon=JOENSUU.lon)

    assert shows(browser_of(None), f"/api/v1/search?{SEARCH}", public)

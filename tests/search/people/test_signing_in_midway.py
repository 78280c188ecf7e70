"""What was pressed or written while signed out is still there after signing in."""

import pytest
from django.test import Client

from search.people import limits
from search.people.models import Follow, Post, Save
from tests.support.people import (
    ENTRANCES,
    PASSWORD,
    add_post,
    add_user,
    phone_photo,
    send_and_sign_in,
    upload,
)
from tests.support.places import add_place


@pytest.mark.parametrize("entrance", ENTRANCES)
def test_follow_is_done_and_leads_back(aino, entrance):
    add_user("eino")
    page = send_and_sign_in("/@eino/follow", {"next": "/@eino?page=2"}, entrance)

    assert page.redirect_chain[-1][0] == "/@eino?page=2"
    assert "You have asked to follow eino" in page.text
    assert Follow.objects.get().followed.username == "eino"


def test_save_is_done_and_leads_back_only_to_this_site(aino):
    key = add_place("Muki").key
    page = send_and_sign_in(f"/places/{key}/save", {"next": "//other.example"})
    assert (page.redirect_chain[-1][0], Save.objects.count()) == (f"/places/{key}", 1)


def test_a_link_alone_does_nothing_and_its_page_says_what_would_follow(client):
    add_user("eino")
    assert "will ask to follow eino" in client.get("/account/sign-in?next=/@eino/follow").text
    assert not Follow.objects.exists()


def test_a_refusal_does_not_spoil_the_signing_in(aino, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SAVES", 0)
    page = send_and_sign_in(f"/places/{add_place('Muki').key}/save", {})
    assert ("Remove one first" in page.text, page.context["user"]) == (True, aino)


def test_the_words_of_a_post_come_back_unsent_in_a_session_of_the_usual_length(aino, settings):
    fields = {"description": "Cloudberry pie", "near": "Oulu", "photo": upload(phone_photo())}

    page = send_and_sign_in("/posts/new", fields)

    assert all(text in page.text for text in ("Cloudberry pie", "Oulu", "choose that again"))
    assert not Post.objects.exists()
    assert page.client.session.get_expiry_age() == settings.SESSION_COOKIE_AGE
    assert "Cloudberry" not in page.client.get("/posts/new").text


def test_so_do_an_edit_and_interests(aino):
    edit = f"/posts/{add_post(aino).id}/edit"
    assert "Bilberry" in send_and_sign_in(edit, {"description": "Bilberry"}).text
    assert "orienteering" in send_and_sign_in("/account/", {"interests": "orienteering"}).text


def test_a_password_is_never_kept():
    browser = Client()
    browser.post("/account/password", {"old_password": PASSWORD})
    assert dict(browser.session) == {}


def test_a_form_of_another_account_is_refused(client):
    fields = {"description": "Diary", "near": "Oulu", "for_account": add_user("eino").pk}
    refusal = client.post("/posts/new", fields)
    assert (refusal.status_code, "another account" in refusal.text) == (403, True)
    assert not Post.objects.exists()


@pytest.mark.parametrize("is_same", [True, False])
def test_what_waits_for_signing_in_waits_for_its_own_account(aino, is_same):
    eino = add_user("eino")
    form = {"for_account": aino.pk if is_same else eino.pk}

    post = send_and_sign_in("/posts/new", form | {"description": "Diary"})
    interests = send_and_sign_in("/account/", form | {"interests": "orienteering"})
    send_and_sign_in(f"/places/{add_place('Muki').key}/save", form)
    send_and_sign_in("/@eino/follow", form)

    kept = ["Diary" in post.text, "orienteering" in interests.text]
    assert [*kept, Save.objects.exists(), Follow.objects.exists()] == [is_same] * 4


def test_the_forms_that_can_wait_name_their_account(client, aino):
    post = add_post(add_user("eino")).get_absolute_url()
    place = f"/places/{add_place('Muki').key}"
    for url in ("/posts/new", "/account/", "/account/tokens", "/@eino", post, place):
        assert f'name="for_account" value="{aino.pk}"' in client.get(url).text, url

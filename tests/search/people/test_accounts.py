import io
import json
import zipfile
from unittest.mock import Mock

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.test import Client

from search.models import Listing
from search.people import limits
from search.people.models import Token
from tests.support.people import PASSWORD, add_post, add_user, app_of, browser_of, follow
from tests.support.places import add_place

SCRYPT = "django.contrib.auth.hashers.ScryptPasswordHasher"
NEW_ACCOUNT = {"username": "Eino", "password1": PASSWORD, "password2": PASSWORD}


def sign_in(password=PASSWORD, url="/account/sign-in", address="192.0.2.1", **fields):
    given = {"username": "aino", "password": password} | fields
    return Client().post(url, given, REMOTE_ADDR=address)


def test_signing_up_signs_in_and_leads_back():
    client = Client()
    response = client.post("/account/sign-up", NEW_ACCOUNT | {"next": "/search?q=pizza"})

    assert response.url == "/search?q=pizza"
    assert "Eino" in client.get("/account/").text


@pytest.mark.parametrize(
    "fields", [{"username": "VÄINÖ"}, {"password1": "password", "password2": "password"}]
)
def test_a_taken_name_or_a_weak_password_is_refused(fields):
    User.objects.create_user("väinö", password="another password")
    assert "errorlist" in Client().post("/account/sign-up", NEW_ACCOUNT | fields).text
    assert User.objects.count() == 1


def test_a_sign_up_that_is_sent_again_signs_in_to_its_account():
    first, second = Client(), Client()

    replies = [client.post("/account/sign-up", NEW_ACCOUNT) for client in (first, second)]

    assert [reply.url for reply in replies] == ["/account/"] * 2
    assert (User.objects.count(), second.get("/account/").status_code) == (1, 200)


def test_a_sign_up_that_is_sent_again_when_signed_in_leads_to_the_account():
    client = Client(enforce_csrf_checks=True)
    token = str(client.get("/account/sign-up").context["csrf_token"])
    fields = NEW_ACCOUNT | {"csrfmiddlewaretoken": token}

    assert [client.post("/account/sign-up", fields).url for _ in range(2)] == ["/account/"] * 2
    assert client.post("/account/delete", fields).status_code == 403


def test_a_sign_up_that_its_twin_overtakes_signs_in_too(monkeypatch):
    monkeypatch.setattr(limits, "SIGN_UPS", Mock(spend=lambda _client: add_user("Eino")))
    client = Client()

    client.post("/account/sign-up", NEW_ACCOUNT)

    assert (User.objects.count(), client.get("/account/").status_code) == (1, 200)


def test_signing_up_is_no_way_round_the_limit_on_guesses(aino):
    for _ in range(limits.PASSWORD_ATTEMPTS.times):
        Client().post("/account/sign-up", {"username": "aino", "password1": "wrong"})
    assert Client().post("/account/sign-up", NEW_ACCOUNT | {"username": "aino"}).status_code == 200


@pytest.mark.parametrize("url", ["/account/sign-in", "/admin/login/"])
@pytest.mark.parametrize(
    ("name", "typed"),
    [("aino", "Aino"), ("Väinö", "VÄINÖ"), ("Äiti", "a\u0308iti"), ("Νίκος", "ΝΊΚΟΣ")],
)
def test_signing_in_ignores_letter_case(url, name, typed):
    add_user(name, is_staff=True)
    assert sign_in(url=url, username=typed).status_code == 302
    assert name in Client().get(f"/@{name.upper()}").text


@pytest.mark.parametrize(
    ("typed", "password", "account"),
    [("äiti", PASSWORD, "äiti"), ("Äiti", PASSWORD, "Äiti"), ("ÄITI", "her own", "äitI")],
)
def test_older_accounts_that_differ_by_case_alone_all_work(typed, password, account):
    add_user("Äiti"), add_user("äiti"), User.objects.create_user("äitI", password="her own")
    assert sign_in(password, username=typed).wsgi_request.user.username == account


def test_the_operator_can_close_sign_up(settings, aino):
    settings.MOPSI_SIGNUP = False

    assert Client().post("/account/sign-up", NEW_ACCOUNT).status_code == 403
    assert "sign-up" not in Client().get("/account/sign-in").text
    assert User.objects.count() == 1
    assert sign_in().status_code == 302


@pytest.mark.parametrize("elsewhere", ["https://other.example/", "//other.example", "/\\o.example"])
def test_forms_lead_back_only_to_this_site(aino, elsewhere):
    assert sign_in(next=elsewhere).url == "/account/"
    assert Client().post("/account/sign-up", NEW_ACCOUNT | {"next": elsewhere}).url == "/account/"


@pytest.mark.parametrize("url", ["/account/sign-in", "/admin/login/"])
def test_guessing_is_throttled_without_locking_the_owner_out(url):
    add_user("aino", is_staff=True)
    for _ in range(limits.PASSWORD_ATTEMPTS.times):
        assert "Too many" not in sign_in("wrong", url).text

    assert "Too many attempts" in sign_in(url=url).text
    assert sign_in(url=url, address="192.0.2.2").status_code == 302


def test_guesses_from_many_clients_are_throttled_too(aino, monkeypatch):
    monkeypatch.setattr(limits, "SIGN_INS_BY_NAME", limits.SIGN_INS_BY_NAME._replace(times=3))

    *_, last = (sign_in("wrong", address=f"192.0.2.{number}") for number in range(4))

    assert last.status_code == 429
    assert int(last["Retry-After"]) > 0


@pytest.mark.parametrize(
    "url",
    [
        *(f"/account/{page}" for page in ("", "password", "tokens", "export", "delete")),
        *("/account/saved", "/account/people", "/posts/", "/posts/new"),
    ],
)
def test_account_pages_need_a_session_for_which_a_token_will_not_do(client, aino, url):
    assert client.get(url).status_code == 200
    assert app_of(aino).get(url).url == f"/account/sign-in?next={url}"


def test_a_new_password_signs_other_browsers_out(client, aino):
    other, new = browser_of(aino), "staple lantern moss"

    client.post(
        "/account/password", {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    )

    assert (client.get("/account/").status_code, other.get("/account/").status_code) == (200, 302)


def test_a_new_password_revokes_the_tokens_and_says_so(client, aino):
    app, new = app_of(aino), "staple lantern moss"
    assert "tokens will be revoked" in client.get("/account/password").text

    fields = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    page = client.post("/account/password", fields, follow=True)

    assert "Your tokens are revoked" in page.text
    assert app.get("/api/v1/posts").status_code == 401


def test_so_does_the_operators_reset_but_not_a_stronger_hash(aino, settings):
    app = app_of(aino)
    settings.PASSWORD_HASHERS = [SCRYPT, *settings.PASSWORD_HASHERS]
    sign_in()
    assert User.objects.get().password.startswith("scrypt")
    assert app.get("/api/v1/posts").status_code == 200

    aino.set_password("staple lantern moss")
    aino.save()

    assert app.get("/api/v1/posts").status_code == 401


def make_token(client, page="first"):
    fields = {"name": "My map", "csrfmiddlewaretoken": page}
    return client.post("/account/tokens", fields, follow=True).context["secret"]


def test_a_form_that_is_sent_again_makes_no_second_token_and_revives_none(client):
    secret = make_token(client)
    assert (make_token(client), Token.objects.count()) == (secret, 1)

    client.post(f"/account/tokens/{Token.objects.get().pk}/revoke")

    assert len({secret, make_token(client), make_token(client, "second")}) == 3


def test_a_token_is_shown_once_and_works_until_it_is_revoked(client):
    secret = make_token(client)
    app = Client(headers={"Authorization": f"Bearer {secret}"})
    revoke = f"/account/tokens/{Token.objects.get().pk}/revoke"
    assert secret not in client.get("/account/tokens").text
    assert secret not in str(Token.objects.values().get())

    browser_of(add_user("eino")).post(revoke)
    assert app.get("/api/v1/posts").status_code == 200

    client.post(revoke)
    for url in ("/api/v1/posts", "/api/v1/search?q=pizza&near=Joensuu", "/@aino"):
        assert app.get(url).status_code == 401


def test_a_deactivated_account_loses_its_tokens(aino):
    app = app_of(aino)
    User.objects.update(is_active=False)
    assert app.get("/api/v1/posts").status_code == 401


@pytest.fixture
def full_account(client, aino):
    eino = add_user("eino")
    follow(aino, eino)
    follow(eino, aino, approved=False)
    app_of(aino)
    client.post("/account/", {"interests": "Sauna; ice  cream, sauna"})
    client.post(f"/places/{add_place('Forno').place_id}/save")
    post = add_post(aino)
    browser_of(eino).post(f"/places/{post.id}/save")
    return post


def test_the_export_holds_all_of_an_account(client, full_account):
    archive = zipfile.ZipFile(io.BytesIO(b"".join(client.get("/account/export"))))

    account = json.loads(archive.read("account.json"))
    assert (account["format"], account["username"]) == (1, "aino")
    assert account["interests"] == ["sauna", "ice cream"]
    assert [one["name"] for one in account["saves"] + account["tokens"]] == ["Forno", "map"]
    assert [one["approved"] for one in account["following"] + account["followers"]] == [True, False]
    [post] = account["posts"]
    assert post["taken_at"] == "2024-07-01T14:30:00+03:00"
    assert archive.read(post["photo"]) == b"".join(client.get(full_account.photo_url))


def test_deleting_an_account_takes_its_password_and_leaves_nothing(
    client, full_account, home, django_capture_on_commit_callbacks
):
    assert "not your password" in client.post("/account/delete", {"password": "wrong"}).text

    with django_capture_on_commit_callbacks(execute=True):
        client.post("/account/delete", {"password": PASSWORD})

    assert [user.username for user in User.objects.all()] == ["eino"]
    assert [m for m in apps.get_app_config("people").get_models() if m.objects.exists()] == []
    assert [listing.name for listing in Listing.objects.all()] == ["Forno"]
    assert list((home / "photos").rglob("*.jpg")) == []

import os
import time

import pytest
from django.contrib.auth.models import User
from django.test import Client

from search.ui.setup import invitation
from search.ui.setup.account import invitation_path

pytestmark = pytest.mark.django_db
PASSWORD = "a long pug walk"


def send(client, name="anna", password=PASSWORD):
    return client.post("/setup", {"username": name, "password1": password, "password2": password})


def operators():
    return [user.username for user in User.objects.filter(is_staff=True, is_superuser=True)]


def test_the_link_makes_one_operator_and_signs_them_in(client, settings):
    settings.MOPSI_SIGNUP = False
    link, other = invitation_path(), Client()
    for one in (client, other):
        assert "Welcome" in one.get(link, follow=True).text
    assert send(client).url == "/setup/town"
    assert client.get("/admin/").status_code == 200

    assert send(other, "bert").status_code == other.get(link).status_code == 403
    assert operators() == [user.username for user in User.objects.all()] == ["anna"]
    assert invitation_path() is None


def test_the_key_is_on_no_page_and_in_no_file(client, settings):
    link = invitation_path()
    key = link.partition("=")[2]
    reply = client.get(link)
    assert (reply.url, reply.cookies["invitation"]["httponly"]) == ("/setup", True)
    assert "no-store" in reply["Cache-Control"]
    assert key not in client.get(reply.url).text
    assert key.encode() not in (settings.MOPSI_HOME / "invitation").read_bytes()


@pytest.mark.parametrize("key", ["", "wrong", "ä\x00"])
def test_without_the_key_there_is_no_way_in(client, key):
    invitation_path()
    assert "does not work" in client.get("/setup", {"key": key}).text
    assert send(client).status_code == 403
    assert not User.objects.exists()


def test_a_key_ends_with_a_new_one_a_day_or_an_operator(settings):
    old, key = invitation.invite(), invitation.invite()
    assert (invitation.is_valid(old), invitation.is_valid(key)) == (False, True)
    yesterday = time.time() - invitation.MAX_KEY_AGE_SECONDS
    os.utime(settings.MOPSI_HOME / "invitation", (yesterday, yesterday))
    assert not invitation.is_valid(key)
    key = invitation.invite()
    User.objects.create_superuser("by-command")
    assert not invitation.is_valid(key)


def test_a_used_key_does_not_return_when_its_operator_leaves(client):
    link = invitation_path()
    client.get(link)
    send(client)
    User.objects.all().delete()
    assert Client().get(link).status_code == 403


def test_a_double_tap_signs_in_both_times(client):
    link, twin = invitation_path(), Client()
    for one in (client, twin):
        one.get(link)
    assert send(client).url == send(twin).url == "/setup/town"
    assert twin.get("/admin/").status_code == 200


def test_an_earlier_account_becomes_the_operator_only_by_its_password(client):
    User.objects.create_user("Anna", password=PASSWORD)
    client.get(invitation_path())
    assert "already exists" in send(client, password="some other words").text
    assert operators() == []
    send(client)
    assert operators() == ["Anna"]

"""What a user deletes can be read neither from the database nor from SQLite's files."""

from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test.utils import CaptureQueriesContext

from search.directory.models import Report
from search.people.erasure import PERSONAL_TABLES, compact_if_due
from tests.support.people import PASSWORD, add_post, add_user, app_of, browser_of

pytestmark = pytest.mark.django_db(transaction=True)
SECRET = "Qzchanterelle behind the xqquarry"
WORDS = ["chanterel", "quarr"]


def stored():
    """Every table's rows, the index's own among them, and the files that hold them."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            name = Path(connection.settings_dict["NAME"])
            files = [name, name.with_name(f"{name.name}-wal")]
            return b"".join(path.read_bytes() for path in files).decode("latin-1").lower()
        rows = []
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"SELECT * FROM {table}")
            rows += cursor.fetchall()
        return str(rows).lower()


def traces(*words):
    everything = stored()
    return [word for word in words if word in everything]


@pytest.fixture
def post(aino):
    neighbour = add_user("neighbour")
    add_post(neighbour, "Cloudberry pie")
    post = add_post(aino, SECRET, "private")
    add_post(neighbour, "Cloudberry jam")
    assert traces(*WORDS) == WORDS
    return post


def test_a_deleted_post(client, post):
    Report.objects.create(place_id=post.id, reason="unfit", note=f"It says: {SECRET}")
    client.post(f"/posts/{post.id}/delete")
    assert traces(*WORDS, post.id) == []
    found = client.get("/api/v1/search?q=cloudberry&near=Joensuu").json()["features"]
    assert len(found) == 2


def test_an_edited_post(aino, post):
    app_of(aino).patch(f"/api/v1/posts/{post.id}", {"description": "Moss"}, "application/json")
    assert traces(*WORDS, "moss") == ["moss"]


@pytest.mark.parametrize("deleter", ["owner", "operator"])
def test_a_deleted_account(deleter):
    user = add_user("wilhelmiina")
    add_post(user, SECRET, "private")
    user.interests.create(words="orienteering")
    browser, _other_browser = browser_of(user), browser_of(user)
    if deleter == "owner":
        browser.post("/account/delete", {"password": PASSWORD})
    else:
        operator = browser_of(add_user("operator", is_staff=True, is_superuser=True))
        operator.post(f"/admin/auth/user/{user.pk}/delete/", {"post": "yes"})
    assert traces(*WORDS, "wilhelmiina", "orienteering", f"private_{user.pk}") == []
    assert Session.objects.count() == (deleter == "operator")


def test_the_database_is_compacted_in_the_night_after_a_deletion(post):
    post.delete()
    with CaptureQueriesContext(connection) as queries:
        compact_if_due()
        compact_if_due()
    assert sum(query["sql"].startswith("VACUUM") for query in queries) == 1


def test_every_table_that_holds_a_post_is_compacted(post):
    holding = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.django_table_names(only_existing=True):
            cursor.execute(f"SELECT * FROM {table}")
            if "chanterel" in str(cursor.fetchall()):
                holding.add(table)
    assert {"people_post"} < holding <= set(PERSONAL_TABLES)

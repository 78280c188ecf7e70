import json
import random
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from gazetteer.geometry import Box, Point
from search.models import HiddenSite, Listing, SourceName
from search.places.index import Field, IndexQuery, place_index
from tests.support.installation import Installation
from tests.support.places import JOENSUU, add_place, add_unmerged, make_listing, north_of
from tests.support.searching import names_for
from tests.support.waiting import wait_until


def contents(backup):
    with zipfile.ZipFile(backup) as opened:
        names = set(opened.namelist()) - {"mopsi-backup.json"}
        return {
            name: opened.read(name)
            if name.startswith("files/")
            else sorted(json.dumps(json.loads(row), sort_keys=True) for row in opened.open(name))
            for name in names
        }


def test_the_move_from_sqlite_keeps_every_value_and_can_be_undone(cluster, sqlite_backup, tmp_path):
    cluster.run("backup", tmp_path / "moved.zip")
    assert contents(tmp_path / "moved.zip") == contents(sqlite_backup)
    assert "PostgreSQL" in cluster.run("doctor").stdout

    back = Installation(tmp_path / "back")
    back.run("restore", tmp_path / "moved.zip")
    assert "Cafe 301" in back.run("search", "cafe", "--near", "Joensuu").stdout

    back.settings |= {"MOPSI_HOME": str(tmp_path / "new")}
    back.settings["MOPSI_DATABASE_URL"] = cluster.settings["MOPSI_DATABASE_URL"]
    assert "The database holds data" in back.run("restore", sqlite_backup, check=False).stderr


@pytest.mark.django_db(transaction=True)
def test_writers_that_meet_one_place_at_once_store_one_place():
    def store(number):
        door = {"street": "Tikkakuja", "housenumber": "7"}
        add_place("Forno", source=SourceName.WEB, key=f"page{number % 4}", **door)
        connection.close()

    with ThreadPoolExecutor(8) as writers:
        list(writers.map(store, range(16)))
    assert Listing.objects.count() == 4
    assert names_for("forno") == ["Forno"]


def is_anyone_waiting():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return bool(cursor.fetchone())


@pytest.mark.django_db(transaction=True)
def test_a_site_that_is_hidden_while_its_page_is_stored_is_not_shown():
    def hide():
        HiddenSite.objects.get_or_create(site="spam.example")
        connection.close()

    with ThreadPoolExecutor(1) as operator:
        with transaction.atomic():
            add_place("Forno", source=SourceName.WEB, url="https://spam.example/")
            hiding = operator.submit(hide)
            wait_until(lambda: hiding.done() or is_anyone_waiting())
        hiding.result()
    assert names_for("forno") == []


@pytest.mark.django_db
def test_text_with_nul_is_stored_and_found():
    add_place("Fox\0", passages="red\0burrow")
    assert names_for("burrow") == ["Fox\N{REPLACEMENT CHARACTER}"]


@pytest.mark.django_db
def test_common_and_rare_words_each_have_their_index_and_the_same_matches():
    def search(word, field):
        with CaptureQueriesContext(connection) as queries:
            spots = place_index().find(IndexQuery([[word]], field), Box.around(JOENSUU, 150), 99)
        with connection.cursor() as cursor:
            cursor.execute(re.sub("WITH|SELECT", r"EXPLAIN \g<0>", queries[-1]["sql"], count=1))
            if not cursor.description:
                cursor.nextset()
            [index] = re.findall(r"Scan (?:using|on) search_terms_(\w+)", str(cursor.fetchall()))
        return index, len(spots)

    spots = [north_of(JOENSUU, 100 * step) for step in range(2000)]
    add_unmerged(make_listing("Fox", spot, passages="den") for spot in spots)
    add_place("Owl")
    place_index().tidy()

    assert search("owl", Field.HEAD) == ("rare", 1)
    assert search("fox", Field.HEAD) == ("head", 2)
    assert search("den", Field.HEAD) == ("head", 0)
    assert search("den", Field.ANYWHERE) == ("anywhere", 2)


@pytest.mark.django_db(transaction=True)
def test_a_lost_index_is_noticed_and_made_again():
    with connection.cursor() as cursor:
        cursor.execute("DROP INDEX search_terms_head")
    assert not place_index().is_whole()
    place_index().rebuild()
    assert place_index().is_whole()


@pytest.mark.django_db
@pytest.mark.parametrize("centre", [JOENSUU, Point(-16.8, 179.999)])
def test_the_nearest_of_a_common_word_come_first_in_every_direction(centre):
    chance = random.Random(1)
    offsets = [(chance.gauss(0, 0.01), chance.gauss(0, 0.02)) for _ in range(2000)]
    points = [Point(centre.lat + y, (centre.lon + x + 180) % 360 - 180) for y, x in offsets]
    add_unmerged(make_listing("Fox", point) for point in points)
    place_index().tidy()

    spots = place_index().find(IndexQuery([["fox"]], Field.HEAD), Box.around(centre, 9000), 20)

    found = {Point(spot.lat, spot.lon) for spot in spots}
    assert found == set(sorted(points, key=centre.distance_to)[:20])

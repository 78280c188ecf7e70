import time

import pytest
from django.urls import reverse

from gazetteer.current import gazetteer_folder
from gazetteer.datasets.catalogue import SOURCE
from gazetteer.datasets.loading import LoadOptions
from gazetteer.tiles import library
from mopsi.doctor.data import check_loads
from search.jobs.models import Job, JobState
from search.runtime.gate import Gate
from search.sources.map_data import loads, maps, tasks
from search.sources.map_data.store import dataset_store
from search.tiles import raster, vector
from tests.support.drawn_maps import layers_of, small_town, tile_at
from tests.support.pictures import blank
from tests.support.sites import Reply

pytestmark = pytest.mark.django_db

OWN_PAGE = {"Sec-Fetch-Site": "same-origin"}
PICTURE = Reply(blank(256, 256), "image/png", headers={"ETag": '"a"', "Cache-Control": "max-age=5"})


def load_town(folder, street="Rantakatu", replaces=""):
    path = small_town(street).write(folder / f"{street}.osm")
    return dataset_store().load(path, options=LoadOptions(replaces)).dataset


def draw():
    maps.request_builds()
    tasks.run_map_builds.call_local()


def street_names(client, **headers):
    """Follows the description to a tile, as a client does."""
    template = client.get("/tiles/tiles.json", headers=headers).json()["tiles"][0]
    reply = client.get(template.format(**tile_at(0, 10, 13)._asdict()))
    roads = layers_of(reply.content).get("roads", [])
    return {road["properties"].get("name") for road in roads} - {None}


def stored_maps():
    return [path.name for path in (gazetteer_folder() / "maps").iterdir()]


def test_the_map_follows_a_load_a_replacement_an_undo_and_a_removal(client, tmp_path):
    first = load_town(tmp_path)
    assert street_names(client) == set()
    draw()
    assert street_names(client) == {"Rantakatu"}
    assert street_names(client, accept_language="sv-FI") == {"Strandgatan"}

    load_town(tmp_path, "Uusikatu", replaces=first.id)
    maps.request_builds()
    assert street_names(client) == {"Rantakatu"}  # The old map stands in.
    draw()
    assert street_names(client) == {"Uusikatu"}
    assert len(stored_maps()) == 1

    dataset_store().undo()
    draw()
    assert street_names(client) == {"Rantakatu"}

    dataset_store().remove(first.id)
    assert street_names(client) == set()
    draw()
    assert stored_maps() == []


def test_a_damaged_or_outdated_map_is_built_again(client, tmp_path, monkeypatch):
    dataset = load_town(tmp_path)
    draw()
    library.map_path(gazetteer_folder(), dataset).write_bytes(b"torn")
    assert client.get("/tiles/{}/{}/{}.mvt".format(*tile_at(0, 0))).status_code == 503
    draw()
    assert street_names(client) == {"Rantakatu"}

    monkeypatch.setattr(library, "FORMAT", 99)
    draw()
    assert stored_maps() == [f"{dataset.id}-99.map"]


def test_a_build_gives_way_to_a_load_and_a_failed_one_is_not_repeated_at_once(
    tmp_path, admin_client
):
    dataset = load_town(tmp_path)
    builds = Job.objects.filter(kind=maps.KIND).values_list("state", flat=True)
    maps.request_builds()
    load = loads.request_region("finland")
    draw()
    draw()
    assert list(builds.all()) == [JobState.CANCELLED]

    load.cancel()
    dataset.path(gazetteer_folder(), SOURCE).write_text('<osm version="0.6"><node')
    draw()
    draw()
    assert list(builds.all()) == [JobState.FAILED, JobState.CANCELLED]
    assert stored_maps() == []
    (finding,) = check_loads()
    assert finding.text.startswith(f"The map of {dataset.name} could not be drawn: ")
    overview = admin_client.get(reverse("admin:gazetteer_load_changelist"))
    assert "could not be drawn" in overview.text
    assert "Its map is not drawn yet." in overview.text

    dataset_store().remove(dataset.id)
    assert not list(check_loads())


def test_tiles_that_do_not_exist_and_too_many_new_ones_are_refused(client, settings):
    for path in ("3/8/0.mvt", "16/0/0.mvt", "99/0/0.mvt", "-1/0/0.mvt", "raster/20/0/0.png"):
        assert client.get(f"/tiles/{path}").status_code == 404

    settings.MOPSI_RATE_LIMIT = 1
    statuses = [client.get(f"/tiles/15/{x}/0.mvt").status_code for x in [*range(21), 0]]
    assert statuses == [200] * 20 + [429, 200]


def test_tiles_that_wait_to_be_made_leave_threads_for_searches(client, monkeypatch):
    assert client.get("/tiles/15/0/0.mvt").status_code == 200
    monkeypatch.setattr(vector, "_rendering", Gate(1, 1))
    with vector._rendering.turn():
        assert client.get("/tiles/15/0/0.mvt").status_code == 200
        assert client.get("/tiles/15/1/0.mvt").status_code == 429
    assert client.get("/tiles/15/1/0.mvt").status_code == 200


@pytest.fixture
def upstream(serve_site, settings):
    site = serve_site({f"/9/{x}/1.png": PICTURE for x in range(3)})
    settings.MOPSI_RASTER_URL = site.url + "/{z}/{x}/{y}.png"
    return site


def get_raster(client, x=0, headers=OWN_PAGE):
    return client.get(f"/tiles/raster/9/{x}/1.png", headers=headers)


def test_a_raster_tile_is_kept_a_week_and_its_server_learns_nothing_of_the_user(
    client, upstream, monkeypatch
):
    personal = {"User-Agent": "Phone", "Cookie": "a=b", "Referer": "http://testserver/?q=pizza"}
    assert get_raster(client, headers=personal).content == PICTURE.body
    (sent,) = [request.headers for request in upstream.requests]
    assert sent["User-Agent"].startswith("Mopsi/")
    assert (sent["Referer"], sent["Cookie"]) == ("http://testserver/", None)

    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 6 * 24 * 3600)
    assert get_raster(client).status_code == 200
    assert len(upstream.requests) == 1

    for days, status in ((8, 304), (16, 500)):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 24 * 3600)
        upstream.pages["/9/0/1.png"] = Reply(status=status)
        assert get_raster(client).content == get_raster(client).content == PICTURE.body
    assert [each.headers["If-None-Match"] for each in upstream.requests] == [None, '"a"', '"a"']


def test_raster_tiles_are_for_our_own_pages_and_where_no_map_is_loaded(client, upstream, tmp_path):
    for headers in ({}, {"Sec-Fetch-Site": "cross-site"}, {"Referer": "http://other.example/"}):
        assert get_raster(client, headers=headers).status_code == 403
        assert "raster_tiles" not in client.get("/tiles/tiles.json", headers=headers).json()

    load_town(tmp_path)
    draw()
    template = client.get("/tiles/tiles.json", headers=OWN_PAGE).json()["raster_tiles"]
    covered = template.format(**tile_at(0, 0, 17)._asdict())
    assert client.get(covered, headers=OWN_PAGE).status_code == 204
    assert upstream.requests == []


def test_no_raster_tiles_are_offered_offline_or_beside_the_operators(client, settings, request):
    assert "raster_tiles" not in client.get("/tiles/tiles.json", headers=OWN_PAGE).json()
    assert "http" not in client.get("/")["Content-Security-Policy"]

    upstream = request.getfixturevalue("upstream")
    settings.MOPSI_TILE_URL = "/own/{z}/{x}/{y}.png"
    assert get_raster(client).status_code == 404
    assert upstream.requests == []


@pytest.mark.parametrize("reply", [Reply(status=429), Reply(status=403), Reply(status=502)])
def test_a_tile_server_that_refuses_is_left_alone_and_no_position_is_logged(
    client, upstream, caplog, reply
):
    upstream.pages["/9/0/1.png"] = reply

    assert [get_raster(client, x).status_code for x in range(2)] == [503, 503]
    assert len(upstream.requests) == 1
    assert "9/0/1" not in caplog.text


def test_only_pictures_are_passed_on_and_only_so_many(client, upstream, monkeypatch):
    monkeypatch.setattr(raster, "MAX_TILES_A_MINUTE", 2)
    upstream.pages["/9/0/1.png"] = Reply("<svg onload='alert(1)'/>", "image/svg+xml")

    assert [get_raster(client, x).status_code for x in range(3)] == [503, 200, 429]

"""Loads by the real command, beside a running server, and killed."""

import json
import subprocess
import sys
from collections import Counter

import requests

from gazetteer.gazetteer import open_gazetteer
from tests.gazetteer import files

# Fails just before its nth commit or change to the gazetteer's folder, for each n in turn.
FAILING_LOADS = """
import itertools, json, os, resource, shutil, signal, sys
from pathlib import Path
import django
os.environ["DJANGO_SETTINGS_MODULE"] = "mopsi.settings"
django.setup()
from django.db import connection
from gazetteer.datasets import importer, undo
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from mopsi.doctor.data import check_upkeep
from mopsi.home import prepare_database
from search.models import Listing, UnlistedPlace
from search.pipeline import search
from search.request import Parameters, make_request
from search.sources.map_data.store import dataset_store

def kill():
    os.kill(os.getpid(), signal.SIGKILL)

def fill_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

def fail_at(step, fail):
    changes, commit = itertools.count(), connection.commit
    def change():
        if next(changes) == step:
            os.write(told, b"failed")
            fail()
    def watch(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or event in ("os.mkdir", "os.rename", "os.remove", "shutil.rmtree"):
            path = str(arguments[0])
            if path.startswith(str(store.root)) and not path.endswith(".lock"):
                change()
    connection.commit = lambda: (change(), commit())
    sys.addaudithook(watch)

def bakeries():
    answer = search(make_request(Parameters(q="bakery", lat=62.6, lon=29.76)))
    return sorted(result.place.name for result in answer.results)

prepare_database()
store, (old, new) = dataset_store(), map(Path, sys.argv[1:])
for fail, stride in ((kill, 1), (fill_disk, 3)):
    for step in itertools.count(0, stride):
        store.load(old)
        live = store.datasets()[0].path(store.root)
        for retired in set((store.root / "sets").iterdir()) - {live}:
            shutil.rmtree(retired)
        connection.close()
        heard, told = os.pipe()
        if not (child := os.fork()):
            try:
                fail_at(step, fail)
                store.load(new)
            finally:
                os._exit(0)
        os.close(told)
        os.waitpid(child, 0)
        state = {"meanwhile": bakeries(), "damage": store.check()}
        state["street"] = current_gazetteer().reverse(Point(62.6, 29.76)).address.street
        state["unnoticed"] = Listing.objects.count() != 2 and not list(check_upkeep())
        store.finish_loads()
        state["afterwards"] = bakeries()
        state["stored"] = sorted(Listing.objects.values_list("name", flat=True))
        state["unlisted"] = list(UnlistedPlace.objects.values_list("name", flat=True))
        sources = undo.replaced_by(store.root, store.datasets()[0])
        state["can undo"] = [path.exists() for _, path in sources] == [True]
        state["warnings"] = len(list(check_upkeep()))
        print(json.dumps([fail.__name__, state]), flush=True)
        if not os.read(heard, 1):
            break
"""


def edition(folder, name, number):
    """Each edition has a bakery of its own, and one that both have."""
    given = {"name": name, "shop": "bakery", "addr:street": f"{name}tie", "addr:housenumber": "1"}
    own = files.node(number, 62.6, 29.76, given)
    shared = files.node(9, 62.603, 29.76, {"name": "Both", "shop": "bakery"})
    path = folder / name / "map.osm.pbf"
    path.parent.mkdir()
    path.write_bytes(files.as_pbf(files.osm(own, shared)))
    return path


def test_a_kill_or_a_full_disk_at_any_step_leaves_full_lists(mopsi, tmp_path):
    editions = edition(tmp_path, "Old", 1), edition(tmp_path, "New", 2)
    mopsi.settings["MOPSI_PROVIDERS"] = "none"
    command = [sys.executable, "-c", FAILING_LOADS, *editions]
    printed = subprocess.check_output(command, env=mopsi.environment, text=True)

    outcomes = Counter()
    for failure, state in map(json.loads, printed.splitlines()):
        name = state["street"].removesuffix("tie")
        outcomes[failure, name] += 1
        assert state["meanwhile"] in (["Both", "Old"], ["Both", "New"], ["Both", "New", "Old"])
        assert state["afterwards"] == state["stored"] == ["Both", name]
        assert not (state["damage"] or state["unnoticed"] or state["warnings"])
        if name == "New":
            assert state["unlisted"] == ["Old"] and state["can undo"]
    assert len(outcomes) == 4 and min(outcomes.values()) > 2


def test_a_running_server_sees_a_region_come_and_go(mopsi, mirror):
    mopsi.settings |= {"MOPSI_GEOFABRIK_URL": mirror.url, "MOPSI_GEONAMES_URL": mirror.url}
    with mopsi.serve() as server:

        def levels():
            """New connections, so that each of the server's processes gets some."""
            ask = {"url": f"{server.url}/api/v1/geocode", "params": {"q": "Tikkakuja 7, Joensuu"}}
            found = (requests.get(**ask).json()["features"][0] for _ in range(20))
            return {each["properties"]["geocoding"]["type"] for each in found}

        assert levels() == {"city"}
        loading = mopsi.start("gazetteer", "load", "--region", "finland")
        while loading.poll() is None:
            assert levels() <= {"city", "house"}
        assert (loading.returncode, levels()) == (0, {"house"})
        mopsi.run("gazetteer", "remove", "finland")
        assert levels() == {"city"}
    assert [each.name for each in open_gazetteer(mopsi.home / "gazetteer").datasets] == ["FI"]

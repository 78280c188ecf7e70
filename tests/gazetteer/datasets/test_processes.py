"""Loads by the real command, beside a running server, and killed."""

import json
import signal
import subprocess
import sys

import requests

from gazetteer.gazetteer import open_gazetteer
from tests.gazetteer import files

# Kills itself just before its nth change to the gazetteer's folder, for each n in turn.
KILLED_LOADS = """
import itertools, json, os, shutil, signal, sys
from pathlib import Path
import django
os.environ["DJANGO_SETTINGS_MODULE"] = "mopsi.settings"
django.setup()
from django.db import connection
from gazetteer.datasets import importer
from gazetteer.current import current_gazetteer, gazetteer_folder
from gazetteer.geometry import Point
from search.sources.map_data.store import dataset_store
from mopsi.home import prepare_database
from search.models import Listing

def die_at(step):
    changes = itertools.count()
    def watch(event, arguments):
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or event in ("os.mkdir", "os.rename", "os.remove", "shutil.rmtree"):
            if str(arguments[0]).startswith(str(store.root)) and next(changes) == step:
                os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(watch)

prepare_database()
store, (old, new) = dataset_store(), map(Path, sys.argv[1:])
for step in itertools.count():
    store.load(old)
    for retired in set((store.root / "sets").iterdir()) - {store.datasets()[0].path(store.root)}:
        shutil.rmtree(retired)
    connection.close()
    if not (child := os.fork()):
        die_at(step)
        store.load(new)
        os._exit(0)
    status = os.waitpid(child, 0)[1]
    street, damage = current_gazetteer().reverse(Point(62.6, 29.76)).address.street, store.check()
    store.finish_loads()
    shops = list(Listing.objects.values_list("name", flat=True))
    print(json.dumps([status, street, shops, damage]), flush=True)
    if not os.WIFSIGNALED(status):
        break
"""


def edition(folder, name):
    given = {"name": name, "shop": "bakery", "addr:street": f"{name}tie", "addr:housenumber": "1"}
    path = folder / name / "map.osm.pbf"
    path.parent.mkdir()
    path.write_bytes(files.as_pbf(files.osm(files.node(1, 62.6, 29.76, given))))
    return path


def test_a_kill_at_any_step_leaves_the_old_data_or_the_new(mopsi, tmp_path):
    command = [sys.executable, "-c", KILLED_LOADS, *(edition(tmp_path, n) for n in ("Old", "New"))]
    printed = subprocess.check_output(command, env=mopsi.environment, text=True)

    *killed, finished = map(json.loads, printed.splitlines())
    old, new = ([signal.SIGKILL, f"{name}tie", [name], []] for name in ("Old", "New"))
    before = killed.count(old)
    assert killed == [old] * before + [new] * (len(killed) - before)
    assert 10 < before < len(killed)
    assert finished == [0, *new[1:]]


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

"""Loads and crawls in every state come through from the tables that 34a854d had for them."""

import json
import subprocess
import sys

from tests.upgrade.client import HERE
from tests.upgrade.conftest import empty_installation

STORE = """
import django
django.setup()
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

targets = [("gazetteer", "0002_areas_and_questions"), ("crawler", "0001_initial")]
apps = MigrationExecutor(connection).migrate(targets).apps
"""
ROWS = """
loads = apps.get_model("gazetteer", "Load").objects
loads.create(region="finland", state="failed", message="No room.", attempts=2)
loads.create(around="Joensuu", lat=62.6, lon=29.76, radius_m=2500, state="running", done=3, total=4)
loads.create(file_name="a.csv", upload="f00d", replaces="abc", state="asking", message="Sure?")
loads.create(file_name="Undo houses", undoes="abc")
loads.update(created="2026-01-02T03:04:05Z")
crawls = apps.get_model("crawler", "Crawl").objects
crawls.create(state="done", total=3, done=3, pages=5, outcomes={"read": 2}, without_room=1)
crawls.create(area="9 km around Joensuu", total=2, done=1).queue.create(host="aamu.example")
crawls.create(in_background=True, total=1).queue.create(host="ilta.example")
crawls.update(created="2026-01-02T03:04:05Z")
"""
READ = """
import json
from gazetteer.datasets.area import Area
from gazetteer.geometry import Point
from search.sources.map_data import loads
from search.sources.map_data.models import Load
from search.sources.web.crawler.models import Crawl

rows = []
for job in [*Load.objects.order_by("id"), *Crawl.objects.order_by("id")]:
    hosts = [site.host for site in job.queue.all()]
    rows.append([job.id, job.title, job.state, job.done, job.total, job.summary, hosts])
print(json.dumps({
    "rows": rows,
    "created": list({job.created.isoformat() for job in Load._base_manager.all()}),
    "background": [job.id for job in Crawl.objects.filter(in_background=True)],
    "uploads": [path.name for path in loads.needed_uploads()],
    "replaces": loads.LoadRequest(**Load.objects.get(id=3).arguments).replaces,
    "asked again": loads.request_area(Area("Joensuu", Point(62.6, 29.76), 2500)).id,
    "next": loads.request_region("monaco").id,
}))
"""
SUMMARY = "3 sites, 5 pages: 2 read. No room for 1: raise MOPSI_CRAWL_MEGABYTES."


def make_old_tables(mopsi, rows=""):
    """Mopsi's commands migrate to the end, so this calls Django itself."""
    environment = mopsi.environment | {"DJANGO_SETTINGS_MODULE": "mopsi.settings"}
    subprocess.run([sys.executable, "-c", STORE + rows], env=environment, check=True)


def test_loads_and_crawls_become_jobs(tmp_path):
    with empty_installation(tmp_path / "old") as mopsi:
        make_old_tables(mopsi, ROWS)
        mopsi.run("gazetteer", "list")
        stored = json.loads(mopsi.run("shell", "--no-imports", "-c", READ).stdout)
    assert stored == {
        "rows": [
            [1, "finland", "failed", 0, None, "No room.", []],
            [2, "2.5 km around Joensuu", "running", 3, 4, "", []],
            [3, "a.csv", "asking", 0, None, "Sure?", []],
            [4, "Undo houses", "waiting", 0, None, "", []],
            [5, "Everywhere", "done", 3, 3, SUMMARY, []],
            [6, "9 km around Joensuu", "running", 1, 2, "1 site, 0 pages.", ["aamu.example"]],
            [7, "In the background", "running", 0, 1, "0 sites, 0 pages.", ["ilta.example"]],
        ],
        "created": ["2026-01-02T03:04:05+00:00"],
        "background": [7],
        "uploads": ["f00d"],
        "replaces": "abc",
        "asked again": 2,
        "next": 8,
    }


def test_a_backup_is_restored_over_the_empty_tables_of_an_earlier_release(tmp_path):
    with empty_installation(tmp_path / "old") as mopsi:
        make_old_tables(mopsi)
        mopsi.run("restore", HERE / "releases" / "7be0e88" / "backup.zip")
        assert "map" in mopsi.run("gazetteer", "list").stdout

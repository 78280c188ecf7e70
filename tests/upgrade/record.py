"""Has a release store some of everything, and keeps that and its replies for test_upgrade.py.

    scripts/with-cluster .venv/bin/python -m tests.upgrade.record COMMIT

Run it once for each release, with that release's dependencies installed. It suits the newest one:
add here what a release stores for the first time.
"""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import requests
from PIL import Image

from tests.support.installation import Installation
from tests.support.warc import write_warc
from tests.upgrade.client import HERE, TOWN, Browser, ask, summary

PASSWORD = "made-up for tests"
SEARCH = "/api/v1/search?lat=62.6&lon=29.763&q="
SHOWN = [
    *("Kahvila Käpy", "Pizzeria Hiillos", "Leipomo Aamu", "Apteekki Naava", "Parturi Sakset"),
    *("Kukka Ilta", "Pyörähuolto Ketju", "Sauna Löyly", "Tikkakuja", "Korpipolku"),
    *("kept.warc", "wood-fired oven"),
    *("Ravintola Kaisla", "Shakshuka with warm bread 14,50", "kaisla.example/menu", "Museo Muisto"),
    *("Optikko Linssi", "Hotelli Uni", "Kuntosali Hauis", "Voimapaja Rauta", "Pesula Uusi"),
]
WITHHELD = [
    *("Pizzeria Varjo", "Kahvila Sumu", "Pizza Roska", "roska.example"),
    *("Cloudberry pie", "Cloudberry jam"),
    *("5550111", "Pesula Vanha"),
]
"""Hidden, cancelled, replaced or private. No later release may show them to more people."""
NEVER_EXPIRE = """from django.contrib.sessions.models import Session
Session.objects.update(expire_date="2999-01-01T00:00Z")"""
RUN_LOADS = """from search.sources.map_data import jobs
jobs.run_unfinished()"""
KILL_A_LOAD = """import os
from search.sources.map_data import jobs
report = jobs._Reporter.__call__
jobs._Reporter.__call__ = lambda *arguments: (report(*arguments), os._exit(0))
jobs.run_unfinished()"""
EAST_SEARCHES = ("shakshuka", "museum", "optician", "hotel", "gym", "laundry")


def sign_up(server, name):
    user = Browser(server)
    user.submit("/account/sign-up", username=name, password1=PASSWORD, password2=PASSWORD)
    return user


def act_on(operator, name, action):
    path = "/admin/directory/foundplace/"
    rows = operator.page(path).xpath("//tr[contains(., $name)]//input/@value", name=name)
    assert rows, name
    operator.submit(path, action=action, index=0, _selected_action=rows)


def load(mopsi, scratch):
    """The pages of "removed" are then known only as web finds, and "loyly" only to the archive."""
    mopsi.run("gazetteer", "load", TOWN / "map.osm", TOWN / "addresses.csv")
    archives = {"kept": ["hiillos", "varjo", "roska", "loyly"], "removed": ["ilta", "ketju"]}
    for name, sites in archives.items():
        pages = {f"https://{s}.example/": (TOWN / f"{s}.html").read_text("utf-8") for s in sites}
        mopsi.run("archive", "add", write_warc(scratch / f"{name}.warc.gz", pages))
    for words in ("pizza", "florist", "bicycle repair"):
        mopsi.run("search", words, "--near", "Joensuu")
    mopsi.run("archive", "remove", "removed")
    mopsi.run("directory", "import", TOWN / "services.csv")
    mopsi.settings["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    mopsi.run("createsuperuser", "--no-input", "--username", "operator", "--email", "o@a.example")


def load_and_crawl_the_east(mopsi, scratch):
    """Kaisla's site is read and Viisari's is parked. The laundries replace their older edition."""
    files = ("east.osm", "overture.geojsonl", "older/laundries.osm", "laundries.osm")
    mopsi.run("gazetteer", "load", *(TOWN / name for name in files))
    pages = {
        "https://kaisla.example/": (TOWN / "kaisla.html").read_text("utf-8"),
        "https://kaisla.example/menu": (TOWN / "kaisla-menu.html").read_text("utf-8"),
        "https://viisari.example/": "<title>viisari.example</title>This domain is for sale.",
    }
    mopsi.run("archive", "add", write_warc(scratch / "crawled.warc.gz", pages))
    mopsi.run("crawl")
    mopsi.run("archive", "remove", "crawled")  # What is known of them is now the crawler's alone.


def features(server, words):
    return requests.get(server.url + SEARCH + words).json()["features"]


def find_ids(server):
    searches = ("pizza", "cafe", "bakery", "pharmacy", "hairdresser", "florist", "bicycle repair")
    ids = {}
    for words in (*searches, *EAST_SEARCHES):
        for feature in features(server, words):
            ids[feature["properties"]["name"]] = feature["id"]
    return ids


def correct_places(operator, ids):
    """Parts two listings, joins two places and cancels a phone number."""
    screen = "/admin/directory/foundplace/correct/{}/".format
    hotel = screen(ids["Hotelli Uni"])
    keys = operator.page(hotel).xpath("//input[@name='leaving']/@value")
    operator.submit(hotel, leaving=keys[1])
    operator.submit(screen(ids["Kuntosali Hauis"]), other=ids["Voimapaja Rauta"])
    optician = screen(ids["Optikko Linssi"])
    phone = operator.page(optician).xpath("//form[button/@value='phone']/input[@name='value']")
    operator.submit(optician, cancel="phone", value=phone[0].value)


def leave_jobs(mopsi, operator):
    """Leaves loads and crawls in every state. No worker runs, so what is queued stays so."""

    def upload(name, content):
        operator.submit("/admin/gazetteer/load/add/", {"file": (name, content)})

    upload("finished.osm", (TOWN / "finished.osm").read_bytes())
    upload("failed.osm", (TOWN / "finished.osm").read_bytes()[:120])
    upload("east.osm", (TOWN / "doubtful/east.osm").read_bytes())
    upload("cancelled.osm", (TOWN / "branch.osm").read_bytes())
    operator.press("/admin/gazetteer/load/", "cancelled.osm", "Cancel")
    mopsi.run("shell", "-c", RUN_LOADS)
    upload("interrupted.osm", (TOWN / "interrupted.osm").read_bytes())
    mopsi.run("shell", "-c", KILL_A_LOAD)
    upload("upload.osm", (TOWN / "upload.osm").read_bytes())

    operator.submit("/admin/crawler/crawl/add/", near="Joensuu", radius=7000)
    operator.press("/admin/crawler/crawl/", "7 km around", "Cancel")
    operator.submit("/admin/crawler/crawl/add/", near="Joensuu", radius=9000)


def act_as_operator(mopsi, server, ids):
    operator = Browser(server)
    operator.submit("/admin/login/?next=/admin/", username="operator", password=PASSWORD)
    act_on(operator, "Pizzeria Varjo", "hide")
    act_on(operator, "Kahvila Sumu", "hide")
    act_on(operator, "Pizza Roska", "hide_site")
    act_on(operator, "Pyörähuolto Ketju", "add_to_directory")
    correct_places(operator, ids)
    leave_jobs(mopsi, operator)
    return {"operator": operator.credentials}


def act_as_users(server, ids, scratch):
    owner, follower = sign_up(server, "owner"), sign_up(server, "follower")
    owner.submit("/account/", interests="sauna, rye bread")
    follower.submit("/@owner/follow")
    owner.submit("/@follower/approve")
    follower.submit(f"/places/{ids['Kahvila Käpy']}/report", reason="closed", note="Gone.")
    secret = owner.submit("/account/tokens", name="Map app").find_class("secret")[0].text
    token = {"Authorization": f"Bearer {secret}"}
    for place in ids.values():
        requests.put(f"{server.url}/api/v1/saves/{place}", headers=token).raise_for_status()
    Image.radial_gradient("L").resize((64, 48)).save(photo := scratch / "photo.jpg")
    posts = {}
    for description, audience in (("Cloudberry pie", "private"), ("Cloudberry jam", "followers")):
        fields = {"description": description, "audience": audience, "lat": 62.603, "lon": 29.76}
        files = {"photo": ("photo.jpg", photo.read_bytes())}
        made = requests.post(f"{server.url}/api/v1/posts", fields, files=files, headers=token)
        posts[description] = made.json()["id"]
    return {"owner": owner.credentials, "follower": follower.credentials, "token": token}, posts


def route_questions(ids, posts):
    searches = ("pizza", "cafe", "bakery", "hairdresser", "florist", "bicycle", "cloudberry")
    private = posts["Cloudberry pie"]
    return [
        *(f"anyone {SEARCH}{words}" for words in (*searches, "sauna", *EAST_SEARCHES)),
        *(f"anyone {SEARCH}pizza&format={name}" for name in ("csv", "gpx")),
        *(f"anyone /api/v1/places/{place}" for place in ids),
        "anyone /api/v1/search/stream?q=pizza&near=Joensuu",
        "anyone /api/v1/search?q=pizza&lat=99&lon=0",
        "anyone /api/v1/geocode?q=Tikkakuja 7, Joensuu",
        "anyone /api/v1/reverse?lat=62.614&lon=29.77",
        "anyone /api/v1/suggest?q=Korpipol",
        "anyone /api/v1/saves",
        *(f"anyone {path}" for path in ("/", "/healthz", f"/places/{ids[0]}", "/account/saved")),
        *(f"token /api/v1/{path}" for path in ("saves", "posts", f"posts/{private}")),
        *(f"token /api/v1/{path}?url=https://hiillos.example/" for path in ("extract", "read")),
        f"token {SEARCH}cloudberry",
        f"owner /posts/{private}/small.jpg",
        *(f"owner /account/{path}" for path in ("saved", "export")),
        "owner /search?q=pizza&near=Joensuu",
        "owner /read?url=https://hiillos.example/",
        *(
            f"{who} /posts/{post}{part}"
            for who in ("anyone", "follower", "owner")
            for post in posts.values()
            for part in ("", "/photo.jpg")
        ),
        *(f"operator /admin/search/{rows}/" for rows in ("hiddenplace", "hiddensite")),
        *(f"operator /admin/search/{rows}/" for rows in ("ruling", "cancelledvalue")),
        *(f"operator /admin/directory/{rows}/" for rows in ("service", "report")),
    ]


PROGRAM_QUESTIONS = [
    "mopsi search pizza --near Joensuu --radius 5000 --sort distance --limit 5 --json",
    "mopsi extract {town}/hiillos.html --url https://hiillos.example/",
    "mopsi read https://hiillos.example/ --json",
    "mopsi directory export",
    "mopsi archive list",
    "python",
]


def keep_data(mopsi, target):
    """The dump is of the same rows, as the release restores them to PostgreSQL."""
    mopsi.run("shell", "-c", NEVER_EXPIRE)
    mopsi.run("backup", target / "backup.zip")
    (target / "backup.zip").chmod(0o644)
    shutil.make_archive(target / "home", "zip", mopsi.home)
    url = os.environ["MOPSI_TEST_DATABASE_URL"]
    moved = Installation(mopsi.home.with_name("moved"))
    moved.command, moved.settings = mopsi.command, mopsi.settings | moved.settings
    moved.settings["MOPSI_DATABASE_URL"] = url
    moved.run("restore", target / "backup.zip")
    dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", "--no-privileges", url])
    plain = re.sub(rb"(?m)^\\(un)?restrict .*$", b"", dump)  # Only psql knows these.
    (target / "postgresql.sql.gz").write_bytes(gzip.compress(plain))


def record(commit, scratch):
    code, target = scratch / "code", HERE / "releases" / commit
    subprocess.run(["git", "archive", "-o", f"{code}.zip", commit], check=True)
    shutil.unpack_archive(f"{code}.zip", code)
    target.mkdir(parents=True)
    mopsi = Installation(scratch / "home", PYTHONPATH=str(code))
    mopsi.command = [sys.executable, str(code / "manage.py")]
    load_and_crawl_the_east(mopsi, scratch)
    load(mopsi, scratch)
    with mopsi.serve("--no-jobs") as server:
        ids = find_ids(server)
        users, posts = act_as_users(server, ids, scratch)
        credentials = {"anyone": {}} | users | act_as_operator(mopsi, server, ids)
    keep_data(mopsi, target)
    with mopsi.serve("--no-jobs") as server:
        # A service that joined a known place has an id of its own, which leads there too.
        services = ask(mopsi, server, credentials, "mopsi directory export")["content"]
        questions = route_questions(list(dict.fromkeys([*ids.values(), *services])), posts)
        replies = {
            question: summary(ask(mopsi, server, credentials, question), SHOWN + WITHHELD)
            for question in questions + PROGRAM_QUESTIONS
        }
    fields = {"password": PASSWORD, "credentials": credentials, "ids": ids}
    fields |= {"shown": SHOWN, "withheld": WITHHELD, "replies": replies}
    fields["recorded_at"] = datetime.now(UTC).isoformat()
    text = json.dumps(fields, ensure_ascii=False, indent=1)
    (target / "replies.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(sys.argv[1], Path(folder))

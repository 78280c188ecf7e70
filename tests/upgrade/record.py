"""Has a release store some of everything, and keeps that and its replies for test_upgrade.py.

    scripts/with-cluster .venv/bin/python -m tests.upgrade.record COMMIT

Run it once for each release, with that release's dependencies installed.
"""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import requests
from lxml import html
from PIL import Image

from tests.support.installation import Installation
from tests.support.warc import write_warc
from tests.upgrade.client import HERE, TOWN, ask, summary

PASSWORD = "made-up for tests"
SEARCH = "/api/v1/search?lat=62.6&lon=29.763&q="
SHOWN = [
    *("Kahvila Käpy", "Pizzeria Hiillos", "Leipomo Aamu", "Apteekki Naava", "Parturi Sakset"),
    *("Kukka Ilta", "Pyörähuolto Ketju", "Sauna Löyly", "Tikkakuja", "Korpipolku"),
    *("kept.warc", "wood-fired oven"),
]
WITHHELD = [
    *("Pizzeria Varjo", "Kahvila Sumu", "Pizza Roska", "roska.example"),
    *("Cloudberry pie", "Cloudberry jam"),
]
"""Hidden or not public. No later release may show them to anyone that this one did not."""
NEVER_EXPIRE = """from django.contrib.sessions.models import Session
Session.objects.update(expire_date="2999-01-01T00:00Z")"""


class Browser(requests.Session):
    def __init__(self, server):
        super().__init__()
        self.url = server.url

    def page(self, path):
        return html.fromstring(self.get(self.url + path).text)

    def submit(self, path, files=None, **fields):
        self.get(self.url + "/admin/login/")  # For its CSRF cookie.
        fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        reply = self.post(self.url + path, fields, files=files)
        assert reply.ok and "errorlist" not in reply.text, reply.text
        return html.fromstring(reply.text)

    def sign_up(self, name):
        self.submit("/account/sign-up", username=name, password1=PASSWORD, password2=PASSWORD)
        return self

    def act_on(self, name, action):
        path = "/admin/directory/foundplace/"
        rows = self.page(path).xpath("//tr[contains(., $name)]//input/@value", name=name)
        assert rows, name
        self.submit(path, action=action, index=0, _selected_action=rows)

    @property
    def credentials(self):
        return {"Cookie": f"sessionid={self.cookies['sessionid']}"}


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


def find_ids(server):
    searches = ("pizza", "cafe", "bakery", "pharmacy", "hairdresser", "florist", "bicycle repair")
    replies = (requests.get(server.url + SEARCH + words).json() for words in searches)
    return {one["properties"]["name"]: one["id"] for reply in replies for one in reply["features"]}


def act_as_operator(server):
    operator = Browser(server)
    operator.submit("/admin/login/?next=/admin/", username="operator", password=PASSWORD)
    operator.act_on("Pizzeria Varjo", "hide")
    operator.act_on("Kahvila Sumu", "hide")
    operator.act_on("Pizza Roska", "hide_site")
    operator.act_on("Pyörähuolto Ketju", "add_to_directory")
    upload = {"file": ("upload.osm", (TOWN / "upload.osm").read_bytes())}
    operator.submit("/admin/gazetteer/load/add/", upload)  # No worker runs, so it stays queued.
    return {"operator": operator.credentials}


def act_as_users(server, ids, scratch):
    owner, follower = Browser(server).sign_up("owner"), Browser(server).sign_up("follower")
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
        *(f"anyone {SEARCH}{words}" for words in (*searches, "sauna")),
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
    load(mopsi, scratch)
    with mopsi.serve("--no-jobs") as server:
        ids = find_ids(server)
        users, posts = act_as_users(server, ids, scratch)
        credentials = {"anyone": {}} | users | act_as_operator(server)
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
    text = json.dumps(fields, ensure_ascii=False, indent=1)
    (target / "replies.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(sys.argv[1], Path(folder))

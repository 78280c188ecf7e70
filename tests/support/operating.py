"""An installation with some of everything in it, and its users as a real server meets them."""

from contextlib import contextmanager
from pathlib import Path

import requests
from django.core.management import call_command

from tests.support.installation import kill
from tests.support.people import PASSWORD, add_post, add_user, phone_photo
from tests.support.places import JOENSUU
from tests.support.town import AT_900_M, HERE, shop_page, write_addresses
from tests.support.waiting import wait_until
from tests.support.warc import write_warc


def furnish(mopsi):
    """Gives it a map, addresses, a saved page, the operator "olga", and a post by "anna"."""
    mopsi.run(
        "shell", "-c", f"import {__name__} as this; this._furnish({str(mopsi.home.parent)!r})"
    )
    return mopsi


def _furnish(folder):
    call_command("migrate")
    cafes = write_map(Path(folder, "cafes.osm"), "cafe", 3)
    call_command("gazetteer", "load", cafes, write_addresses(Path(folder)))
    pages = {"https://kukka.example/": shop_page("Kukka Ilta", "A florist.", AT_900_M)}
    call_command("archive", "add", write_warc(Path(folder, "pages.warc.gz"), pages))
    add_user("olga", is_staff=True, is_superuser=True)
    add_post(add_user("anna"), "Cloudberry pie")


def write_map(path, amenity, count):
    nodes = [
        f'<node id="{n}" lat="{JOENSUU.lat + n / 100_000}" lon="{JOENSUU.lon}">'
        f'<tag k="name" v="{amenity.title()} {n}"/><tag k="amenity" v="{amenity}"/></node>'
        for n in range(100 * count + 1, 101 * count + 1)
    ]
    path.write_text(f'<?xml version="1.0"?><osm version="0.6">{"".join(nodes)}</osm>')
    return path


def ask(server, words, path="/api/v1/search", **options):
    return requests.get(server.url + path, {"q": words, **HERE}, timeout=60, **options)


def names(reply):
    assert reply.ok, reply.text
    return sorted(feature["properties"]["name"] for feature in reply.json()["features"])


@contextmanager
def worker(mopsi, *arguments):
    log = mopsi.home.with_name(f"worker-{len(list(mopsi.home.parent.glob('worker-*')))}.log")
    with log.open("w") as output:
        process = mopsi.start("worker", *arguments, stdout=output, stderr=output)
    process.log = log
    try:
        wait_until(lambda: "is ready" in log.read_text() or process.poll() is not None, 60)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        kill(process)


class Person:
    """Signed in, with cookies that hold at every server of the installation."""

    def __init__(self, server, name):
        self.server, self.session = server, requests.Session()
        self.get("/account/sign-in")
        signed_in = self.submit("/account/sign-in", {"username": name, "password": PASSWORD})
        assert signed_in.status_code == 302, signed_in.text

    def get(self, path):
        return self.session.get(self.server.url + path, timeout=60)

    def submit(self, path, fields, files=None):
        fields = fields | {"csrfmiddlewaretoken": self.session.cookies["csrftoken"]}
        options = {"files": files, "headers": {"Origin": self.server.url}, "timeout": 60}
        return self.session.post(self.server.url + path, fields, allow_redirects=False, **options)

    def post_photo(self, description):
        fields = {"description": description, "audience": "public"}
        fields |= {"lat": JOENSUU.lat, "lon": JOENSUU.lon}
        return self.submit("/posts/new", fields, {"photo": phone_photo()})

    def upload_map(self, path):
        files = {"file": (path.name, path.read_bytes())}
        return self.submit("/admin/gazetteer/load/add/", {}, files)

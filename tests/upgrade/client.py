"""Asks an installation through its public interface, and compares two releases' replies."""

import csv
import hashlib
import io
import json
import shlex
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
import requests
from lxml import html

HERE = Path(__file__).parent
TOWN = HERE / "town"

MAY_CHANGE = {
    *("score", "open_now", "snippet", "icon", "categories", "image", "reader", "label"),
    *("notices", "attribution", "message", "exported_at", "signed_in_at", "last_used"),
    *("licence", "mopsi_format"),
}
"""Fields that must be there, but whose values follow the clock, the ranking or the wording."""


class Browser(requests.Session):
    def __init__(self, server):
        super().__init__()
        self.url = server.url

    def page(self, path):
        reply = self.get(self.url + path)
        reply.raise_for_status()
        return html.fromstring(reply.text)

    def submit(self, path, files=None, **fields):
        self.get(self.url + "/admin/login/")  # For its CSRF cookie.
        fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        reply = self.post(self.url + path, fields, files=files)
        assert reply.ok and "errorlist" not in reply.text, reply.text
        return html.fromstring(reply.text)

    def rows(self, path):
        """Returns the text of each row in the page's tables."""
        return [" ".join(" ".join(row.itertext()).split()) for row in self.page(path).iter("tr")]

    def press(self, path, row, label):
        """Presses the button with that label in the table row that holds those words."""
        query = "//tr[contains(., $row)]//button[contains(., $label)]"
        (button,) = self.page(path).xpath(query, row=row, label=label)
        form = next(button.iterancestors("form"))
        fields = dict(form.form_values())
        if button.get("name"):
            fields[button.get("name")] = button.get("value", "")
        self.submit(form.action or path, **fields)

    @property
    def credentials(self):
        return {"Cookie": f"sessionid={self.cookies['sessionid']}"}


def found(server, words):
    """Returns the ids of a search's results by their names."""
    reply = requests.get(f"{server.url}/api/v1/search", {"q": words, "near": "Joensuu"})
    return {feature["properties"]["name"]: feature["id"] for feature in reply.json()["features"]}


def ask(mopsi, server, credentials, question):
    """A question is a command, "python", or who asks and a route: "token /api/v1/saves"."""
    who, _, rest = question.partition(" ")
    if who == "mopsi":
        arguments = [argument.format(town=TOWN) for argument in shlex.split(rest)]
        text = mopsi.run(*arguments).stdout
        is_csv = arguments == ["directory", "export"]
        return {"text": text, "content": _rows(text) if is_csv else _json_if_any(text)}
    if who == "python":
        program = [sys.executable, HERE / "program.py", TOWN / "hiillos.html"]
        ran = subprocess.run(program, env=mopsi.environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return {"text": ran.stdout, "content": json.loads(ran.stdout)}
    options = {"headers": credentials[who], "allow_redirects": False, "timeout": 60}
    reply = requests.get(server.url + rest, **options)
    return {"status": reply.status_code} | _read(reply, server)


def _read(reply, server):
    kind = reply.headers["Content-Type"]
    if kind == "image/jpeg":
        return {"text": "", "content": hashlib.sha256(reply.content).hexdigest()}
    if kind == "application/zip":
        text = ZipFile(io.BytesIO(reply.content)).read("account.json").decode()
    else:
        text = reply.content.decode().replace(server.url, "")
    if kind.startswith("text/event-stream"):
        return {"text": text, "content": json.loads(text.rpartition("data:")[2])}
    return {"text": text, "content": _json_if_any(text)}


def _json_if_any(text):
    return json.loads(text) if text.startswith("{") else None


def _rows(text):
    rows = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    return {row["id"]: row for row in rows}


def summary(reply, names):
    """Of pages and tables, only which of these names they show is kept."""
    text = reply["text"] + json.dumps(reply["content"], ensure_ascii=False)
    shown = [name for name in names if name in text]
    return {"status": reply.get("status"), "names": shown, "content": reply["content"]}


def losses(then, now, path=""):
    """Where `now` does not hold what `then` did. It may hold more, and fill in what was unknown."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key not in now:
                yield f"{path}.{key} is gone"
            elif key == "features":
                yield from losses(_by_name(value), _by_name(now[key]), f"{path}.{key}")
            elif key in ("names", "sources", "ids"):
                yield from (f"{path}.{key} lacks {one}" for one in value if one not in now[key])
            elif key not in MAY_CHANGE:
                yield from losses(value, now[key], f"{path}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for number, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{path}[{number}]")
    elif then is not None and now != (pytest.approx(then) if isinstance(then, float) else then):
        yield f"{path} was {then!r}, and is {now!r}"


def _by_name(features):
    """So their order is free, and a place that has split in two shows as a longer list."""
    named = {}
    for feature in features:
        properties = feature["properties"].get("geocoding", feature["properties"])
        name = properties.get("label") or properties.get("name") or feature["id"]
        named.setdefault(name, []).append(feature)
    return named

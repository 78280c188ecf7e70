"""Input past a limit is refused by the real commands, under a cap on memory and CPU time."""

import gzip
import json
import subprocess
import sys

import pytest

from tests.support.installation import COMMAND, Installation
from tests.support.sites import Reply
from tests.support.warc import write_warc

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="prlimit is Linux's")

CAPS = ["prlimit", f"--data={1024**3}", "--cpu=60"]
BOMB = gzip.compress(b"<p>" + b" " * 2**24) * 128  # 2 GB unpacked
SOUND = "<title>Leipomo Aamu</title><p>Fresh bread at Tikkakuja 7, 80100 Joensuu"
TOO_MUCH = {
    "nested": ("<div>" * 100_000, "nested too deeply"),
    "elements": ("<p>a</p>" * 250_000, "200,000 elements"),
    "bytes": ("<p>" + "word " * 2_100_000, "10 MB"),
    "bomb": (Reply(BOMB, headers={"Content-Encoding": "gzip"}), "10 MB"),
}


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("limits") / "home")

    def run(*arguments):
        command = [*CAPS, *COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=installation.environment, capture_output=True, text=True)

    return run


@pytest.fixture(scope="module")
def warc(tmp_path_factory):
    pages = {f"https://{name}.example/": page for name, (page, _) in TOO_MUCH.items()}
    path = tmp_path_factory.mktemp("limits") / "pages.warc.gz"
    return write_warc(path, pages | {"https://sound.example/": SOUND})


@pytest.mark.parametrize("command", [["extract"], ["read", "--json"]], ids=lambda c: c[0])
def test_each_page_past_a_limit_is_named_and_the_next_is_read(capped, warc, command):
    result = capped(*command, warc)
    warnings = dict(line.split(": ", 1) for line in result.stderr.splitlines())
    for name, (_, reason) in TOO_MUCH.items():
        assert reason in warnings[f"https://{name}.example/"]
    assert "Tikkakuja" in json.dumps(json.loads(result.stdout.splitlines()[-1]))


def test_the_archive_takes_a_file_with_such_pages_and_finds_the_sound_one(capped, warc):
    assert capped("archive", "add", warc).returncode == 0
    assert "Leipomo Aamu" in capped("search", "bread", "--near", "Joensuu").stdout


def test_a_file_that_unpacks_without_end_is_refused(capped, tmp_path):
    path = tmp_path / "page.html.gz"
    path.write_bytes(BOMB)
    assert "10 MB" in capped("extract", path).stderr

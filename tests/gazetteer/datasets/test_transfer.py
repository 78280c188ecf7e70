"""Retrying and resuming, against a server that cuts connections and refuses requests."""

import gzip
import random
import re
from dataclasses import dataclass, field
from email.utils import formatdate

import pytest
import requests
from urllib3.util import Retry

from gazetteer.datasets import retries
from gazetteer.datasets.progress import quietly
from gazetteer.datasets.remote_file import RemoteFile
from gazetteer.datasets.retries import RETRY
from gazetteer.datasets.transfer import CHUNK_BYTES, download
from gazetteer.errors import GazetteerError
from tests.gazetteer.mirror import in_turn
from tests.support.sites import Reply

OLD = random.Random(1).randbytes(10 * CHUNK_BYTES)
NEW = random.Random(2).randbytes(10 * CHUNK_BYTES)
MONDAY, TUESDAY = "Mon, 04 May 2026 03:00:00 GMT", "Tue, 05 May 2026 03:00:00 GMT"


@dataclass
class File:
    """A page that honours ranges, and closes the connection after `cut_after` bytes."""

    content: bytes
    validators: dict = field(default_factory=lambda: {"ETag": '"old"'})
    cut_after: int | None = None
    honours_ranges: bool = True
    honours_if_range: bool = True

    def __call__(self, request):
        status, body, headers = 200, self.content, dict(self.validators)
        span = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))
        is_changed = request.headers.get("If-Range") not in (None, *self.validators.values())
        if span and self.honours_ranges and not (is_changed and self.honours_if_range):
            first, last = int(span[1]), int(span[2] or len(body) - 1)
            if first >= len(body):
                return Reply(status=416)
            headers["Content-Range"] = f"bytes {first}-{last}/{len(body)}"
            status, body = 206, body[first : last + 1]
        headers["Content-Length"] = str(len(body))
        return Reply(body[: self.cut_after], status=status, headers=headers)


@pytest.fixture
def site(serve_site):
    return serve_site()


@pytest.fixture
def fetch(site, tmp_path):
    def run(*replies, progress=quietly, policy=None):
        site.pages["/map"] = in_turn(*replies)
        download(f"{site.url}/map", tmp_path / "map", 2**30, progress, policy)
        return (tmp_path / "map").read_bytes()

    return run


class Clock:
    now = 0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(retries, "time", Clock())
    return retries.time


def ranges(site):
    return [request.headers.get("Range") for request in site.requests]


@pytest.mark.parametrize(
    "validators",
    [{"ETag": '"a"'}, {"Last-Modified": MONDAY}, {"ETag": 'W/"a"', "Last-Modified": MONDAY}],
)
def test_a_download_goes_on_from_each_cut(site, fetch, validators):
    assert fetch(File(OLD, validators, cut_after=CHUNK_BYTES)) == OLD
    assert ranges(site) == [None, *(f"bytes={n * CHUNK_BYTES}-" for n in range(1, 10))]


def test_a_refusal_between_cuts_loses_nothing(site, fetch):
    assert fetch(File(OLD, cut_after=CHUNK_BYTES), Reply(status=503), File(OLD)) == OLD
    assert ranges(site)[-1] == f"bytes={CHUNK_BYTES}-"


@pytest.mark.parametrize("honours_if_range", [True, False])
@pytest.mark.parametrize("content", [NEW, NEW[:100]], ids=["same size", "shorter"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"ETag": '"old"'}, {"ETag": '"new"'}),
        ({"Last-Modified": MONDAY}, {"Last-Modified": TUESDAY}),
        ({"ETag": 'W/"same"'}, {"ETag": 'W/"same"'}),
        ({}, {}),
    ],
)
def test_a_file_that_changed_is_never_spliced(fetch, before, after, content, honours_if_range):
    changed = File(content, after, honours_if_range=honours_if_range)
    assert fetch(File(OLD, before, cut_after=3 * CHUNK_BYTES), changed) == content


def test_a_server_without_ranges_sends_the_file_again(fetch):
    assert fetch(File(OLD, cut_after=CHUNK_BYTES), File(OLD, honours_ranges=False)) == OLD


def test_a_compressed_reply_is_fetched_again_whole(site, fetch):
    packed, headers = gzip.compress(OLD), {"ETag": '"a"', "Content-Encoding": "gzip"}
    assert fetch(File(packed, headers, cut_after=3 * CHUNK_BYTES), File(packed, headers)) == OLD
    assert ranges(site) == [None, None]


def test_a_download_that_gets_no_further_is_given_up(site, fetch):
    with pytest.raises(GazetteerError, match="broke off"):
        fetch(File(OLD, cut_after=CHUNK_BYTES, honours_ranges=False))
    assert len(site.requests) == 7


def test_a_connection_that_is_closed_without_a_reply_is_made_again(fetch):
    assert fetch(lambda request: None, File(OLD)) == OLD


@pytest.mark.parametrize("status", [408, 429, 500, 502, 503, 504])
def test_the_waits_grow_to_a_minute_in_all(site, fetch, clock, status):
    stages = []
    with pytest.raises(GazetteerError, match=f"answered {status}"):
        fetch(Reply(status=status), policy=RETRY, progress=lambda stage, *_: stages.append(stage))
    assert (len(site.requests), clock.now) == (7, 62)
    assert stages[-1].startswith("Connecting again in 32 s.")


@pytest.mark.parametrize("status", [400, 403, 404, 416])
def test_a_lasting_refusal_is_not_retried(site, fetch, status):
    with pytest.raises(GazetteerError, match=f"answered {status}"):
        fetch(Reply(status=status))
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    ("header", "seconds"), [("90", 90), (formatdate(0, usegmt=True), 0), ("soon", 0)]
)
def test_retry_after_is_obeyed(fetch, clock, header, seconds):
    assert fetch(Reply(status=429, headers={"Retry-After": header}), File(OLD)) == OLD
    assert clock.now == seconds


@pytest.mark.parametrize("header", ["3600", formatdate(2**33, usegmt=True)])
def test_a_server_that_asks_for_a_long_wait_is_left_alone(site, fetch, header):
    with pytest.raises(GazetteerError, match=r"asks to wait for \d+ minutes"):
        fetch(Reply(status=503, headers={"Retry-After": header}))
    assert len(site.requests) == 1


def test_a_wait_can_be_cancelled(site, fetch):
    def cancel(*_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        fetch(Reply(status=429, headers={"Retry-After": "500"}), progress=cancel, policy=Retry(1))


def test_a_part_of_a_remote_file_goes_on_from_each_cut(site):
    site.pages["/table"] = File(OLD, cut_after=CHUNK_BYTES)
    with requests.Session() as session:
        remote = RemoteFile(session, f"{site.url}/table", quietly)
        remote.seek(5)
        assert remote.read(len(OLD)) == OLD[5:]
    assert len(site.requests) == 11


def test_a_remote_file_that_changes_but_keeps_its_size_is_refused(site):
    site.pages["/table"] = in_turn(File(OLD), File(NEW, {"ETag": '"new"'}))
    with requests.Session() as session, pytest.raises(GazetteerError, match="changed while"):
        RemoteFile(session, f"{site.url}/table", quietly).read(10)

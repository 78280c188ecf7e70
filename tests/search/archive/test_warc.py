import gzip
import io
import itertools

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.page import MAX_PAGE_BYTES
from search.archive.errors import WarcError
from search.archive.warc import read_records, read_response
from tests.support.sites import Reply
from tests.support.warc import record, response_record

SHOP = "http://shop.example/"
BODIES = [b"<p>First", b"<p>Second"]
RECORDS = [response_record(f"{SHOP}{n}", Reply(body)) for n, body in enumerate(BODIES)]


def read(content):
    """The bodies, and the error after them if there is one."""
    bodies = []
    try:
        bodies.extend(found.response.body for found in read_records(io.BytesIO(content)))
    except WarcError as error:
        return bodies, str(error)
    return bodies, None


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_cut_at_any_byte_is_noticed_and_spares_the_whole_records(pack):
    first, second = map(pack, RECORDS)
    closing_blank_lines = 4 if pack is bytes else 0
    for length in range(1, len(second) - closing_blank_lines):
        bodies, error = read(first + second[:length])
        assert bodies in (BODIES[:1], BODIES)
        assert error == "is cut short", length


@given(st.integers(0, len(RECORDS[1])), st.binary(max_size=20), st.integers(0, 30), st.booleans())
def test_damage_is_at_worst_a_warc_error(place, junk, lost, packed):
    first, second = map(gzip.compress if packed else bytes, RECORDS)
    bodies, error = read(first + second[:place] + junk + second[place + lost :])
    assert bodies[0] == BODIES[0]
    assert error in (None, "is cut short", "is damaged")


@given(st.lists(st.binary(max_size=99), min_size=1, max_size=5), st.sets(st.integers(9, 1500)))
def test_every_record_is_found_again_wherever_gzip_members_end(bodies, cuts):
    whole = b"".join(response_record(SHOP, Reply(body)) for body in bodies)
    edges = itertools.pairwise([0, *sorted(cuts), None])
    file = io.BytesIO(b"".join(gzip.compress(whole[start:end]) for start, end in edges))
    positions = [found.position for found in read_records(file)]
    assert [read_response(file, position).body for position in positions] == bodies


def test_a_crawlers_file_is_read_as_it_wrote_it():
    packed = gzip.compress(b"<p>Chunked")
    transfer = {"Transfer-Encoding": "chunked", "Content-Encoding": "gzip"}
    content = b"".join(
        [
            record("warcinfo", "", "application/warc-fields", b"software: wget"),
            record("request", SHOP, "application/http", b"GET / HTTP/1.1\r\n\r\n"),
            response_record(
                f"<{SHOP}a b>",
                Reply(b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed), headers=transfer),
            ),
            record("response", "dns:shop.example", "text/dns", b"1.2.3.4"),
            record("response", SHOP, "application/http", b"no status line"),
            record("revisit", SHOP, "application/http", b""),
            record("resource", f"{SHOP}saved", "text/html", b"<p>Saved"),
        ]
    )
    responses = [found.response for found in read_records(io.BytesIO(content))]
    assert [(response.url, response.body) for response in responses] == [
        (f"{SHOP}a b", b"<p>Chunked"),
        (f"{SHOP}saved", b"<p>Saved"),
    ]


@pytest.mark.parametrize("filler", [b"a", b"a: b\r\n"])
def test_endless_headers_are_refused(filler):
    assert read(gzip.compress(b"WARC/1.0\r\n" + filler * 2_000_000, 1)) == ([], "is damaged")


@pytest.mark.parametrize("saved", [brotli.compress(b"<p>Menu"), b"<p>Menu"])
def test_brotli_is_unpacked_unless_the_crawler_did_so(saved):
    headers = {"Content-Encoding": "br", "X-Robots-Tag": "noindex"}
    [found] = read_records(io.BytesIO(response_record(SHOP, Reply(saved, headers=headers))))
    assert found.response.body == b"<p>Menu"
    assert found.response.headers["x-robots-tag"] == "noindex"


def test_a_brotli_bomb_is_cut_at_the_size_of_a_page():
    bomb = brotli.compress(b" " * 10 * MAX_PAGE_BYTES, quality=3)
    content = response_record(SHOP, Reply(bomb, headers={"Content-Encoding": "br"}))
    [found] = read_records(io.BytesIO(content))
    assert len(found.response.body) == MAX_PAGE_BYTES + 1

import gzip
import os
import random

import pytest

from extractors.page import MAX_PAGE_BYTES, PageError
from mopsi.management.inputs import SourceError, read_sources
from search.runtime.parallel import map_in_processes
from tests.support.sites import Reply
from tests.support.warc import write_warc

PNG = b"\x89PNG\r\n\x1a\n"
SHOP = "http://shop.example/"


def read_until_error(*sources):
    urls = []
    with pytest.raises(SourceError) as raised:
        urls.extend(page.url for page in read_sources(sources))
    return urls, str(raised.value)


def neighbours(page):
    return page.load_image(f"{page.url}/logo.png"), page.load_page(f"{SHOP}old").body


@pytest.mark.parametrize("packing", ["plain", "by record", "as a whole"])
def test_a_warc_gives_its_pages_and_workers_find_their_neighbours(tmp_path, packing):
    padding = random.Random(1).randbytes(30_000)
    pages = {f"{SHOP}{n}": f"<p>{n}" for n in range(10)}
    images = {f"{url}/logo.png": Reply(PNG + url.encode() + padding, "image/png") for url in pages}
    others = {
        f"{SHOP}old": Reply(status=301, headers={"Location": "https://www.shop.example/9/"}),
        f"{SHOP}lost": Reply("<p>Not found", status=404),
        f"{SHOP}style.css": Reply("p {}", "text/css"),
    }
    name = "a.warc.gz" if packing == "by record" else "a.warc"
    path = write_warc(tmp_path / name, pages | images | others)
    if packing == "as a whole":
        path.write_bytes(gzip.compress(path.read_bytes()))
    found = list(read_sources([path]))
    assert [page.url for page in found] == list(pages)
    assert list(map_in_processes(neighbours, found)) == [
        (image.body, b"<p>9") for image in images.values()
    ]
    assert found[0].load_image(f"{SHOP}1") is found[0].load_page(f"{SHOP}lost") is None


@pytest.mark.parametrize(
    "content",
    [
        "<p>Café".encode(),
        "<p>Café".encode("utf-8-sig"),
        "<P>Café".encode("utf-16"),
        b"\n" * 9000 + '<?xml version="1.0"?><html><p>Café'.encode(),
        '<meta charset="latin1">Café'.encode("latin-1"),
        gzip.compress("<p>Café".encode()),
    ],
    ids=["plain", "marked", "utf-16", "xhtml", "latin-1", "gzipped"],
)
def test_an_html_file_is_known_by_its_content(tmp_path, content):
    path = tmp_path / "page.warc"
    path.write_bytes(content)
    [page] = read_sources([path], SHOP)
    assert (page.url, page.parse().text) == (SHOP, "Café")
    assert page.load_image(f"{SHOP}a.png") is None
    assert next(read_sources([path])).url == path.as_uri()


def test_a_pipe_can_be_read():
    output, source = os.pipe()
    os.write(source, b"<p>Piped")
    os.close(source)
    assert [page.parse().text for page in read_sources([f"/dev/fd/{output}"])] == ["Piped"]
    os.close(output)


def test_an_address_is_fetched_and_keeps_its_own_spelling(serve_site):
    moved = Reply(status=302, headers={"Location": "/new/"})
    site = serve_site({"/": moved, "/new/": "<p>Hi", "/a.png": Reply(PNG, "image/png")})
    [page] = read_sources([site.url])
    assert (page.url, page.parse().url) == (site.url, f"{site.url}/new/")
    assert page.load_image(f"{site.url}/a.png") == PNG
    assert page.load_page(f"{site.url}/missing") is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (PNG, "neither"),
        (b"%PDF-1.4 <p>", "neither"),
        (b"name,street\nAamu,Tikkakuja 7", "neither"),
        (b'{"html": "<p>Hi</p>"}', "neither"),
        (b'<?xml version="1.0"?>\n<rss><title>News</title>', "neither"),
        (gzip.compress(bytes(100)), "neither"),
        (b"\x1f\x8b not gzip", "is damaged"),
    ],
    ids=["empty", "png", "pdf", "csv", "json", "rss", "gzipped zeros", "damaged gzip"],
)
def test_a_file_of_another_kind_is_refused(tmp_path, content, message):
    path = tmp_path / "page.html"
    path.write_bytes(content)
    urls, error = read_until_error(path)
    assert urls == []
    assert error.startswith(f"{path} ")
    assert message in error


def test_bad_sources_cost_the_good_ones_nothing(tmp_path):
    cut = write_warc(tmp_path / "cut.warc.gz", {f"{SHOP}1": "<p>1", f"{SHOP}2": "<p>2"})
    cut.write_bytes(cut.read_bytes()[:-30])
    good = write_warc(tmp_path / "good.warc", {f"{SHOP}3": "<p>3"})
    urls, error = read_until_error(cut, tmp_path / "missing", tmp_path, SHOP, good)
    assert urls == [f"{SHOP}1", f"{SHOP}3"]
    assert all(part in error for part in ("cut short", "No such file", "directory", "offline"))


def test_the_address_of_a_file_must_be_a_web_address():
    with pytest.raises(SourceError, match="--url"):
        next(read_sources(["page.html"], "shop.example"))


def test_an_oversized_page_is_refused_alone(tmp_path):
    bomb = Reply(gzip.compress(b"a" * 2 * MAX_PAGE_BYTES, 1), headers={"Content-Encoding": "gzip"})
    huge, small = read_sources([write_warc(tmp_path / "a.warc", {SHOP: bomb, f"{SHOP}a": "<p>Hi"})])
    with pytest.raises(PageError, match="larger"):
        huge.parse()
    assert small.parse().text == "Hi"

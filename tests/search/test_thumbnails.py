import threading
from io import BytesIO

import pytest
from PIL import Image

from search.thumbnails import Size, store, thumbnail_url, views
from search.thumbnails.tasks import prepare_thumbnails
from tests.support import pictures
from tests.support.sites import Reply


@pytest.fixture
def show(client, serve_site):
    """The answer for a thumbnail of this file."""

    def show(body, size=Size.CARD, content_type="image/png"):
        site = serve_site({"/a": Reply(body, content_type)})
        return client.get(thumbnail_url(f"{site.url}/a", size))

    return show


def opened(response):
    assert (response.status_code, response["Content-Type"]) == (200, "image/webp")
    return Image.open(BytesIO(response.content))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP", "AVIF"])
def test_a_card_is_a_small_square(show, kind):
    response = show(pictures.photograph(600, 400, kind))
    assert opened(response).size == (240, 240)
    assert len(response.content) < 15_000
    assert "max-age" in response["Cache-Control"]


def test_the_reader_gets_the_whole_picture_upright_and_without_its_metadata(show):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Nora"  # Turned on its side; the artist.
    picture = opened(show(pictures.photograph(1600, 800, exif=exif), Size.READER))
    assert picture.size == (640, 1280)
    assert not picture.getexif()


def test_a_logo_is_not_cropped(show):
    row = opened(show(pictures.logo(200, 100))).convert("L").crop((0, 120, 240, 121)).tobytes()
    assert min(row[:70]) < 60 and min(row[170:]) < 60


def test_a_white_logo_on_a_clear_ground_stays_visible(show):
    picture = opened(show(pictures.logo(ink="white", ground=(0, 0, 0, 0))))
    darkest, lightest = picture.convert("L").getextrema()
    assert lightest - darkest > 150


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (pictures.blank(), "image/png"),
        (pictures.photograph(1, 1), "image/jpeg"),
        (pictures.photograph()[:1500], "image/jpeg"),
        (pictures.giant(4000), "image/png"),
        (pictures.giant(10_000), "image/png"),
        (pictures.giant(100_000), "image/png"),
        (pictures.photograph() + bytes(6_000_000), "image/jpeg"),
        ("<svg xmlns='http://www.w3.org/2000/svg'><text>Theirs</text></svg>", "image/svg+xml"),
        ("<html>Theirs</html>", "image/png"),
    ],
    ids=["blank", "pixel", "cut off", "large", "huge", "giant", "heavy", "svg", "html"],
)
def test_an_unusable_file_gives_a_clear_pixel(show, body, content_type):
    response = show(body, content_type=content_type)
    assert (response.status_code, response.content) == (200, views.NO_PICTURE)
    assert "no-store" in response["Cache-Control"]


def test_the_logo_stands_in_and_the_failure_is_remembered(client, serve_site):
    site = serve_site({"/logo.png": Reply(pictures.logo(), "image/png")})
    url = thumbnail_url(f"{site.url}/gone.jpg", fallback=f"{site.url}/logo.png")
    assert opened(client.get(url)) == opened(client.get(url))
    assert [site.paths.count(path) for path in ("/gone.jpg", "/logo.png")] == [1, 1]


def test_only_signed_addresses_are_fetched(client, serve_site):
    site = serve_site()
    url = thumbnail_url(f"{site.url}/a.jpg")
    changed = [
        url.replace("a.jpg", "b.jpg"),
        url.replace("card", "reader"),
        f"{url}&url={site.url}",
    ]
    assert [client.get(other).status_code for other in changed] == [403] * 3
    assert not site.requests


def test_a_prepared_thumbnail_needs_its_site_no_more(client, serve_site):
    site = serve_site({"/a": Reply(pictures.photograph(), "image/jpeg")})
    url = f"{site.url}/a?size=1&name=ä b"
    prepare_thumbnails([f"{site.url}/gone", url])
    site.requests.clear()
    assert opened(client.get(thumbnail_url(url))).size == (240, 240)
    assert not site.requests


def test_a_site_that_hangs_gives_a_clear_pixel(client, serve_site, monkeypatch):
    monkeypatch.setattr(store, "FETCH_SECONDS", 0.2)
    site = serve_site(delay=60)
    assert client.get(thumbnail_url(f"{site.url}/a")).content == views.NO_PICTURE


def test_a_busy_server_leaves_the_thumbnail_to_a_job(client, serve_site, monkeypatch):
    monkeypatch.setattr(store, "_waiting_requests", threading.Semaphore(0))
    site = serve_site({"/a": Reply(pictures.photograph(), "image/jpeg")})
    url = thumbnail_url(f"{site.url}/a")
    assert client.get(url).content == views.NO_PICTURE
    assert opened(client.get(url)).size == (240, 240)

"""What a results page costs, and whom it tells."""

import random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from search.models import SourceName
from tests.browser.searching import names, search_for, wait_for_the_end
from tests.support.pictures import photograph
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.sites import Reply

MOST_BYTES = 60_000
LOADED = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
    .map(({ name, transferSize }) => [name, transferSize])"""


@pytest.fixture
def pictures(serve_site):
    """Twenty full cards, whose made-up words compress worse than real ones."""
    photo = Reply(photograph(), "image/jpeg")
    site, chance = serve_site({f"/{number}.jpg": photo for number in range(20)}), random.Random(1)

    def words(count):
        return " ".join("".join(chance.choices("aehijklmnoprstuvy", k=7)) for _ in range(count))

    for number in range(20):
        add_place(
            f"Pizza {words(2)}",
            north_of(JOENSUU, 200 * number),
            SourceName.WEB,
            street=words(1),
            housenumber=str(number),
            url=f"https://{words(1)}.example/{words(1)}",
            image=f"{site.url}/{number}.jpg",
            phone=f"+35813{chance.randrange(10**5, 10**6)}",
            opening_hours="Mo-Su 10:00-22:00",
            passages=f"Pizza {words(30)}",
        )
    return site


@pytest.mark.parametrize("way", ["by its address", "typed"])
def test_a_results_page_is_small_and_asks_no_third_party(page, live_server, pictures, tiles, way):
    asked = []
    page.on("request", lambda request: asked.append(request.url))

    if way == "typed":
        page.goto("/")
        search_for(page, "pizza", near="Joensuu")
    else:
        page.goto("/search?q=pizza&near=Joensuu")
    wait_for_the_end(page)
    expect(names(page)).to_have_count(20)
    page.wait_for_load_state("networkidle")

    sizes = {url: size for url, size in page.evaluate(LOADED) if "/thumbnails/" not in url}
    print(f"{way}: {sum(sizes.values())} bytes")
    assert way != "typed" or any("/search/live" in url for url in sizes)
    assert sum(sizes.values()) < MOST_BYTES, sizes
    assert {urlsplit(url).netloc for url in asked} == {urlsplit(live_server.url).netloc}
    assert any("/thumbnails/" in url for url in asked)
    assert [url for url in asked if "leaflet" in url] == tiles.requests == []

"""From a search to the reader, and on to its filter."""

from urllib.parse import parse_qs, urlsplit

from lxml import html

from tests.search.sources.web.crawler.conftest import crawl, page
from tests.support.places import JOENSUU

DISHES = """<h2>Lounas</h2><table><tr><td>Lohikeitto<td>12,50 €<tr><td>Kotipizza<td>11 €
<tr><td>Broileria ja riisiä<td>13 €</table>"""


def test_a_result_passes_on_what_was_typed_and_what_matched(cafe, client):
    cafe.pages["/menu"] = page("Menu | Aamu", DISHES)
    crawl()
    for typed, passed, offered in [
        ("lounas", "lounas", "lounas"),
        ("where is the nearest cafe?", "cafe", "cafe"),
        ("Kahvila Aamu", "kahvila aamu", "aamu"),
        ("pizza", "pizza, Kotipizza", "pizza, Kotipizza"),
        ("salmon soup", 'salmon soup, "Lohikeitto"', "Lohikeitto"),
    ]:
        search = {"q": typed, "lat": JOENSUU.lat, "lon": JOENSUU.lon}
        [feature] = client.get("/api/v1/search", search).json()["features"]
        link = feature["properties"]["reader"]
        assert parse_qs(urlsplit(link).query)["q"] == [passed]
        listed = html.fromstring(client.get("/search", search).text)
        assert link.removeprefix("http://testserver") in listed.xpath("//a/@href")
        reading = html.fromstring(client.get(link).text)
        assert reading.xpath("//input[@name='filter']/@value") == [offered]

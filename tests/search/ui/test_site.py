from io import BytesIO

import pytest
from django.contrib.staticfiles import finders
from lxml import etree
from PIL import Image

from tests.search.ui.reading import link


def test_the_manifest_has_the_icons_that_it_claims(client):
    manifest = client.get("/manifest.webmanifest").json()

    assert (manifest["start_url"], len(manifest["icons"])) == ("/", 2)
    for icon in manifest["icons"]:
        with Image.open(finders.find(icon["src"].removeprefix("/static/"))) as picture:
            assert "{}x{}".format(*picture.size) == icon["sizes"]


def test_a_browser_can_search_by_the_opensearch_description(client):
    description = etree.parse(BytesIO(client.get("/opensearch.xml").content))
    template = description.find("{*}Url").get("template")
    assert "Turku, Finland" in client.get(template.format(searchTerms="pizza+in+Turku")).text


def test_the_language_link_returns_to_the_page_and_is_remembered(client, page_at):
    url = "/search?q=pizza&near=Turku"

    assert client.get(link(page_at(url), "Suomi")).url == url
    assert page_at("/").get("lang") == "fi"


@pytest.mark.parametrize("elsewhere", ["https://other.example/", "//other.example", "/\\o.example"])
def test_the_language_link_leads_nowhere_else(client, elsewhere):
    assert client.get("/language/fi", {"next": elsewhere}).url == "/"

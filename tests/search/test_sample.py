import io
import re

import pytest
from PIL import Image

from extractors.page import Page
from search import sample
from search.fetching import Failure, FetchError, fetch_image, fetch_page
from search.providers import Question, ask, configured_providers
from search.runtime.deadline import Deadline


def sites_for(words):
    question = Question(words, "Mopsiville", "ZZ", "en")
    [provider] = configured_providers(question)
    return {
        re.findall(r"//([^.]+)", hit.url)[0] for hit in ask(provider, question, Deadline(30)).hits
    }


def test_the_sample_town_has_its_own_search_engine(settings):
    settings.MOPSI_PROVIDERS = ["archive", "ddgs"]
    assert sites_for("Pizzas") >= {"pugs-pizzeria", "lighthouse-slice"}
    assert sites_for("hotel") == {"snoring-pug"}
    assert sites_for("cafe") == {"curly-tail"}
    assert sites_for("submarine") == set()


@pytest.mark.parametrize("front", sample.front_pages(), ids=lambda front: front.url)
def test_every_link_and_picture_can_be_fetched(front):
    page = Page.parse(fetch_page(front.url, Deadline(5), archive_only=True).body, front.url)
    assert "fictional" in page.text
    for link in page.links:
        assert fetch_page(page.resolve(link.href), Deadline(5)).body
    for source in page.root.xpath("//img/@src"):
        picture = fetch_image(page.resolve(source), Deadline(5))
        assert Image.open(io.BytesIO(picture.body)).size == (480, 360)


@pytest.mark.parametrize("path", ["/missing", "/../../__init__.py", "/../short-legs/index.html"])
def test_nothing_else_is_served(path):
    with pytest.raises(FetchError) as raised:
        fetch_page(f"https://curly-tail.mopsiville.example{path}", Deadline(5))
    assert raised.value.kind is Failure.GONE

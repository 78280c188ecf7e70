import pytest

from search.models import Authority
from search.responses import Document
from search.sources.web.listings import listings_of
from search.sources.web.understanding import PageTask, read_record
from tests.extractors.function.test_function import ADDRESS, READING, markup
from tests.extractors.function.test_reviews import NAME, REVIEWS


def listed(body, title, url, head=""):
    html = f"<title>{title}</title>{head}<body>{body}".encode()
    return listings_of(read_record(PageTask(Document(url, html, "text/html; charset=utf-8", None))))


def test_a_listing_has_the_kinds_that_its_page_declares():
    head = markup("Restaurant", servesCuisine="Thai")
    [listing] = listed(f"<p>{ADDRESS}", "Aamu", "https://aamu.example/", head)
    assert listing.categories == "amenity=restaurant cuisine=thai"
    assert listing.authority == Authority.OWNER


@pytest.mark.parametrize("kind", ["rated in markup", "no markup"])
def test_a_review_lists_the_restaurant_and_not_the_sites_office(kind):
    [listing] = listed(*REVIEWS[kind])
    assert (listing.name, listing.authority) == (NAME, Authority.THIRD_PARTY)
    assert "best I have had" in listing.passages


def test_a_news_report_lists_nothing():
    assert listed(*READING["short report above the paper's address"]) == []

import pytest

from extractors.contact import contact_links
from extractors.page import Page

SITE = "https://aamu.example"


def links(*pairs, path="/"):
    html = " ".join(f'<a href="{href}">{text}</a>' for href, text in pairs)
    return [url.removeprefix(SITE) for url in contact_links(Page.parse(html, SITE + path))]


@pytest.mark.parametrize(
    "text",
    [
        *("Contact us", "Find us", "Yhteystiedot", "Ota yhteyttä", "Kontakta oss", "Hitta hit"),
        *("Anfahrt", "Impressum", "Nous contacter", "Accès", '<img alt="CONTACT">'),
    ],
)
def test_link_texts(text):
    assert links(("/1", "Menu"), ("/2", text), ("/3", "About us")) == ["/2", "/3"]


@pytest.mark.parametrize("href", ["/contact-us.html", "/fi/yhteystiedot/", "/?page=kontakt"])
def test_the_address_of_a_link_tells_too(href):
    assert links(("/menu", "Menu"), (href, "More")) == [href]


def test_only_other_pages_of_the_site_are_offered():
    hrefs = ["mailto:a@aamu.example", "https://other.example/contact", "#contact", "/contact.pdf"]
    assert links(*((href, "Contact") for href in hrefs)) == []


def test_a_page_is_offered_once():
    assert links(("/contact", "Contact"), ("/contact/#map", "Directions")) == ["/contact"]


def test_goods_and_headlines_that_use_the_word_are_passed_over():
    headline = "Why you should never lose contact with your baker"
    assert links(("/1", "Contact lenses"), ("/2", headline)) == []


def test_a_branch_prefers_its_own_contact_page():
    found = links(("/contact", "Contact"), ("/turku/contact", "Contact"), path="/turku/")
    assert found == ["/turku/contact", "/contact"]


def test_the_legal_notice_beats_a_form():
    assert links(("/kontaktformular", "Kontakt"), ("/impressum", "Impressum"))[0] == "/impressum"

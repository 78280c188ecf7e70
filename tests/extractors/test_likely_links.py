import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.likely_links import Topic, likely_links
from extractors.page import Page
from extractors.wrappers import inner_pages

SITE = "https://aamu.example"


def topics(html, path="/"):
    found = likely_links(Page.parse(f"<p>Read more about it in {html}, if you like", SITE + path))
    return [link.topic for link in found]


@pytest.mark.parametrize(
    ("href", "label", "topic"),
    [
        ("/p/1", "Our menu", Topic.MENU),
        ("/p/1", "Lunch menu", Topic.LUNCH),
        ("/p/1", "Hinnasto", Topic.PRICES),
        ("/p/1", "Öffnungszeiten", Topic.HOURS),
        ("/p/1", '<img alt="Tjänster">', Topic.SERVICES),
        ("/files/Speisekarte%202026.pdf", "here", Topic.MENU),
        ("https://files.example/media/1.pdf", "Wine list", Topic.MENU),
        ("/index.php?page=yhteystiedot", "here", Topic.CONTACT),
        ("/services/boilers/", "Boilers", Topic.SERVICES),
    ],
)
def test_a_link_is_known_by_its_words_or_its_address(href, label, topic):
    assert topics(f'<a href="{href}">{label}</a>') == [topic]


@pytest.mark.parametrize(
    ("href", "label"),
    [
        ("https://other.example/menu", "Menu"),
        ("https://other.example/report.pdf", "Report"),
        ("/menu.jpg", "Menu"),
        ("#menu", "Menu"),
        ("mailto:a@aamu.example", "Contact"),
        ("/blog/new-menu", "New menu"),
        ("/menu?add-to-cart=7", "Menu"),
        ("/terms", "Terms of service"),
        ("/p/1", "Something"),
    ],
)
def test_these_are_left(href, label):
    assert topics(f'<a href="{href}">{label}</a>') == []


def test_any_pdf_on_the_menus_page_is_a_menu():
    link = '<a href="/f/7.pdf">Download</a>'
    assert (topics(link, "/ruokalista"), topics(link)) == ([Topic.MENU], [])


def test_the_navigation_comes_after_what_promises_more():
    html = '<nav><a href="/boilers">Boilers</a> <a href="/contact">Contact</a></nav><p>Hello'
    found = likely_links(Page.parse(html, SITE))
    assert [link.url for link in found] == [f"{SITE}/contact", f"{SITE}/boilers"]


@pytest.mark.parametrize(
    ("html", "urls"),
    [
        ("<meta http-equiv=refresh content=\"0;url='/fi/'\">", [f"{SITE}/fi/"]),
        ('<meta http-equiv=refresh content="30">', []),
        ('<meta http-equiv=refresh content="5; url=/b"><p>' + "Text. " * 100, []),
        ('<frameset><frame src="https://host.example/aamu">', ["https://host.example/aamu"]),
        (
            '<p>Hello<iframe src="https://maps.example/"></iframe><iframe src=a></iframe>',
            [f"{SITE}/a"],
        ),
        ('<object data="a.pdf#view=Fit"></object><embed src="a.swf">', [f"{SITE}/a.pdf"]),
        ('<noscript><iframe src="https://tags.example/"></iframe></noscript>', []),
    ],
)
def test_inner_pages(html, urls):
    assert inner_pages(Page.parse(html, f"{SITE}/")) == urls


@given(st.text("/:[]?#%.=@\\menu pdfhtps"), st.text(max_size=20))
def test_any_link_gives_a_web_address_or_nothing(href, label):
    page = Page.parse(f'<nav><a href="{href}">{label}</a></nav><iframe src="{href}">', SITE)
    urls = [link.url for link in likely_links(page)] + inner_pages(page)
    assert all(url.startswith("http") for url in urls)

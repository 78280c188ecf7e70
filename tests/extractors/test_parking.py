import pytest

from extractors.page import Page
from extractors.parking import is_parked, is_spam
from extractors.portals import is_portal


@pytest.mark.parametrize(
    ("html", "parked"),
    [
        ("<title>aamu.example is for sale</title>", True),
        ("<h1>Diese Domain steht zum Verkauf!</h1>", True),
        ("<p>The domain name you wanted is available for purchase", True),
        ("<h1>Welcome to nginx!</h1>", True),
        ("<p>This Account has been suspended.", True),
        ('<iframe src="https://sedoparking.com/frmpark/aamu"></iframe>', True),
        ('<script>window.onload=function(){window.location.href="/lander"}</script>', True),
        ("<title>Houses for sale</title><p>Free parking. Our old van is for sale.", False),
        ("<p>Ask us whether a domain is for sale. " + "We build sites. " * 200, False),
    ],
)
def test_parked_pages(html, parked):
    assert is_parked(Page.parse(html, "https://aamu.example/")) == parked


@pytest.mark.parametrize(
    ("text", "spam"),
    [
        ("Situs slot gacor hari ini", True),
        ("Parhaat nettikasinot ja ilmaiskierrokset", True),
        ("Our specialist is next to the casino", False),
        ("Poker night on Mondays, near the casino. " + "We serve good beer. " * 30, False),
    ],
)
def test_spam(text, spam):
    assert is_spam(text) == spam


@pytest.mark.parametrize(
    ("url", "portal"),
    [
        ("https://fi-fi.facebook.com/aamu", True),
        ("https://www.tripadvisor.co.uk/Restaurant_Review", True),
        ("https://linktr.ee/aamu", True),
        ("https://booking.aamu.fi/", False),
        ("https://booking.wixsite.com/aamu", False),
        ("https://sites.google.com/view/aamu", False),
        ("https://hotels.fi/", False),
    ],
)
def test_portals(url, portal):
    assert is_portal(url) == portal

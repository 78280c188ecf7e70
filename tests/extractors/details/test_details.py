"""Phone numbers and dates."""

import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.details import find_date, find_phone
from extractors.markup import read_markup
from extractors.page import Page


def phone(html, country, url="https://shop.example/", near_line=None):
    page = Page.parse(html, url)
    thing = next(iter(read_markup(page)), None)
    return find_phone(page, range(len(page.lines)), country, thing, near_line)


def updated(html, url="https://shop.example/", has_service=True):
    page = Page.parse(html, url)
    return find_date(page, read_markup(page), has_service)


@pytest.mark.parametrize(
    ("html", "country", "expected"),
    [
        ("Puh. 013 137 017", "FI", "+35813137017"),
        ("Tikkakuja 7, 80100 Joensuu, 040 123 4567", "FI", "+358401234567"),
        ("Tel.: +49 (0)241 / 12 34 56", "DE", "+49241123456"),
        ("Tfn 08–123 456 78", "SE", "+46812345678"),
        ("Tél. 01.42.68.53.00", "FR", "+33142685300"),
        ("Salem OR 97301 (503) 555-0142", "US", "+15035550142"),
        ("Fax: 503-555-0143<br>Phone: 503-555-0142", "US", "+15035550142"),
        ("503-555-0143 (fax)<br>503-555-0142", "US", "+15035550142"),
        ("Phone/Fax: 503.555.0142", "US", "+15035550142"),
        ('<a href="tel:%2B35813137017">Call us</a>', "FI", "+35813137017"),
        ('<p itemscope><meta itemprop="telephone" content="013 137 017">', "FI", "+35813137017"),
        ("+44 20 7946 0321", None, "+442079460321"),
        ("(503) 555-0142", None, "+15035550142"),
        ("Tel. +49 69 630\u200b2-309", "DE", "+49696302309"),
        ("00520 Helsinki<br>0449879036", "FI", "+358449879036"),
        (f"<p>{'Ask a bank. ' * 12}Call 503-555-0199<p>503-555-0142", "US", "+15035550142"),
        ("☎ 5035550142", "US", "+15035550142"),
        ("<p>Text" * 12 + "<p>608 123 456", "PL", "+48608123456"),
        ("<p>Text" * 12 + "<p>Zentrale: 030/1234567", "DE", "+49301234567"),
        ("Freitag, 04. 09. 2026", "DE", None),
        ("Fax 013 137 017", "FI", None),
        ("Y-tunnus 0913701-7", "FI", None),
        ("Updated 09.12.2025, open 09.00-17.00, © 2010-2026", "FI", None),
        ("IBAN DE89 3704 0044 0532 0130 00", "DE", None),
        ("Order 5035550142", "US", None),
        ("Phone: 123-4567", "US", None),
    ],
)
def test_phone_numbers(html, country, expected):
    assert phone(html, country) == expected


def test_the_host_name_tells_the_country_where_the_address_does_not():
    assert phone("Puh. 013 137 017", None, "https://aamu.fi/") == "+35813137017"


@pytest.mark.parametrize(
    ("shown", "expected"), [("Phone 503-555-0142", "+15035550142"), ("Welcome", "+15035550100")]
)
def test_a_number_beside_the_address_outdates_the_markups(shown, expected):
    html = f'<p itemscope><meta itemprop="telephone" content="503-555-0100">58 Alder Lane<p>{shown}'
    assert phone(html, "US", near_line=0) == expected


def test_the_number_by_the_address_is_the_services():
    html = "Phone 503-555-0141" + "<br>More" * 9 + "<br>58 Alder Lane<br>Phone 503-555-0142"
    assert phone(html, "US", near_line=10) == "+15035550142"


@given(st.text("0123456789 +()-./tel:", max_size=40), st.sampled_from(["FI", "US", "XX", None]))
def test_any_text_gives_e164_or_none(text, country):
    found = phone(f'<a href="tel:{text}">{text}</a> {text}', country)
    assert found is None or re.fullmatch(r"\+[1-9]\d{5,16}", found)


@pytest.mark.parametrize(
    "html",
    [
        '<meta property="article:modified_time" content="2024-05-13T10:00:00+03:00">',
        '<meta http-equiv="last-modified" content="Mon, 13 May 2024 10:00:00 GMT">',
        """<script type="application/ld+json">{"datePublished": "2020-01-01",
        "dateModified": "2024-05-13", "review": {"@type": "Review", "datePublished": "2025-01-01"}}
        </script>""",
        '<time class="updated" datetime="2024-05-13">Monday</time>',
        "Last updated on May 13th, 2024",
        "Updated: 5/13/2024",
        "Updated 13/5/2024",
        "Päivitetty 13.5.2024",
        "Muokattu 13. toukokuuta 2024",
        "Senast uppdaterad 2024-05-13",
        "Stand: 13. Mai 2024",
        "Mis à jour le 13 mai 2024",
        "<h1>New oven</h1><p>By Nora, 13 May 2024</p>",
    ],
)
def test_dates(html):
    assert updated(html) == date(2024, 5, 13)


@pytest.mark.parametrize(
    "html",
    [
        "© 2024 Leipomo Aamu",
        "Updated 12 May.",
        "Updated 3/4/2024",
        "Updated 31.2.2024",
        "We opened on 13 May 2024.",
        "<h1>Concert</h1><p>13 May 2024, 19:00</p>",
        '<meta name="date" content="2999-01-01">',
        '<meta name="date" content="1970-01-01">',
    ],
)
def test_what_is_not_the_pages_date(html):
    assert updated(html) is None


def test_a_date_in_the_address():
    assert updated("<p>News", "https://shop.example/2024/05/13/oven") == date(2024, 5, 13)


def test_the_text_of_a_page_without_a_service_is_not_searched():
    assert updated("Updated 13.5.2024", has_service=False) is None


@given(st.dates(date(2000, 1, 1), date(2024, 12, 31)), st.sampled_from(["%B %d, %Y", "%d.%m.%Y"]))
def test_any_past_date_is_read_back(day, form):
    assert updated(f"Updated {day:{form}}") == day

"""What holds for every text and all markup."""

import json
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.addresses import find_addresses, find_addresses_in_text
from extractors.markup import read_markup
from extractors.page import Page
from tests.extractors.addresses.streets import HOUSES
from tests.extractors.addresses.test_written import ROWS
from tests.extractors.layouts import towns_only

WORDS = sorted({word for row in ROWS for word in row.partition(" =>")[0].split()})
GAPS = [" ", " ", " ", ", ", "<br>", "", "-", " - ", ". ", " (", ") ", "/", " #"]
SOUP = st.lists(
    st.tuples(st.sampled_from(WORDS) | st.text(max_size=3).map(escape), st.sampled_from(GAPS)),
    max_size=25,
).map(lambda pairs: "".join(map("".join, pairs)))
KEYS = "@type @id @graph name address streetAddress postalCode addressLocality geo latitude"
DATA = st.recursive(
    st.none() | st.floats() | st.integers() | SOUP | st.just("Tikkakuja 7"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=8,
)


def checked(html, gazetteer):
    page = Page.parse(html)
    found = find_addresses(page, read_markup(page), gazetteer)
    for each in found:
        assert each.address.street.strip() and "\n" not in each.address.street
        assert 0 < each.score <= 1 and each.reasons
        assert all(0 <= lines.start < lines.stop <= len(page.lines) for lines in each.mentions)
    return found


@settings(max_examples=200)
@given(SOUP)
def test_any_text_gives_whole_addresses(streets, html):
    checked(html, streets)


@given(DATA)
def test_any_markup_gives_whole_addresses(streets, data):
    checked(f'<script type="application/ld+json">{json.dumps(data)}</script>', streets)


@given(
    st.sampled_from([house for house in HOUSES if house.city in ("Joensuu", "Bremen", "Wien")]),
    st.sampled_from([str, str.upper]),
    st.sampled_from([" ", ", ", "<br>", " | ", " · ", "</p><p>", " – "]),
    SOUP,
    st.integers(1, 3),
)
def test_a_whole_address_is_found_once_whatever_precedes_it(
    streets, house, case, gap, noise, times
):
    written = case(f"<p>{house.street} {house.number}{gap}{house.postcode} {house.city}</p>")
    found = checked(f"<p>{noise}</p><h2>Yhteystiedot</h2>{written * times}", streets)
    assert [each.pin.point.lat for each in found if each.pin].count(house.lat) == 1


@pytest.mark.parametrize(
    ("filler", "limit"),
    [("1 ", "street.screening.MAX_NUMBERS"), ("9 Elm St, ", "scanning.MAX_DOUBTFUL")],
)
def test_past_a_limit_only_the_end_of_a_text_is_read(monkeypatch, filler, limit):
    monkeypatch.setattr(f"extractors.addresses.{limit}", 20)
    prose = "Bread and butter.\n" * 300
    middle, foot = "9 Ferry Road, Salem, OR 97302", "58 Alder Lane, Salem, OR 97301"
    text = f"{filler * 30}\n{prose}{middle}\n{prose}{foot}"
    streets = [found.address.street for found in find_addresses_in_text(text, towns_only())]
    assert streets[-1] == "Alder Lane"
    assert "Ferry Road" not in streets

"""What holds for every text and all markup."""

import json
from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.addresses import find_addresses
from extractors.markup import read_markup
from extractors.page import Page
from tests.extractors.addresses.streets import HOUSES
from tests.extractors.addresses.test_written import ROWS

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

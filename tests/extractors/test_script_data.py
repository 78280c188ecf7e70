import json
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.page import Page
from extractors.script_data import filled_in, script_lines

PROSE = "<p>" + "We bake bread every morning. " * 20
DATA = json.dumps(
    {"menu": [{"name": "Shakshuka", "description": "Eggs &amp; chili", "price": "12 €"}]}
)
OFFER = {"@type": "Offer", "price": "12", "priceCurrency": "EUR"}
ITEM = {"@type": "MenuItem", "name": "Shakshuka", "description": "Eggs & chili", "offers": OFFER}
SHIPPED = {
    "JSON": f'<script id="__NEXT_DATA__" type="application/json">{DATA}</script>',
    "an assignment": f"<script>var a = 1; window.__STATE__ = {DATA}; start()</script>",
    "a literal": """<script>const menu = [{name: 'Shakshuka', desc: `Eggs & chili`,
        price: {amount: 12, currency: 'EUR'},}]</script>""",
    "a string": f"<script>state = JSON.parse({json.dumps(DATA)})</script>",
    "a stream": f"<script>self.__next_f.push([1,{json.dumps('5:' + DATA)}])</script>",
    "an attribute": f'<div data-page="{escape(DATA)}"></div>',
    "markup": f'<script type="application/ld+json">{json.dumps({"hasMenuItem": ITEM})}</script>',
}


def lines(data, shown=""):
    html = f'{shown}<script type="application/json">{json.dumps(data)}</script>'
    return script_lines(Page.parse(html))


@pytest.mark.parametrize("html", SHIPPED.values(), ids=SHIPPED)
@pytest.mark.parametrize("shown", ["", PROSE], ids=["in a shell", "beside text"])
def test_a_dish_comes_with_its_price(html, shown):
    assert script_lines(Page.parse(shown + html)) == ["Shakshuka · 12 € · Eggs & chili"]


def test_a_shell_gives_all_its_words_and_a_full_page_only_its_content():
    data = {"otsikko": "Päivän keitto", "body": "<p>Fresh <b>fish</b></p><p>Open daily</p>"}
    assert lines(data) == ["Päivän keitto", "Fresh fish", "Open daily"]
    assert lines(data, PROSE) == ["Fresh fish", "Open daily"]


def test_machinery_and_what_the_page_shows_are_left_out():
    data = {
        "i18n": {"title": "Accept all cookies"},
        "values": ["https://a.example/b c", "btn_primary large", "getElementById", "0 auto", "x"],
        "title": "Already shown",
    }
    assert lines(data, "<p>Already shown") == []


@given(
    st.recursive(
        st.none() | st.floats() | st.integers() | st.text(st.characters()),
        lambda inner: (
            st.lists(inner) | st.dictionaries(st.sampled_from(["name", "price", "currency"]), inner)
        ),
        max_leaves=8,
    ),
    st.text("={}[]'\"`a:,(\\/*"),
)
def test_any_data_gives_printable_lines(data, code):
    page = Page.parse(f"<script>a = {json.dumps(data)}</script><script>b = {{c:{code}</script>")
    found = script_lines(page)
    assert all(line and line.isprintable() for line in found)
    assert len(filled_in(page).lines) >= len(found)

"""What must hold however a page is written."""

import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from extractors.reader.adapt import EmptyPageError
from extractors.reader.filtering import Filter, apply_filter
from extractors.reader.render import html_of
from extractors.reader.simplify import simplify
from extractors.reader.summary import read_page
from extractors.reader.text_groups import number_texts
from extractors.reader.tree import BLOCKS, INLINES, Node, text_of
from gazetteer.current import current_gazetteer
from tests.extractors.reader.pages import parse

TAGS = """p div span b ul li dl dd table tr td th h1 h2 pre br hr figure nav footer font form button
noscript blockquote section head body""".split()
PIECES = [
    *(f"<{tag}>" for tag in TAGS),
    *(f"</{tag}>" for tag in [*TAGS, "a"]),
    *[" vegan ", " stew ", " 12 € ", " &lt;script&gt; ", " Straße ", "\n", "&nbsp;"] * 6,
    *['<a href="/next">', '<a href="#x">', "<a>", '<a href="http://[">', '<p id="x">'] * 2,
    '<a href="javascript:alert(1)" onclick="alert(1)">',
    '<a href="tel:+358 13 137017">',
    '<img src="/a.jpg" alt="&quot; onload=&quot;x" onerror="alert(1)">',
    '<td colspan="2" style="background:url(//other.example/x)">',
    '<iframe src="//other.example/"></iframe>',
    "<script>alert(1)</script>",
    "<svg><script>alert(1)</script></svg>",
    '<input name="card">',
]
markup = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
filters = st.builds(
    Filter, st.sampled_from(["vegan", "ss stew"]), st.integers(0, 3), *[st.booleans()] * 4
)


def assert_harmless(fragment):
    for element in html.fragment_fromstring(fragment, create_parent=True).iterdescendants():
        assert element.tag in BLOCKS | INLINES
        assert set(element.attrib) <= set("href src alt loading id class colspan tabindex".split())
        assert re.match(r"https?://|#|tel:", element.get("href", element.get("src", "#")))


@given(markup, st.none() | filters)
def test_any_page_is_read_into_harmless_html(source, wanted):
    with suppress(EmptyPageError):
        assert_harmless(read_page(parse(source), current_gazetteer(), wanted)["html"])


@given(markup)
def test_the_whole_page_loses_no_word_and_every_word_can_be_tapped(source):
    page = parse(source)
    root = simplify(page)
    assert re.findall("vegan|stew", text_of(root)) == re.findall("vegan|stew", page.text)
    number_texts(root)
    shown = html.fragment_fromstring(html_of(root), create_parent=True)
    assert "".join(shown.xpath("//*[@data-text]//text()")).count("stew") == page.text.count("stew")


@given(markup, st.integers(0, 3))
def test_a_slice_has_every_match_and_its_inverse_none(source, tolerance):
    root = simplify(parse(source))
    kept, rest = (apply_filter(root, Filter("vegan", tolerance, flip)) for flip in (False, True))
    assert text_of(kept.body).count("vegan") == text_of(root).count("vegan")
    assert "vegan" not in text_of(rest.body)


def test_the_sanitiser_catches_what_the_tree_lets_through():
    link = Node("a", ["x"], {"href": "javascript:alert(1)", "onclick": "alert(1)"})
    assert html_of(Node("p", [Node("script", ["alert(1)"]), link])) == "<p><a>x</a></p>"


@pytest.mark.parametrize("opening", ["<font>a ", "<div>a ", "<ul><li>a ", "<table><tr><td>a<td>"])
@pytest.mark.parametrize("wanted", [None, Filter("vegan", keep_structure=True)])
def test_deep_nesting_is_flattened(opening, wanted):
    reading = read_page(parse(opening * 600 + "<p>The vegan soup"), current_gazetteer(), wanted)
    assert "The vegan soup" in reading["text"]

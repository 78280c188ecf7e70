import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.js_literals import MAX_STEPS, LiteralReader


def read(source):
    return LiteralReader().read(source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{a: 1, 'b': .5, \"c\": -2e1, 4: `x`,}; more('", {"a": 1, "b": 0.5, "c": -20, "4": "x"}),
        ("[true, !0, !1, null, undefined, , void 0]", [True, True, False, None, None, None, None]),
        ("{ // it's a note\n a: /* }, */ 'http://b'}", {"a": "http://b"}),
        (r"['Caf\xe9 \u00e4\u{1F355}\ud83c\udf55 \'\/\n']", ["Café ä🍕🍕 '/\n"]),
        ("['one \\\r\nline']", ["one line"]),
        ("{f: function (a, b) { return [a, '}'] }, n: 1}", {"f": None, "n": 1}),
        ("{f: (a, b) => a, g(c) { d }, ...rest, short, [key]: 2, n: 1}", {"f": None, "n": 1}),
    ],
)
def test_literals_are_read_as_javascript_reads_them(source, expected):
    assert read(source) == expected


@pytest.mark.parametrize(
    "price", ["12 * 1.24", "12*2", "'1' + cents", "`${euros} 5`", "p[1]", "e1"]
)
def test_what_the_code_works_out_is_not_guessed(price):
    assert read(f"{{price: {price}, name: 'Soup'}}") == {"price": None, "name": "Soup"}


@pytest.mark.parametrize("source", ["", "x", "{a: 1", "{a: 'b}", "[1}", "{)}", "[/* ]", "[" * 5000])
def test_a_broken_literal_gives_nothing(source):
    assert read(source) is None


def test_the_limit_holds_for_all_the_literals_of_a_page_together():
    reader = LiteralReader()
    source = "[" + "1," * (MAX_STEPS // 3) + "]"
    assert reader.read(source)
    assert reader.read(source) is None


SCALARS = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.text()
VALUES = st.recursive(
    SCALARS | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(VALUES, st.booleans())
def test_json_is_read_as_json(value, ascii_only):
    assert read(json.dumps([value], ensure_ascii=ascii_only)) == [value]


@given(st.text("{}[]()'\"`a1:,\\/*ux \n"))
def test_any_code_gives_an_array_or_nothing(code):
    assert isinstance(read(f"[{code}"), list | None)

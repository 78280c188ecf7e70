import pytest

from extractors.page import MAX_ATTRIBUTES, Page, PageError


def with_attributes(count, written, tag="div"):
    return f"<{tag} {''.join(written.format(n) for n in range(count))}></{tag}><p>Bread"


@pytest.mark.parametrize("tag", ["div", "script"])
@pytest.mark.parametrize("written", ["a{} ", "a{}=1\n", 'a{}="</b>"', "a{} = '>'/"])
def test_a_tag_with_too_many_attributes_is_refused(written, tag):
    assert Page.parse(with_attributes(MAX_ATTRIBUTES, written, tag)).text == "Bread"
    with pytest.raises(PageError, match="more than 500 attributes"):
        Page.parse(with_attributes(MAX_ATTRIBUTES + 1, written, tag))


def test_words_in_a_value_or_a_script_are_no_attributes():
    many = "word " * 2 * MAX_ATTRIBUTES
    assert Page.parse(f'<script>if (i<n) {many}</script><p title="{many}">Bread').text == "Bread"


def test_lines_are_found_by_their_words_whatever_stands_around_them():
    page = Page.parse("<p>Now “CLOSED”.<p>Enclosed<p>Stängt—tack<p>Open")
    words = frozenset(word.encode() for word in ("closed", "stängt"))
    assert [line.index for line in page.lines_with(words)] == [0, 2]


@pytest.mark.parametrize(
    ("content", "declared", "text"),
    [
        ("Hämeenkatu 5".encode(), "iso-8859-1", "Hämeenkatu 5"),
        ("Hämeenkatu 5".encode("cp1252"), "utf-8", "Hämeenkatu 5"),
        ("Hämeenkatu 5 ".encode() + b"\xa9", "utf-8", "Hämeenkatu 5 \ufffd"),
        ("Łąkowa 5".encode("iso-8859-2"), "iso-8859-2", "Łąkowa 5"),
        ("渋谷".encode("iso-2022-jp"), "iso-2022-jp", "渋谷"),
    ],
)
def test_a_declared_encoding_holds_unless_the_bytes_disprove_it(content, declared, text):
    assert Page.parse(b"<p>" + content, content_type=f"text/html; charset={declared}").text == text

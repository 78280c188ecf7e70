from collections import defaultdict

import pytest

from extractors.reader.simplify import simplify
from extractors.reader.text_groups import number_texts
from extractors.reader.tree import text_of
from tests.extractors.reader.pages import PARAGRAPHS, parse, site_page, story

ONE, TWO, THREE, FOUR = PARAGRAPHS[:4]


def text_around(source, paragraph):
    root = simplify(parse(source))
    number_texts(root)
    texts = defaultdict(list)
    for node in root.paragraphs():
        texts[node.attributes["data-text"]].append(text_of(node))
    return next(text for text in texts.values() if paragraph in text)


def test_a_text_takes_in_its_headings_and_lists_but_not_the_rest_of_the_page():
    page = site_page(story("<h2>Kinds</h2><ul><li>Rye<li>Oat</ul>") + "<aside><p>Aside.</aside>")
    assert text_around(page, TWO) == ["How we bake", *PARAGRAPHS, "Kinds", "Rye", "Oat"]


def test_a_paragraph_of_little_but_links_is_whole_and_belongs_to_its_text():
    links = '<a href="/r">Rye</a>, <a href="/o">oat</a> and <i><a href="/b">barley flour</a></i>.'
    page = site_page(f"<div><p>{ONE}</p><p>{links}</p><p>{TWO}</p></div>")
    assert text_around(page, "Rye, oat and barley flour.") == [
        ONE,
        "Rye, oat and barley flour.",
        TWO,
    ]


def test_paragraphs_in_like_wrappers_join_across_an_advert():
    wrapped = [
        f'<div class="block-{n}"><div><p>{p}</p></div></div>' for n, p in enumerate([ONE, TWO])
    ]
    assert text_around('<div class="advert">Buy now.</div>'.join(wrapped), ONE) == [ONE, TWO]


@pytest.mark.parametrize(
    "columns",
    [
        "<article>{}</article><article>{}</article>",
        '<div id="left">{}</div><div id="right">{}</div>',
        "<table><tr><td>{}<td>{}</table>",
    ],
)
def test_neighbouring_texts_stay_apart(columns):
    page = columns.format(f"<p>{ONE}<p>{TWO}</p>", f"<p>{THREE}<p>{FOUR}</p>")
    assert text_around(page, ONE) == [ONE, TWO]
    assert text_around(page, FOUR) == [THREE, FOUR]

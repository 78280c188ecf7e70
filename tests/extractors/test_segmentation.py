import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.page import Page
from extractors.segmentation import MAX_BLOCK_CHARS, segment

TOPICS = {
    "pizza": "Our pizza is baked in a stone oven with mozzarella, tomato and basil on thin dough.",
    "roses": "Fresh roses and tulips are tied into wedding bouquets by a florist every morning.",
    "bikes": "We repair bikes, true their wheels, change chains and adjust brakes while you wait.",
}


def topics_of_blocks(html):
    page = Page.parse(html)
    return [[word for word in TOPICS if word in page.text_of(block)] for block in segment(page)]


@pytest.mark.parametrize(
    "layout",
    [
        "<h2>More</h2>{0}<br>{0}<br>{0}",
        "{0}<br>{0}<br>{0}<hr>",
        "<p>{0}<br>{0}<br>{0}</p>",
        "<table><tr><td>{0}<td>{0}<td>{0}</table>",
        '<div style="background-color: #eee">{0}<br>{0}<br>{0}</div>',
    ],
    ids=["headings", "rules", "paragraphs", "tables", "colours"],
)
def test_each_kind_of_delimiter_can_part_topics(layout):
    html = "".join(layout.format(text) for text in TOPICS.values())
    assert topics_of_blocks(html) == [[word] for word in TOPICS]


def test_the_delimiter_that_follows_the_topics_wins():
    # Paragraphs would cut inside the topics, and rules across them.
    html = "".join(f"<h2>More</h2><p>{t} {t}</p><hr><p>{t} {t}</p>" for t in TOPICS.values())
    assert topics_of_blocks(html) == [[word] for word in TOPICS]


def test_text_without_delimiters_is_still_cut():
    page = Page.parse("<br>".join([TOPICS["pizza"]] * 2000))
    assert max(len(page.text_of(block)) for block in segment(page)) < 1.1 * MAX_BLOCK_CHARS


@given(
    st.lists(st.sampled_from([*TOPICS.values(), "the", "<h2>", "</h2>", "<p>", "<hr>", "<td>"])),
)
def test_blocks_cover_the_lines_once_and_in_order(parts):
    page = Page.parse(" ".join(parts))
    lines = range(len(page.lines))
    blocks = segment(page)
    assert all(blocks)
    assert [number for block in blocks for number in block] == list(lines)

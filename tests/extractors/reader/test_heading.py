import pytest

from extractors.reader.heading import take_heading
from extractors.reader.simplify import simplify
from extractors.reader.tree import text_of
from tests.extractors.reader.pages import parse

TITLE = "Rye bread at home | Aamu"


@pytest.mark.parametrize(
    ("source", "heading", "rest"),
    [
        ("<h1>How we bake</h1><p>Slowly.", "How we bake", "Slowly."),
        ("<p>Recipes<h1>Rye bread</h1><h1>Flour</h1>", "Rye bread", "Recipes\nFlour"),
        ("<h1>Flour</h1><p>Rye.<h1>Water</h1>", TITLE, "Flour\nRye.\nWater"),
        ("<p>It takes a day.<h1>Flour</h1>", TITLE, "It takes a day.\nFlour"),
        ("<header><h1>Baking</h1></header><h1>Flour</h1>", TITLE, "Flour"),
        ("<header><h2>Rye bread at home</h2></header><h1>Flour</h1>", TITLE, "Flour"),
    ],
)
def test_a_subheading_is_not_taken_for_the_title(source, heading, rest):
    page = parse(f"<title>{TITLE}</title><body>{source}")
    body = simplify(page, [line.element.getparent().tag != "header" for line in page.lines])
    assert (take_heading(body, page), text_of(body)) == (heading, rest)

"""The card gives each address its own details, and what it omits stays in the text."""

import pytest

from extractors.reader.card import find_card
from extractors.reader.summary import read_page
from gazetteer.current import current_gazetteer
from tests.extractors.reader.pages import PARAGRAPHS, parse, site_page, story

JOENSUU, KUOPIO = "Tikkakuja 7, 80100 Joensuu", "Sepänkuja 3, 70100 Kuopio"


def card(source):
    contacts = find_card(parse(source), current_gazetteer()).contacts
    return [(one.name, one.written_address, one.phone, one.opening_hours) for one in contacts]


def text(source):
    return read_page(parse(source), current_gazetteer())["text"]


def test_a_ticket_outlet_is_not_on_the_card_but_stays_in_the_text():
    outlet = f"Tickets are sold at the bookshop, {KUOPIO}"
    main = f"<main><h1>Club</h1><p>{outlet}<h2>Contact</h2><p>Tel. 013 137 017</main>"
    page = site_page(main, footer=f"<footer><p>{JOENSUU}<p>Tel. 013 137 017</footer>")
    assert card(page) == [(None, JOENSUU, "+35813137017", None)]
    assert outlet in text(page)


@pytest.mark.parametrize("paragraphs", [PARAGRAPHS, PARAGRAPHS * 10], ids=["short", "long"])
def test_a_branch_whose_street_has_no_type_comes_before_its_named_head_office(paragraphs):
    branch = "<div><p>Tel. +358 13 137 017<p>Address: Aallokko 1, Joensuu</div>"
    office = f"<div><p>Aamu Oy, {KUOPIO}<p>Tel. 017 262 1234</div>"
    assert card(site_page(story(branch, paragraphs), footer=office)) == [
        (None, "Aallokko 1, Joensuu", "+35813137017", None),
        ("Aamu Oy", KUOPIO, "+358172621234", None),
    ]


def test_branches_that_are_labelled_by_their_streets_keep_their_own_details():
    header = f"""<header><ul><li>{JOENSUU}<li>{KUOPIO}</ul>
    <div><h2>Opening hours</h2><p>Tikkakuja<p>Mon-Fri 7-15<p>Sepänkuja<p>Mon-Fri 8-16</div>
    <div><p>Tikkakuja 7:<p>013 137 017<p>Sepänkuja 3:<p>017 262 1234</div>
    <div><p>Lunch<p>Mon-Fri 10:30-14:00</div></header>"""
    page = site_page(header + story(), footer="")
    assert card(page) == [
        (None, JOENSUU, "+35813137017", "Mo-Fr 07:00-15:00"),
        (None, KUOPIO, "+358172621234", "Mo-Fr 08:00-16:00"),
    ]
    assert "Lunch\nMon-Fri 10:30-14:00" in text(page).partition(PARAGRAPHS[-1])[2]


@pytest.mark.parametrize(
    "lines",
    [
        ["Open Mon-Fri 8:00-17:00", "Lunch Mon-Thu 11:00-13:30, Fri 11:00-13:00"],
        ["Open Mon-Fri 8:00-22:00 (the kitchen closes earlier)"],
        ["Opening hours", "Friday from 18", "Sunday closed"],
        ["Catering", "Tel. 017 262 1234"],
    ],
)
def test_what_the_card_cannot_say_stays_in_the_text(lines):
    footer = f"<footer><p>{JOENSUU}<p>Tel. 013 137 017<div><p>{'<p>'.join(lines)}</div></footer>"
    assert "\n".join(lines) in text(site_page(story(), footer=footer))


def test_what_the_card_says_is_not_said_again():
    assert text(site_page(story())).endswith(PARAGRAPHS[-1])

import pytest

from search.models import Authority, SourceName
from search.query.recognition import facts_stated
from search.ranking.descriptions import find_description
from tests.support.places import add_place
from tests.support.searching import answer_to

ABOUT = "Aamu is a family bakery that has made sourdough bread since 1987."
NAVIGATION = "Skip to content · Aamu Bakery · Home Menu Catering Contact"
FOOTER = "© 2026 Aamu Bakery. All rights reserved."


@pytest.mark.parametrize(
    ("passages", "expected"),
    [
        ([f"{NAVIGATION} · {ABOUT}", FOOTER], ABOUT),
        (["Sourdough bread and good coffee", NAVIGATION], "Sourdough bread and good coffee"),
        (["Welcome to Aamu", NAVIGATION, ABOUT], ABOUT),
        (["Aamu and its partners use cookies to give you a better visit.", ABOUT], ABOUT),
        ([NAVIGATION, "On Friday the band plays songs from its new record.", FOOTER], None),
        ([NAVIGATION, "The Aamu breakfast comes with eggs, toast and a coffee 12 €"], None),
        ([], None),
    ],
)
def test_the_description_says_what_the_place_is(passages, expected):
    found = find_description("\n".join(passages), "Aamu")
    assert (found and found.text) == expected


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("words", "passages", "expected"),
    [
        ("aamu", [FOOTER, NAVIGATION, ABOUT], ABOUT),
        ("aamu", [ABOUT, "Aamu special 12 €"], ABOUT),
        ("bakery", [FOOTER, f"{NAVIGATION} · {ABOUT}"], ABOUT),
        ("bakery", [NAVIGATION, FOOTER], "Bakery"),
        ("shakshuka", [ABOUT, "Breakfast · Shakshuka"], "Breakfast · Shakshuka"),
    ],
)
def test_a_snippet_is_no_navigation_or_footer(words, passages, expected):
    fields = {"source": SourceName.WEB, "authority": Authority.OWNER, "categories": "shop=bakery"}
    add_place("Aamu", passages="\n".join(passages), **fields)
    assert answer_to(words).results[0].match.snippet == expected


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("words", "passages", "expected"),
    [
        (
            "salmone fiorentina",
            ["Salmone Fiorentina 29 · Fresh salmon over a bed of spinach"],
            "Salmone Fiorentina 29 · Fresh salmon",
        ),
        (
            "fiorentina salmone",
            ["Dal 9 · Salmone Fiorentina 29 · The salmone is served over a bed of spinach"],
            "Salmone Fiorentina 29 · The salmone",
        ),
        ("shakshuka", ["9 € · Dal · 12 € · Shakshuka · 8 € · Falafel"], "12 € · Shakshuka"),
        ("korvapuusti 6 kpl", ["Korvapuusti 2 kpl 5 € · Korvapuusti 6 kpl 12 €"], "Korvapuusti 6"),
        (
            "shakshuka",
            ["Our shakshuka is the shakshuka that the whole town talks of.", "Shakshuka 12 €"],
            "Shakshuka 12 €",
        ),
    ],
)
def test_a_dish_in_plain_text_is_quoted_from_its_name(words, passages, expected):
    fields = {"source": SourceName.WEB, "authority": Authority.OWNER, "categories": "shop=bakery"}
    add_place("Aamu", passages="\n".join([ABOUT, *passages]), **fields)
    assert answer_to(words).results[0].match.snippet.startswith(expected)


@pytest.mark.django_db
def test_a_line_of_a_long_menu_is_not_respelt_or_loosened():
    wines = [f"House wine number {number} · 20 €" for number in range(40)]
    menu = " · ".join([*wines, "Mumm Cordon Rouge Brut · 60 €"])
    fields = {"source": SourceName.WEB, "authority": Authority.OWNER, "categories": "amenity=bar"}
    add_place("Ilta", passages=f"Mumm Cordon Brut 9 €\n{menu}", **fields)

    answer = answer_to("mumm cordon rouge brut")

    assert not (answer.reading.dropped or answer.reading.corrected)
    assert answer.results[0].match.snippet == "Mumm Cordon Rouge Brut · 60 €"


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("An organic selection of street art", []),
        ("Read the artist's bio", []),
        ("Bread from organic flour", ["organic"]),
        ("Luomu on meille tärkeää", ["organic"]),
        ("Fries with kosher salt", []),
        ("A kosher kitchen", ["kosher"]),
        ("Find us at 12 Park Terrace", []),
        ("Sit on our sunny terrace", ["terrace"]),
    ],
)
def test_a_word_in_another_sense_states_no_fact(text, facts):
    assert list(facts_stated(text, ("en", "fi"))) == facts

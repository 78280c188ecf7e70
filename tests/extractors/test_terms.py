import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.terms import LANGUAGES, terms, words


def test_words_lose_case_accents_and_punctuation():
    assert words("Café Töölö, Straße 7!") == ["cafe", "toolo", "strasse", "7"]


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [
        ("the Bakeries", "bakery", "en"),
        ("repairs", "repairing", None),
        ("kahvilassa", "kahvila", "fi"),
        ("Bäckereien", "Bäckerei", "de"),
        ("restaurangen", "restaurang", "sv"),
    ],
)
def test_forms_of_a_word_give_one_term(one, other, language):
    assert terms(one, language) == terms(other, language) != []


def test_another_languages_stop_word_can_be_searched_for():
    assert terms("a van and a hat") == ["van", "hat"]


@given(st.text(), st.sampled_from([*LANGUAGES, "nb", "zz", None]))
def test_no_term_is_empty(text, language):
    assert all(terms(text, language))

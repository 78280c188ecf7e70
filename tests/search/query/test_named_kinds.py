import random

import pytest

from search.query.covers import cheapest_covers
from search.query.kinds import kind
from search.query.languages import search_words
from search.query.lexicon import Role
from search.query.named_kinds import kinds_named
from search.query.phrases import find_phrases, phrases_in
from search.query.sentence import Sentence, words_of


@pytest.mark.parametrize(
    ("name", "languages", "ids"),
    [
        ("Park Hotel", ("en",), ["hotel", "park"]),
        ("Joe's Car Wash", ("en",), ["car_wash"]),
        ("Kotipizza", ("fi", "en"), ["pizza"]),
        ("Zorblax & Co", ("en",), []),
        ("", ("en",), []),
    ],
)
def test_a_name_tells_its_kinds_the_last_first(name, languages, ids):
    assert [one.id for one in kinds_named(name, languages)] == ids


def test_the_pieces_of_a_name_tell_what_a_parse_of_the_whole_does():
    chance = random.Random(1)
    phrases = ["the", "of", "and"] * 100
    for table in ("kinds", "goods", "needs"):
        phrases += ",".join(search_words("en", table).values()).split(",")
    for _ in range(300):
        sentence = Sentence(" ".join(chance.sample(phrases, 3)), ("en",))
        told = []
        for phrase in phrases_in(cheapest_covers(sentence, find_phrases(sentence))[0]):
            told += map(kind, phrase.meaning(Role.KIND)[:1])
        assert set(told) <= set(kinds_named(sentence.text, ("en",))), sentence.text


@pytest.mark.parametrize("text", ["Joe's_Bar 24/7", "Café™ Töölö ½", "東京ラーメンBar", "a " * 60])
def test_the_words_are_those_of_the_tokens(text):
    assert words_of(text) == Sentence(text, ("en",)).words

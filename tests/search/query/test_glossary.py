import random

import pytest

from extractors.terms import words
from gazetteer.locales import languages
from search.query.glossary import GENRES, glosses


def entries(text, language):
    found = set()
    for gloss in glosses(text, (language, "en")):
        found.update(gloss.entries)
    return found


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("salmon soups", "en", "salmon soup"),
        ("fried eggs", "en", "fried egg"),
        ("ice cream", "en", "ice_cream"),
        ("Kermainen lohikeitto", "fi", "cream salmon soup"),
        ("Lihapullia ja perunamuusia", "fi", "meatball potato mash"),
        ("Lachsfilet", "de", "salmon fillet"),
        ("Kartoffelsalat", "de", "potato salad"),
        ("Schweinebraten", "de", "pork roast"),
        ("Basmatireis", "de", "rice"),
        ("Herrenhaarschnitt", "de", "man haircut"),
        ("Ärtsoppa med pannkakor", "sv", "pea soup pancake"),
        ("Pommes de terre", "fr", "potato"),
        ("Hovězí guláš s knedlíkem", "cs", "beef goulash dumpling"),
        ("Zupa pomidorowa", "pl", "soup tomato"),
        ("Tagliatelle al salmone", "de", "salmon"),
        ("Preisliste", "de", ""),
        ("Studentenrabatt", "de", ""),
        ("back pain", "en", ""),
    ],
)
def test_what_words_name(text, language, expected):
    assert entries(text, language) == set(expected.split())


def test_the_unknown_part_of_a_compound_is_kept():
    [gloss] = glosses("Welsfilet", ("de",))
    assert (gloss.entries, gloss.unknown_parts) == (("fillet",), ("wels",))


def test_every_entry_has_an_english_word():
    english = set(" ".join(languages.table("en", "glossary")).split())
    assert english > GENRES
    for language in languages.CODES:
        assert set(" ".join(languages.table(language, "glossary")).split()) <= english


def test_the_glosses_of_any_text_have_each_of_its_words_once():
    rng = random.Random(1)
    parts = words(" ".join(languages.table("de", "glossary").values())) + list(" s-é1")
    for _ in range(300):
        text = "".join(rng.choices(parts, k=rng.randrange(8)))
        found = glosses(text, ("de", "fi", "en"))
        assert [word for gloss in found for word in gloss.words] == words(text)

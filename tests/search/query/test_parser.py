from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.query.names import likeness
from search.query.parser import parse, parse_query
from search.query.recognition import facts_stated, guessed_tags
from search.query.sentence import Sentence
from search.query.terms import index_terms
from search.query.when import When, written_time


def read(text, *languages):
    query = parse_query(text, (*languages, "en"))
    return [
        one.fact.id if one.fact else next(iter(one.kinds)).id if one.kinds else f"'{one.typed}'"
        for one in query.required
    ]


@pytest.mark.parametrize(
    ("text", "language", "concepts"),
    [
        ("thai restaurant", "en", ["thai"]),
        ("underground", "en", ["metro"]),
        ("underground car park", "en", ["underground", "parking"]),
        ("pub with outside tables", "en", ["pub", "terrace"]),
        ("is", "da", ["ice_cream"]),
        ("where is kiasma", "da", ["'kiasma'"]),
        ("bio-supermarkt", "de", ["organic", "supermarket"]),
        ("veganes eis", "de", ["vegan", "ice_cream"]),
        ("tattaburger", "fi", ["'tattaburger'"]),
        ("please", "en", ["'please'"]),
    ],
)
def test_words_become_concepts(text, language, concepts):
    assert read(text, language) == concepts


@pytest.mark.parametrize(
    ("text", "when"),
    [
        ("cafe open", "now"),
        ("cafe open until 11pm", "until 23:00"),
        ("cafe open on sunday at 9:30", "sunday 09:30"),
        ("cafe open tomorrow early", "tomorrow 07:00"),
        ("cafe sunday 21:30", "sunday 21:30"),
        ("24/7 cafe", "always"),
    ],
)
def test_the_time_leaves_the_words(text, when):
    reading = parse(Sentence(text, ("en",)))[0]
    assert (reading.text, str(reading.when)) == ("cafe", when)


@given(
    st.none() | st.integers(0, 6) | st.dates(date(2000, 1, 1), date(2999, 1, 1)),
    st.none() | st.builds(time, st.integers(0, 23), st.integers(0, 59)),
)
def test_a_time_reads_back_as_it_is_written(day, clock):
    assert written_time(str(When(day, clock=clock))) == When(day, clock=clock)


def test_a_stem_does_not_join_strangers():
    languages = ("fi", "sv", "en")
    terms = index_terms("Feel Vegas organ", languages).split()
    assert not any(
        parse_query(word, languages).concepts[0].said_in(terms) for word in ("vegan", "organic")
    )


@given(st.lists(st.sampled_from("old king st mary 7 bakery".split()), min_size=1, max_size=4))
def test_a_name_is_the_same_joined_or_parted(parts):
    assert likeness("".join(parts), " ".join(parts).title(), ("en",)) == 1
    assert likeness("-".join(parts), "".join(parts), ("en",)) == 1


@pytest.mark.parametrize(
    ("name", "title", "tags"),
    [
        ("Park Hotel", "", "tourism=hotel"),
        ("Aamu", "Aamu, sourdough bakery in Joensuu", "shop=bakery"),
        ("Lidl", "", "shop=supermarket"),
        ("Harbour Locksmiths", "", "shop=locksmith"),
        ("Aamu", "Welcome", ""),
    ],
)
def test_a_find_gets_its_kind_from_its_name_title_or_chain(name, title, tags):
    assert guessed_tags(name, title, "FI", ("en", "fi")) == tags


def test_a_site_states_facts_unless_it_denies_them():
    text = "Gluten-free bread every day.\nSorry, no vegan dishes.\nFeel free to go."
    assert facts_stated(text, ("en",)) == {"gluten_free": "yes"}

"""How sentences are read, without any places."""

import re
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import search
from search.query.choosing import Step, Trial, best_trial, try_readings
from search.query.cuts import cuts
from search.query.languages import QUERY_LANGUAGES
from search.query.loosening import loosened
from search.query.name_readings import name_readings
from search.query.parser import parse
from search.query.sentence import Sentence
from search.query.spans import COSTS

WORDS = """in near me best a the open at 10 pm vegan pizza cafe lähellä am dom , / - & shop is hotel
    3 star xq not or and but no without free 500 m of nearest phone for six under 12 euros ohne
    don't that want hate thanks ?"""
TEXTS = st.text(max_size=30) | st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join)


def read(text, language="en"):
    return parse(Sentence(text.lower(), tuple(dict.fromkeys([language, "en"]))))[0]


def brief(clause):
    names = []
    for concept in clause.required:
        names.append(concept.fact.id if concept.fact else next(iter(concept.kinds), concept))
    return " ".join(getattr(name, "id", None) or getattr(name, "typed", name) for name in names)


def tree(reading):
    return " - ".join([" | ".join(map(brief, reading.wanted)), *map(brief, reading.unwanted)])


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("coffee not larkbucks", "en", "cafe - larkbucks"),
        ("no larkbucks coffee", "en", "cafe - larkbucks"),
        ("non-Thai restaurant", "en", "meal - thai"),
        ("anything but pizza", "en", "meal - pizza"),
        ("restaurant not italian not pizza", "en", "restaurant - italian - pizza"),
        ("bank other than qwa, qwb or qwc", "en", "bank - qwa - qwb - qwc"),
        ("cafe, not larkbucks, with wifi", "en", "cafe wifi - larkbucks"),
        ("I don't want sushi, find me a restaurant", "en", "restaurant - sushi"),
        ("cafe nicht larkbucks", "en", "cafe - larkbucks"),
        ("dinner, nothing Italian", "en", "meal - italian"),
        ("pub where smoking is not allowed", "en", "pub - smoking"),
        ("isn't there a pharmacy around here", "en", "pharmacy"),
        ("gibt es hier keine Apotheke", "de", "pharmacy"),
        ("no hay un cajero por aquí", "es", "atm"),
        ("ich bin auf der Suche nach einer Apotheke", "de", "pharmacy"),
        ("pub that doesn't tolerate smoking", "en", "pub - smoking"),
        ("bar where smoking isn't permitted", "en", "bar - smoking"),
        ("cafe not offering wifi", "en", "cafe - wifi"),
        ("restaurant where they don't serve pizza", "en", "restaurant - pizza"),
        ("I'm not in the mood for pizza", "en", "meal - pizza"),
        ("I don't want to go to larkbucks for coffee", "en", "cafe - larkbucks"),
        ("I can't have pizza", "en", "meal - pizza"),
        ("restaurant for someone who dislikes sushi", "en", "restaurant - sushi"),
        ("pizza no thanks", "en", "meal - pizza"),
        ("Sushi will ich nicht, Restaurant", "de", "restaurant - sushi"),
        ("nicht schon wieder Pizza", "de", "meal - pizza"),
        ("pizzaa en halua", "fi", "meal - pizza"),
        ("jag är inte sugen på pizza", "sv", "meal - pizza"),
        ("jeg kan ikke lide sushi", "da", "meal - sushi"),
        ("ik heb geen zin in pizza", "nl", "meal - pizza"),
        ("je n'ai pas envie de pizza", "fr", "meal - pizza"),
        ("jeg har ikke lyst til pizza", "da", "meal - pizza"),
        ("non ho voglia di sushi", "it", "meal - sushi"),
        ("no tengo ganas de pizza", "es", "meal - pizza"),
        ("la pizza no", "it", "meal - pizza"),
        ("no me apetece pizza", "es", "meal - pizza"),
        ("I can't find a pharmacy", "en", "pharmacy"),
        ("ich finde die Apotheke nicht", "de", "pharmacy"),
        ("nothing but pizza", "en", "pizza"),
        ("nichts als Pizza", "de", "pizza"),
        ("hotel without stairs", "en", "hotel wheelchair"),
        ("supermarket that never closes", "en", "supermarket"),
        ("why not go to a pub", "en", "pub"),
        ("pourquoi pas une pizza", "fr", "pizza"),
        ("pizza, no?", "es", "pizza"),
        ("tesco/lidl", "en", "tesco | lidl"),
        ("gluten free bakery", "en", "gluten_free bakery"),
        ("restaurant without meat", "en", "restaurant vegetarian"),
        ("it's raining and I've got no umbrella", "en", "department_store"),
        ("ruokakauppa paitsi Qwa", "fi", "groceries - qwa"),
        ("restaurang, allt förutom kinesiskt", "sv", "restaurant - chinese"),
        ("Kneipe ohne Rauchen", "de", "pub - smoking"),
        ("Supermarkt, weder Qwa noch Qwb", "de", "supermarket - qwa - qwb"),
        ("café undtagen Qwa", "da", "cafe - qwa"),
        ("je ne veux pas de pizza", "fr", "meal - pizza"),
        ("restaurante que no sea italiano", "es", "restaurant - italian"),
        ("ristorante non cinese", "it", "restaurant - chinese"),
        ("supermarkt behalve Qwa", "nl", "supermarket - qwa"),
        ("sushi, pizza or kebab", "en", "sushi | pizza | kebab"),
        ("pizza/kebab", "en", "pizza | kebab"),
        ("cafe or bar", "en", "cafe | bar"),
        ("vegan cafe or restaurant", "en", "vegan cafe | vegan restaurant"),
        ("cafe or pub with wifi", "en", "cafe wifi | pub wifi"),
        ("halal or kosher butcher", "en", "halal butcher | kosher butcher"),
        ("cafe with wifi or a terrace", "en", "cafe wifi | cafe terrace"),
        ("pizza or kebab but not qwa", "en", "pizza | kebab - qwa"),
        ("apteekki tai lääkäri", "fi", "pharmacy | doctor"),
        ("apotek eller läkare", "sv", "pharmacy | doctor"),
        ("Apotheke oder Arzt", "de", "pharmacy | doctor"),
        ("apotek eller læge", "da", "pharmacy | doctor"),
        ("pharmacie ou médecin", "fr", "pharmacy | doctor"),
        ("farmacia o médico", "es", "pharmacy | doctor"),
        ("farmacia oppure medico", "it", "pharmacy | doctor"),
        ("apotheek of huisarts", "nl", "pharmacy | doctor"),
        ("un restaurant où manger des sushis", "fr", "sushi"),
        ("fish and chips", "en", "fish_and_chips"),
        ("um, tell me where to find a decent thai restaurant", "en", "thai"),
        ("my shoes are falling apart", "en", "cobbler"),
        ("Fleck auf dem Anzug", "de", "dry_cleaning"),
        ("mi perro cojea", "es", "vet"),
    ],
)
def test_a_sentence_becomes_a_tree_of_clauses(text, language, expected):
    assert tree(read(text, language)) == expected


@pytest.mark.parametrize(
    ("text", "set_aside"),
    [
        ("pub for six", "for six"),
        ("nut-free bakery", "nut-free"),
        ("pub not near the station", "not near the station"),
        ("hotel tonight", "tonight"),
        ("highly rated pub", "highly rated"),
    ],
)
def test_what_no_data_can_answer_is_set_aside(text, set_aside):
    reading = read(text)
    assert reading.set_aside == (set_aside,)
    assert tree(reading) in ("pub", "bakery", "hotel")


@settings(derandomize=True, deadline=None)
@given(TEXTS, st.sampled_from(QUERY_LANGUAGES))
@example("¼", "en")
def test_every_word_is_in_exactly_one_span(text, language):
    sentence = Sentence(text, (language, "en"))
    readings = parse(sentence)

    assert [one.cost for one in readings] == pytest.approx(sorted(one.cost for one in readings))
    for reading in readings:
        covered = [at for span in reading.spans for at in span.positions]
        assert sorted(covered) == list(range(len(sentence.words)))
        assert reading.wanted
        assert all(name.is_name for name in name_readings(reading))
        assert all(cut.what and cut.where for cut in cuts(reading))


@settings(derandomize=True, deadline=None)
@given(TEXTS)
def test_loosening_costs_more_says_so_and_keeps_every_exclusion(text):
    reading = read(text)
    for looser in loosened(reading):
        assert looser.cost > reading.cost
        assert looser.dropped
        assert looser.unwanted == reading.unwanted


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["", "please", "find me a", "a good"]),
    st.sampled_from(["", "restaurant", "vegan restaurant", "pub or restaurant"]),
    st.sampled_from(["not", "but not", ", no", "except", "without", "other than"]),
    st.sampled_from(["pizza", "sushi", "thai", "kebab"]),
    st.sampled_from(["", "near me", "open now", "within 500 m", "with wifi"]),
)
def test_what_is_negated_is_never_wanted(opening, wanted, negation, cuisine, ending):
    text = f"{opening} {wanted} {negation} {cuisine} {ending}"
    for reading in parse(Sentence(text.strip(), ("en",))):
        assert cuisine in map(brief, reading.unwanted)
        assert cuisine not in " ".join(map(brief, reading.wanted))


def test_the_loop_takes_no_step_that_cannot_beat_what_it_has():
    taken = []

    def step(doubt):
        def take(reading):
            taken.append(doubt)
            yield reading.doubting(doubt)

        return Step(doubt, take)

    def attempt(reading):
        if "typo" in reading.doubts:
            return Trial(reading, ["weak"], ("only_mentioned",))
        return Trial(reading, ["good"] if "other_language" in reading.doubts else [])

    steps = [step("loosened"), step("other_language"), step("typo")]
    trials = try_readings([(read("xq"), steps)], attempt)

    assert taken == ["typo", "other_language"]
    assert best_trial(trials).found == ["good"]


def test_every_cost_is_in_use():
    sources = [path.read_text("utf-8") for path in Path(search.__file__).parent.rglob("*.py")]
    assert set(COSTS) <= set(re.findall(r'"(\w+)"(?=[,)\]\n :}])', "\n".join(sources)))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("my train was cancelled and I could murder a pizza", "pizza"),
        ("we need a pharmacy since our hotel has none", "pharmacy"),
        ("where can I take a date for tapas", "tapas"),
    ],
)
def test_loosening_keeps_the_kind_that_is_asked_for(text, kept):
    looser = list(loosened(read(text)))
    assert looser
    assert all(kept in tree(reading).split() for reading in looser)


@pytest.mark.parametrize(
    ("text", "language"), [("cafe closed on sundays", "en"), ("restaurant fermé le lundi", "fr")]
)
def test_closed_is_never_read_as_open(text, language):
    reading = read(text, language)
    assert reading.when is None
    assert reading.set_aside == (text.split(maxsplit=1)[1],)


def test_a_time_alone_may_have_a_place():
    assert ("open now", "qwarter") in [cut[:2] for cut in cuts(read("open now in qwarter"))]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("someone got hit by a bus", "en", True),
        ("grandma fell and can't get up", "en", True),
        ("Kind hat Putzmittel getrunken", "de", True),
        ("lapsi ei saa happea", "fi", True),
        ("my water heater broke", "en", False),
        ("I'm gasping for a pint", "en", False),
        ("mon téléphone ne réagit plus", "fr", False),
    ],
)
def test_an_emergency_is_told_in_everyday_words(text, language, expected):
    assert read(text, language).is_emergency is expected


def test_a_lack_is_a_wish_and_an_aversion_is_not():
    assert brief(read("no toothpaste").wanted[0]) == "chemist"
    for text in ("I'm allergic to nuts", "I don't eat cheese"):
        assert not read(text).wanted[0].kinds


def test_a_chain_is_ruled_out_whole_by_the_words_after_it():
    [unwanted] = read("Burger King mag ich nicht", "de").unwanted
    assert unwanted.text == "burger king"


def test_half_of_a_contraction_is_no_kind():
    reading = parse(Sentence("i don't rate pizza", ("en", "de")))[0]
    assert (tree(reading).split()[-1], reading.set_aside) == ("pizza", ("don't",))
    assert "kebab" not in tree(reading)

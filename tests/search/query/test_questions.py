"""Questions about a place, and calls for help."""

import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.query.emergencies import Help, emergency_number, find_emergencies, help_needed
from search.query.questions import find_questions
from search.query.sentence import Sentence


@pytest.mark.parametrize(
    ("language", "text", "question", "rest"),
    [
        ("en", "when does Kiasma close", "hours", "Kiasma"),
        ("en", "Kiasma opening hours", "hours", "Kiasma"),
        ("en", "what's the phone number for Hotel Kämp", "phone", "Hotel Kämp"),
        ("en", "Hotel Kämp phone", "phone", "Hotel Kämp"),
        ("en", "address of Kiasma", "address", "Kiasma"),
        ("en", "Kiasma website", "website", "Kiasma"),
        ("en", "does Papu deliver", "fact", "Papu deliver"),
        ("fi", "mihin asti Ateneum on auki", "hours", "Ateneum"),
        ("fi", "Kinopalatsi liput", "prices", "Kinopalatsi"),
        ("sv", "hur kommer jag till Johanneskyrkan", "address", "Johanneskyrkan"),
        ("de", "wann macht Rewe zu", "hours", "Rewe"),
        ("de", "Telefonnummer vom Luisenhospital", "phone", "Luisenhospital"),
        ("da", "hvornår lukker Tivoli", "hours", "Tivoli"),
        ("fr", "à quelle heure ferme Carrefour", "hours", "Carrefour"),
        ("es", "¿a qué hora abre Caldea?", "hours", "Caldea"),
        ("it", "indirizzo dell'Hotel Contilia", "address", "Hotel Contilia"),
        ("nl", "hoe laat gaat Hema dicht", "hours", "Hema"),
    ],
)
def test_the_longest_question_leaves_the_place(language, text, question, rest):
    sentence = Sentence(text, (language, "en"))
    span = max(find_questions(sentence), key=lambda span: len(span.positions))
    left = set(range(len(sentence.words))) - set(span.positions)
    assert (span.meaning, sentence.excerpt(left)) == (question, rest)


@pytest.mark.parametrize("text", ["mobile phone repair", "website", "cafe close to me"])
def test_other_words_ask_nothing(text):
    assert list(find_questions(Sentence(text, ("en",)))) == []


@pytest.mark.parametrize(
    ("text", "service"),
    [
        ("I think I'm having a heart attack", "ambulance"),
        ("my dad has chest pains and can't breathe", "ambulance"),
        ("child swallowed a button battery", "ambulance"),
        ("a man collapsed in the museum", "ambulance"),
        ("dog bite, bleeding heavily", "ambulance"),
        ("ambulance please", "ambulance"),
        ("kova rintakipu", "ambulance"),
        ("min pappa andas inte", "ambulance"),
        ("meine Frau ist bewusstlos", "ambulance"),
        ("jeg har ondt i brystet", "ambulance"),
        ("mon fils ne respire plus", "ambulance"),
        ("me duele mucho el pecho", "ambulance"),
        ("mio padre è svenuto", "ambulance"),
        ("mijn man heeft een hartaanval", "ambulance"),
        ("my kitchen is on fire", "fire"),
        ("fire!", "fire"),
        ("someone is breaking in", "police"),
        ("fire station", None),
        ("tell me if there is a fire station near", None),
        ("The Fire", None),
        ("Heart Attack Grill", None),
        ("bleeding heart tavern", None),
        ("stroke rehabilitation", None),
        ("emergency plumber", None),
        ("emergency dentist", None),
        ("ambulance station", None),
        ("car accident lawyer", None),
        ("my dog is choking", None),
        ("pizza au feu de bois", None),
    ],
)
def test_an_emergency_is_told_from_its_lookalikes(text, service):
    assert help_needed(Sentence(text, ("en",))) == service


@pytest.mark.parametrize(
    ("service", "country_code", "number"),
    [
        (Help.AMBULANCE, "FI", "112"),
        (Help.POLICE, "GB", "999"),
        (Help.FIRE, "US", "911"),
        (Help.AMBULANCE, "AU", "000"),
        (Help.AMBULANCE, "JP", "119"),
        (Help.POLICE, "JP", "110"),
        (Help.AMBULANCE, "ZZ", None),
    ],
)
def test_the_number_goes_by_country_and_service(service, country_code, number):
    assert emergency_number(service, country_code) == number


def test_phonenumbers_knows_each_number():
    unknown = set()
    for country_code in phonenumbers.SUPPORTED_REGIONS:
        for service in Help:
            number = emergency_number(service, country_code)
            if number and not phonenumbers.is_emergency_number(number, country_code):
                unknown.add((country_code, number))
    assert unknown == set()


WORDS = "when does is close phone number for the heart attack fire dog in pub ' ? 5".split()


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=8))
def test_spans_lie_within_the_sentence(words):
    sentence = Sentence(" ".join(words), ("en", "de"))
    for span in [*find_questions(sentence), *find_emergencies(sentence)]:
        assert list(span.positions) == sorted(set(span.positions))
        assert 0 <= span.positions[0] <= span.positions[-1] < len(sentence.words)

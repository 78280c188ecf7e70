"""Numbers with their units."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.query.amounts import find_amounts
from search.query.sentence import Sentence
from search.query.spans import Mark, MaxDistance, MaxPrice

# Each line has the words, with the amount in brackets, and what that means.
CASES = {
    "en": """cafe [within 5 minutes walk] = 5 min
        cafe [within a ten-minute walk] = 10 min
        [ten min walk] museum = 10 min
        park [5-10 mins away] = 10 min
        zoo [half an hour by bike] = 30 min
        fuel [in a 1 mile radius] = 1609 m
        sushi [a quarter mile or less] = 402 m
        pub [within half a mile] = 805 m
        pub [1/2 mile] = 805 m
        pub [within .5 miles] = 805 m
        pub [a mile and a half away] = 2414 m
        atm [<1.5km] = 1500 m
        atm [within 1,000 feet] = 305 m
        bar [not farther than two hundred and fifty metres] from the opera = 250 m
        lunch [under 12 euros] = 12 EUR
        lunch [under €12.50] = 12.5 EUR
        lunch [for around thirty quid] = 30 GBP
        parking [under 2 euros an hour] = 2 EUR hour
        hotel [less than $100 a night] = 100 None night
        dinner [twenty five bucks per person] = 25 None person
        dinner [over 50 euros] = WISH
        thai [table for six] = WISH
        hotel [for two adults] = WISH
        [2 hour] parking = WISH
        [50 m] pool = WISH
        [nearest] atm = NEAREST
        [cheapest] petrol = CHEAPEST""",
    "fi": """kahvila [viiden minuutin kävelymatkan päässä] = 5 min
        apteekki [500 metrin säteellä] = 500 m
        baari [alle puolen kilometrin päässä] = 500 m
        kauppa [alle kilometrin päässä] = 1000 m
        lounas [alle 15 eurolla] = 15 EUR
        lounas [alle 12,50e] = 12.5 EUR
        pizzeria [neljälle] = WISH""",
    "sv": """kafé [inom tio minuters promenad] = 10 min
        mack [inom en mil] = 10000 m
        lunch [under hundratjugo kronor] = 120 None
        [bord för fyra] = WISH""",
    "de": """Apotheke [im Umkreis von 500 Metern] = 500 m
        Bäcker [fünf Gehminuten entfernt] = 5 min
        Kiosk [höchstens fünfhundert Meter] = 500 m
        Parken [unter 2 Euro pro Stunde] = 2 EUR hour
        Essen [bis fünfundzwanzig Euro] = 25 EUR
        Pizzeria [für 6 Personen] = WISH""",
    "da": """bager [inden for 10 minutters gang] = 10 min
        frokost [under 100 kr] = 100 None""",
    "fr": """pharmacie [à moins de 300 mètres] = 300 m
        café [à un quart d'heure à pied] = 15 min
        parc [dans un rayon de 1 500 m] = 1500 m
        sushis [pour moins de 30 euros] = 30 EUR
        hôtel [le moins cher] = CHEAPEST""",
    "es": """supermercado [en un radio de seiscientos metros] = 600 m
        bar [a cinco minutos andando] = 5 min
        menú [por menos de veinticinco euros por persona] = 25 EUR person
        pizzería [para seis personas] = WISH""",
    "it": """farmacia [entro duecento metri] = 200 m
        bar [a 5 minuti a piedi] = 5 min
        parcheggio [sotto i 2 euro all'ora] = 2 EUR hour
        pizzeria [siamo in sei] = WISH""",
    "nl": """geldautomaat [op 3 minuten lopen] = 3 min
        bakker [binnen anderhalve kilometer] = 1500 m
        lunch [onder de 15 euro] = 15 EUR""",
}
ROWS = [
    (language, *line.strip().split(" = "))
    for language, lines in CASES.items()
    for line in lines.splitlines()
]


def amounts_in(text, language="en"):
    return list(find_amounts(Sentence(text, (language, "en"))))


def written(meaning):
    if isinstance(meaning, MaxPrice):
        return f"{meaning.amount:g} {meaning.currency} {meaning.per}".strip()
    if isinstance(meaning, Mark):
        return meaning.name
    if meaning.minutes:
        return f"{meaning.minutes:g} min"
    return f"{meaning.metres:.0f} m"


@pytest.mark.parametrize(("language", "marked", "meaning"), ROWS)
def test_an_amount_is_read(language, marked, meaning):
    text = marked.replace("[", "").replace("]", "")
    (span,) = amounts_in(text, language)
    said = Sentence(marked.partition("[")[2].partition("]")[0], ())
    assert tuple(Sentence(text, ()).words[at] for at in span.positions) == said.words
    assert written(span.meaning) == meaning


@pytest.mark.parametrize(
    "text",
    ["five guys", "7-eleven", "tram 4", "a pound shop", "royal mile", "for 5 star hotel", "a5 km2"],
)
def test_a_number_without_a_unit_is_left_alone(text):
    assert amounts_in(text) == []


@given(st.integers(10, 99_999), st.sampled_from(["{} m", "{}m", "{} metres", "{:,} meters"]))
def test_any_length_in_digits_is_read_exactly(metres, form):
    (span,) = amounts_in("cafe within " + form.format(metres))
    assert span.meaning == MaxDistance(metres)


WORDS = sorted({word for row in ROWS for word in row[1].replace("[", "").replace("]", "").split()})


@given(
    st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=8), st.sampled_from(list(CASES))
)
def test_amounts_never_overlap(words, language):
    positions = [at for span in amounts_in(" ".join(words), language) for at in span.positions]
    assert len(positions) == len(set(positions))

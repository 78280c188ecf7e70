"""Days, dates and hours in a query, and the times that they come to."""

# ruff: noqa: DTZ001, DTZ007

from datetime import date, datetime, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazetteer.locales import languages
from search.query.sentence import Sentence
from search.query.times import combined, find_times
from search.query.when import Bound, Part, When, written_time

WEDNESDAY = datetime(2026, 12, 9, 14, 0)
COUNTRIES = {"en": "GB", "sv": "SE", "da": "DK"}
# Each line has the words, with those of the time in brackets, and the time as the API writes it.
CASES = {
    "en": """cafe [open] = now
        pharmacy [open right now] = now
        [24/7] cafe = always
        gym [open 24 hours] = always
        lunch [today] = today
        live music [tonight] = today evening
        bakery [open tomorrow morning] = tomorrow morning
        museum [this weekend] = weekend
        museum [next weekend] = 2026-12-12
        pea soup [on thursday] = thursday
        barber [next wednesday] = 2026-12-16
        dentist [the day after tomorrow] = 2026-12-11
        shop [open on 24 December] = 2026-12-24
        shop [open December 24th] = 2026-12-24
        shop [open on the 3rd of January 2028] = 2028-01-03
        shop [open on 24/12] = 2026-12-24
        shop [open 2027-02-01 at 9am] = 2027-02-01 09:00
        pharmacy [open on new year's day] = 2027-01-01
        pharmacy [good friday] = 2027-03-26
        pub [open on a bank holiday] = 2026-12-25
        bar [open after midnight] = after 00:00
        bar [open until 2am on friday] = friday until 02:00
        cafe [open till 10] = until 22:00
        cafe [open before 7] = before 07:00
        cafe [open on sunday at 9:30] = sunday 09:30
        cafe [sunday 21:30] = sunday 21:30
        cafe [open tomorrow early] = tomorrow 07:00
        dinner [at 8 tomorrow evening] = tomorrow 20:00
        [tonight] dinner [at eight] = today 20:00
        cafe [at half past seven] = 07:30
        cafe [open between 6 and 8 pm] = 18:00-20:00
        bank [open 9-5] = 09:00-17:00
        pizza [open in an hour] = 2026-12-09 15:00
        club [saturday night at 2] = saturday night 02:00
        [open] pharmacy [on sun] = sunday""",
    "fi": """apteekki [auki huomenna aamulla] = tomorrow morning
        baari [auki keskiyön jälkeen] = after 00:00
        kauppa [auki 24.12]. = 2026-12-24
        kauppa [24. joulukuuta] = 2026-12-24
        [jouluaattona auki] oleva kauppa = 2026-12-24
        alko [juhannuksena] = 2027-06-25
        kahvila [auki klo 21.30] = 21:30
        kahvila [auki kymmeneen asti] = until 22:00
        kahvila [auki ennen klo 7] = before 07:00
        kahvila [huomenna puoli kahdeksalta] = tomorrow 07:30
        hernekeitto [torstaina] = thursday""",
    "sv": """apotek [öppet i morgon bitti] = tomorrow morning
        bar [öppen efter midnatt] = after 00:00
        affär [öppet på julafton] = 2026-12-24
        affär [öppet på nationaldagen] = 2027-06-06
        kafé [öppet till kl 22] = until 22:00
        frisör [den 3:e januari] = 2027-01-03""",
    "de": """Bäcker [morgen früh] = tomorrow morning
        Kneipe [heute Abend] = today evening
        Apotheke [am Tag der Deutschen Einheit] = 2027-10-03
        Supermarkt [am 24. Dezember geöffnet] = 2026-12-24
        Supermarkt [bis 22 Uhr geöffnet] = until 22:00
        Café [Sonntag um halb acht] = sunday 07:30
        Bar [nach Mitternacht] = after 00:00""",
    "da": """bager [åben i morgen tidlig] = tomorrow morning
        apotek [åbent juleaften] = 2026-12-24
        bar [åben efter kl. 23] = after 23:00
        museum [i weekenden] = weekend""",
    "fr": """pharmacie [ouverte demain matin] = tomorrow morning
        bar [ouvert après minuit] = after 00:00
        boulangerie [ouverte le 1er janvier] = 2027-01-01
        restaurant [ce soir à 20h30] = today 20:30
        café [ouvert jusqu'à 23h] = until 23:00
        coiffeur [mercredi prochain] = 2026-12-16
        pharmacie [24h/24] = always""",
    "es": """farmacia [abierta mañana por la mañana] = tomorrow morning
        bar [abierto después de medianoche] = after 00:00
        tienda [abierta el 24 de diciembre] = 2026-12-24
        cena [a las nueve y media de la noche] = 21:30
        súper [abierto en nochebuena] = 2026-12-24""",
    "it": """farmacia [aperta domani mattina] = tomorrow morning
        bar [aperto dopo mezzanotte] = after 00:00
        ristorante [aperto a ferragosto] = 2027-08-15
        pizzeria [stasera alle otto] = today 20:00
        museo [aperto il 25 aprile] = 2027-04-25""",
    "nl": """bakker [morgenochtend open] = tomorrow morning
        café [open na middernacht] = after 00:00
        supermarkt [open op koningsdag] = 2027-04-27
        supermarkt [open tot 22 uur] = until 22:00
        kapper [zaterdag om half tien] = saturday 09:30""",
}
ROWS = [
    (language, *line.strip().split(" = "))
    for language, lines in CASES.items()
    for line in lines.splitlines()
]


def sentence_in(language, text):
    country_code = COUNTRIES.get(language, language.upper())
    return Sentence(text, tuple(dict.fromkeys([language, "en"])), country_code)


def when_in(text, country_code="GB"):
    return combined(span.meaning for span in find_times(Sentence(text, ("en",), country_code)))


@pytest.mark.parametrize(("language", "marked", "written"), ROWS)
def test_a_time_is_read(language, marked, written):
    sentence = sentence_in(language, marked.replace("[", "").replace("]", ""))
    spans = sorted(find_times(sentence), key=lambda span: span.positions[0])
    said = [piece.partition("]")[0] for piece in marked.split("[")[1:]]
    assert [sentence.excerpt(span.positions) for span in spans] == said
    assert str(combined(span.meaning for span in spans).dated(WEDNESDAY)) == written


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "christmas market"),
        ("en", "sun lounger"),
        ("en", "night club"),
        ("en", "midnight sun hotel"),
        ("en", "hotel at 5 main street"),
        ("en", "lunch 9.50"),
        ("en", "cafe at 300 m"),
        ("en", "31 february"),
        ("de", "Straße des 17. Juni"),
        ("de", "Essen bis 15 Euro"),
        ("fr", "rue du 4 septembre"),
        ("fr", "café à 5 minutes"),
        ("it", "via 20 settembre"),
        ("es", "bar a dos cuadras"),
    ],
)
def test_other_words_are_no_time(language, text):
    assert list(find_times(sentence_in(language, text))) == []


@pytest.mark.parametrize(
    ("text", "country_code", "day"),
    [
        ("open on 3/4", "US", date(2027, 3, 4)),
        ("open on 3/4", "GB", date(2027, 4, 3)),
        ("open on thanksgiving", "US", date(2027, 11, 25)),
        ("open on thanksgiving", "CA", date(2027, 10, 11)),
        ("open on independence day", "FI", date(2027, 12, 6)),
        ("open at easter", "GR", date(2027, 5, 2)),
        ("open on 29 february", "GB", date(2028, 2, 29)),
    ],
)
def test_a_date_goes_by_the_country(text, country_code, day):
    assert when_in(text, country_code).dates(WEDNESDAY) == [day]


@pytest.mark.parametrize(
    ("text", "now", "spans"),
    [
        ("today", "9 14:00", "9 14:00-10 00:00"),
        ("tonight", "9 14:00", "9 20:00-10 05:00"),
        ("tonight", "9 22:30", "9 22:30-10 05:00"),
        ("tonight", "10 01:00", "10 01:00-10 05:00"),
        ("after midnight", "9 14:00", "10 00:00-10 05:00"),
        ("after midnight", "10 01:00", "10 01:00-10 05:00"),
        ("friday after midnight", "9 14:00", "12 00:00-12 05:00"),
        ("friday at midnight", "9 14:00", "12 00:00-12 00:01"),
        ("until 10 pm", "9 14:00", "9 21:59-9 22:00"),
        ("before 8", "9 14:00", "10 05:00-10 08:00"),
        ("at 7 am", "9 14:00", "10 07:00-10 07:01"),
        ("this weekend", "9 14:00", "12 05:00-13 00:00, 13 05:00-14 00:00"),
        ("this weekend", "13 14:00", "13 14:00-14 00:00"),
    ],
)
def test_when_a_place_must_be_open(text, now, spans):
    moment = datetime.strptime(f"2026-12-{now}", "%Y-%m-%d %H:%M")
    found = when_in(text).spans(moment)
    assert ", ".join(f"{a.day} {a:%H:%M}-{b.day} {b:%H:%M}" for a, b in found) == spans


def test_an_evening_out_begins_before_shops_count_as_open_late():
    start, end = when_in("tonight").window(WEDNESDAY)
    assert (start, end) == (datetime(2026, 12, 9, 17), datetime(2026, 12, 10, 5))


@pytest.mark.parametrize("key", ["times.phrases", "times.weak_phrases"])
def test_each_listed_phrase_means_a_time(key):
    assert [pair for pair in languages.pairs(key) if not written_time(pair[1])] == []


WHENS = st.builds(
    When,
    day=st.none() | st.integers(0, 6) | st.dates(date(2000, 1, 1), date(2999, 1, 1)),
    clock=st.builds(time, st.integers(0, 23), st.integers(0, 59)),
    part=st.none() | st.sampled_from(Part),
    bound=st.none() | st.sampled_from(Bound),
)


@given(WHENS)
def test_a_time_reads_back_as_it_is_written(when):
    assert written_time(str(when)) == when


WORDS = sorted({word for row in ROWS for word in row[1].replace("[", "").replace("]", "").split()})


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(WORDS) | st.text("0123456789:./-h", max_size=5), max_size=6),
    st.sampled_from(list(CASES)),
    st.datetimes(datetime(2026, 1, 1), datetime(2030, 1, 1)),
)
def test_any_time_that_is_read_can_be_searched_and_written(words, language, now):
    when = combined(span.meaning for span in find_times(sentence_in(language, " ".join(words))))
    if when:
        assert when.spans(now)
        assert all(start < end for start, end in [*when.spans(now), when.window(now)])
        assert written_time(str(when.dated(now)))

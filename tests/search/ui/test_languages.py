"""The same pages in each language."""

from datetime import time

import pytest
from django.conf import settings
from django.utils import translation

from search.formats.hours import time_label
from search.query.when import When
from tests.search.ui.reading import HERE, text_of, texts
from tests.support.places import JOENSUU, add_place, north_of

LANGUAGES = [code for code, _ in settings.LANGUAGES]


def speaking(language):
    return {"headers": {"Accept-Language": language}}


@pytest.mark.parametrize(
    ("language", "kind", "distance", "one", "two"),
    [
        ("en-GB", "Pharmacy", "1.5 km", "1 place", "2 places"),
        ("fi", "Apteekki", "1,5 km", "1 paikka", "2 paikkaa"),
        ("sv-FI", "Apotek", "1,5 km", "1 plats", "2 platser"),
        ("de-AT", "Apotheke", "1,5 km", "1 Ort", "2 Orte"),
        ("fr-CA", "Pharmacie", "1,5 km", "1 lieu", "2 lieux"),
    ],
)
def test_kinds_distances_and_plurals(page_at, language, kind, distance, one, two):
    for name, metres, count in (("Aamu", 1500, one), ("Ilta", 2500, two)):
        add_place(name, north_of(JOENSUU, metres), categories="amenity=pharmacy")
        page = page_at(f"/search?q={kind}&{HERE}", **speaking(language))
        assert count in map(text_of, page.iter("span", "summary"))
    assert page.get("lang") == language[:2]
    assert texts(page, "kind")[0] == kind
    assert texts(page, "distance")[0].endswith(distance)


@pytest.mark.parametrize(
    ("language", "label"),
    [
        ("en", "Sunday 9:30\N{NO-BREAK SPACE}p.m."),
        ("sv", "Söndag 21:30"),
        ("de", "Sonntag 21:30"),
        ("fr", "Dimanche 21:30"),
    ],
)
def test_only_english_has_a_twelve_hour_clock(language, label):
    with translation.override(language):
        assert time_label(When(day=6, clock=time(21, 30)), "US") == label


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_one_tap_search_is_understood_as_a_kind(client, page_at, language):
    buttons = page_at("/", **speaking(language)).find_class("needs")[0]
    assert len(buttons)
    for words in map(text_of, buttons):
        reply = client.get("/api/v1/search", {"q": words, "near": "Joensuu"}, **speaking(language))
        understood = reply.json()["understood"]
        assert (bool(understood["kinds"]), understood["words"]) == (True, []), words


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_menu_offers_the_other_languages(page_at, language):
    (menu,) = page_at("/", **speaking(language)).find_class("languages")
    assert sorted([language, *menu.xpath(".//a/@lang")]) == sorted(LANGUAGES)

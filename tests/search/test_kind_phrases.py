"""Phrases that find a kind with no word left out."""

import pytest

from search.pipeline import search
from search.request import Parameters, make_request
from tests.support.maps import load_places
from tests.support.places import JOENSUU

PHRASES = {
    "shop=kitchen": "en:kitchen store, en:kitchen shop, de:Küchenladen, fr:magasin de cuisines",
    "shop=hunting": "en:hunting store",
    "shop=sewing": "en:sewing store",
    "shop=pastry": "de:Kuchen",
    "amenity=sanitary_dump_station": """de:Entsorgungsstation Wohnmobil, de:Wohnmobil Entsorgung,
        en:motorhome dump station, fr:vidange camping-car, it:scarico camper, sv:latrintömning""",
    "cuisine=mexican": """es:cocina mexicana, it:cucina messicana, fr:cuisine mexicaine,
        de:mexikanische Küche, nl:Mexicaanse keuken, sv:mexikanskt kök, da:mexicansk køkken,
        fi:meksikolainen keittiö, en:Mexican cuisine, en:Mexican cooking""",
    "cuisine=thai": "nl:Thaise keuken, es:cocina tailandesa",
}


@pytest.mark.django_db
def test_each_phrase_finds_its_nameless_place(tmp_path):
    places = [(10, "amenity=restaurant"), (20, "shop=kiosk")]
    for at, tag in enumerate(PHRASES, 1):
        places.append((100 * at, f"amenity=restaurant | {tag}" if "cuisine" in tag else tag))
    load_places(tmp_path, *places)
    for tag, phrases in PHRASES.items():
        for phrase in phrases.split(","):
            language, words = phrase.strip().split(":")
            given = Parameters(q=words, lat=JOENSUU.lat, lon=JOENSUU.lon)
            answer = search(make_request(given, spoken=language))
            assert tag in answer.results[0].place.categories, words
            assert not (answer.reading.dropped or answer.reading.set_aside), words

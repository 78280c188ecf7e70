"""Searches in other languages and scripts, with emoji and with typos, through the API."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.terms import words
from gazetteer.geometry import Point
from search.models import Listing
from search.places.identity.keys import address_code, digest
from search.places.reindexing import derive_terms_again
from search.query.emoji import spell_out_emoji
from search.query.languages import understood_language
from search.query.parser import parse_query
from search.query.reference import preset_languages
from search.query.spacing import space_words
from search.query.terms import name_groups
from tests.support.maps import load_places
from tests.support.places import JOENSUU

BELGRADE, TOKYO = Point(44.8125, 20.4612), Point(35.6895, 139.6917)
PLACES = (
    (100, "name=Kyy | amenity=pharmacy"),
    (150, "name=Muki | amenity=cafe"),
    (200, "name=Verkko | amenity=cafe | internet_access=wlan"),
    (250, "name=Riisi | amenity=restaurant | cuisine=sushi;japanese"),
    (300, "name=Pöytä | amenity=restaurant | cuisine=italian | diet:vegan=yes"),
    (350, "name=Limppu | shop=bakery"),
    (400, "name=Bensa | amenity=fuel"),
    (450, "name=Kupla | shop=laundry"),
    (500, "name=新宿ひまわり食堂 | amenity=restaurant"),
    (550, "name=東京風車博物館 | tourism=museum"),
    (600, "name=달빛커피 | amenity=cafe"),
    (650, "name=明德國際書局 | shop=books"),
    (700, "name=ร้านดอกแก้วสยาม | shop=florist"),
    (750, "name=Пекара Сунцокрет | shop=bakery"),
    (800, "name=Ταβέρνα Γλάρος | amenity=restaurant"),
    (850, "name=Жёлтый ключ | shop=hardware"),
    (900, "name=Μπακάλικο Χαρά | shop=deli"),
    (950, "name=Hoshizora | tourism=hotel"),
    (1000, "name=Marlowe Brothers Emporium | shop=gift"),
    (1050, "name=Unicorn | amenity=pub"),
    (1200, "name=Starbucks | amenity=cafe"),
    (1250, "name=Parantola | amenity=hospital"),
    (1300, "name=Oliivi | amenity=restaurant | cuisine=greek"),
    (1350, "name=Tohtori | amenity=doctors"),
    (1400, "name=Allas Lido | leisure=swimming_pool"),
    (1450, "name=Kori | shop=supermarket"),
    (1500, "name=Rossmann | shop=chemist"),
    (1100, "name=Зелена Гора | shop=clothes"),
)
SEARCHES = {
    "own language": """apteka pl Kyy, farmácia pt Kyy, аптека ru Kyy, eczane tr Kyy, lékárna cs Kyy,
        apteek et Kyy, gyógyszertár hu Kyy, farmacie ro Kyy, apotek nb-NO Kyy, 药店 zh-CN Kyy,
        藥局 zh-TW Kyy, صيدلية ar Kyy, दवा की दुकान hi Kyy, ร้านขายยา th Kyy, ljekarna hr Kyy,
        בית מרקחת he Kyy, pekáreň sk Limppu, bakarí is Limppu""",
    "another language": """薬局 en Kyy, 약국 en Kyy, апотека en Kyy, φαρμακείο en Kyy,
        piekarnia fi Limppu, ближайшая заправка de Bensa, पेट्रोल पंप en Bensa""",
    "cuisines and facts": """японский ресторан ru Riisi, restauracja włoska pl Pöytä,
        кафе с вайфаем ru Verkko, веганский ресторан ru Pöytä, restoran Jepang id Riisi,
        restaurant japonez ro Riisi""",
    "inflected": """где найти аптеку ru Kyy, szukam piekarni pl Limppu, аптеки uk Kyy,
        φαρμακεία el Kyy, الصيدلية ar Kyy, اقرب محطه بنزين ar Bensa""",
    "unspaced": """近くの薬局 ja Kyy, 一番近いパン屋はどこですか ja Limppu,
        附近有没有加油站 zh Bensa,
        가까운약국 ko Kyy, ร้านขายยาใกล้ฉัน th Kyy, 近くのカフェ en Muki""",
    "part of a name": """ひまわり ja 新宿ひまわり食堂, ヒマワリ en 新宿ひまわり食堂,
        風車博物館 ja 東京風車博物館, 달빛 ko 달빛커피, 明德国际 zh 明德國際書局,
        ดอกแก้ว th ร้านดอกแก้วสยาม""",
    "chains and grammar": """星巴克 zh Starbucks, Старбакс ru Starbucks, кафе не Muki ru Verkko,
        Muki以外のカフェ ja Verkko, nemocnice cs Parantola, греческий ресторан ru Oliivi""",
    "emoji": """🇬🇷 en Oliivi, 🧑‍⚕️ en Tohtori,
        💊 fr Kyy, ☕️ en Muki, 🍣 near me en Riisi, ☕📶 en Verkko, ⛽⛽ de Bensa,
        bakery 😍 en Limppu, 🦄 en Unicorn""",
    "typos": """farmasy en Kyy, londromatt en Kupla, Bekerei de Limppu, apteeki fi Kyy,
        italain resturant en Pöytä, japaneserestarant en Riisi, hoshisorra en Hoshizora,
        пекарна ru Limppu, resturang sv Riisi, ruokakaupa fi Kori, lidl en Kori,
        farmassi fr Kyy, petrlstaiton en Bensa""",
}

pytestmark = pytest.mark.django_db


@pytest.fixture
def names(client):
    def names(q, language="en", at=JOENSUU):
        given = {"q": q, "lat": at.lat, "lon": at.lon}
        reply = client.get("/api/v1/search", given, headers={"Accept-Language": language})
        return [feature["properties"]["name"] for feature in reply.json()["features"]]

    return names


@pytest.mark.parametrize("group", SEARCHES)
def test_the_right_place_comes_first(names, tmp_path, group):
    load_places(tmp_path, *PLACES)
    wrong = {}
    for search in SEARCHES[group].split(","):
        q, language, right = search.strip().rsplit(" ", 2)
        found = names(q, language)
        if found[:1] != [right]:
            wrong[q] = found[:3]
    assert wrong == {}


def test_a_name_is_found_in_another_script_and_with_typos(names, tmp_path):
    load_places(tmp_path, *PLACES)
    right = {
        "suncokret": "Пекара Сунцокрет",
        "pekara suntsokret": "Пекара Сунцокрет",
        "glaros": "Ταβέρνα Γλάρος",
        "zhyoltyj klyuch": "Жёлтый ключ",
        "Zheltiy Kliuch": "Жёлтый ключ",
        "bakaliko chara": "Μπακάλικο Χαρά",
        "mpakaliko hara": "Μπακάλικο Χαρά",
        "zelena hora": "Зелена Гора",
        "marlow brothers emporium": "Marlowe Brothers Emporium",
        "rossman": "Rossmann",
        "resteraunt": "Riisi",
        "ほしぞら": "Hoshizora",
        "marlow brothrs emporeum": "Marlowe Brothers Emporium",
        "marlowbrothersemporium": "Marlowe Brothers Emporium",
        "narlowebrothrsemporeum": "Marlowe Brothers Emporium",
        "marlowe bothers emporium": "Marlowe Brothers Emporium",
    }
    assert {q: next(iter(names(q)), None) for q in right} == right


def test_stored_places_gain_the_terms_by_reindexing(names, tmp_path):
    load_places(tmp_path, *PLACES)
    Listing.objects.update(head_terms="")
    derive_terms_again()
    assert names("glaros") + names("달빛") == ["Ταβέρνα Γλάρος", "달빛커피"]


@pytest.mark.parametrize(
    ("street", "typed"),
    [
        ("Липова", "Lipova 7"),
        ("Липова", "ul. Lipova 7"),
        ("Кнеза Милоша", "Kneza Miloša 7"),
        ("улица Жёлтых Клёнов", "Zhyoltykh Klyonov 7"),
        ("Щучья улица", "ulitsa Shchuchya 7"),
        ("Αγίου Χαραλάμπους", "Agiou Charalampous 7"),
    ],
)
def test_an_address_is_found_in_latin_letters(client, tmp_path, street, typed):
    load_places(tmp_path, (300, f"addr:street={street} | addr:housenumber=7"), origin=BELGRADE)
    given = {"q": typed, "lat": BELGRADE.lat, "lon": BELGRADE.lon}
    for route in ("search", "geocode"):
        first = client.get(f"/api/v1/{route}", given).json()["features"][0]
        lon, lat = first["geometry"]["coordinates"]
        assert BELGRADE.distance_to(Point(lat, lon)) == pytest.approx(300, abs=5)


def test_a_place_is_shown_by_its_name_in_the_users_language(client, names, tmp_path):
    load_places(
        tmp_path,
        (100, "name=月の家 | name:en=Moon House | name:ru=Дом Луны | amenity=cafe"),
        (300, "name:en=Harbour Beans | amenity=cafe"),
        (500, "name=Chez Lou | name:en=Lou's | name:zh-Hans=卢家 | amenity=cafe"),
        origin=TOKYO,
    )
    shown = {language: names("cafe", language, TOKYO) for language in ("en", "ru", "ja", "zh-CN")}
    assert shown == {
        "en": ["Moon House", "Harbour Beans", "Lou's"],
        "ru": ["Дом Луны", "Harbour Beans", "Chez Lou"],
        "ja": ["月の家", "Harbour Beans", "Chez Lou"],
        "zh-CN": ["Moon House", "Harbour Beans", "卢家"],
    }

    assert names("cafe", "", TOKYO) == ["月の家", "Harbour Beans", "Chez Lou"]

    place_id = Listing.objects.get(name="月の家").place_id
    page = client.get(f"/places/{place_id}", headers={"Accept-Language": "ru"}, follow=True).text
    assert "<h1>Дом Луны</h1>" in page
    assert "月の家" in page


def test_a_mistyped_kind_is_not_read_as_a_compound():
    assert [concept.typed for concept in parse_query("barbar", ("en",)).concepts] == ["barbar"]


@pytest.mark.parametrize("silent", ["ь", "ー"])
def test_a_silent_letter_gives_no_empty_term(silent):
    assert all(map(all, name_groups(silent, ("en",), unfinished=False)))


def test_over_thirty_languages_are_understood():
    assert len(preset_languages()) > 30
    assert understood_language(["tlh", "pt-BR", "en"]) == "pt"


def test_the_code_of_an_address_ignores_how_words_are_cut_for_searching():
    assert address_code(Listing(street="國ハロ", housenumber="7")) == digest("國ハロ", "7")


@given(st.text(alphabet="近くの薬局駅前カフェバーガー屋で약국은ร้านยา a7", max_size=30))
def test_spacing_only_adds_spaces(text):
    assert space_words(text).replace(" ", "") == text.replace(" ", "")


@given(st.text(alphabet="🍕😍🏳🌈\u200d\ufe0f♀🏽 ", max_size=8))
def test_a_word_beside_emoji_is_kept(emoji):
    assert "kamppi" in words(spell_out_emoji(f"{emoji} Kamppi"))

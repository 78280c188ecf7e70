import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.names import Clues, rank_names
from extractors.names.hosts import Host, abbreviates
from extractors.names.model import NameModel, shipped_model
from extractors.names.tagging import pattern_of
from extractors.names.text import MAX_NAME_CHARS, core_name_key, segments
from extractors.names.title_tag import analyse_title_tag
from extractors.names.titler import titler
from tests.extractors.layouts import extracted, page_of

NO_HOST = "http://127.0.0.1:8000/"


@pytest.mark.parametrize("url", [NO_HOST, "", "https://example.org/", "https://shop1.example/a"])
@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Contact – Leipomo Aamu", "Leipomo Aamu"),
        ("Pyöräpaja Ketju: repairs while you wait", "Pyöräpaja Ketju"),
        ("Etusivu | Kukkakauppa Vuokko", "Kukkakauppa Vuokko"),
        ("Välkommen till Bageri Solrosen", "Bageri Solrosen"),
        ("Öffnungszeiten :: Bäckerei Sonnenkorn", "Bäckerei Sonnenkorn"),
        ("Herzlich willkommen im Gasthaus Anker", "Gasthaus Anker"),
        ("Welcome to Alder & Oak!", "Alder & Oak"),
        ("Fresh bread every morning - Nora's Kitchen", "Nora's Kitchen"),
        ("Mero-Himal", "Mero-Himal"),
        ("Corner Cafe® - Contact Us", "Corner Cafe"),
        ("Пекарня Утро", "Пекарня Утро"),
        ("The Gallery", "The Gallery"),
    ],
)
def test_the_name_in_a_title(title, name, url):
    assert extracted("", title, url).name == name


@pytest.mark.parametrize(
    "body",
    [
        "<footer>© 2019-2026 Copper Kettle. All rights reserved. Site by Pixel Works</footer>",
        "<footer>Copper Kettle © 2026 | Privacy</footer>",
        "<footer>Copyright 2026<br>Copper Kettle</footer>",
        '<a href="/"><img src="logo.png" alt="Copper Kettle logo"></a>',
        "<footer>Copper Kettle<br>9 Ferry Road<br>Salem, OR 97302</footer>",
        "<p>Copper Kettle, 9 Ferry Road, Salem, OR 97302</p>",
        "<h1>Welcome to Copper Kettle</h1>",
        '<div itemscope itemtype="https://schema.org/CafeOrCoffeeShop">'
        '<meta itemprop="name" content="Copper Kettle"></div>',
    ],
)
def test_the_name_outside_the_title(body):
    assert extracted(f"<p>We pour forty teas.</p>{body}", "Home", NO_HOST).name == "Copper Kettle"


@pytest.mark.parametrize(
    ("host", "name"),
    [
        ("www.smakapakina.se", "Smaka på Kina"),
        ("leipomoaamu.wordpress.com", "Leipomo Aamu"),
        ("alder-and-oak.co.uk", "Alder & Oak"),
        ("xn--pyrpaja-7wa4n.fi", "Pyöräpaja"),
    ],
)
def test_the_host_picks_its_words_from_the_text(host, name):
    body = f"<p>Since 1990, {name} has been here. Ask for Mary Smith.</p>"
    assert extracted(body, "Home", f"https://{host}/").name == name


def test_the_host_alone_is_the_last_resort():
    assert extracted("", "Home", "https://www.copper-kettle.com/").name == "Copper Kettle"
    assert extracted("", "Home", NO_HOST).name is None


def test_loosely_written_markup():
    item = {
        "@type": "Bakery",
        "name": {"name": "Leipomo Aamu"},
        "address": ["Tikkakuja 7, 80100 Joensuu"],
    }
    found = extracted("", head=f'<script type="application/ld+json">{json.dumps(item)}</script>')
    assert found.name == "Leipomo Aamu"
    assert [(s.name, s.address.street) for s in found.services] == [("Leipomo Aamu", "Tikkakuja")]


def test_the_owners_own_spelling_is_kept():
    body = "<h1>COPPER KETTLE</h1><footer>© Copper Kettle, Inc.</footer>"
    assert extracted(body, "Copper Kettle", "https://copperkettle.com/").name == "Copper Kettle"


def test_other_pages_name_a_doubtful_page_but_not_a_sure_one():
    others = ["Copper Kettle"]
    assert extracted("", "Our teas", NO_HOST, site_names=others).name == "Copper Kettle"
    body = "<h1>Tin Pot</h1><footer>© Tin Pot</footer>"
    assert extracted(body, "Tin Pot", NO_HOST, site_names=others).name == "Tin Pot"


def test_the_title_tag_analyser_weighs_url_and_headings():
    title = "Green tea | Copper Kettle | Salem"
    by_host = page_of("<h1>Green tea</h1>", title, "https://copperkettle.com/")
    assert analyse_title_tag(by_host)[0].value == "Copper Kettle"
    assert analyse_title_tag(page_of("<h2>Salem</h2>", title, NO_HOST))[0].value == "Salem"


def test_titler_finds_a_name_inside_sentences():
    body = "<p>At Copper Kettle we pour tea.</p><p>Visit Copper Kettle in Salem today.</p>"
    page = page_of(body, "Tea from Copper Kettle since 1990", "https://ckettle.com/")
    assert titler(page, shipped_model())[0].value == "Copper Kettle"


def test_titler_keeps_only_known_patterns():
    assert pattern_of("The Happy Bed & Breakfast".split()) == "DAN&N"
    page = page_of("<p>Happy Bed Shop</p>", "Happy Bed Shop")
    assert [c.value for c in titler(page, NameModel(frozenset({"AN"}), {}, {}))] == ["Happy Bed"]


def test_words_outside_the_lexicon_are_nouns_numbers_or_signs():
    assert pattern_of("Pyöräpaja 24,5 → 3M Oy".split()) == "N9xNN"


def test_nltk_is_not_loaded_until_a_name_is_tagged():
    code = "import sys, extractors.extract; sys.exit('nltk' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_names_are_explained():
    best = extracted("<footer>© Tin Pot</footer>", "Tin Pot", explain=True).explanation["name"][0]
    assert best.value == "Tin Pot"
    assert any(reason.startswith("copyright line") for reason in best.reasons)


def test_spellings_of_one_name_share_a_key():
    assert core_name_key("The Cat & Fiddle Ltd.") == core_name_key("cat and fiddle")
    assert core_name_key("Smaka på Kina AB") == "smakapakina"


def test_hosts():
    assert Host.parse("shop.acme-tools.co.uk:8080").label == "acme-tools"
    assert Host.parse("192.0.2.1").label == ""
    assert abbreviates("woodsins", "Woods Insurance")
    assert not abbreviates("woodsins", "Woods Plumbing")


def test_hyphens_inside_words_are_no_delimiters():
    assert segments("Coca-Cola - 24/7 | A: B") == ["Coca-Cola", "24/7", "A", "B"]


@given(st.text(), st.text(), st.text())
def test_any_text_gives_short_names_or_none(title, line, alt):
    page = page_of(f"<h1>{line}</h1>© {line}", title)
    for candidate in rank_names(page, Clues(logo_alt=alt, address_labels=[line])):
        assert 0 < len(candidate.value) <= MAX_NAME_CHARS

"""Released databases hold these values, so they must never change."""

import pytest

from search.models import Listing
from search.places.identity import address_code, digest
from search.query.names import whole_name_terms


def test_a_listings_key():
    assert digest("map", "node/1") == "adc771d37e7ce730"
    assert digest("https://forno.example/", "", "80100", "Töölö") == "5d2b6ea4c703cc0e"


@pytest.mark.parametrize(
    ("street", "number", "code"),
    [
        ("Tikkakuja", "7 B 15", "d6c46b3c0f487ed5"),
        ("North Main Street", "120", "44575bc615392f79"),
        ("N Main St", "120-124", "44575bc615392f79"),
        ("Rue de la Paix", "4 bis", "1de678cac630e255"),
        ("Via Roma", "1", "0d897f6d9362360b"),
        ("Calle Mayor", "3", "59fefd74be3a31be"),
        ("Boulevard St Michel", "12", "1c340b253d8cb53e"),
        ("West Avenue", "9", "d16d2bb4e99d30a8"),
        ("Jülicher Straße", "72a", "f31d08ac6a690daa"),
        ("Tikkakuja", "", ""),
    ],
)
def test_the_address_code_in_a_web_listings_key(street, number, code):
    assert address_code(Listing(street=street, housenumber=number)) == code


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("The 7th Seal & Co", ["_is_the7thsealco", "_is_7thsealco"]),
        ("Sankt Petri Straße", ["_is_sanktpetristrasse", "_is_stpetristr"]),
        ("Henry VIII Brothers", ["_is_henryviiibrothers", "_is_henry8bros"]),
        ("Café del Mar", ["_is_cafedelmar", "_is_cafemar"]),
    ],
)
def test_the_index_terms_of_a_name(name, terms):
    assert whole_name_terms(name) == terms

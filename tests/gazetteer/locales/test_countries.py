import re
from dataclasses import asdict

import pytest

from gazetteer.locales import languages
from gazetteer.locales.countries import CONVENTIONS, languages_of, with_leading_zeros
from gazetteer.lookup import Address
from gazetteer.names.countries import countries
from gazetteer.names.formatting import format_address

MEASURED = "AU CA DE DK FI FR GB SE US".split()


@pytest.mark.parametrize("code", CONVENTIONS)
def test_what_a_country_lacks(code):
    """`pytest -rP -k lacks` lists it. The other keys are for what only some countries have."""
    own = CONVENTIONS[code]
    has = {"names": own.names, "postcode": own.postcode, "a language": languages_of(code)}
    lacking = [name for name, value in has.items() if not value]
    print(f"{code} lacks {len(lacking)}:", ", ".join(lacking))
    if code in MEASURED:
        assert set(lacking) <= {"names"}


@pytest.mark.parametrize("code", CONVENTIONS)
def test_a_country_file_is_sound(code):
    own = CONVENTIONS[code]
    assert {code, own.postal_country or code} <= countries().keys()
    assert {*languages.listed(f"{own.languages}, {own.street_languages}")} <= {*languages.CODES}
    assert re.compile(own.postcode_first_part).groups == bool(own.postcode_first_part)
    defaults = asdict(type(own)())
    assert all(type(value) is type(defaults[key]) for key, value in asdict(own).items())


@pytest.mark.parametrize(
    ("code", "spoken"),
    [
        ("FI", ("fi", "sv")),
        ("AX", ("sv", "fi")),
        ("CH", ("de", "fr", "it")),
        ("MX", ("es",)),
        ("SN", ("fr",)),
        ("JP", ("ja",)),
        ("GE", ()),
        (None, ()),
    ],
)
def test_a_country_has_languages_with_or_without_a_file(code, spoken):
    assert languages_of(code) == spoken


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("FI", "Elm 5, 12345 Town"),
        ("US", "5 Elm, Town, ST 12345"),
        ("GB", "5 Elm, Town 12345"),
        ("SG", "5 Elm, Town 12345"),
        ("LV", "Elm 5, Town 12345"),
        ("CS", "Elm 5, 12345 Town"),
        (None, "Elm 5, 12345 Town"),
    ],
)
def test_an_address_is_written_in_its_country_s_order(code, line):
    assert format_address(Address("Elm", "5", "12345", "Town", "ST", code)) == line


@pytest.mark.parametrize(
    ("code", "saved", "whole"),
    [
        ("FI", "100", "00100"),
        ("US", "2134", "02134"),
        ("NO", "150", "0150"),
        ("SG", "18956", "018956"),
        ("DE", "52062", "52062"),
        ("DE", "520620", "520620"),
        ("NL", "1012", "1012"),
        (None, "100", "100"),
    ],
)
def test_a_postcode_gets_its_leading_zeros_back(code, saved, whole):
    assert with_leading_zeros(saved, code) == whole

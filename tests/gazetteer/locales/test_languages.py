import tomllib

import pytest

from gazetteer.locales import languages

SEARCHED_IN = "en fi sv de da fr es it nl".split()
ESSENTIAL = """text.stemmer text.stop_words address.number address.units
    address.boxes hours.days hours.open hours.closed hours.every_day dates.months dates.labels
    phones.labels links.contact links.directions links.hours names.page_words""".split()


def whole_file(language):
    return tomllib.loads((languages.FOLDER / f"{language}.toml").read_text(encoding="utf-8"))


def keys(language):
    """Goods, needs and the glossary are keyed by whatever the language has words for."""
    tables = whole_file(language).items()
    return {
        f"{name}.{key}": value
        for name, table in tables
        for key, value in table.items()
        if name not in ("goods", "needs", "glossary")
    }


@pytest.mark.parametrize("language", languages.CODES)
def test_what_a_language_lacks(language):
    """`pytest -rP -k lacks` lists it: the keys that English has words for."""
    own = keys(language)
    lacking = [key for key, value in keys("en").items() if value and key not in own]
    print(f"{language} lacks {len(lacking)}:", *lacking)
    if language in SEARCHED_IN:
        assert [key for key in ESSENTIAL if key not in own] == []


@pytest.mark.parametrize("language", languages.CODES)
def test_every_key_is_in_the_reference_with_the_same_type(language):
    reference = keys(languages.REFERENCE)
    own = keys(language).items()
    assert [key for key, value in own if type(reference.get(key)) is not type(value)] == []


@pytest.mark.parametrize("language", languages.CODES)
def test_a_table_read_alone_is_as_in_the_whole_file(language):
    whole = whole_file(language)
    assert {name: languages.table(language, name) for name in whole} == whole


@pytest.mark.parametrize(
    ("key", "length"), [("hours.days", 7), ("hours.until_days", 7), ("dates.months", 12)]
)
def test_days_and_months_are_all_there(key, length):
    assert {len(languages.phrases(key, code)) for code in languages.values(key)} == {length}


def test_words_come_folded_from_one_language_or_all():
    assert languages.words("hours.closed", "sv") == {"stangt", "stangd"}
    assert {"stangt", "suljettu"} < languages.words("hours.closed")
    assert languages.words("hours.closed", "../countries/fi") == set()


def test_a_misspelt_key_is_an_error():
    with pytest.raises(KeyError, match=r"hours\.clsoed"):
        languages.words("hours.clsoed")

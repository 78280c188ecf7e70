import pytest

from gazetteer.current import current_gazetteer
from gazetteer.names.endonyms import endonyms, own_name


@pytest.mark.parametrize(
    ("town", "words", "name"),
    [
        ("Vienna", "pizza", "Wien"),
        ("Oulu", "pizza", "Oulu"),
        ("Athens", "καφές", "Αθήνα"),
        ("Athens", "café", "Athens"),
    ],
)
def test_a_town_has_its_own_name_where_the_script_allows(town, words, name):
    assert own_name(current_gazetteer().towns(town)[0], words) == name


def test_each_renamed_town_is_in_the_list_of_towns():
    for country, names in endonyms().items():
        for name in names:
            towns = current_gazetteer().towns(name)
            assert (country, name) in {(town.country_code, town.name) for town in towns}

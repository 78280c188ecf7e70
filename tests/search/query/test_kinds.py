import pytest

from search.query.facts import all_facts, facts_tagged
from search.query.kinds import all_kinds, kinds_label
from search.query.languages import QUERY_LANGUAGES, search_words

OWN_KINDS = {name for name, kind in all_kinds().items() if not kind.is_preset}


@pytest.mark.parametrize("language", QUERY_LANGUAGES)
def test_a_language_names_every_kind_and_fact_and_no_other(language):
    assert search_words(language, "kinds").keys() == OWN_KINDS
    assert search_words(language, "facts").keys() == all_facts().keys()
    keys = [*search_words(language, "goods"), *search_words(language, "needs")]
    assert {name for key in keys for name in key.split()} - OWN_KINDS == set()


def test_kinds_and_facts_refer_only_to_known_ones():
    assert {name for kind in all_kinds().values() for name in kind.narrower} <= OWN_KINDS
    assert {name for fact in all_facts().values() for name in fact.alone} <= OWN_KINDS
    assert {name for fact in all_facts().values() for name in fact.implies} <= all_facts().keys()


@pytest.mark.parametrize(
    ("tags", "language", "label"),
    [
        ("amenity=pub", "en", "Pub"),
        ("amenity=bank atm=yes", "en", "Bank, cash machine"),
        ("leisure=pitch sport=tennis", "de", "Tennisplatz"),
        ("railway=station station=subway", "fi", "Metroasema"),
        ("shop=clothes clothes=women clothes=children", "en", "Clothes shop"),
        ("amenity=restaurant cuisine=cuban", "en", "Caribbean restaurant"),
        ("craft=beekeeper", "sv", "Biodlare"),
        ("leisure=heron_hide", "en", "Heron hide"),
    ],
)
def test_a_place_is_called_by_its_narrowest_kind(tags, language, label):
    assert kinds_label(tags, language) == label


def test_tags_affirm_and_deny_facts():
    tags = ["diet:vegan=only", "wheelchair=no", "outdoor_seating=garden", "fee=yes"]
    facts = {"vegan": "yes", "vegetarian": "yes", "terrace": "yes", "wheelchair": "no"}
    assert facts_tagged(tags) == facts

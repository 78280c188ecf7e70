"""What every source must do, and how little a new one needs."""

import pytest

from search.models import Authority, Listing
from search.sources.contract import Source
from search.sources.registry import SOURCES
from tests.support.places import JOENSUU
from tests.support.searching import answer_to


class PriceList(Source):
    name, credit, licence, authority = "prices", "A price list", "CC0", Authority.THIRD_PARTY

    def read(self, item):
        for name, price in item.items():
            yield Listing(key=name, name=name, point=JOENSUU, facts={"price": price})


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_a_source_says_whose_word_it_is(source):
    assert str(source.credit) and str(source.licence) and source.authority in Authority


@pytest.mark.django_db
def test_a_new_source_with_a_new_fact_is_searched_at_once():
    PriceList().store({"Forno": "12 €"})
    [result] = answer_to("forno").results
    assert (result.place.sources, result.place.facts) == (["prices"], {"price": "12 €"})

import pytest
from ddgs.engines import ENGINES
from ddgs.exceptions import TimeoutException

from search.providers import Question, ask
from search.providers.ddgs import BACKENDS, DdgsProvider
from search.runtime.deadline import Deadline


def search(country="SE", language="sv"):
    return ask(DdgsProvider(), Question("pizza", "Lund", country, language), Deadline(10))


@pytest.mark.parametrize(
    ("country", "language", "region"), [("SE", "sv", "se-sv"), ("GB", "en", "uk-en")]
)
def test_the_region_has_the_country_first(engines, country, language, region):
    search(country, language)
    [(query, options)] = engines.calls
    assert (query, options["region"]) == ("pizza Lund", region)


def test_the_library_has_our_backends():
    assert set(BACKENDS.split(",")) <= set(ENGINES["text"])


def test_no_results_may_be_a_block_so_it_is_a_problem_but_without_a_rest(engines):
    assert "may be blocking" in search().problem
    engines.results = [{"href": "https://pizza.example/"}]
    assert search().hits


def test_its_timeout_is_lateness(engines):
    engines.error = TimeoutException("timed out for pizza")
    assert search().problem == "It did not answer in time."

import pytest

from gazetteer.geometry import Point
from search.providers import Question, Reply, ask
from search.runtime.deadline import Deadline
from tests.support.searxng import json_reply

QUESTION = Question("pizza", "Joensuu", "FI", "fi", centre=Point(62.60118, 29.76316))


def search(brave, reply=None, question=QUESTION):
    if reply:
        brave.pages["/search"] = reply
    return ask(brave.provider, question, Deadline(10))


def error(code, status, headers=None):
    return json_reply({"type": "ErrorResponse", "error": {"code": code}}, status, headers)


def test_the_key_and_the_towns_centre_go_in_headers(brave):
    search(brave)
    [request] = brave.requests
    assert request.headers["X-Subscription-Token"] == "secret-key"
    assert (request.headers["X-Loc-Lat"], request.headers["X-Loc-Long"]) == ("62.60", "29.76")
    assert request.query["q"] == "pizza Joensuu"
    assert "secret-key" not in request.path


@pytest.mark.parametrize(
    ("country", "language", "sent"),
    [
        ("FI", "fi", ("FI", "fi")),
        ("EE", "et", ("ALL", "et")),
        ("NO", "no", ("NO", "nb")),
        ("JP", "ja", ("JP", "jp")),
        ("BR", "pt", ("BR", "pt-br")),
        ("FO", "fo", ("ALL", "en")),
    ],
)
def test_only_countries_and_languages_that_it_knows_are_sent(brave, country, language, sent):
    search(brave, question=Question("pizza", "Town", country, language))
    query = brave.requests[0].query
    assert (query["country"], query["search_lang"]) == sent


@pytest.mark.parametrize("words", ["a " * 90, "a" * 500])
def test_a_long_query_is_cut_but_keeps_the_town(brave, words):
    search(brave, question=Question(words, "Oulu", "FI", "fi"))
    query = brave.requests[0].query["q"]
    assert query.endswith(" Oulu")
    assert len(query) <= 400
    assert len(query.split()) <= 50


@pytest.mark.parametrize("reply", [{}, {"web": None}, {"web": {"results": []}}])
def test_nothing_found_is_no_problem(brave, reply):
    assert search(brave, json_reply(reply)) == Reply([])


def test_a_bad_key_is_named_and_rests_but_a_bad_parameter_does_not(brave):
    assert "query" in search(brave, error("VALIDATION", 422)).problem
    assert "MOPSI_BRAVE_KEY" in search(brave, error("SUBSCRIPTION_TOKEN_INVALID", 422)).problem
    assert "MOPSI_BRAVE_KEY" in search(brave).problem
    assert len(brave.requests) == 2


@pytest.mark.parametrize(
    ("limit", "remaining", "rests"),
    [
        ("1, 2000", "0, 5", range(21)),
        ("1, 0", "0, 0", range(21)),
        ("1, 9", "1, 0", range(800, 901)),
    ],
)
def test_it_rests_until_the_spent_quota_is_renewed(brave, limit, remaining, rests):
    headers = {"Limit": limit, "Remaining": remaining, "Reset": "20, 900"}
    search(brave, error("RATE_LIMITED", 429, {f"X-RateLimit-{k}": v for k, v in headers.items()}))
    assert int(search(brave).problem.split()[-2]) in rests

import time

import pytest

from search.providers import Hit, Question, Reply, ask, ddgs
from search.providers.ddgs import ENGINES, DdgsProvider
from search.runtime.deadline import Deadline

QUESTION = Question("pizza", "Lund", "SE", "sv")
SHOP = "https://forno.example/"


def search(question=QUESTION, seconds=20, **options):
    return ask(DdgsProvider(), question, Deadline(seconds), **options)


def shops(name, count):
    return [f"https://{name}-{number}.example/" for number in range(count)]


@pytest.mark.parametrize("name", ENGINES)
def test_each_engine_is_read_and_its_addresses_are_kept_as_written(engines, name):
    paths = ["Our%20Menu.html", "fish%26chips?a=1%2B1&b=c+d", "no%231", "50%25", "a%2Fb", "%E4"]
    engines[name].hits = hits = [Hit(SHOP + path, "Fish & chips", "Öppet <3") for path in paths]
    assert search() == Reply(hits)


def test_all_engines_are_asked_at_once_and_no_hit_is_cut(engines):
    for name, engine in engines.items():
        engine.hits, engine.delay = [*shops(name, 30), SHOP], 1
    assert len(search(seconds=4).hits) == 5 * 30 + 1


def test_hits_come_while_other_engines_hang_and_those_then_rest(engines, monkeypatch):
    monkeypatch.setattr(ddgs, "STRAGGLER_SECONDS", 1)
    engines.set_all(delay=60)
    engines["yahoo"].hits, engines["yahoo"].delay = shops("quick", 8), 0
    arrivals = []

    reply = search(on_hits=lambda hits: arrivals.append(time.monotonic()))

    assert (len(reply.hits), reply.problem) == (8, None)
    assert 0.4 < time.monotonic() - arrivals[0] < 10
    search()
    assert [len(engines[name].asked) for name in ("yahoo", "brave")] == [2, 1]


def test_without_hits_slow_engines_are_awaited_until_the_deadline(engines, monkeypatch):
    monkeypatch.setattr(ddgs, "STRAGGLER_SECONDS", 0)
    engines["mojeek"].hits, engines["mojeek"].delay = [SHOP], 0.7
    assert search().hits


@pytest.mark.parametrize(
    ("refusal", "reason"),
    [
        ({"status": 202}, "too many requests"),
        ({"status": 429}, "too many requests"),
        ({"status": 403}, "refused"),
        ({"status": 503}, "503"),
        ({"html": "<p>Please complete the CAPTCHA"}, "CAPTCHA"),
        ({"error": OSError("no route for pizza")}, "could not be reached"),
    ],
)
def test_an_engine_that_refuses_rests_alone(engines, refusal, reason):
    vars(engines["duckduckgo"]).update(refusal)
    assert reason in search().problem
    engines["brave"].hits = [SHOP]
    assert search() == Reply([Hit(SHOP, "", "")])
    assert [len(engines[name].asked) for name in ("duckduckgo", "brave")] == [1, 2]


def test_no_results_may_be_a_block_so_it_is_a_problem_but_without_a_rest(engines):
    engines.set_all(html="<script>let captcha</script><p>No results for captcha.")
    assert "may be blocking" in search().problem
    engines.set_all(html=None, hits=[SHOP])
    assert search().hits


@pytest.mark.parametrize(
    ("country", "language", "region"),
    [
        ("SE", "sv", "se-sv"),
        ("FI", "en", "fi-fi"),
        ("GB", "fi", "uk-en"),
        ("CH", "fr", "ch-fr"),
        ("CH", "en", "ch-de"),
        ("JP", "ja", "jp-jp"),
        ("SI", "en", "sl-sl"),
        ("SL", "en", "wt-wt"),
        ("KE", "en", "wt-wt"),
        ("", "en", "wt-wt"),
    ],
)
def test_duckduckgo_gets_a_region_that_it_lists(engines, country, language, region):
    search(Question("pizza", "Lund", country, language))
    [sent] = engines["duckduckgo"].asked
    assert (sent["q"], sent["l"]) == ("pizza Lund", region)


def test_it_can_be_called_for_all_its_hits_at_once(engines):
    engines.set_all(hits=[SHOP])
    assert DdgsProvider().search(QUESTION, Deadline(20)) == [Hit(SHOP, "", "")]

import time
from urllib.parse import quote, unquote

import pytest
from ddgs import DDGS
from ddgs.engines import ENGINES as REGISTRY
from hypothesis import given
from hypothesis import strategies as st

from search.providers import Hit, Question, Reply, ask, ddgs
from search.providers.ddgs import DdgsProvider
from search.providers.ddgs_links import restore_urls
from search.runtime.deadline import Deadline
from tests.support.engines import KNOWN_ENGINES

QUESTION = Question("pizza", "Lund", "SE", "sv")
SHOP = "https://forno.example/"


def search(question=QUESTION, seconds=20, **options):
    return ask(DdgsProvider(), question, Deadline(seconds), **options)


def shops(name, count):
    return [f"https://{name}-{number}.example/" for number in range(count)]


@pytest.mark.parametrize("name", KNOWN_ENGINES)
def test_each_engine_is_read_and_its_addresses_are_kept_as_written(engines, name):
    paths = ["Our%20Menu.html", "fish%26chips?a=1%2B1&b=c+d", "no%231", "50%25", "a%2Fb", "%E4"]
    engines[name].hits = hits = [Hit(SHOP + path, "Fish & chips", "Öppet <3") for path in paths]
    assert search() == Reply(hits)


@pytest.mark.parametrize("name", KNOWN_ENGINES)
def test_the_hits_are_those_that_the_library_itself_finds_on_the_page(engines, name):
    engines[name].hits = [Hit(url, "Forno &amp; Co", "<b>Pizza</b>") for url in shops(name, 9)]

    own = DDGS().text(QUESTION.query, backend=name, max_results=None)

    assert len(own) == 9
    assert search().hits == [Hit(each["href"], each["title"], each["body"]) for each in own]


@pytest.mark.parametrize("name", KNOWN_ENGINES)
def test_addresses_that_the_library_would_confuse_stay_apart(engines, name):
    paths = ["?p=shop&id=1", "?p=shop", "?p=shop&id=2", "a%20b", "a+b", "pää"]
    engines[name].hits = urls = [SHOP + path for path in paths]
    assert [hit.url for hit in search().hits] == urls


@given(st.text(), st.booleans())
def test_any_path_is_restored(path, is_wrapped):
    url = SHOP + quote(path)
    link = f"/redirect?to={quote(url, safe='')}&amp;id=1" if is_wrapped else url
    damaged = Hit(unquote(url).replace(" ", "+"), "", "")
    [restored] = restore_urls([damaged], f'<a href="{link}">'.encode())
    assert restored.url == url


@pytest.mark.parametrize("page", ["", " ", '{"results": []}', f'<a href="{quote(SHOP)}">'])
def test_an_address_that_is_not_among_the_links_is_kept(page):
    assert restore_urls([Hit(SHOP, "", "")], page.encode()) == [Hit(SHOP, "", "")]


def test_an_advertisement_is_no_hit(engines):
    engines["duckduckgo"].hits = ["https://duckduckgo.com/y.js?ad_domain=a.example&u3=b", SHOP]
    assert search() == Reply([Hit(SHOP, "", "")])


def test_an_engine_that_the_library_disables_is_not_asked(engines, monkeypatch):
    monkeypatch.delitem(REGISTRY["text"], "yahoo")
    assert "yahoo" not in search().problem
    assert engines["yahoo"].asked == []


def test_an_engine_that_the_library_adds_is_asked(engines, monkeypatch):
    monkeypatch.setitem(REGISTRY["text"], "newcomer", REGISTRY["text"]["yahoo"])
    assert "newcomer: It found nothing" in search().problem


def test_an_engine_whose_links_are_unusable_does_not_cut_the_others_short(engines, monkeypatch):
    monkeypatch.setattr(ddgs, "STRAGGLER_SECONDS", 0)
    engines["duckduckgo"].hits = ["/forno"]
    assert "duckduckgo: None of its results has a usable web address." in search().problem
    engines["yahoo"].hits, engines["yahoo"].delay = [SHOP], 0.8
    assert search() == Reply([Hit(SHOP, "", "")])


def test_all_engines_are_asked_at_once_and_no_hit_is_cut(engines):
    for name, engine in engines.items():
        engine.hits, engine.delay = [*shops(name, 30), SHOP], 1
    assert len(search(seconds=4).hits) == len(KNOWN_ENGINES) * 30 + 1


def test_hits_come_while_other_engines_hang_and_those_then_rest(engines, monkeypatch):
    monkeypatch.setattr(ddgs, "STRAGGLER_SECONDS", 1)
    engines.set_all(delay=60)
    engines["yahoo"].hits, engines["yahoo"].delay = shops("quick", 8), 0
    arrivals = []

    reply = search(on_hits=lambda hits: arrivals.append(time.monotonic()))

    assert (len(reply.hits), reply.problem) == (8, None)
    assert 0.4 < time.monotonic() - arrivals[0] < 10
    search()
    assert [len(engines[name].asked) for name in ("yahoo", "startpage")] == [2, 1]


def test_without_hits_slow_engines_are_awaited_until_the_deadline(engines, monkeypatch):
    monkeypatch.setattr(ddgs, "STRAGGLER_SECONDS", 0)
    engines["yahoo"].hits, engines["yahoo"].delay = [SHOP], 0.7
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
    engines["startpage"].hits = [SHOP]
    assert search() == Reply([Hit(SHOP, "", "")])
    assert [len(engines[name].asked) for name in ("duckduckgo", "startpage")] == [1, 2]


def test_a_wait_is_told_only_while_every_engine_rests(engines):
    engines["duckduckgo"].status = 429
    assert search().wait_seconds == 0
    engines.set_all(status=403)
    assert 0 < search().wait_seconds <= 60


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

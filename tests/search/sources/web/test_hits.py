"""What is made of the providers' hits, and what is said of the pages that cannot be read."""

import pytest

from search.answer import UnreadPage
from search.fetching import Failure
from search.models import Listing
from search.pipeline import search, stream
from search.providers import Hit, Question
from search.providers.searxng import SearxngProvider
from search.request import Parameters, make_request
from search.sources.web import live_search
from search.sources.web.hit_order import likeliest_first
from search.sources.web.refresh import refresh_due_pages
from tests.search.sources.web.test_asking_again import let_days_pass
from tests.support.engines import Engines
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to, names, names_for, request_for
from tests.support.sites import Reply
from tests.support.town import AT_400_M, shop_page

BREAD = "Our bakery has fresh rye bread every morning."
CHALLENGE = Reply("<title>One moment</title><script>prove()</script>", status=202)
SHAKSHUKA = "Shakshuka with feta, 12 €. Call 013 555 0100."


def hit(url, title="", snippet=""):
    return {"url": url, "title": title, "content": snippet}


def test_one_engines_pages_are_read_while_the_others_hang(
    engine, serve_site, settings, monkeypatch
):
    site = serve_site({"/Our%20Menu.html": shop_page("Aamu", BREAD, AT_400_M)})
    settings.MOPSI_PROVIDERS = ["ddgs"]
    monkeypatch.setattr("search.providers.ddgs.STRAGGLER_SECONDS", 60)
    with Engines(monkeypatch) as engines:
        engines.set_all(delay=60)
        engines["yahoo"].hits, engines["yahoo"].delay = [f"{site.url}/Our%20Menu.html"], 0
        answers = stream(request_for("bakery"))
        first = next(answer for answer in answers if answer.results)
        answers.close()
    assert (names(first), first.progress.finished) == (["Aamu"], False)


def test_the_town_goes_by_its_own_name(engine):
    answer_to("pizza", near="Munich")
    assert engine.queries == ["pizza München"]


def test_the_language_is_that_of_the_words(engine):
    answer_to("leipomo")
    assert engine.requests[0].query["language"] == "fi-FI"


@pytest.mark.parametrize("typed", ["Tikkakuja 7", "Tikkakuja 7, Joensuu", "62.6046, 29.7636"])
def test_an_address_or_a_position_is_told_to_no_provider(engine, typed):
    assert answer_to(typed).complete
    assert engine.queries == []


def test_answers_are_kept_apart_by_language(engine):
    for language in ("en", "fi", "en"):
        search(make_request(Parameters(q="zorblat", near="Joensuu"), language=language))
    assert [request.query["language"] for request in engine.requests] == ["en-FI", "fi-FI"]


def test_hits_that_promise_the_words_and_the_town_come_first():
    hits = [
        Hit("https://a.example/menu.pdf", "Bakery in Joensuu", ""),
        Hit("https://b.example/", "Ten holiday ideas", ""),
        Hit("https://c.example/", "Bakery Ilta", "Helsinki"),
        Hit("https://www.facebook.com/aamu", "Bakery Aamu", "Joensuu"),
        Hit("https://e.example/", "Bakery Aamu", "Tikkakuja 7, 80100 Joensuu"),
    ]
    assert likeliest_first(hits, Question("bakery", "Joensuu", "FI", "en")) == hits[::-1]


def test_of_too_many_hits_the_likeliest_are_read(engine, serve_site, monkeypatch):
    monkeypatch.setattr(live_search, "MAX_PAGES_PER_PROVIDER", 1)
    site = serve_site({"/aamu": shop_page("Aamu", BREAD, AT_400_M)})
    engine.results = [hit(f"{site.url}/a", "Holidays"), hit(f"{site.url}/aamu", "Bakery Aamu")]
    assert (names_for("bakery"), "/a" in site.paths) == (["Aamu"], False)


@pytest.mark.parametrize(
    ("page", "name"),
    [
        (Reply(f"<title>Home</title><p>{BREAD}<footer>{AT_400_M}</footer>"), "Leipomo Aamu"),
        (shop_page("Leipomo Ilta", BREAD, AT_400_M), "Leipomo Ilta"),
    ],
)
def test_a_title_names_only_a_page_that_does_not_name_itself(engine, serve_site, page, name):
    engine.results = [hit(serve_site({"/": page}).url + "/", "Leipomo Aamu | Joensuu")]
    assert names_for("bakery") == [name]
    let_days_pass(8)
    refresh_due_pages()
    assert names_for("bakery") == [name]


@pytest.mark.parametrize("reply", [CHALLENGE, Reply(status=500), Reply("%PDF-", "application/pdf")])
def test_a_known_place_is_found_by_the_snippet_of_its_unreadable_site(engine, serve_site, reply):
    site = serve_site({"/menu": reply})
    known = add_place("Kahvila Aamu", url=f"{site.url}/", categories="amenity=cafe")
    engine.results = [hit(f"{site.url}/menu", "Menu", SHAKSHUKA)]

    [result] = answer_to("shakshuka").results

    assert (result.place.id, result.place.name) == (known.place_id, "Kahvila Aamu")
    assert "Shakshuka with feta" in result.match.snippet
    assert not result.place.phone


@pytest.mark.parametrize("later", ["read", "gone", "a month"])
def test_a_snippet_gives_way_to_its_page_and_to_time(engine, serve_site, later):
    site = serve_site({"/menu": CHALLENGE})
    add_place("Kahvila Aamu", url=f"{site.url}/index.html")
    engine.results = [hit(f"{site.url}/menu", "Menu", SHAKSHUKA)]
    assert names_for("shakshuka") == ["Kahvila Aamu"]
    if later == "a month":
        let_days_pass(31)
        refresh_due_pages()
        engine.results = []
    else:
        site.pages["/menu"] = "<p>Porridge" if later == "read" else Reply(status=404)
    assert names_for("shakshuka") == []


def test_a_snippet_is_also_used_for_a_site_that_is_too_slow(
    engine, serve_site, settings, monkeypatch
):
    monkeypatch.setattr(live_search, "GRACE_SECONDS", 10)
    site, settings.MOPSI_DEADLINE = serve_site(delay=60), 1
    add_place("Kahvila Aamu", url=f"{site.url}/")
    engine.results = [hit(f"{site.url}/", "Menu", SHAKSHUKA)]
    assert names_for("shakshuka") == ["Kahvila Aamu"]


def test_a_snippet_is_no_ones_unless_the_page_is_one_places_own(engine, serve_site):
    own, stranger, chain, mall = (serve_site({"/": CHALLENGE}) for _ in range(4))
    add_place("Kahvila Aamu", url=f"{own.url}/")
    add_place("Ilta", north_of(JOENSUU, 500), url=f"{mall.url}/shops/ilta")
    for metres in (1000, 2000):
        add_place("Ketju", north_of(JOENSUU, metres), url=f"{chain.url}/")
    pages = [f"{own.url}/gone", *(f"{site.url}/" for site in (stranger, chain, mall))]
    engine.results = [hit(page, "Kahvila Aamu", SHAKSHUKA) for page in pages]
    assert names_for("shakshuka") == []


def test_texts_that_a_provider_forbids_storing_are_not_stored(engine, serve_site, monkeypatch):
    monkeypatch.setattr(SearxngProvider, "texts_may_be_stored", False)
    site = serve_site({"/": CHALLENGE})
    add_place("Kahvila Aamu", url=f"{site.url}/")
    engine.results = [hit(f"{site.url}/", "Menu", SHAKSHUKA)]
    answer_to("shakshuka")
    assert Listing.objects.count() == 1


def test_a_challenge_does_not_make_a_place_fade(engine, serve_site):
    site = serve_site({"/": shop_page("Aamu", BREAD, AT_400_M)})
    engine.results = [f"{site.url}/"]
    answer_to("bakery")
    site.pages["/"] = CHALLENGE
    assert not answer_to("rye bread").complete
    let_days_pass(8)
    refresh_due_pages()
    assert Listing.objects.get().missing_since is None


def test_the_answer_tells_some_unread_pages_from_all_and_names_their_sites(
    engine, serve_site, caplog
):
    good = serve_site({"/": shop_page("Aamu", BREAD, AT_400_M)})
    blocked, down = serve_site({"/bakery": CHALLENGE}), serve_site({"/bakery": Reply(status=500)})
    engine.results = [f"{blocked.url}/bakery", f"{down.url}/bakery"]
    unread = {
        UnreadPage(blocked.url.removeprefix("http://"), Failure.BLOCKED),
        UnreadPage(down.url.removeprefix("http://"), Failure.OTHER),
    }

    progress = answer_to("bakery").progress
    assert (set(progress.unread), progress.nothing_read) == (unread, True)

    engine.results.append(f"{good.url}/")
    for _asked_and_then_remembered in range(2):
        progress = answer_to("bakery").progress
        assert (set(progress.unread), progress.nothing_read) == (unread, False)
    assert "The site answered 500." in caplog.text
    assert not any(secret in caplog.text for secret in ("bakery", "127.0.0.1"))

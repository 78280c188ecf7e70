"""From a provider's hits to places."""

import time

from search.models import Listing
from search.sources.web import understanding
from tests.support.searching import answer_to, names, names_for
from tests.support.sites import Reply
from tests.support.town import AT_15_KM, AT_400_M, AT_900_M, IN_HELSINKI, shop_page

BREAD = "Our bakery has fresh rye bread every morning. Come in and order a cake."


def test_near_shops_are_found_by_the_deadline_though_one_site_never_answers(
    engine, serve_site, settings
):
    contact_link = '<a href="/menu">Menu</a> <a href="/y">Yhteystiedot</a>'
    sites = [
        serve_site({"/": shop_page("Leipomo Aamu", BREAD, AT_400_M)}),
        serve_site(
            {
                "/": shop_page("Leipomo Ilta", BREAD, extra=contact_link),
                "/y": Reply(f"<title>Yhteystiedot</title><p>{AT_900_M}"),
            }
        ),
        serve_site({"/": shop_page("Leipomo Etelä", BREAD, IN_HELSINKI)}),
        serve_site(delay=600),
    ]
    engine.results = [f"{site.url}/" for site in reversed(sites)]
    settings.MOPSI_DEADLINE = 3
    started = time.monotonic()

    answer = answer_to("bakery")

    assert time.monotonic() - started < 3.5
    assert names(answer) == ["Leipomo Aamu", "Leipomo Ilta"]
    assert [round(result.distance_m) for result in answer.results] == [400, 900]
    assert answer.results[1].match.url == f"{sites[1].url}/"
    assert not answer.complete
    assert [(p.source, p.message) for p in answer.problems] == [
        ("web", "1 of 4 pages did not answer in time.")
    ]


def test_the_engine_is_told_the_town_and_never_the_position(engine):
    answer_to("bakery", lat=62.60123, lon=29.76456)
    assert engine.queries == ["bakery Joensuu"]
    assert not any("62.6" in request.path + str(request.headers) for request in engine.requests)


def test_an_article_that_mentions_an_address_gives_no_place(engine, serve_site):
    history = "A bakery is an establishment that makes and sells food baked in an oven. " * 12
    article = f"""<title>Bakery - Encyclopedia</title><meta property="og:type" content="article">
        <article><h1>Bakery</h1><p>{history}<h2>History</h2><p>{history} The first one in the town
        stood at {AT_900_M}, until it burnt in 1921.<h2>References</h2><p>{history}</article>"""
    site = serve_site({"/wiki/Bakery": article, "/": shop_page("Leipomo Aamu", BREAD, AT_400_M)})
    engine.results = [f"{site.url}/wiki/Bakery", f"{site.url}/"]
    assert names_for("bakery") == ["Leipomo Aamu"]


def test_the_engines_order_does_not_beat_nearness(engine, serve_site):
    far = serve_site({"/": shop_page("Leipomo Korpi", BREAD, AT_15_KM)})
    near = serve_site({"/": shop_page("Leipomo Aamu", BREAD, AT_400_M)})
    engine.results = [f"{far.url}/", f"{near.url}/"]
    assert names_for("bakery") == ["Leipomo Aamu", "Leipomo Korpi"]


def test_each_entry_of_a_directory_is_judged_by_its_own_block(engine, serve_site):
    entries = [
        ("Forno", "Pizza from a wood oven.", AT_900_M),
        ("Ruusu", "Cut flowers and wreaths.", AT_400_M),
        ("Ketju", "Repairs of bicycles.", AT_15_KM),
    ]
    items = "".join(
        f'<li><h3><a href="https://{name.lower()}.example/">{name}</a></h3><p>{text}<p>{address}'
        for name, text, address in entries
    )
    guide = (
        f"<title>Pizza and more: the town guide</title><h1>Local businesses</h1><ul>{items}</ul>"
    )
    engine.results = [serve_site({"/": guide}).url + "/"]

    [result] = answer_to("pizza").results

    assert (result.place.name, result.match.url) == ("Forno", "https://forno.example/")
    assert "wood oven" in result.match.snippet
    assert "flowers" not in result.match.snippet


def test_each_branch_of_a_brand_is_found_by_what_the_brand_does(engine, serve_site):
    branches = f"<h2>Our shops</h2><div><p>Aamu Keskusta<br>{AT_400_M}</div>"
    branches += f"<div><p>Aamu Korpi<br>{AT_15_KM}</div>"
    engine.results = [serve_site({"/": shop_page("Aamu", BREAD, extra=branches)}).url + "/"]
    assert [round(result.distance_m) for result in answer_to("rye").results] == [400, 15_000]


def test_two_pages_of_one_shop_are_one_result_which_links_to_the_one_that_matched(
    engine, serve_site
):
    site = serve_site(
        {
            "/": shop_page("Leipomo Aamu", BREAD, AT_400_M),
            "/weddings": shop_page("Leipomo Aamu", "Wedding cakes to order.", AT_400_M),
        }
    )
    engine.results = [f"{site.url}/", f"{site.url}/weddings"]
    [result] = answer_to("wedding").results
    assert result.match.url == f"{site.url}/weddings"


def test_the_first_page_is_segmented_too_in_the_end(engine, serve_site):
    topics = ["rye bread loaves", "wedding cakes tiers", "coffee beans roasts"]
    sections = "".join(f"<h2>{topic}</h2><p>{f'{topic}. ' * 15}" for topic in topics)
    engine.results = [serve_site({"/": shop_page("Aamu", BREAD, AT_400_M, sections)}).url + "/"]

    answer_to("bakery")

    assert len(Listing.objects.get().passages.split("\n")) >= 3


def test_broken_pages_fail_nothing(engine, serve_site):
    marked_up = """<script type="application/ld+json">{"@type": "Bakery",
        "name": "Aamu\\u0000\\ud800", "image": "http://x.example/\\ud800"}</script>"""
    site = serve_site(
        {
            "/deep": "<div>" * 100_000,
            "/pdf": Reply(b"%PDF-1.4", "application/pdf"),
            "/empty": "",
            "/": shop_page("Aamu", BREAD + "\x00", AT_400_M, marked_up),
        }
    )
    engine.results = [site.url + path for path in ("/deep", "/pdf", "/empty", "/gone", "/")]
    answer = answer_to("bakery")
    assert (len(answer.results), answer.complete) == (1, True)


def test_the_sample_town_goes_through_the_same_pipeline(engine):
    answer = answer_to("pizza", near="Mopsiville")
    assert "Pizzeria" in names(answer)[0]
    assert (answer.complete, answer.notices, engine.queries) == (True, [], [])


def test_a_page_is_parsed_once_and_has_no_vote_for_its_own_name(engine, serve_site, monkeypatch):
    read, understand = [], understanding.understand

    def noting(task):
        read.append((task.document.url, task.site_names))
        return understand(task)

    monkeypatch.setattr(understanding, "understand", noting)
    home = shop_page("Leipomo Ilta", BREAD * 100, extra='<a href="/y">Yhteystiedot</a>')
    site = serve_site({"/": home, "/y": f"<title>Yhteystiedot</title><p>{AT_900_M}"})
    engine.results = [f"{site.url}/"]

    assert names_for("bakery") == ["Leipomo Ilta"]
    assert read == [(f"{site.url}/", ()), (f"{site.url}/y", ("Leipomo Ilta",))]


def test_a_hit_that_only_refreshes_to_another_page_is_followed(engine, serve_site):
    signpost = '<meta http-equiv="refresh" content="0; url=/fi">'
    site = serve_site({"/": signpost, "/fi": shop_page("Leipomo Aamu", BREAD, AT_400_M)})
    engine.results = [f"{site.url}/"]
    assert names_for("bakery") == ["Leipomo Aamu"]

import re
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
from lxml import html

from search.places.corrections import cancel_value
from search.places.visibility import place_by_id
from search.reader import presentation, site_search
from search.reader.links import STEPS_FROM_A_RESULT, reader_url, sign, signed_url, steps_granted
from search.reader.pages import read_url
from tests.extractors.reader.pages import PARAGRAPHS, headlines, menu, site_page, story
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.sites import Reply

pytestmark = pytest.mark.django_db


@pytest.fixture
def site(serve_site):
    return serve_site(
        {
            "/": site_page("<p>Welcome to our bakery."),
            "/menu": site_page(menu(), "Menu"),
            "/story": site_page(story('<p>We went <a href="/2019">vegan</a> for a year.'), "Story"),
            "/2019": site_page("<p>Our vegan year began in March.", "2019"),
        }
    )


def main_of(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    return html.fromstring(content.decode()).find(".//main")


def text_in(main):
    return " ".join(" ".join(main.xpath("//*[contains(@class, 'text')]//text()")).split())


def test_a_result_opens_with_its_card_menu_and_highlighted_query(client, site):
    main = main_of(client.get(reader_url(f"{site.url}/story", "the rye")))
    assert main.xpath(".//h1/text()") == ["How we bake"]
    assert "Tikkakuja 7, 80100 Joensuu" in main.xpath("dl/dd/text()")
    assert main.xpath("details//a/text()")[:2] == ["Home", "Our menu"]
    assert set(main.xpath(".//mark/text()")) == {"rye"}
    assert main.xpath(".//input[@name='filter']/@value") == ["the rye"]


def card_of(client, url, place):
    main = main_of(client.get(reader_url(url, place_id=place.key)))
    cards = [" ".join(" ".join(card.itertext()).split()) for card in main.find_class("contact")]
    return cards, main


def test_the_card_is_that_of_the_place_that_was_opened(client, serve_site):
    footer = """<footer><p>Head office: Tikkakuja 7, 80100 Joensuu<p>Tel. 013 137 017
    <p>Sepänkuja 3, 70100 Kuopio<p>Tel. 017 262 1234<p>Open Mon-Fri 8-15</footer>"""
    url = serve_site({"/": site_page(story(), footer=footer)}).url + "/"
    listed = add_place("Aamu Kuopio", url=url, street="Sepänkuja", housenumber="3", city="Kuopio")
    cards, main = card_of(client, url, listed)
    assert cards == [
        "Aamu Kuopio Address Sepänkuja 3, Kuopio Phone +358 17 2621234 Hours Mon–Fri 8:00–15:00"
    ]
    assert "Head office: Tikkakuja 7, 80100 Joensuu Tel. 013 137 017" in text_in(main)
    assert all(listed.key in link for link in main.xpath("nav/a[not(@class)]/@href"))

    cancel_value(place_by_id(listed.key), "phone", "+358172621234")
    assert "Phone" not in card_of(client, url, listed)[0][0]

    hours = "Mo-Fr 09:00-17:00; We off; Sa 20:00-02:00; PH off"
    elsewhere = {"street": "Torikatu", "housenumber": "1", "point": north_of(JOENSUU, 900)}
    unlisted = add_place("Aamu Tori", url=url, opening_hours=hours, **elsewhere)
    [card], main = card_of(client, url, unlisted)
    assert card.startswith("Aamu Tori Address Torikatu 1, Joensuu Hours Mon–Tue 9:00–17:00 Wed")
    assert card.endswith("Sat 20:00–2:00 Public holidays Closed")
    assert "Tel. 017 262 1234 Open Mon-Fri 8-15" in text_in(main)

    only_in_town = {"street": "", "housenumber": "", "postcode": ""}
    vague = add_place("Yö", north_of(JOENSUU, 3000), url=url, **only_in_town)
    assert card_of(client, url, vague)[0] == []

    stranger = add_place("Ilta", north_of(JOENSUU, 400), url="https://ilta.example/")
    assert "Ilta" not in " ".join(card_of(client, url, stranger)[0])


def test_links_stay_in_the_reader_and_carry_the_query(client, site):
    main = main_of(client.get(reader_url(f"{site.url}/story", "march")))
    (link,) = main.xpath("div//a/@href")
    assert main_of(client.get(link)).xpath(".//mark/text()") == ["March"]


def test_nothing_of_the_foreign_page_runs_or_loads(client, serve_site):
    attack = """<script>alert(1)</script><form action="/pay"><input name="card"></form>
    <p onclick="alert(1)" style="color:red">Look: <img src="/loaf.jpg" onerror="alert(1)"> it's
    {{ 7|add:7 }} &lt;script&gt;<link rel="stylesheet" href="/a.css"></p>"""
    site = serve_site({"/": site_page(story(attack), "&lt;script&gt;alert(1)&lt;/script&gt;")})
    for view in ("", "&view=page", "&filter=look", "&filter=look&view=site"):
        response = client.get(reader_url(f"{site.url}/", '"><link>') + view)
        main = main_of(response)
        assert not main.xpath(".//script | .//link | .//@onclick | .//@onerror | .//@style")
        assert main.xpath(".//form/@action") == ["/read"]
        assert [src.split("/")[1] for src in main.xpath(".//img/@src")] == ["thumbnails"]
        assert "{{ 7|add:7 }} <script>" in text_in(main)
        assert response["Content-Security-Policy"].startswith("default-src 'none'")
        assert response["Referrer-Policy"] == "no-referrer"


def test_an_address_that_mopsi_did_not_issue_is_not_fetched(client, site):
    for signature in ("", "15.AAAA", sign(f"{site.url}/story", 15), "٣.é"):
        response = client.get("/read", {"url": f"{site.url}/menu", "sig": signature})
        assert response.status_code == 403
    assert site.requests == []


def test_a_signature_cannot_be_given_more_steps():
    signature = sign("https://aamu.example/", 1)
    assert steps_granted("https://aamu.example/", signature) == 1
    assert steps_granted("https://aamu.example/", f"9{signature}") is None


def test_any_address_opens_for_a_user_or_by_the_operators_setting(
    client, admin_client, site, settings
):
    assert admin_client.get("/read", {"url": site.url}).status_code == 200
    settings.MOPSI_OPEN_READER = True
    assert client.get("/read", {"url": site.url}).status_code == 200


def test_a_chain_of_links_changes_site_only_once(client, serve_site):
    def linking_to(url):
        return serve_site({"/": story(f'<p>Read what <a href="{url}">our friends</a> say.')})

    second = linking_to("https://third.example/")
    first = linking_to(f"{second.url}/")
    (onward,) = main_of(client.get(reader_url(f"{first.url}/"))).xpath("div//a/@href")
    assert onward.startswith("/read?")
    assert main_of(client.get(onward)).xpath("div//a/@href") == ["https://third.example/"]


def test_a_redirect_to_another_site_uses_up_steps_too(client, site, serve_site):
    old = serve_site({"/": Reply(status=302, headers={"Location": f"{site.url}/story"})})
    (link,) = main_of(client.get(reader_url(f"{old.url}/"))).xpath("div//a/@href")
    signature = parse_qs(urlsplit(link).query)["sig"][0]
    assert steps_granted(f"{site.url}/2019", signature) < STEPS_FROM_A_RESULT / 2


@pytest.mark.parametrize(
    ("pages", "status", "message"),
    [
        ({"/a": Reply(b"%PDF-1.7", "application/pdf")}, 200, "PDF"),
        ({"/robots.txt": Reply("User-agent: *\nDisallow: /", "text/plain")}, 200, "robots.txt"),
        ({"/a": '<div id="app"></div><script></script>'}, 200, "without JavaScript"),
        ({"/a": "<p>" + "x" * 5_000_001}, 200, "too large"),
        ({"/a": "<div>" * 5000 + "deep"}, 200, "too deeply"),
        ({}, 404, "no longer"),
        ({"/a": Reply(status=500)}, 502, "could not be reached"),
    ],
)
def test_an_unreadable_page_gets_a_message_and_a_link(client, serve_site, pages, status, message):
    url = f"{serve_site(pages).url}/a"
    response = client.get(reader_url(url))
    assert response.status_code == status
    assert message in main_of(response).text_content()
    assert main_of(response).xpath(".//a/@href") == [url]


def test_a_signature_does_not_lift_the_address_guard(client, site, settings):
    settings.MOPSI_ALLOW_NETWORKS = []
    assert client.get(reader_url(site.url)).status_code in (403, 503)
    assert site.requests == []


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("", "url"),
        ("url=javascript:alert(1)", "url"),
        ("url=https://aamu.example/&tolerance=-1", "tolerance"),
        ("url=https://aamu.example/&view=x", "view"),
        ("url=https://aamu.example/&filter=%00", "filter"),
    ],
)
def test_a_bad_parameter_is_named(client, query, name):
    response = client.get(f"/read?{query}")
    assert response.status_code == 400
    assert main_of(response).findtext(".//p").startswith(f"{name}: ")


def test_reading_is_rate_limited(client, site, settings):
    settings.MOPSI_RATE_LIMIT = 1
    responses = [client.get(reader_url(site.url)) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert int(responses[-1]["Retry-After"]) > 0


def test_more_brings_the_prices(client, site):
    main = main_of(client.get(reader_url(f"{site.url}/menu") + "&filter=burger"))
    assert text_in(main) == "Vegan burger"
    (more,) = main.xpath(".//a[text()='More']/@href")
    assert text_in(main_of(client.get(more))) == "Vegan burger 13,50 €"


def test_a_frameset_behind_a_refresh_is_read_in_place(client, serve_site):
    other = serve_site({"/": "<p>Another site's vegan offer"})
    site = serve_site(
        {
            "/": '<meta http-equiv="refresh" content="0; URL=frames">',
            "/frames": '<frameset><frame src="top"><frame src="/frames"><frame src="gone">',
            "/top": f'<iframe src="menu"></iframe><iframe src="{other.url}/"></iframe>',
            "/menu": menu() + '<iframe src="top"></iframe>',
        }
    )
    assert "Beef stew 16,00 €" in text_in(main_of(client.get(reader_url(site.url))))
    assert text_in(main_of(client.get(reader_url(site.url) + "&filter=stew"))) == "Beef stew"
    assert other.requests == []


def test_the_page_read_before_reveals_the_navigation(serve_site):
    links = '<div><p><a href="/w">Weather</a><p><a href="/l">Letters</a></div>'
    site = serve_site({"/": links + headlines("sport"), "/story": links + story()})
    assert "Weather" in read_url(f"{site.url}/")["text"]
    assert "Weather" in read_url(f"{site.url}/")["text"]
    assert PARAGRAPHS[0] in read_url(f"{site.url}/story")["text"]
    assert "Weather" not in read_url(f"{site.url}/")["text"]


def search_site(client, site, steps=STEPS_FROM_A_RESULT):
    return client.get(signed_url(f"{site.url}/", steps) + "&view=site&filter=vegan")


def test_a_sites_slices_are_joined_each_with_its_source(client, site):
    main = main_of(search_site(client, site))
    findings = {section.findtext("h2/a"): section for section in main.xpath(".//section")}
    assert sorted(findings) == ["2019", "Menu", "Story"]
    assert "Beef" not in findings["Menu"].text_content()
    assert "Beef" in text_in(main_of(client.get(findings["Menu"].find("h2/a").get("href"))))
    assert "Pages read: 4. With the words: 3." in main.text_content()
    assert len(site.paths) == len(set(site.paths))


def test_a_site_search_goes_no_further_than_its_signature(client, site):
    assert "began in March" not in text_in(main_of(search_site(client, site, steps=1)))


def test_a_matching_link_in_the_sites_menu_is_shown_once(client, serve_site):
    links = '<p><a href="/a">Vegan</a><p><a href="/b">Meat</a>'
    site = serve_site({"/": links, "/a": f"{links}<p>Vegan pie", "/b": f"{links}<p>Steak"})
    assert text_in(main_of(search_site(client, site))) == "Vegan Vegan pie"


def test_slices_are_sent_while_a_slow_page_is_still_awaited(client, site):
    answered = threading.Event()
    site.pages["/contact"] = lambda _: answered.wait(30) and "<p>Vegan buns to go"
    chunks = iter(search_site(client, site).streaming_content)
    assert any(b"burger" in chunk for chunk in chunks)
    answered.set()
    assert b"buns to go" in b"".join(chunks)


def test_a_site_search_keeps_its_deadline(client, site, monkeypatch):
    monkeypatch.setattr(presentation, "SEARCH_SECONDS", 1.5)
    site.pages["/contact"] = lambda _: site.closing.wait(60) and None
    text = main_of(search_site(client, site)).text_content()
    assert "burger" in text
    assert re.search("stopped at its time or page limit|Could not be read: 2", text)


def test_the_page_limit_is_spent_on_the_most_promising_links(client, serve_site, monkeypatch):
    monkeypatch.setattr(site_search, "MAX_PAGES", 4)
    start = headlines("sport", 30) + '<p><a href="/green">Vegan dishes</a>'
    site = serve_site({"/": start, "/green": "<p>Vegan pie"})
    main = main_of(search_site(client, site))
    assert "Vegan pie" in text_in(main)
    assert len(set(site.paths) - {"/robots.txt"}) == 4
    assert "page limit" in main.text_content()


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("“vegan burger”", "1 match."),
        ("vegan pizza", "“pizza” is not on this page. Try searching the site."),
        ("vegan, pizza", "2 matches. “pizza” is not on this page."),
        ("stew privacy", "2 matches. The words never stand together, so each counts by itself."),
        ("vegan&invert=1", "Inverted: 2 matches are removed."),
    ],
)
def test_the_filter_says_what_it_found(client, site, words, status):
    main = main_of(client.get(f"{reader_url(f'{site.url}/menu')}&filter={words}"))
    assert " ".join(main.xpath("p[@role='status']/text()")[0].split()) == status


@pytest.mark.parametrize(
    ("language", "address", "rows"),
    [
        ("en", "Tikkakuja 7, 80100 Joensuu", "Mon–Fri 10:30–16:00 Sat–Sun Closed"),
        ("fi", "Tikkakuja 7, 80100 Joensuu", "Ma–pe 10:30–16:00 La–su Suljettu"),
        ("en", "58 Alder Lane, Salem, OR 97301", "Mon–Fri 10:30 a.m.–4 p.m. Sat–Sun Closed"),
    ],
)
def test_hours_are_in_the_users_words(client, serve_site, language, address, rows):
    footer = f"<footer>{address}<p>Open Mon-Fri 10:30-16:00<p>Sat-Sun closed</footer>"
    site = serve_site({"/": site_page(story(), footer=footer)})
    main = main_of(client.get(reader_url(f"{site.url}/"), headers={"Accept-Language": language}))
    assert " ".join(main.find_class("week")[0].text_content().split()) == rows

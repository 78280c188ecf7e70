import pytest
from lxml import html

from extractors.page import PageError
from extractors.reader.adapt import EmptyPageError
from extractors.reader.card import find_card
from extractors.reader.frames import frame_addresses, with_frames
from extractors.reader.navigation import link_fingerprints
from extractors.reader.summary import read_page
from gazetteer.current import current_gazetteer
from tests.extractors.reader.pages import (
    DISHES,
    NAVIGATION,
    PARAGRAPHS,
    headlines,
    menu,
    parse,
    site_page,
    story,
)


def read(source, **options):
    page = parse(source) if isinstance(source, str) else source
    return read_page(page, current_gazetteer(), **options)


def shown(reading):
    return html.fragment_fromstring(reading["html"], create_parent=True)


def test_a_content_page_becomes_its_text_without_the_sites_furniture():
    aside = '<aside><h3>Popular</h3><a href="/a">Ten best buns</a></aside>'
    banner = '<div class="cookie-consent">We use cookies to improve your visit.</div>'
    reading = read(site_page(banner + story() + aside, footer="<footer>© Aamu</footer>"))
    assert reading["kind"] == "content"
    assert reading["title"] == "Leipomo Aamu"
    assert reading["text"].splitlines() == ["How we bake", *PARAGRAPHS]


def test_headings_lists_tables_code_and_pictures_keep_their_form():
    extra = """<h2>You need</h2><ol><li>Rye flour<li>Water and <b>salt</b></ol>
    <img src="data:image/gif;base64,R0lGOD" data-src="../img/loaf.jpg" alt="A loaf">
    <table><tr><th>Step<th>Hours<tr><td>Rest<td>12<tr><td><td>1</table>
    <pre>mix\n  wait</pre><img src="/pixel.gif" width="1" height="1"><p>That is all there is.</p>"""
    reading = read(site_page(story(extra)))
    body = shown(reading)
    assert body.xpath("h2/text()") == ["You need"]
    assert [item.text_content() for item in body.xpath("ol/li")] == ["Rye flour", "Water and salt"]
    assert [len(row) for row in body.xpath("//tr")] == [2, 2, 2]
    assert body.xpath("//img/@src") == ["https://aamu.example/img/loaf.jpg"]
    assert "Rest\t12" in reading["text"]
    assert "mix\n  wait" in reading["text"]


def test_a_table_used_for_layout_is_taken_apart():
    columns = f'<table><tr><td><a href="/">Home</a><br><a href="/a">About</a><td>{story()}</table>'
    reading = read(columns)
    assert "<table" not in reading["html"]
    assert PARAGRAPHS[0] in reading["text"]
    assert "Home" not in reading["text"]


@pytest.mark.parametrize(
    "dishes",
    [
        menu(around='<ul class="menu">{}</ul>'),
        menu("<tr><td>{}<td>{}", "<table>{}</table>"),
        menu(
            '<div class="menu-item"><h3>{}</h3><div class="price">{}</div></div>', "<div>{}</div>"
        ),
        menu("{} {}<br>", "<font>{}</font>"),
    ],
)
@pytest.mark.parametrize("beside", ["", story(paragraphs=PARAGRAPHS * 8)])
def test_a_restaurants_menu_is_content(dishes, beside):
    reading = read(site_page(beside + dishes))
    assert reading["kind"] == "content"
    assert all(
        dish in reading["text"] and price in reading["text"] for dish, price in DISHES.items()
    )


@pytest.mark.parametrize("paragraphs", [PARAGRAPHS, PARAGRAPHS * 10], ids=["short", "long"])
def test_the_footers_address_phone_and_hours_stand_at_the_top(paragraphs):
    reading = read(site_page(story(paragraphs=paragraphs)))
    card = ["Tikkakuja 7, 80100 Joensuu", "+358 13 137017", "Mo-Fr 10:00-18:00"]
    assert reading["text"].splitlines()[:3] == card
    assert shown(reading)[0].xpath(".//a/@href") == ["tel:+35813137017"]


def test_each_branch_has_its_own_phone():
    footer = """<footer><p>Tikkakuja 7, 80100 Joensuu<p>Tel. 013 137 017
    <p>Sepänkuja 3, 70100 Kuopio<p>Tel. 017 262 1234</footer>"""
    lines = read(site_page(story(), footer=footer))["text"].splitlines()
    assert lines[1:4] == ["+358 13 137017", "Sepänkuja 3, 70100 Kuopio", "+358 17 2621234"]


def test_a_long_list_of_branches_stays_in_the_text():
    branches = [f"Tikkakuja {n}, 80100 Joensuu" for n in range(1, 7)]
    text = read(site_page(story(), footer=f"<footer>{'<p>'.join(branches)}</footer>"))["text"]
    assert text.splitlines()[-6:] == branches


def test_an_index_page_becomes_blocks_with_subtitles_and_no_adverts():
    adverts = """<div class="ad-slot"><a href="/buy">Cheap loans for everyone today</a></div>
    <p>Advertisement<p><a href="https://ad.doubleclick.net/x">Win a brand new car right now</a>"""
    reading = read(site_page(headlines("sport") + adverts + headlines("culture"), footer=""))
    assert reading["kind"] == "index"
    blocks = [(block.findtext("h2"), len(block.xpath(".//a"))) for block in shown(reading)]
    assert blocks == [("Sport", 6), ("Culture", 6)]
    assert "Advertisement" not in reading["text"]
    assert [link["label"] for link in reading["menu"]] == ["Home", "Our menu", "Story", "Find us"]


def test_a_card_that_is_one_link_becomes_an_entry_with_a_linked_title():
    cards = "".join(
        f'<a href="/p/{n}"><img src="/{n}.jpg"><h3>Loaf number {n}</h3><p>{n} kg of rye</p></a>'
        for n in range(8)
    )
    entries = shown(read(site_page(f"<main><div>{cards}</div></main>"))).xpath("//article")
    assert [entry.xpath("h3/a/text()") for entry in entries] == [
        [f"Loaf number {n}"] for n in range(8)
    ]
    assert entries[2].xpath(".//img/@src") == ["https://aamu.example/2.jpg"]


def test_navigation_without_telling_markup_is_found_by_a_second_page():
    labels = ["Front page", "Weather", "Letters", "Archive"]
    links = "".join(f'<p><a href="/{label[0]}">{label}</a>' for label in labels)
    plain = {"navigation": f"<div>{links}</div>", "footer": ""}
    index = site_page(headlines("sport") + headlines("culture"), **plain)
    second = link_fingerprints(parse(site_page(story(), **plain), "https://aamu.example/story"))
    assert "Weather" in read(index)["text"]
    reading = read(index, second_page=second)
    assert "Weather" not in reading["text"]
    assert "The latest on sport" in reading["text"]
    assert [link["label"] for link in reading["menu"]] == labels


def test_links_within_the_page_reach_their_targets():
    extra = (
        '<p>See <a href="#end">the end</a> or <a href="#gone">this</a>.<h2 id="end">End</h2><p>Bye.'
    )
    body = shown(read(site_page(story(extra))))
    assert body.xpath("p/a/@href") == ["#at-end"]
    assert body.xpath("h2/span/@id") == ["at-end"]


def test_only_same_site_frames_are_read_in_place():
    frames = '<iframe src="/lunch/today"></iframe><iframe src="https://maps.example/x"></iframe>'
    page = parse(site_page(story(frames + "<p>Welcome, and enjoy your meal with us.</p>")))
    assert frame_addresses(page) == ["https://aamu.example/lunch/today"]
    frame = parse(
        '<title>No</title><p>Pea soup, as <a href="week">all week</a>', frame_addresses(page)[0]
    )
    reading = read(with_frames(page, {frame.url: frame}))
    assert f"{PARAGRAPHS[-1]}\nPea soup, as all week" in reading["text"]
    links = shown(reading).xpath("p/a/@href")
    assert links == ["https://aamu.example/lunch/week", "https://maps.example/x"]
    assert "Pea soup" not in "".join(page.root.itertext())


def test_a_paragraph_given_for_two_sizes_of_screen_is_read_once():
    twice = "".join(f"<p class=wide>{text}<p class=narrow>{text}" for text in PARAGRAPHS)
    text = read(site_page(f"<main>{twice}</main>"))["text"]
    assert [text.count(paragraph) for paragraph in PARAGRAPHS] == [1] * len(PARAGRAPHS)


def test_a_second_address_does_not_borrow_the_sites_phone():
    page = parse(
        "<p>Leipomo Aamu<br>Tikkakuja 7, 80100 Joensuu<br>Puh. 013 123 456"
        "<p>Vakuutusyhtiö<br>Sepänkuja 3, 70100 Kuopio<footer>Puh. 013 123 456</footer>"
    )
    phones = [contact.phone for contact in find_card(page, current_gazetteer()).contacts]
    assert phones == ["+35813123456"]


def test_a_menu_that_is_only_a_photograph_is_shown():
    assert "menu.jpg" in read('<script></script><img src="menu.jpg">')["html"]
    assert "menu.jpg" in read(site_page('<main><img src="menu.jpg"></main>'))["html"]


@pytest.mark.parametrize(
    "source",
    [
        '<div id="app"></div><script src="app.js"></script>',
        "<div>Loading…</div><script>start()</script>",
        "<noscript>You need to enable JavaScript to run this app.</noscript>",
    ],
)
def test_a_page_that_needs_scripts_is_refused(source):
    with pytest.raises(EmptyPageError):
        read(source)


def test_a_page_with_too_many_lines_is_refused():
    with pytest.raises(PageError, match="50,000 lines"):
        read("x<br>" * 50_001)


@pytest.mark.parametrize("start", ["<title>Aamu</title>", '<meta charset="utf-8">', ""])
def test_a_page_without_a_body_tag_is_read(start):
    assert PARAGRAPHS[0] in read(f"<!doctype html>{start}{NAVIGATION}{story()}")["text"]


@pytest.mark.parametrize(
    "icon",
    [
        '<span class="material-icons" aria-hidden="true">local_shipping</span>',
        '<i class="material-symbols-outlined"> check </i>',
        "<mat-icon>home</mat-icon>",
        '<i class="x7f" aria-hidden="true">truck</i>',
    ],
)
def test_an_icon_fonts_word_is_no_text(icon):
    page = parse(f"<p>{icon}We deliver")
    assert read(page)["text"] == page.text == "We deliver"


def test_a_word_beside_an_icon_is_text():
    page = '<p><span class="icon-label">vegan</span> or <i>so_called</i> buns, freshly baked'
    assert read(page)["text"] == "vegan or so_called buns, freshly baked"


def test_a_pictures_controls_and_placeholders_are_dropped():
    figure = """<figure><img src="/img/grey.gif"><img src="/missing-image-2x.png">
    <img src="/grey-sofa.jpg"><figcaption>Our sofa <b>Hide caption</b></figcaption>
    <b class="toggle-caption"><b>toggle caption</b></b></figure><p>Come and sit on it."""
    reading = read(site_page(story(figure), footer=""))
    assert reading["text"].splitlines()[-2:] == ["Our sofa", "Come and sit on it."]
    assert shown(reading).xpath("//img/@src") == ["https://aamu.example/grey-sofa.jpg"]


@pytest.mark.parametrize(
    ("around", "event"),
    [
        ('<div class="sticky">{}</div>', "<h2>Fr. {n}. Juli 2026 - 23:59</h2><p>Band {n}</p>"),
        (
            story(paragraphs=PARAGRAPHS * 8) + "<div>{}</div>",
            '<a href="/{n}"><div class="date">Sat {n}.07.</div><div>Band {n}</div></a>',
        ),
    ],
    ids=["named as a sidebar", "links after a long text"],
)
def test_a_venues_programme_stays_beside_its_card(around, event):
    consent = f'<div class="cookies">{"<p>We keep cookies, and so do our partners." * 30}</div>'
    events = "".join(event.format(n=n) for n in range(1, 6))
    text = read(site_page(around.format(events) + consent))["text"]
    assert text.startswith("Tikkakuja 7")
    assert all(f"Band {n}" in text and f" {n}." in text for n in range(1, 6))


def test_no_link_of_the_navigation_strays_into_a_tiny_page():
    footer = """<footer>Tikkakuja 7, 80100 Joensuu<p>Tel. 013 137 017
    <p>Open Mon-Fri 10:30-14:00, 17:00-22:00<p>Sat-Sun closed</footer>"""
    assert "Home" not in read(site_page(menu(), footer=footer))["text"]

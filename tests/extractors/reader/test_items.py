"""Menus and programmes read as their items, and lose nothing by it."""

from datetime import UTC, datetime, timedelta

import pytest
from lxml import html

from extractors.reader.summary import read_page
from gazetteer.current import current_gazetteer
from tests.extractors.reader.pages import DISHES, PARAGRAPHS, menu, parse, site_page, story

BANDS = ["Iron Loaf", "The Crumbs", "Sour Doe", "Rye Cooper"]


def shown(main, title="Menu"):
    reading = read_page(parse(site_page(main, title), "https://aamu.example/"), current_gazetteer())
    return html.fragment_fromstring(reading["html"], create_parent=True)


def items(body):
    found = []
    for item in body.find_class("item"):
        assert item[0].tag in ("h2", "h3")
        found.append([part.text_content() for part in item])
    return found


@pytest.mark.parametrize(
    "dishes",
    [
        menu(),
        menu("<tr><td>{}<td>{}", "<table>{}</table>"),
        menu("{} ........ {}<br>", "<font>{}</font>"),
        menu("<div><h4>{1}</h4><p class=name>{0}</p></div>", "<div>{}</div>"),
        f"<div><div>{menu('<p>{}', '{}')}</div><div>{menu('<p>{1}', '{}')}</div></div>",
    ],
    ids=["a list", "a table", "lines", "the price as the heading", "two columns"],
)
def test_a_dish_is_the_heading_and_has_its_price(dishes):
    assert items(shown(dishes)) == [list(dish) for dish in DISHES.items()]


@pytest.mark.parametrize("days_ahead", [20, -60], ids=["coming", "over"])
def test_a_band_is_the_heading_and_keeps_its_date_and_links(days_ahead):
    first = datetime.now(UTC) + timedelta(days_ahead)
    dates = [f"{first + timedelta(7 * week):%a %d.%m.%Y} 20:00" for week in range(len(BANDS))]
    events = ""
    for date, band in zip(dates, BANDS, strict=True):
        events += f"""<div><h2>{date}</h2><p class="artist"><a href="/band">{band}</a></p>
        <p>Seats are few, so <a href="/buy">book ahead</a></p><img src="/{band[:3]}.jpg"></div>"""
    body = shown(f"<main>{events}</main>", "Concerts")
    assert [item[:2] for item in items(body)] == list(map(list, zip(BANDS, dates, strict=True)))
    item = body.find_class("item")[1]
    assert [url.rpartition("/")[2] for url in item.xpath(".//@href | .//@src")] == [
        "band",
        "buy",
        "The.jpg",
    ]


def test_a_lunch_lists_dishes_stand_under_their_days():
    days = {"Monday": "Pea soup", "Tuesday": "Beef stew", "Wednesday": "Fish pie"}
    week = "".join(f"<h2>{day}</h2><p>{dish} (L, G)" for day, dish in days.items())
    headings = shown(f"<main>{week}</main>", "Lunch").xpath("//h2/text() | //h3/text()")
    assert headings[:4] == ["Monday", "Pea soup (L, G)", "Tuesday", "Beef stew (L, G)"]


def test_prices_that_need_their_columns_or_their_striking_out_keep_them():
    sizes = menu("<tr><td>{}<td>5 €<td>{}", "<table><tr><th>Dish<th>Child<th>Adult{}</table>")
    assert [len(row) for row in shown(sizes).xpath("//tr")] == [3] * 6
    offers = menu("<li>{} <del>20 €</del> {}</li>")
    assert shown(offers).xpath("//del/text()") == ["20 €"] * 5


def test_an_article_with_prices_stays_prose():
    prices = "<p>An oven costs 900 €<p>A mixer costs 300 €<p>A table costs 200 €"
    assert items(shown(story(prices), "How we bake")) == []


def test_a_paragraph_is_said_once_but_dishes_may_share_a_description():
    assert shown(story(paragraphs=PARAGRAPHS * 2)).text_content().count(PARAGRAPHS[1]) == 1
    dishes = menu(f"<div><h3>{{}}</h3><p>{PARAGRAPHS[0]}<p>{{}}</div>", "<div>{}</div>")
    assert shown(dishes).text_content().count(PARAGRAPHS[0]) == len(DISHES)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.page import Page
from extractors.prices import PRICE, priced_items

PLAIN = ["Shakshuka | 12 €", "Falafel | 9 €"]
DESCRIBED = ["Shakshuka | Eggs, tomato | 12 €", "Falafel | Chickpeas, mint | 9 €"]
PRICE_FIRST = ["Shakshuka | 12 € | Eggs, tomato", "Falafel | 9 € | Chickpeas, mint"]
LAYOUTS = {
    "table": ("<table>", "<tr><td>{name}<td>{text}<td>{price}", DESCRIBED),
    "cards": ("", "<div><div><h3>{name}</h3><p>{price}</div><p>{text}</div>", PRICE_FIRST),
    "definitions": ("<dl>", "<dt>{name}<dd>{price}", PLAIN),
    "headings": ("", "<h3>{name}</h3><p>{text}<p>{price}", DESCRIBED),
    "headings, price first": ("", "<h3>{name}</h3><p>{price}<p>{text}", PRICE_FIRST),
    "breaks": ("<p>", "{name}<br>{price}<br>", PLAIN),
    "breaks, described": ("<p>", "{name}<br>{text}<br>{price}<br>", DESCRIBED),
    "list": ("<ul>", "<li>{name} <b>{price}</b>", ["Shakshuka 12 €", "Falafel 9 €"]),
}


def items(html):
    page = Page.parse(html)
    return [page.text_of(lines).replace("\n", " | ") for lines in priced_items(page)]


@pytest.mark.parametrize(("opening", "item", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_dish_keeps_its_own_price(opening, item, expected):
    dishes = [("Shakshuka", "Eggs, tomato", "12 €"), ("Falafel", "Chickpeas, mint", "9 €")]
    menu = "".join(item.format(name=name, text=text, price=price) for name, text, price in dishes)
    assert items(f"<h1>Aamu</h1><p>Welcome to our cafe</p>{opening}{menu}") == expected


def test_an_item_may_have_a_price_for_each_size_and_no_currency():
    assert items("<table><tr><td>Margherita<td>9<td>16.50<tr><td>Bianca<td>11<td>19") == [
        "Margherita | 9 | 16.50",
        "Bianca | 11 | 19",
    ]


@pytest.mark.parametrize(
    "price", ["$12", "£8.50", "12,50€", "95:-", "120 kr", "CHF 9", "9,-", "7.90"]
)
def test_prices_as_menus_write_them(price):
    assert PRICE.search(f"Soup {price}")[0] == price


@pytest.mark.parametrize(
    "text", ["Open 10.00-18.00", "Open 10.00 – 18.00", "Since 1987", "Sat 01.08"]
)
def test_times_and_dates_are_no_prices(text):
    assert not PRICE.search(text)


@given(st.lists(st.sampled_from("<p> <h3> <div> </div> <tr> <td> <br> Soup 9€ 12 a,b".split())))
def test_items_never_overlap_or_leave_the_page(pieces):
    page = Page.parse(" ".join(pieces))
    lines = [number for item in priced_items(page) for number in item]
    assert lines == sorted(set(lines) & set(range(len(page.lines))))

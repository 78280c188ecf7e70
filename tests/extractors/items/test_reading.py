from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.items import find_items
from extractors.items.item import MAX_ITEMS
from extractors.page import Page
from extractors.pdf import pdf_page
from tests.support.pdfs import pdf_of

TODAY = date(2026, 3, 9)
MENUS = {
    "table": ("<table>", "<tr><td>{name}<td>{text}<td>{price}"),
    "cards": ("", "<div><div><h3>{name}</h3><p>{price}</div><p>{text}</div>"),
    "definitions": ("<dl>", "<dt>{name}<dd>{price}"),
    "headings": ("", "<h3>{name}</h3><p>{text}<p>{price}"),
    "headings, price first": ("", "<h3>{name}</h3><p>{price}<p>{text}"),
    "breaks": ("<p>", "{name}<br>{price}<br>"),
    "breaks, described": ("<p>", "{name}<br>{text}<br>{price}<br>"),
    "list": ("<ul>", "<li>{name} <b>{price}</b>"),
}
DISHES = [("Shakshuka", "Eggs, tomato"), ("Falafel", "Chickpeas, mint"), ("Dal", "Lentils, cumin")]
PRICE_FORMS = ["{:.2f} €", "€{:.2f}", "EUR {:.2f}", "from €{:.2f}"]
DATE_FORMS = ["%A %d %B", "%a, %b %d", "%d.%m.%Y", "%Y-%m-%d", "%a %d.%m.", "%B %d, %Y"]
PIECES = """<p> <h3> </h3> <div> </div> <table> <tr> <td> <br> <b> <a> Lunch Soup Concert Monday
    Tuesday Wednesday every week 11 9.3. 31 March 2019 2026 - / 9€ 12 8,50 19:00 7pm (V)""".split()


def read(html, today=TODAY, **options):
    return find_items(Page.parse(html, "https://place.example/"), (), today, **options)


@given(
    st.sampled_from(list(MENUS.values())),
    st.sampled_from(PRICE_FORMS),
    st.lists(st.integers(50, 99_999), min_size=2, max_size=len(DISHES)),
)
def test_each_dish_keeps_its_own_price(layout, form, cents):
    html, row = layout
    expected = []
    for (name, text), amount in zip(DISHES, cents, strict=False):
        html += row.format(name=name, text=text, price=form.format(amount / 100))
        expected.append((name, amount / 100, "EUR"))
    items = read(f"<h1>Aamu</h1><p>Welcome to our cafe</p>{html}").items
    assert [(item.name, item.price, item.currency) for item in items] == expected


@given(
    st.dates(date(2020, 1, 1), date(2035, 1, 1)),
    st.sampled_from(DATE_FORMS),
    st.lists(st.integers(-300, 300), min_size=3, max_size=6, unique=True).map(sorted),
)
def test_a_programme_gives_its_coming_days_and_no_others(today, form, offsets):
    days = [today + timedelta(days=offset) for offset in offsets]
    html = "<h1>Concerts</h1>"
    for number, day in enumerate(days):
        html += f"<div><p>{day.strftime(form)}</p><h3>Band {number}</h3><p>20:00</p></div>"
    assert [item.date for item in read(html, today).items] == [day for day in days if day >= today]


@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_any_page_gives_items_that_lie_on_it_and_have_not_ended(pieces):
    page = Page.parse(" ".join(pieces))
    for item in find_items(page, (), TODAY).items:
        assert item.name and 0 <= item.lines.start < item.lines.stop <= len(page.lines)
        assert not (item.event and item.date) or (item.end_date or item.date) >= TODAY


def test_a_file_that_has_not_changed_for_years_is_read_as_of_then():
    html = "<h1>Lunch, week 11</h1><h3>Monday</h3><p>Fish soup<h3>Tuesday</h3><p>Chicken pie"
    items = read(html, modified=date(2019, 3, 8)).items
    assert [item.date for item in items] == [date(2019, 3, 11), date(2019, 3, 12)]


def test_the_lines_of_ended_events_are_told():
    html = "<h1>Concerts</h1><div><p>6.2.2026<h3>Routa</h3></div><div><p>6.4.2026<h3>Halla</h3>"
    assert read(html).dated_lines == {1, 2}


def test_all_of_a_lunch_list_is_dated_but_not_the_text_after_it():
    days = ["Monday 9.3.", "Tuesday 10.3.", "Wednesday 11.3."]
    soups = ["Salmon soup", "Chicken soup", "Tomato soup"]
    html = "<h1>Lunch</h1>"
    for day, soup in zip(days, soups, strict=True):
        html += f"<h3>{day}</h3><p>Soup lunch 6,00 €<p>{soup}"
    html += "<h2>About us</h2><p>We have cooked here since 1987."
    assert read(html).dated_lines == set(range(1, 10))


def test_a_page_gives_only_so_many_items():
    html = "".join(f"<li>Pizza no. {number} deluxe 9 €" for number in range(2 * MAX_ITEMS))
    assert len(read(html).items) == MAX_ITEMS


@pytest.mark.parametrize(
    ("country", "price", "currency"),
    [("CA", "$9", "CAD"), (None, "$9", None), ("NO", "99 kr", "NOK"), ("FI", "99 kr", None)],
)
def test_the_country_tells_what_a_shared_sign_means(country, price, currency):
    [item] = read(f"<p>Fish soup {price}", country=country).items
    assert item.currency == currency


def test_a_pdf_with_a_column_for_each_day():
    sheet = [(60, 780, "Lunch, week 11")]
    for left, day, dish in [
        (60, "Monday", "Pea"),
        (220, "Tuesday", "Fish"),
        (380, "Friday", "Beef"),
    ]:
        sheet += [(left, 740, day), (left, 700, f"{dish} soup"), (left, 686, "of the house 7.50")]
    sheet.sort(key=lambda run: -run[1])
    items = find_items(pdf_page(pdf_of(sheet), "https://place.example/a.pdf"), (), TODAY).items
    assert [(item.name, item.price, item.date.day) for item in items] == [
        ("Pea soup of the house", 7.5, 9),
        ("Fish soup of the house", 7.5, 10),
        ("Beef soup of the house", 7.5, 13),
    ]


def test_tabs_whose_panels_have_a_damaged_tag():
    html = "<h1>Lunch</h1><p>Monday<p>Tuesday<p>Wednesday</p><a\x01b><p>Soup</p></a\x01b>"
    assert read(html).items == []

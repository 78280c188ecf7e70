"""Addresses whose streets the gazetteer knows."""

import pytest

from gazetteer.geometry import Point
from tests.extractors.addresses.streets import TOWNS, street_address

JOENSUU, KUOPIO, HELSINKI = (Point(*TOWNS[name]) for name in ("Joensuu", "Kuopio", "Helsinki"))

# For each kind: the text, the number as it is reported, and the street and number of its house.
KINDS = {
    "a name runs into the number": [
        ("Nora and Felix 58 Alder Lane, Dover, DE 19901", "58", "Alder Lane", "58"),
        ("Route 9 Tyres 58 Alder Ln Dover DE", "58", "Alder Lane", "58"),
        ("Nora ja Felix Tikkakuja 7 Joensuu", "7", "Tikkakuja", "7"),
    ],
    "an ordinal street, and a floor": [
        ("72 9th Street Floor 4<br>Salem OR 97301", "72", "9th Street", "72"),
        ("Suite 4, 72 Ninth St., Salem, Oregon", "72", "9th Street", "72"),
        ("72 9th St #4, 4th Floor, Salem OR 97301", "72", "9th Street", "72"),
    ],
    "a range with one end known": [
        ("Lindwurmweg 18-22 28195 Bremen", "18-22", "Lindwurmweg", "18"),
        ("Lindwurmweg 14 – 18, Bremen", "14-18", "Lindwurmweg", "18"),
        ("58-60 Alder Lane, Dover, DE", "58-60", "Alder Lane", "58"),
    ],
    "a staircase and a flat": [
        ("Tikkakuja 7 B 15, 80100 Joensuu", "7", "Tikkakuja", "7"),
        ("Tikkakuja 7 as. 15, Joensuu", "7", "Tikkakuja", "7"),
        ("Amselgasse 7/2/15, 1050 Wien", "7", "Amselgasse", "7"),
        ("Amselgasse 7, Stiege 2, Top 15, A-1050 Wien", "7", "Amselgasse", "7"),
    ],
    "a letter": [
        ("Tikkakuja 9 A, Joensuu", "9 A", "Tikkakuja", "9a"),
        ("Tikkakuja 9A, Joensuu", "9A", "Tikkakuja", "9a"),
        ("Tikkakuja 9c, Joensuu", "9c", "Tikkakuja", "9"),
        ("Tikkakuja 9, Joensuu", "9", "Tikkakuja", "9"),
    ],
    "abbreviations and capitals": [
        (f"{street} 6, 28195 Bremen", "6", "Falkenauerstraße", "6")
        for street in (
            "Falkenauerstraße",
            "Falkenauer Str.",
            "FALKENAUER STRASSE",
            "falkenauerstr.",
        )
    ],
    "a clipped ending": [
        ("Aurora Tikkak. 7, Joensuu", "7", "Tikkakuja", "7"),
        ("Storg. 5, Stockholm", "5", "Storgatan", "5"),
    ],
    "accents": [
        ("4 rue du Boeuf Dore, Paris", "4", "Rue du Bœuf Doré", "4"),
        ("4, RUE DU BŒUF DORÉ 75004 PARIS", "4", "Rue du Bœuf Doré", "4"),
        ("Im Gruental 42 | Bremen", "42", "Im Grüntal", "42"),
        ("Im Gru\u0308ntal 42, Bremen", "42", "Im Grüntal", "42"),
    ],
    "inflection": [
        ("Olemme Torikadulla 25 Joensuussa.", "25", "Torikatu", "25"),
        ("Tervetuloa Tikkakujalle 7, Joensuu!", "7", "Tikkakuja", "7"),
    ],
    "lines, cells and nodes": [
        (html.format("Tikkakuja 7", "80100 Joensuu"), "7", "Tikkakuja", "7")
        for html in (
            "<footer>Leipomo Aamu<br>{}<br>{}</footer>",
            "<table><tr><td>Osoite<td>{}<tr><td><td>{}</table>",
            "<span>{}</span><span>{}</span>",
            "<p><b>Tikka</b>kuja&nbsp;<i>7</i></p><p>{1}</p>",
            "<table><tr><td>Tikkakuja<td>7<td>80100<td>Joensuu</table>",
        )
    ],
    "the paper's examples": [
        ("Kaislakatu 8, 80130, Kanervala, Joensuu, Finland", "8", "Kaislakatu", "8"),
        ("Torikatu 25, 80100 Joensuu, Finland", "25", "Torikatu", "25"),
        ("Parppeintie 6, 82900 Ilomantsi, Finland", "6", "Parppeintie", "6"),
        ("Aleksanterinkatu 25, 15140 Lahti, Finland", "25", "Aleksanterinkatu", "25"),
        ("Vene 18, 10140 Tallinn, Estonia", "18", "Vene", "18"),
        ("Carrer de la Marina, 266-270, Barcelona, Spain", "266-270", "Carrer de la Marina", "266"),
        ("2 Rue Pasteur, 06500 Menton, France", "2", "Rue Pasteur", "2"),
        ("Pulchowk Rd, Lalitpur 44600, Nepal", None, "Pulchowk Road", ""),
        ("20 Chả Cá, Hàng Đào, Hoan Kiem District, Hanoi, Vietnam", "20", "Chả Cá", "20"),
        ("East Coast Park Service Road 1, Singapore", "1", "East Coast Park Service Road", "1"),
    ],
}


@pytest.mark.parametrize(
    ("html", "number", "street", "house"), [case for cases in KINDS.values() for case in cases]
)
def test_it_is_pinned_at_its_house(read, html, number, street, house):
    [found] = read(html)
    assert (found.address.housenumber, found.pin.point) == (number, street_address(street, house))
    assert found.pin.precision == ("house" if number else "street")


def test_a_district_between_postcode_and_town_loses_neither(read):
    [found] = read("Kaislakatu 8, 80130, Kanervala, Joensuu, Finland")
    assert (found.address.postcode, found.address.city) == ("80130", "Joensuu")


def test_a_known_street_does_not_cut_a_longer_name_short(read):
    [found] = read("100 King Street West, Toronto, ON M5X 1C7")
    assert (found.address.street, found.pin.precision) == ("King Street West", "town")


@pytest.mark.parametrize(
    "text",
    [
        "Updated 12 May. Our market 24 hours a day, 3 ways to pay.",
        "12 May Road closures in Dover",
        "Market Street 24 hours, Dover",
        "Tikkakuja 7,50 € Joensuu",
        "Torikatu 2019: Joensuu juhlii",
        "PO Box 61, Salem OR 97301",
        "P.O. Box 72<br>Salem, OR 97301",
        "PL 7, 80100 Joensuu",
        "Postfach 18, 28195 Bremen",
        "Torikatu, puh. 013 25 80100",
    ],
)
def test_dates_prices_phones_and_boxes_are_no_addresses(read, text):
    assert read(text, near=JOENSUU) == []


@pytest.mark.parametrize(
    "html",
    [
        "Sepänkuja 3, 70100 Kuopio",
        "Sepänkuja 3, Kuopio",
        "Sepänkuja 3, 70100",
        "Kuopio, Sepänkuja 3",
        "<title>Leipomo Aamu, Kuopio</title><p>Osoite: Sepänkuja 3",
    ],
)
def test_the_pages_town_beats_the_users(read, html):
    [found] = read(html, near=JOENSUU)
    assert found.pin.point == street_address("Sepänkuja", "3", "Kuopio")


@pytest.mark.parametrize(("near", "town"), [(JOENSUU, "Joensuu"), (KUOPIO, "Kuopio")])
def test_the_users_town_decides_what_the_page_leaves_open(read, near, town):
    assert read("Osoite: Sepänkuja 3", near)[0].pin.point == street_address("Sepänkuja", "3", town)


def test_a_street_of_two_towns_is_not_pinned_by_guess(read):
    assert read("Osoite: Sepänkuja 3")[0].pin is None


@pytest.mark.parametrize(
    ("text", "precision", "near"),
    [
        ("Tikkakuja 11, 80100 Joensuu", "street", street_address("Tikkakuja", "9")),
        ("Ojatie 7, 80100 Joensuu", "postcode", Point(62.59, 29.75)),
        ("Ojatie 7, Joensuu", "town", JOENSUU),
        ("Tikkakuja 7, 00101 Helsinki", "town", HELSINKI),
        ("Tikkakuja 7, 80100 Helsinki", "town", HELSINKI),
        ("Tikkakuja 7, Kuopio", "town", KUOPIO),
    ],
)
def test_the_pin_is_at_the_best_level_known(read, text, precision, near):
    [found] = read(text, near=JOENSUU)
    assert found.pin.precision == precision
    assert found.pin.point.distance_to(near) < (1_000 if precision == "town" else 1)


def test_an_unknown_place_is_reported_without_a_pin(read):
    [found] = read("Feldweg 3, 99998 Kleinunterweiler", near=JOENSUU)
    assert (found.address.city, found.pin) == ("Kleinunterweiler", None)


def test_one_door_in_two_languages_is_one_address(read):
    [found] = read("<p>Lokkikuja 5, Helsinki<p>Måsgränden 5, Helsingfors")
    assert (found.pin.point, len(found.mentions)) == (HELSINKI, 2)

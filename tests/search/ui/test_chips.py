from urllib.parse import parse_qs, quote, urlsplit

import pytest

from tests.search.ui.reading import HERE, link, names, text_of, texts
from tests.support.places import JOENSUU, add_place, north_of

PIZZERIA = {"categories": "amenity=restaurant cuisine=pizza"}


def words_left(page):
    """By each chip's label, the words that remain when it is removed."""
    return {
        text_of(chip): parse_qs(urlsplit(chip.get("href")).query).get("q", [""])[0]
        for chip in page.find_class("chosen")
    }


def test_each_part_of_the_words_has_a_chip_that_removes_only_it(page_at):
    add_place("Forno", facts={"vegan": "yes"}, opening_hours="24/7", **PIZZERIA)

    page = page_at("/search?q=vegan+pizza+open+now+in+Joensuu")

    assert words_left(page) == {
        "Vegan": "pizza open now in Joensuu",
        "Pizzeria": "vegan open now in Joensuu",
        "Joensuu": "vegan pizza open now",
        "Open now": "vegan pizza in Joensuu",
    }


def test_alternatives_exclusions_and_amounts_have_chips_too(page_at):
    add_place("Forno", **PIZZERIA)
    add_place("Ali", north_of(JOENSUU, 90), categories="amenity=fast_food cuisine=kebab")
    words = "pizza or kebab, not Subway, within 500 m under €12 for six"

    page = page_at(f"/search?q={quote(words)}&{HERE}")

    assert words_left(page) == {
        "Pizzeria": "kebab, not Subway, within 500 m under €12 for six",
        "or Kebab shop": "pizza not Subway, within 500 m under €12 for six",
        "Not: Subway": "pizza or kebab, within 500 m under €12 for six",
        "Within 500 m": "pizza or kebab, not Subway, under €12 for six",
        "Under €12": "pizza or kebab, not Subway, within 500 m for six",
        "for six": "pizza or kebab, not Subway, within 500 m under €12",
    }
    assert "for six" in texts(page, "dropped")


def test_removing_the_only_kind_keeps_the_place_and_the_time(page_at):
    add_place("Forno", opening_hours="24/7", **PIZZERIA)
    url = link(page_at("/search?q=pizza+open+tonight+in+Joensuu"), "Pizzeria")
    assert url.startswith("/search?q=open+tonight&near=Joensuu")
    assert names(page_at(url)) == ["Forno"]
    assert "open_at=today+evening" in link(
        page_at("/search?q=pizza+tonight&near=Joensuu"), "Pizzeria"
    )
    assert "near=Joensuu" in link(page_at("/search?q=pizza+in+Joensuu"), "Pizzeria")


def test_a_landmark_that_is_kept_has_a_position_only_to_tell_it_from_namesakes(page_at):
    def kept_place():
        url = link(page_at(f"/search?q=pizza+near+Muki&{HERE}"), "Pizzeria")
        return parse_qs(urlsplit(url).query)["near"][0]

    add_place("Muki", north_of(JOENSUU, 200), categories="amenity=cafe")
    assert kept_place() == "Muki, Joensuu"
    add_place("Muki", north_of(JOENSUU, 3000), categories="amenity=cafe")
    assert kept_place().startswith("Muki, Joensuu (62.60")


@pytest.mark.parametrize(
    ("time", "labels"),
    [("open_now=1", ["Open now"]), ("open_at=sunday", ["Sunday"]), ("open_at=never", [])],
)
def test_a_time_without_words_stays_in_the_form(page_at, time, labels):
    page = page_at(f"/search?near=Joensuu&{time}")
    assert texts(page, "toggle") == labels
    assert (tuple(time.split("=")) in page.forms[0].form_values()) == bool(labels)


@pytest.mark.parametrize("where", [HERE, f"{HERE}&bbox=29.7,62.5,29.9,62.7"])
def test_a_chips_link_has_the_town_and_no_position(page_at, where):
    add_place("Forno", facts={"wifi": "yes", "vegan": "yes"}, **PIZZERIA)
    add_place("Napoli", north_of(JOENSUU, 500), facts={"vegan": "yes"}, **PIZZERIA)

    links = page_at(f"/search?q=vegan+pizza&{where}").xpath("//*[@id='chips']//a/@href")

    assert len(links) >= 3
    assert all("near=Joensuu" in url and "62." not in url for url in links)


def test_a_compound_is_taken_apart_in_the_pages_language(page_at):
    add_place("Forno", facts={"vegan": "yes"}, **PIZZERIA)
    page = page_at(f"/search?q=vegaanipizza&{HERE}", headers={"Accept-Language": "fi"})
    assert list(words_left(page).values()) == ["pizza", "vegaani"]


def test_a_name_is_one_chip_whose_removal_leads_to_the_start(page_at):
    add_place("Hard Rock Cafe", categories="amenity=restaurant")

    [chip] = page_at(f"/search?q=Hard+Rock+Cafe&{HERE}").find_class("chosen")

    assert text_of(chip) == "Hard Rock Cafe"
    assert "searched" not in page_at(chip.get("href")).body.classes


@pytest.mark.parametrize(("words", "chip"), [("halal pizza", "halal"), ("pizza 24h", "Around the")])
def test_what_the_results_do_without_is_struck_out(page_at, words, chip):
    add_place("Forno", opening_hours="Mo-Su 11:00-21:00", **PIZZERIA)
    page = page_at(f"/search?q={quote(words)}&{HERE}")
    [dropped] = texts(page, "dropped")
    assert dropped.startswith(chip) and words_left(page)[dropped] == "pizza"


def test_only_facts_that_would_narrow_the_results_are_offered(page_at):
    add_place("Forno", facts={"wifi": "yes", "terrace": "yes", "vegan": "no"}, **PIZZERIA)
    add_place("Napoli", north_of(JOENSUU, 500), facts={"wifi": "yes"}, **PIZZERIA)

    page = page_at(f"/search?q=pizza&{HERE}")

    assert [text_of(chip) for chip in page.xpath("//*[@id='chips']//a")] == [
        "Pizzeria",
        "Outdoor seating",
    ]
    assert names(page_at(link(page, "Outdoor seating"))) == ["Forno"]


@pytest.mark.parametrize(
    ("controls", "found", "selected"),
    [
        ("open_at=sunday&open_at=", ["Forno"], ["sunday"]),
        ("open_at=sunday&open_at=13:00", ["Forno"], ["sunday", "13:00"]),
        ("open_at=sunday+21:30", [], ["sunday", "21:30"]),
        ("open_at=always&open_at=13:00", [], ["always"]),
        ("open_at=&open_at=23:00", ["Forno"], []),
    ],
)
def test_the_day_and_the_hour_work_as_a_plain_form(page_at, controls, found, selected):
    add_place("Forno", opening_hours="Su 12:00-20:00", **PIZZERIA)

    page = page_at(f"/search?q=pizza&{HERE}&{controls}")

    assert names(page) == found
    assert page.xpath("//select[@name='open_at']/option[@selected]/@value") == selected

import pytest

from search.archive.searching import MAX_PAGES, MAX_PAGES_PER_SITE, search
from search.runtime.deadline import Deadline


def found(text, town="Joensuu", country="US"):
    matches = search(text, town, country, Deadline(60))
    return [match.url.removeprefix("http://") for match in matches]


@pytest.mark.parametrize(
    ("text", "country", "page", "matches"),
    [
        ("bakery", "US", "Two bakeries", True),
        ("BAKERIES", "FI", "A bakery", True),
        ("cafe", "US", "Café", True),
        ("kahvilät", "FI", "Tervetuloa kahvilaan", True),
        ("pizza", "FI", "Pizzaravintola", True),
        ("кафе", "RU", "КАФЕ", True),
        ("florist", "US", '<img alt="Florist">', True),
        ("roofer", "US", "Roofing", True),
        ("dentist", "US", "Dental care", True),
        ("car", "US", "Carpets", False),
        ("pizza", "US", "<script>pizza()</script>Joensuu", False),
    ],
)
def test_words_match_whatever_their_form(add, text, country, page, matches):
    add({"http://a/": f"<p>{page}"})
    assert found(text, country=country) == (["a/"] if matches else [])


@pytest.mark.parametrize(
    "text", ['"pizza', "pizza*", "NOT pizza", "body:pizza", "NEAR(pizza", "^-pizza"]
)
def test_no_word_is_syntax(add, text):
    add({"http://a/": "<p>Pizza"})
    assert found(text, town=text) == found(text, town="") == ["a/"]
    assert found('"*') == []


def test_the_town_on_any_page_puts_a_site_first_but_is_not_required(add):
    elsewhere = {f"http://far{n}/": "<title>Pizza</title><p>Pizza" for n in range(MAX_PAGES + 5)}
    add(elsewhere | {"http://near/": "<p>We also bake pizza", "http://near/contact": "<p>Joensuu"})
    hits = found("pizza")
    assert hits[0] == "near/"
    assert len(hits) == MAX_PAGES


def test_one_site_cannot_crowd_out_the_others(add):
    add({f"http://big/{n}": "<title>Pizza</title>" for n in range(50)} | {"http://a/": "<p>pizza"})
    assert len(found("pizza")) == MAX_PAGES_PER_SITE + 1


def test_pages_with_every_word_come_first(add):
    add({"http://some/": "<title>Heron</title><p>Joensuu", "http://all/": "<p>A grey heron"})
    assert found("grey heron") == ["all/", "some/"]


def test_only_the_latest_copy_of_a_page_is_searched(add):
    add({"http://a/": "<p>Sushi"}, date="2026-02-01T00:00:00Z")
    add({"http://a/": "<p>Pizza"}, date="2020-02-01T00:00:00Z")
    assert (found("sushi"), found("pizza")) == (["a/"], [])

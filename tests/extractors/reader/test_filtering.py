import pytest

from extractors.reader.filtering import Filter, apply_filter
from extractors.reader.link_order import link_distances
from extractors.reader.render import html_of
from extractors.reader.simplify import simplify
from extractors.reader.tree import text_of
from tests.extractors.reader.pages import menu, parse, site_page

MENUS = [
    menu(),
    menu("<tr><td>{}<td>{}", "<table>{}</table>"),
    menu("<div><div><h3><a href=/d><b>{}</b></a></h3></div><p>{}</p></div>", "<div>{}</div>"),
    menu("<p>{}</p><p>{}</p></div><div>", "<div>{}</div>"),
]


def sliced(source, words, **options):
    return apply_filter(simplify(parse(source)), Filter(words, **options))


def text(source, words, **options):
    return " ".join(text_of(sliced(source, words, **options).body).split())


def markup(source, words, **options):
    return html_of(sliced(source, words, **options).body)


@pytest.mark.parametrize("dishes", MENUS)
@pytest.mark.parametrize("keep_tree", [True, False])
def test_vegan_leaves_the_dishes_and_one_step_brings_their_prices(dishes, keep_tree):
    page = site_page(dishes)
    assert text(page, "vegan", keep_tree=keep_tree) == "Vegan burger Lentil curry, VEGAN"
    with_prices = "Vegan burger 13,50 € Lentil curry, VEGAN 11,90 €"
    assert text(page, "vegan", tolerance=1, keep_tree=keep_tree) == with_prices


def test_tolerance_climbs_from_the_paragraph_to_its_section_and_the_page():
    page = "<section><h2>Soups</h2><p>A <b>vegan</b> one</p></section><section>Cakes</section>"
    steps = [text(page, "vegan", tolerance=n) for n in (0, 1, 2, 99)]
    assert steps == ["A vegan one", "Soups A vegan one", *["Soups A vegan one Cakes"] * 2]


def test_a_list_written_with_line_breaks_is_filtered_by_line():
    assert text(menu("{} {}<br>", "<p><b>{}</b></p>"), "burger") == "Vegan burger 13,50 €"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("CREME", "Crème brûlée"),
        ("curry vegan", "Lentil curry, VEGAN"),
        ("stew, soup", "Beef stew Salmon soup"),
        ("stew soup", "Beef stew Salmon soup"),
        ('"vegan burger"', "Vegan burger"),
        ("“vegan burger”", "Vegan burger"),
        ("”vegan burger”, „beef stew“", "Vegan burger Beef stew"),
        ("‘vegan burger’", "Vegan burger"),
        ('"burger vegan"', ""),
        ('"stew', "Beef stew"),
        ('"curry, vegan"', "Lentil curry, VEGAN"),
        ('"13,50"', "13,50 €"),
        ("13,50", "13,50 €"),
        ("1,90", ""),
        ("vegan pizza", ""),
        ("vegan pizza, stew", "Beef stew"),
        ("(.*", ""),
    ],
)
def test_words(words, expected):
    assert text(menu(), words) == expected


@pytest.mark.parametrize(
    ("words", "line", "is_found"),
    [
        ("AI", "Français", False),
        ("AI", "Fresh air", False),
        ("AI", "AI-made", True),
        ("tea", "Steak", False),
        ("rice", "Our prices", False),
        ("egg", "Two eggs", True),
        ("cake", "Cheesecake", True),
        ("keitto", "Lohikeittoa", True),
        ("寿司", "回転寿司の店", True),
        ("13", "Since 2013", False),
        ("10-18", "Open 10–18", True),
        ("nora’s", "Nora's buns", True),
        ("pizza?", "Pizza of the day", True),
        ("(pizza)!", "Pizza of the day", True),
        ("C++", "C is for cake", False),
        ("13,50€", "Soup 13,50\u00a0€", True),
        ('"13,50 €"', "Soup 13,50€", True),
        ("€13.5", "Soup 13,50 EUR", True),
        ("13e", "Soup 13,00 €", True),
        ("13€", "Soup 13,50 €", False),
        ("50€", "Soup 13,50 €", False),
        ("$13", "Soup 13 €", False),
        ("33cl", "Beer, 33 cl", True),
        ("10:30", "From 10.30", True),
        ("gluten-free", "Gluten free buns", True),
        ("013137017", "Tel. (013) 137-017", True),
    ],
)
def test_a_term_is_a_word_its_start_or_a_part_of_a_compound(words, line, is_found):
    assert bool(sliced(f"<p>{line}", words).matches) == is_found
    assert ("<mark>" in markup(f"<p>{line} zz", f"{words}, zz").replace("<mark>zz", "")) == is_found


def test_a_slice_tells_which_words_are_absent_or_apart():
    assert sliced(menu(), "vegan Pizza").absent == ["Pizza"]
    assert sliced(menu(), "stew soup").are_apart
    assert not sliced(menu(), "vegan curry").are_apart


def test_the_whole_page_is_filtered_but_not_its_scripts():
    assert text(site_page("<script>story</script>"), "story") == "Story"


def test_alt_text_matches():
    page = '<p><img src="/a.jpg" alt="Vegan plate"><p><img src="/b.jpg" alt="Steak">'
    assert "a.jpg" in markup(page, "vegan")
    assert "b.jpg" not in markup(page, "vegan")
    icon = '<ul><li>Tofu bowl <img src="/icon.svg" alt="vegan"><li>Steak</ul>'
    assert text(icon, "vegan") == "Tofu bowl vegan"


def test_invert_removes_the_matches_with_their_tolerance():
    assert "13,50" in text(menu(), "vegan", invert=True)
    rest = "Beef stew 16,00 € Salmon soup 12,00 € Crème brûlée 7,00 €"
    assert text(menu(), "vegan", invert=True, tolerance=1) == rest


def test_keep_tree_keeps_the_ancestors():
    assert markup(menu(), "stew", highlight=False) == "<ul><li>Beef stew  </li></ul>"
    assert markup(menu(), "stew", highlight=False, keep_tree=False) == "<p>Beef stew</p>"


def test_keep_structure_leaves_the_space_but_not_the_words():
    shown = markup(menu(), "stew", keep_structure=True)
    assert shown.count("<li>") == 5
    assert "\u2007" * len("Salmon") in shown
    assert text(menu(), "stew", keep_structure=True) == "Beef stew"


def test_highlights_follow_the_letters_as_written():
    assert (
        markup("<p>Große Soße &amp; Öl", "sosse ol")
        == "<p>Große <mark>Soße</mark> &amp; <mark>Öl</mark></p>"
    )


def test_links_are_ordered_by_their_distance_from_a_match():
    page = """<div><a href="/far">Jobs</a> <a href="/login">Log in</a></div>
    <div><p>Vegan food</p><p><a href="/near#top">Read on</a></p></div>
    <div><a href="/vegan-week">Next week</a> <a href="/list.pdf">List</a>
    <a href="https://other.example/vegan">Friends</a></div>"""
    distances = link_distances(sliced(page, "vegan"), ["vegan"], "aamu.example", hops=0)
    order = [url.rpartition("/")[2] for url in sorted(distances, key=distances.get)]
    assert order == ["vegan-week", "near", "far", "login"]


def test_without_matches_the_sites_offer_comes_first():
    found = sliced(site_page("<p>Welcome"), "vegan")
    distances = link_distances(found, ["vegan"], "aamu.example", hops=0)
    assert min(distances, key=distances.get) == "https://aamu.example/menu"

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.images import choose_images
from extractors.images.categories import Category, categorise
from extractors.images.files import UnusableImageError, decode
from extractors.images.sources import gather
from extractors.markup import read_markup
from extractors.page import Page
from tests.support import pictures

SITE = "https://aamu.example"
LOGO = '<header><a href="/"><img src="/logo.png" alt="Leipomo  Aamu"></a></header>'
HEADING = "<h1>Leipomo Aamu</h1><p>Bread every morning.</p>"


def parse(html):
    return Page.parse(html, f"{SITE}/shop/about/")


def choose(html, files=None):
    page = parse(html)
    load = None if files is None else lambda url: files.get(url.removeprefix(SITE))
    return choose_images(page, read_markup(page), load)


def test_a_lazy_image_gives_its_real_file_as_an_absolute_url():
    html = '<img src="data:image/gif;base64,R0lGOD" data-src="../img/front.jpg">'
    assert choose(html).image == f"{SITE}/shop/img/front.jpg"


@pytest.mark.parametrize(
    "html",
    [
        '<img src="/front.jpg">',
        '<img src="/wait.gif" data-lazy-src="/front.jpg">',
        '<img srcset="/s.jpg 200w, /front.jpg 800w, /l.jpg 3000w">',
        '<img src="/s.jpg" srcset="/s.jpg 200w,/front.jpg 800w">',
        '<img src="/wait.gif" data-srcset="/front.jpg 1x, /l.jpg 2x">',
        '<picture><source srcset="/front.jpg"><img alt=""></picture>',
        '<img src="/_next/image?url=%2Ffront.jpg&w=640">',
        "<div style=\"background: url('/front.jpg')\"></div>",
        '<div data-bg="/front.jpg"></div>',
        "<style>.hero { background-image: url(/front.jpg) }</style>",
        '<meta property="og:image" content="/front.jpg">',
        """<script type="application/ld+json">{"@type": "Bakery", "address": "Tikkakuja 7",
        "image": {"@type": "ImageObject", "url": "/front.jpg"}}</script>""",
    ],
)
def test_pictures_are_found_wherever_pages_put_them(html):
    assert choose(LOGO + HEADING + html).image == f"{SITE}/front.jpg"


@pytest.mark.parametrize(
    ("tag", "category"),
    [
        ('<img src="snow.jpg" width=400 height=300>', Category.REPRESENTATIVE),
        ('<img src="a.png" class="site-logo">', Category.LOGO),
        ('<img src="a.jpg" width=900 height=200>', Category.BANNER),
        ('<img src="a.jpg" width=200 height=900>', Category.BANNER),
        ('<img src="buy-now.jpg">', Category.ADVERTISEMENT),
        ('<img src="a.jpg" width=60 height=60>', Category.FORMATTING),
        ('<img src="templates/a.jpg">', Category.FORMATTING),
    ],
)
def test_the_published_categories(tag, category):
    assert categorise(gather(parse(tag))[0]) is category


def test_the_main_picture_beats_menus_icons_and_teasers():
    chosen = choose(
        f"""{LOGO}<nav><a href="/cakes"><img src="/cakes.jpg" width=400 height=300></a></nav>
        <main>{HEADING}<img src="/phone.png" width=24 height=24>
        <img src="/front.jpg" width=800 height=500 alt="Leipomo Aamu"></main>
        <aside><a href="/news"><img src="/news.jpg" width=800 height=500></a></aside>"""
    )
    assert chosen.image == chosen.candidates[0].value == f"{SITE}/front.jpg"
    assert any(reason.startswith("in main content +") for reason in chosen.candidates[0].reasons)


def test_a_logo_declared_for_sharing_gives_way_to_a_picture():
    chosen = choose(f'<meta property="og:image" content="/logo.png">{HEADING}<img src="/a.jpg">')
    assert (chosen.image, chosen.logo) == (f"{SITE}/a.jpg", f"{SITE}/logo.png")


def test_without_a_picture_the_logo_stands_in():
    chosen = choose(f'{LOGO}{HEADING}<img src="/spacer.gif">')
    assert chosen.image == chosen.logo == f"{SITE}/logo.png"
    assert chosen.logo_alt == "Leipomo Aamu"


def test_logos_of_others_are_not_the_sites():
    html = f"""{HEADING * 2}<img src="/facebook-logo.png">
        <a href="https://mill.example/"><img src="/mill-logo.png"></a>"""
    assert choose(html).logo is None


def test_a_touch_icon_stands_in_for_a_logo_that_gives_no_thumbnail():
    html = '<link rel="apple-touch-icon" href="/touch.png"><img src="/logo.svg" alt="Aamu">'
    assert (choose(html).logo, choose(html).logo_alt) == (f"{SITE}/touch.png", "Aamu")


@pytest.mark.parametrize("src", ["javascript:alert(1)", "file:///front.jpg", "{{photo}}", ""])
def test_only_web_addresses_are_chosen(src):
    assert choose(f'<meta property="og:image" content="{src}"><img src="{src}">').image is None


@pytest.mark.parametrize(
    "file",
    [None, b"<html>", pictures.blank(), pictures.photograph()[:900], pictures.giant(9000)],
    ids=["missing", "not an image", "blank", "cut off", "giant"],
)
def test_a_bad_file_loses_to_the_next_picture(file):
    html = f"""<meta property="og:image" content="/bad.jpg">{HEADING}
        <img src="/bad.jpg" alt="Leipomo Aamu"><img src="/good.jpg">"""
    assert choose(html).image == f"{SITE}/bad.jpg"
    files = {"/bad.jpg": file, "/good.jpg": pictures.photograph()}
    assert choose(html, files).image == f"{SITE}/good.jpg"


def test_true_sizes_tell_a_strip_from_a_picture():
    files = {"/a.jpg": pictures.photograph(900, 40), "/b.jpg": pictures.photograph()}
    chosen = choose(f'{HEADING}<img src="/a.jpg"><img src="/b.jpg">', files)
    assert chosen.image == f"{SITE}/b.jpg"
    assert "large picture of 400 x 300 pixels" in chosen.candidates[0].reasons


@pytest.mark.parametrize(
    "entry",
    [
        "<li>{image}<h3>{name}</h3><p>Street 1</p></li>",
        "<li><h3>{name}</h3><p>Street 1</p>{image}</li>",
        "<table><tr><td>{image}</td><td>{name}</td><td>Street 1</td></tr></table>",
        "<h3>{name}</h3>{image}<p>Street 1</p>",
        "{image}<h3>{name}</h3><p>Street 1</p>",
    ],
)
def test_each_directory_entry_has_its_own_picture_or_none(entry):
    images = ['<img src="/a.jpg">', '<img src="/stars.png">', '<img src="/c.jpg">']
    chosen = choose(LOGO + "".join(entry.format(image=image, name="Shop") for image in images))
    found = [chosen.within(range(first, first + 2)) for first in (0, 2, 4)]
    assert found == [f"{SITE}/a.jpg", None, f"{SITE}/c.jpg"]


@given(st.lists(st.sampled_from([*"/ ,.:[?", "a.jpg", "640w", "0w", "2x", "//", "url("])))
def test_any_attribute_gives_a_web_address_or_none(parts):
    value = "".join(parts)
    html = f'<a href="{value}"><img srcset="{value}" width="{value}" style="{value}"></a>'
    image = choose(html, {}).image
    assert image is None or image.startswith("https://")


@pytest.mark.filterwarnings("ignore")
@given(
    kind=st.sampled_from(["JPEG", "PNG", "GIF", "WEBP", "BMP"]),
    damage=st.dictionaries(st.integers(0, 300), st.integers(0, 255), max_size=6),
)
def test_a_damaged_file_is_decoded_small_or_refused(kind, damage):
    data = bytearray(pictures.photograph(80, 60, kind))
    for position, byte in damage.items():
        data[position] = byte
    try:
        assert max(decode(bytes(data), 32)[0].size) <= 32
    except UnusableImageError as error:
        assert str(error) in ("broken file", "blank", "too small", "too many pixels")

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.extract import extract
from extractors.results import Function
from tests.extractors.layouts import AMERICAN, FINNISH, GERMAN, each, extracted, page_of, towns_only

HEADER = '<header><a href="/">Town Finder</a> <a href="/about">About</a></header><h1>Our picks</h1>'
FOOTER = "<footer><p>© 2026 Town Finder</p><p>Advertise: (503) 555-0199</p></footer>"

# What is around the list, and one entry.
LAYOUTS = {
    "list": ("<ul>{}</ul>", "<li><b>{f.name}</b><br>{f.address}<br>{f.phone}</li>"),
    "one line each": ("<ul>{}</ul>", "<li>{f.name}, {f.address}, {f.phone}</li>"),
    "dashes": ("<ol>{}</ol>", "<li>{f.name} – {f.address} – {f.phone}. {f.blurb}</li>"),
    "brackets": ("{}", "<p><strong>{f.name}</strong> ({f.address}; {f.phone}) {f.blurb}</p>"),
    "table": (
        "<table><tr><th>Name<th>Address<th>Phone</tr>{}</table>",
        "<tr><td>{f.name}<td>{f.address}<td>{f.phone}</tr>",
    ),
    "table without a header": (
        "<table>{}</table>",
        "<tr><td>{n}<td>{f.name}<td>Open daily<td>{f.street}<td>{f.town}<td>{f.phone}</tr>",
    ),
    "table with the name last": (
        "<table><tr><th>Address<th>Owner<th>Phone<th>Business name</tr>{}</table>",
        "<tr><td>{f.address}<td>Owner No{n}<td>{f.phone}<td>{f.name}</tr>",
    ),
    "table of two rows each": (
        "<table>{}</table>",
        "<tr><td colspan=2><b>{f.name}</b></tr><tr><td>{f.address}<td>{f.phone}</tr>",
    ),
    "cards": (
        "<div class=grid>{}</div>",
        "<div class=card><span class=badge>Featured</span><h3>{f.name}</h3><p>{f.blurb}</p>"
        "<h4>Address</h4><p>{f.street}<br>{f.town}</p><p>{f.phone}</p></div>",
    ),
    "cards with footers": (
        "{}",
        "<article><header><h2>{f.name}</h2></header><p>{f.blurb}</p>"
        "<footer>{f.address} · {f.phone}</footer></article>",
    ),
    "cards with footer classes": (
        "{}",
        "<div class=card><div class=card-title>{f.name}</div><p>{f.blurb}</p>"
        "<div class=card-footer>{f.address}<br>{f.phone}</div></div>",
    ),
    "unstyled cards": (
        "{}",
        "<div><div>{f.name}</div><div>{f.blurb}</div><div>{f.phone}</div><div>{f.address}</div></div>",
    ),
    "numbered headings": (
        "<article><p>We tried them all.</p>{}<h2>How we chose</h2><p>Blindfolded.</p></article>",
        "<h2>{n}. {f.name}</h2><p>{f.blurb}</p><p>Address: {f.address}</p><p>Phone: {f.phone}</p>",
    ),
    "definitions": ("<dl>{}</dl>", "<dt>{f.name}<dd>{f.address}<dd>{f.phone}"),
    "flat lines": ("<div>{}</div>", "{f.name}<br>{f.street}<br>{f.town}<br>{f.phone}<br><br>"),
    "flat with blurbs": ("<p>{}</p>", "{f.name}<br>{f.blurb}<br>{f.address}<br>{f.phone}<br>"),
    "flat, phone first": ("<div>{}</div>", "<b>{f.name}</b><br>{f.phone}<br>{f.address}<hr>"),
    "flat paragraphs": ("{}", "<p>{f.name}</p><p>{f.address}</p><p>{f.phone}</p><p>{f.blurb}</p>"),
    "labelled fields": (
        "{}",
        "<p><b>Name:</b> {f.name}<br><b>Address:</b> {f.address}<br><b>Tel:</b> {f.phone}</p>",
    ),
    "under section headings": (
        "{}",
        "<h2>District {n}</h2><ul><li><b>{f.name}</b><br>{f.address}<br>{f.phone}</li></ul>",
    ),
}  # fmt: skip


def directory_page(layout, firms):
    around, entry = LAYOUTS[layout]
    body = HEADER + around.format(each(entry, firms)) + FOOTER
    return page_of(body, "Our picks | Town Finder", "https://townfinder.example/picks")


@pytest.mark.parametrize("firms", [AMERICAN, FINNISH, GERMAN], ids=["en", "fi", "de"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_entry_has_its_own_name_phone_and_text(layout, firms):
    page = directory_page(layout, firms)
    found = extract(page, towns_only())
    assert (found.function, found.name) == (Function.DIRECTORY, "Town Finder")
    assert [(s.name, s.phone) for s in found.services] == [(f.name, f.e164) for f in firms]
    for service, firm in zip(found.services, firms, strict=True):
        text = page.text_of(service.lines)
        assert [f for f in firms if f.name in text] == [firm]
        assert [f for f in firms if f.blurb in text] in ([firm], [])
        assert (firm.blurb in text) == (firm.blurb in page.text)
        assert "Town Finder" not in text and "Blindfolded" not in text


def listing(body, **options):
    url = "https://townfinder.example/picks"
    return extracted(HEADER + body + FOOTER, "Our picks | Town Finder", url, **options)


@pytest.mark.parametrize(
    "entry",
    [
        "<div><img src=/{f.slug}.jpg width=400 height=300><h3><a href=/p/{f.slug}>{f.name}</a></h3>"
        "<a href=https://maps.example/maps?q={n}>{f.address}</a></div>",
        "<h2>{f.name}</h2><img src=/{f.slug}.jpg width=400 height=300><p>{f.address}</p>"
        "<p><a href=/p/{f.slug}>Read more</a></p>",
    ],
    ids=["cards", "flat"],
)
def test_each_entry_has_its_own_picture_and_link(entry):
    found = listing(each(entry, AMERICAN))
    assert [(s.image, s.link) for s in found.services] == [
        (f"https://townfinder.example/{f.slug}.jpg", f"https://townfinder.example/p/{f.slug}")
        for f in AMERICAN
    ]


def test_an_entry_borrows_nothing_from_the_directory():
    head = '<meta property="og:image" content="https://townfinder.example/cover.jpg">'
    body = each("<li><b>{f.name}</b><br>{f.address}</li>", AMERICAN)
    found = listing(f"<ul>{body}<li>77 Quarry Road, Salem, OR 97301</li></ul>", head=head)
    assert [s.name for s in found.services] == [*(f.name for f in AMERICAN), None]
    assert {(s.image, s.phone, s.link) for s in found.services} == {(None, None, None)}


def test_the_directorys_own_address_keeps_the_directorys_name():
    body = each("<h2>{f.name}</h2><p>{f.address}</p>", AMERICAN)
    found = listing(f"{body}<div class=site-footer>1 Press Street, Salem, OR 97301</div>")
    assert [s.name for s in found.services] == [*(f.name for f in AMERICAN), "Town Finder"]


def test_entries_in_one_building_stay_apart():
    body = each("<div><h3>{f.name}</h3><p>{f.address}</p></div>", AMERICAN)
    found = listing(f"{body}<div><h3>Upstairs Books</h3><p>{AMERICAN[0].address}</p></div>")
    assert [s.name for s in found.services] == [*(f.name for f in AMERICAN), "Upstairs Books"]


def test_an_address_repeated_in_its_entry_is_one_service():
    entry = "<div><h3>{f.name}</h3><p>{f.address}</p><p>Parking</p><p>{f.address}</p></div>"
    assert [s.name for s in listing(each(entry, AMERICAN)).services] == [f.name for f in AMERICAN]


def test_an_entry_without_an_address_gives_its_name_to_no_other():
    entry = "<h2>{f.name}</h2><p>{f.blurb}</p><p>{f.address}</p>"
    body = each(entry, AMERICAN[:1]) + "<h2>Roaming Tacos</h2><p>A van.</p>"
    found = listing(body + each(entry, AMERICAN[1:]))
    assert [s.name for s in found.services] == [f.name for f in AMERICAN]


def test_a_name_beside_the_address_beats_a_headline_that_rewords_it():
    entries = [
        ("Im Seilgarten bei Bremen hoch hinaus", "Seilgarten Nord", "Amselgasse 7"),
        ("Schwimmen im alten Stadthallenbad", "Stadthallenbad West", "Lindwurmweg 18"),
        ("Kuchen in der Mühlenstube essen", "Zur Mühlenstube", "Falkenauer Straße 6"),
    ]
    html = "".join(f"<div><h3>{a}</h3><p>{b}, {c}, 28195 Bremen</div>" for a, b, c in entries)
    assert [one.name for one in extracted(html).services] == [name for _, name, _ in entries]


def test_a_raised_ordinal_ending_stays_with_its_number():
    html = "<p><span>72 N. 9</span><sup><span>th</span></sup><span> St., Salem, OR 97301</span>"
    assert [one.address.street for one in extracted(html).services] == ["N. 9th St"]


def test_a_guide_in_sentences_names_each_place():
    entry = "<p>{f.name} is at {f.address}, and it is well worth the walk from the station.</p>"
    assert [s.name for s in listing(each(entry, AMERICAN)).services] == [f.name for f in AMERICAN]


def test_a_list_in_one_paragraph_names_each_place_and_mixes_up_no_phones():
    found = listing("<p>" + each("{f.name}, {f.address}, {f.phone}; ", AMERICAN))
    assert [(s.name, s.phone) for s in found.services] == [(f.name, None) for f in AMERICAN]


def test_a_directory_in_markup_alone():
    items = [
        {"@type": "Restaurant", "name": f.name, "address": f.address, "url": f"/p/{f.slug}"}
        for f in AMERICAN
    ]
    found = listing("", head=f'<script type="application/ld+json">{json.dumps(items)}</script>')
    assert found.function == Function.DIRECTORY
    assert [(s.name, s.link.rpartition("/")[2]) for s in found.services] == [
        (f.name, f.slug) for f in AMERICAN
    ]


def test_a_directorys_page_for_one_firm_names_the_firm():
    firm = AMERICAN[1]
    item = json.dumps({"@type": "Restaurant", "name": firm.name, "address": firm.address})
    head = f"""<meta property="og:site_name" content="Town Finder">
        <script type="application/ld+json">{item}</script>"""
    body = f'<a href="/">Town Finder</a><h1>{firm.name}</h1><p>{firm.address}</p>{FOOTER}'
    found = extracted(body, f"{firm.name} | Town Finder", "https://townfinder.example/p/1", head)
    assert [s.name for s in found.services] == [firm.name]


@pytest.mark.parametrize(
    ("headings", "names"),
    [
        (["Joensuu", "Head office", "Rantakatu"], ["Aamu"] * 3),
        (["Aamu Tori", "Aamu Asema", "Aamu Ranta"], ["Aamu Tori", "Aamu Asema", "Aamu Ranta"]),
        (["Niinivaara", "Noljakka", "Penttilänranta"], ["Aamu"] * 3),
    ],
)
def test_a_brand_gives_a_place_for_each_branch(headings, names):
    branches = "".join(
        f"<section><h2>{heading}</h2><p>{f.address}</p><p>Puh. {f.phone}</p></section>"
        for heading, f in zip(headings, FINNISH, strict=True)
    )
    body = f"{branches}<footer>© Aamu Oy</footer>"
    found = extracted(body, "Myymälät | Aamu", "https://aamu.example/myymalat")
    assert found.function == Function.BRAND
    assert [s.name for s in found.services] == names
    assert [s.phone for s in found.services] == [f.e164 for f in FINNISH]


def test_a_single_service_owns_the_whole_page():
    firm = FINNISH[0]
    body = f"""<h1>Tervetuloa</h1><p>{firm.blurb}</p><p>Avoinna ma-pe 7-17</p><p>{firm.address}</p>
        <footer>{firm.name}<br>{firm.street}<br>{firm.town}<br>Puh. {firm.phone}</footer>"""
    page = page_of(body, f"Etusivu | {firm.name}")
    [service] = extract(page, towns_only()).services
    assert (service.name, service.phone) == (firm.name, firm.e164)
    assert service.opening_hours == "Mo-Fr 07:00-17:00"
    assert page.text_of(service.lines) == page.text


FRAGMENTS = """<div>|</div>|<ul><li>|</ul>|<table><tr><td>|<td>|</table>|<h2>|</h2>|<br>|<b>|</b>
    |<a href=/x>|</a>|<footer>|</footer>|<title>|</title>|©|İ|&| – |:|(|)|.|The|Oy|Name|Acme|1.
    |Tikkakuja 7, 80100 Joensuu |58 Alder Lane<br>Salem, OR 97301 |Rantakatu 21, 80100 Joensuu """


@given(st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=40), st.text(max_size=20))
def test_any_soup_of_tags_gives_blocks_within_the_page(fragments, title):
    page = page_of("".join(fragments), title, f"https://example.org/{title}")
    for service in extract(page, towns_only(), explain=True).services:
        assert 0 <= service.lines.start < service.lines.stop <= len(page.lines)

import json

import pytest

from gazetteer.geometry import Point
from tests.extractors.addresses.streets import street_address

FIELDS = {"streetAddress": "Tikkakuja 7", "postalCode": "80100", "addressLocality": "Joensuu"}
UNKNOWN_HOUSE, MARKER = "<p>Ojatie 7, 80100 Joensuu</p>", Point(62.6123, 29.7712)


def linked(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def shop(address, **more):
    return {"@type": "Bakery", "name": "Aamu", "address": address, **more}


def in_attributes(scope, kind, name):
    fields = "".join(f'<meta {name}="{key}" content="{text}">' for key, text in FIELDS.items())
    return (
        f'<div {scope} {kind}="https://schema.org/Bakery"><b {name}="name">Aamu</b>'
        f'<div {name}="address" {scope} {kind}="PostalAddress">{fields}</div></div>'
    )


MARKUP = {
    "fields": linked(shop(FIELDS)),
    "text": linked(shop("Tikkakuja 7, 80100 Joensuu")),
    "lines": linked(shop(["Tikkakuja 7", "80100 Joensuu"])),
    "nested name": linked(shop(["Tikkakuja 7, 80100 Joensuu"], name={"name": "Aamu"})),
    "lists and numbers": linked([shop([FIELDS | {"postalCode": 80100, "addressCountry": None}])]),
    "all in the street": linked(shop({"streetAddress": "Kulmatalo, Tikkakuja 7, 80100 Joensuu"})),
    "reference": linked(
        {"@graph": [shop({"@id": "#a"}), FIELDS | {"@id": "#a", "@type": "PostalAddress"}]}
    ),
    "litter": linked(shop(FIELDS)).replace("}}", "},} // made by a template\n;"),
    "microdata": in_attributes("itemscope", "itemtype", "itemprop"),
    "RDFa": in_attributes("", "typeof", "property"),
}


@pytest.mark.parametrize("shown", ["", "<p>TIKKAKUJA 7<br>Joensuu"], ids=["alone", "with text"])
@pytest.mark.parametrize("form", MARKUP)
def test_markup_gives_one_address_and_its_owner(read, form, shown):
    [found] = read(MARKUP[form] + shown)
    assert (found.pin.point, found.address.postcode) == (street_address("Tikkakuja", "7"), "80100")
    assert (found.thing.text("name"), len(found.mentions)) == ("Aamu", bool(shown))


def test_open_graph_gives_an_address(read):
    tags = {"street-address": "Tikkakuja 7", "locality": "Joensuu"}
    [found] = read("".join(f'<meta property="og:{k}" content="{v}">' for k, v in tags.items()))
    assert found.pin.point == street_address("Tikkakuja", "7")


@pytest.mark.parametrize(
    "data",
    [
        shop(FIELDS | {"streetAddress": "PL 61"}),
        shop({"addressLocality": "Joensuu"}),
        shop([None, 7, [], {}]),
        {"@type": "Order", "billingAddress": FIELDS},
    ],
)
def test_markup_without_a_door_gives_nothing(read, data):
    assert read(linked(data)) == []


def test_a_templates_old_address_yields_to_the_one_shown(read):
    [found] = read(linked(shop(FIELDS)) + "<p>Sepänkuja 3, 80100 Joensuu")
    assert found.address.street == "Sepänkuja"


@pytest.mark.parametrize(
    "html",
    [
        '<a href="https://www.google.com/maps/place/Aamu/@62.6,29.7,9z/data=!3d62.6123!4d29.7712">Map</a>',
        '<iframe src="https://maps.google.com/maps?q=62.6123%2C29.7712&output=embed"></iframe>',
        '<a href="https://www.openstreetmap.org/?mlat=62.6123&amp;mlon=29.7712">Map</a>',
        '<a href="geo:62.6123,29.7712">Map</a>',
        '<div data-lat="62.6123" data-lng="29.7712"></div>',
        '<meta name="geo.position" content="62.6123;29.7712">',
        linked(shop("Ojatie 7, 80100 Joensuu", geo={"latitude": 62.6123, "longitude": "29,7712"})),
    ],
)  # fmt: skip
def test_the_pages_own_coordinates_sharpen_a_coarse_pin(read, html):
    [found] = read(UNKNOWN_HOUSE + html)
    assert (found.pin.point, found.pin.precision) == (MARKER, "house")


@pytest.mark.parametrize(
    "position", ["60.1712,24.9412", "62.6,29.8", "0.000,0.000", "99.123,29.771"]
)
def test_coordinates_that_are_far_or_rough_are_not_believed(read, position):
    [found] = read(f'{UNKNOWN_HOUSE}<a href="geo:{position}">Map</a>')
    assert found.pin.precision == "postcode"


def test_a_known_house_beats_a_map(read):
    [found] = read('<p>Tikkakuja 7, Joensuu <a href="geo:62.6123,29.7712">Map</a>')
    assert found.pin.point == street_address("Tikkakuja", "7")


def test_each_branch_gets_its_own_map(read):
    branch = '<p>Ojatie {0}, 80100 Joensuu<br><a href="geo:62.6{0}23,29.7712">Map</a>'
    assert [each.pin.point.lat for each in read(branch.format(1) + branch.format(2))] == [
        62.6123,
        62.6223,
    ]


def test_a_maps_query_may_be_the_only_address(read):
    [found] = read('<iframe src="https://www.google.com/maps?q=Tikkakuja+7,+Joensuu"></iframe>')
    assert found.pin.point == street_address("Tikkakuja", "7")

"""The search page as the server writes it, which is all that a browser without scripts gets."""

import zlib
from itertools import repeat
from urllib.parse import urlencode

import pytest
from django.core.signals import request_finished
from lxml import html

from gazetteer.geometry import Point
from search import pipeline
from search.models import SourceName
from search.sources.map_data.store import dataset_store
from tests.gazetteer import files
from tests.search.ui.reading import HERE, link, names, text_of, texts
from tests.support.events import events
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.town import load_addresses

PIZZA = f"/search?q=pizza&{HERE}"
FINNISH = {"headers": {"Accept-Language": "fi"}}
MARKUP = '"><img id=x src=x>'


def add_forno(name="Forno", metres=400, **fields):
    usual = {"street": "Tikkakuja", "housenumber": "7", "categories": "cuisine=pizza"}
    return add_place(name, north_of(JOENSUU, metres), **usual | fields)


def live_updates(client, query):
    response = client.get(f"/search/live?{query}")
    return [update for _, update in events(b"".join(response).splitlines())]


def test_a_card_tells_what_where_and_when_and_offers_its_actions(page_at):
    forno = add_forno(
        source=SourceName.WEB,
        url="https://forno.example/",
        image="https://forno.example/front.jpg",
        passages="Forno · Wood-fired pizzas since 1987.",
        phone="+35813123456",
        opening_hours="24/7",
    )

    [card] = page_at(PIZZA).find_class("place")

    assert texts(card, "vitals") == ["north400 m 7 min Open around the clock"]
    assert texts(card, "facts") == ["unconfirmed"]
    assert texts(card, "address") == ["Tikkakuja 7"]
    assert texts(card, "snippet") == ["Wood-fired pizzas since 1987."]
    assert card.xpath(".//*[@class='snippet']//b/text()") == ["pizzas"]
    [why] = texts(card, "why")
    assert why.startswith("Why here? Its name or kind") and why.endswith("to forno.example")
    assert card.xpath(".//img/@src")[0].startswith("/thumbnails/")
    assert (link(card, "Call"), link(card, "Site")) == ("tel:+35813123456", forno.url)
    assert link(card, "Read").startswith("/read?url=")
    assert link(card, "Share") == link(card, "Forno") == f"/places/{forno.place_id}"
    assert link(card, "Save").startswith("/account/sign-in")


def test_no_link_on_a_card_holds_the_users_position(page_at):
    add_forno(url="https://forno.example/")
    [card] = page_at("/search?q=pizza&lat=62.5987&lon=29.7412").find_class("place")
    assert [url for url in card.xpath(".//@href") if "62.598" in url or "29.741" in url] == []


@pytest.mark.parametrize(
    ("device", "start"),
    [("Android", "geo:62.6"), ("iPhone", "https://maps.apple.com/"), ("X11", "https://www.open")],
)
def test_directions_open_the_devices_own_map(page_at, device, start):
    add_forno()
    assert link(page_at(PIZZA, headers={"User-Agent": device}), "Directions").startswith(start)


def test_a_town_level_pin_claims_no_distance_or_direction(page_at):
    add_forno(precision="town")

    page = page_at(PIZZA)

    assert texts(page, "vitals") == ["Somewhere in town approximate pin"]
    assert link(page, "Directions").endswith("Tikkakuja%207%2C%20Joensuu")


def test_a_place_without_an_address_is_told_by_its_neighbour(page_at, tmp_path):
    load_addresses(tmp_path)
    add_forno(metres=420, street="", housenumber="")
    assert texts(page_at(PIZZA), "address") == ["Near Tikkakuja 7"]


def test_distances_are_in_miles_where_people_use_them(page_at):
    salem = Point(44.9429, -123.0351)
    add_place("Pizza Barn", north_of(salem, 2414), country_code="US", city="Salem")

    page = page_at(f"/search?q=pizza&lat={salem.lat}&lon={salem.lon}")

    assert texts(page, "distance") == ["north1.5 mi"]
    assert "5\N{NO-BREAK SPACE}mi" in page.xpath("//select[@id='radius']/option/text()")


def test_a_typed_place_beats_the_device_and_the_page_says_so(page_at):
    page = page_at("/search?q=pizza&lat=65.01&lon=25.47&near=Turku")
    assert text_of(page.get_element_by_id("origin")) == "Near Turku, Finland"


def test_a_picked_place_is_shown_by_name_and_kept_by_the_plain_form(page_at):
    page = page_at("/search?q=pizza&near=Muki,+Joensuu+(62.61000,+29.75000)")

    for _ in range(2):
        assert page.forms[0].fields["near"] == "Muki, Joensuu"
        page = page_at(f"/search?{urlencode(page.forms[0].form_values())}")
        assert page.get_element_by_id("origin").get("data-lat") == "62.61"

    retyped = dict(page.forms[0].form_values()) | {"near": "Turku"}
    assert "Turku" in text_of(page_at(f"/search?{urlencode(retyped)}").get_element_by_id("origin"))


def test_no_link_of_a_live_search_holds_a_position(client):
    for number in range(2):
        add_place(f"Pizza {number}", north_of(JOENSUU, 100 * number))
    for query in ("q=pizza&limit=1", "q=pizza&with=wifi&bbox=29.7,62.5,29.9,62.7"):
        regions = live_updates(client, f"{query}&{HERE}")[-1]["regions"]
        urls = html.fromstring("".join(regions.values())).xpath("//@href[contains(., '?')]")
        assert len(urls) >= 2 and not any("62." in url for url in urls)


def test_namesakes_are_offered(page_at):
    other = link(page_at("/search?q=pizza+in+Portland"), "Portland, Maine, United States")
    assert "Maine" in text_of(page_at(other).get_element_by_id("origin"))


def test_a_small_namesake_is_not_offered_beside_a_loaded_city(page_at, tmp_path):
    search = "/search?q=pizza&near=Copenhagen"
    assert "New York" in text_of(page_at(search))

    cafe = files.node(1, 55.68, 12.57, {"name": "Muki", "amenity": "cafe"})
    (tmp_path / "city.osm.pbf").write_bytes(files.as_pbf(files.osm(cafe)))
    dataset_store().load(tmp_path / "city.osm.pbf")

    assert "New York" not in text_of(page_at(search))


def test_the_form_keeps_the_order_radius_and_filter_that_it_was_given(page_at):
    add_forno("Open Pizza", opening_hours="24/7")
    add_forno("Shut Pizza", 200, opening_hours="off", housenumber="3")

    page = page_at(f"{PIZZA}&sort=distance&radius=1000&open_now=1")

    assert names(page) == ["Open Pizza"]
    assert page.xpath("//option[@selected]/@value") == ["1000", "distance"]
    assert page.get_element_by_id("open-now").checked


def test_more_results_lead_through_every_place_once(page_at):
    for number in range(105):
        add_place(f"Pizza {number}", north_of(JOENSUU, 100 * number))
    page, lengths = page_at(PIZZA), []

    while "offset" not in (more := link(page, "More results")):
        page = page_at(more)
        lengths.append(len(names(page)))
    last = page_at(more)

    assert lengths == [40, 60, 80, 100]
    assert len({*names(page), *names(last)}) == 105
    assert not last.find_class("more")


def test_nothing_open_offers_the_closed_places(page_at):
    add_forno(opening_hours="off")

    page = page_at("/search?q=pizza&open_now=1&near=Joensuu")

    assert "Nothing nearby" in text_of(page)
    assert names(page_at(link(page, "Include closed places"))) == ["Forno"]


def test_nothing_in_the_maps_area_offers_to_look_beyond_it(page_at):
    add_forno()
    page = page_at(f"{PIZZA}&bbox=29.0,62.0,29.1,62.1")
    assert names(page_at(link(page, "Look beyond the map’s area"))) == ["Forno"]


def test_a_search_without_a_place_asks_for_one(page_at):
    assert "Where should Mopsi look?" in text_of(page_at("/search?q=pizza&near=&lat=&lon="))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("q=&near=Joensuu", "Type what you are looking for"),
        ("q=pizza&near=Xyzzyqwerty", "No place called “Xyzzyqwerty”"),
        ("q=pizza&lat=north&lon=1", "lat: Enter a number"),
        ("q=pizza&lat=91&lon=1", "lat: Give a number from -90 to 90"),
        (f"q=pizza&{HERE}&sort=colour", "sort: Select a valid choice"),
        (f"q=pi%00zza&{HERE}", "Null characters"),
        (f"q={'a' * 201}&{HERE}", "at most 200"),
    ],
)
def test_bad_input_is_explained_beside_the_form(page_at, client, query, message):
    assert message in texts(page_at(f"/search?{query}", 400), "error")[0]
    [update] = live_updates(client, query)
    assert message in update["regions"]["summary"]


def test_too_many_searches_say_how_long_to_wait(client, settings):
    settings.MOPSI_RATE_LIMIT = 1
    client.get(PIZZA)

    refused = client.get(PIZZA)

    assert refused.status_code == 429
    assert f"Wait {refused['Retry-After']} seconds" in refused.text


def test_text_from_users_and_pages_stays_text(page_at, client):
    place = add_forno(f"Pizza {MARKUP}", street=MARKUP, passages=f"pizza {MARKUP}", phone=MARKUP)
    urls = [PIZZA, f"/places/{place.key}", f"/search?q=pizza{MARKUP}&{HERE}"]

    for page in (*map(page_at, urls), page_at(f"/search?q=a&near={MARKUP}&lat={MARKUP}", 400)):
        assert page.xpath("//*[@id='x']") == []
    assert "<img id=x" not in str(live_updates(client, f"q=pizza&{HERE}"))


def test_the_live_search_sends_each_card_once_in_the_users_language(client):
    forno = add_forno()
    client.cookies["django_language"] = "fi"

    updates = live_updates(client, f"q=pizza&{HERE}")

    [card] = [card for update in updates for card in update["cards"].values()]
    assert "Reitti" in card
    assert (updates[-1]["order"], updates[-1]["finished"]) == ([forno.place_id], True)


def test_the_page_is_in_finnish_but_its_coordinates_keep_their_points(page_at):
    add_forno(metres=1500, categories="amenity=restaurant cuisine=pizza")

    page = page_at(PIZZA, **FINNISH)

    assert (page.get("lang"), texts(page, "distance")) == ("fi", ["pohjoinen1,5 km"])
    assert texts(page, "kind")[0].startswith("Ravintola, pi")
    assert all(float(number) for number in page.xpath("//@data-lat | //@data-lon"))


@pytest.mark.parametrize("options", [{}, FINNISH], ids=["en", "fi"])
def test_every_chip_finds_its_kind_of_place(page_at, options):
    tags = "restaurant cafe supermarket pharmacy toilets bus_stop atm pub attraction hotel".split()
    tags += ["parking", "fuel"]
    keys = {"supermarket": "shop", "hotel": "tourism", "attraction": "tourism"}
    keys["bus_stop"] = "highway"
    for number, tag in enumerate(tags):
        add_place(
            f"No. {number}",
            north_of(JOENSUU, 200 * number),
            categories=f"{keys.get(tag, 'amenity')}={tag}",
        )

    chips = page_at("/", **options).xpath("//button[@name='q']/@value")

    found = [names(page_at(f"/search?q={chip}&{HERE}", **options))[0] for chip in chips]
    assert found == [f"No. {number}" for number in range(len(tags))]


def test_a_compressed_live_search_still_stops_when_its_client_leaves(client, monkeypatch):
    stream, stopped = pipeline.stream, []

    def endless(request, **_options):
        try:
            yield from repeat(next(stream(request)))
        finally:
            stopped.append(True)

    monkeypatch.setattr(pipeline, "stream", endless)
    monkeypatch.setattr(request_finished, "receivers", [])  # One would close the test's database.
    response = client.get(f"/search/live?q=pizza&{HERE}", headers={"Accept-Encoding": "gzip"})

    first = zlib.decompressobj(wbits=31).decompress(next(iter(response)))
    response.close()

    assert first.startswith(b"event: update") and first.endswith(b"\n\n")
    assert stopped


def test_a_card_leads_with_the_facts_asked_for_and_the_matching_line_with_its_price(page_at):
    menu = "Forno\nMargherita with basil 11 €\nCalzone with ham and mushrooms 12,50 €"
    add_forno(source=SourceName.WEB, passages=menu, facts={"vegan": "yes", "wifi": "yes"})

    page = page_at(f"/search?q=calzone&with=wifi&{HERE}")

    assert texts(page, "facts") == ["unconfirmed Wi-Fi · Vegan"]
    assert texts(page, "snippet") == ["Calzone with ham and mushrooms"]
    assert texts(page, "price") == ["12,50 €"]


def test_walking_minutes_are_only_for_what_is_near_someone(page_at):
    add_forno(metres=1200)
    add_forno("Far Pizza", 2500, housenumber="90")
    assert texts(page_at(PIZZA), "walk") == ["20 min"]
    assert texts(page_at("/search?q=pizza&bbox=29.7,62.58,29.8,62.64"), "walk") == []


def test_a_kind_without_a_translation_is_not_shown_in_english(page_at):
    add_forno("Pizza Puikko", categories="amenity=unheard_of_things")
    assert "unheard of things" in texts(page_at(PIZZA), "kind")[0].lower()
    assert "unheard" not in text_of(page_at(PIZZA, **FINNISH)).lower()

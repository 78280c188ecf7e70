from gazetteer.current import current_gazetteer
from search.models import SourceName
from search.places.spots import spot_place
from tests.search.ui.reading import link, text_of, texts
from tests.support.people import add_user
from tests.support.places import JOENSUU, add_place, north_of

DOOR = {"street": "Tikkakuja", "housenumber": "7"}


def test_a_place_has_a_page_with_its_details_and_its_week(page_at):
    place = add_place("Forno", phone="+35813123456", opening_hours="Mo-Sa 11:00-22:00", **DOOR)

    page = page_at(f"/places/{place.key}")

    assert page.findtext(".//h1") == "Forno"
    assert link(page, "+358 13 123456") == "tel:+35813123456"
    week = {row[0].text: text_of(row[1]) for row in page.iter("tr")}
    assert (len(week), week["Monday"], week["Sunday"]) == (7, "11:00–22:00", "Closed")
    assert link(page, "Report as wrong or closed") == f"/places/{place.key}/report"


def test_a_description_that_only_repeats_the_kind_is_left_out(page_at):
    place = add_place(
        "Atlas", source=SourceName.WEB, categories="amenity=bar", passages="Bar", **DOOR
    )
    assert text_of(page_at(f"/places/{place.key}").find(".//article")).count("Bar") == 1


def test_a_link_lasts_when_its_place_turns_out_to_be_another(client):
    first = add_place("Forno", **DOOR)
    later = add_place("Forno", north_of(JOENSUU, 5000), SourceName.WEB)

    add_place("Forno", source=SourceName.WEB, key=later.key, **DOOR)

    assert client.get(f"/places/{later.key}").url == f"/places/{first.key}"


def test_an_unknown_place_leads_to_a_new_search(page_at):
    for place_id in ("0123456789abcdef", "%00", "ä" * 500):
        assert link(page_at(f"/places/{place_id}", 404), "Start a new search") == "/"


def test_only_staff_get_the_way_to_the_admin(client, page_at):
    url = f"/places/{add_place('Forno').key}"
    assert "Administration" not in text_of(page_at(url))

    client.force_login(add_user("operator", is_staff=True, is_superuser=True))

    assert "Forno" in text_of(page_at(link(page_at(url), "Administration")))


def test_an_address_that_a_search_gave_has_a_page(client):
    spot = spot_place(current_gazetteer().reverse(JOENSUU))
    assert "Joensuu" in client.get(f"/places/{spot.id}").text
    assert client.get(f"/api/v1/places/{spot.id}").json()["id"] == spot.id


def test_a_page_tells_the_facts_and_the_nearest_of_each_everyday_kind(page_at):
    facts = {"vegan": "yes", "vegetarian": "yes", "wheelchair": "no", "brand": "Muki Oy"}
    place = add_place("Muki", categories="amenity=cafe", facts=facts)
    for name, metres, tag in [("Far", 400, "cafe"), ("Near", 200, "cafe"), ("", 90, "toilets")]:
        add_place(name, north_of(JOENSUU, metres), categories=f"amenity={tag}")
    add_place("Office", north_of(JOENSUU, 20), categories="office=company")

    page = page_at(f"/places/{place.key}")

    assert "Vegan No: Wheelchair accessible Chain: Muki Oy" in texts(page, "particulars")[0]
    assert texts(page, "entry") == ["Toilet 90 m", "Near Café 200 m"]


def test_a_page_names_a_source_once_and_links_to_the_map_for_mending_it(page_at):
    details = {"phone": "+35813123456", "opening_hours": "24/7", "facts": {"wifi": "yes"}}
    mapped = add_place("Forno", record_id="n12", **details | DOOR)
    listed = add_place("Muki", north_of(JOENSUU, 900), SourceName.DIRECTORY, **details)

    page = page_at(f"/places/{mapped.key}")
    assert link(page, "Correct the map") == "https://www.openstreetmap.org/node/12"

    text = text_of(page_at(f"/places/{listed.key}"))
    assert text.count("Local directory") == 1
    assert "Correct the map" not in text

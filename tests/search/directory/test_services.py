"""Adding and correcting services in the admin."""

import pytest
from django.forms import model_to_dict

from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from gazetteer.lookup import Address
from gazetteer.names.formatting import format_address
from search.directory.addressing import split_address
from search.directory.models import Service
from search.models import Listing
from search.sources.map_data.store import dataset_store
from tests.support.directory import load
from tests.support.people import PASSWORD, add_user
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to, names_for
from tests.support.town import AT_400_M, AT_900_M, IN_HELSINKI, load_addresses

SERVICES = "/admin/directory/service/"


def add(operator, **fields):
    given = {"name": "Aamu", "kinds": "bakery", "street": AT_400_M} | fields
    return operator.post(f"{SERVICES}add/", given, follow=True).text


def correct(operator, **fields):
    service = Service.objects.get()
    given = model_to_dict(service) | fields
    return operator.post(f"{SERVICES}{service.id}/change/", given, follow=True).text


def metres_north():
    return round(Service.objects.get().point.distance_to(JOENSUU), -1)


def test_a_service_is_typed_as_people_write_and_is_found_at_once(operator, town):
    add(operator, phone="013 123456", opening_hours="ma-pe 7-17, la 9-14", url="aamu.example")

    [result] = answer_to("leipomo").results

    place = result.place
    assert (place.name, place.address_text, round(result.distance_m)) == ("Aamu", AT_400_M, 400)
    assert (place.phone, place.url) == ("+35813123456", "https://aamu.example")
    assert place.opening_hours == "Mo-Fr 07:00-17:00; Sa 09:00-14:00"
    assert (place.sources, place.icon) == (["directory"], "food")
    assert "Aamu" in operator.get(Service.objects.get().get_absolute_url()).text


@pytest.mark.parametrize("words", ["cafe", "bookshop", "origami", "cardamom buns"])
def test_it_is_found_by_each_of_its_kinds_and_by_its_description(operator, words):
    add(operator, kinds="Kahvilat; shop=books, origami", description="Warm\r\n\r\ncardamom buns")
    assert names_for(words) == ["Aamu"]


@pytest.mark.parametrize(
    ("line", "is_placed", "parts"),
    [
        ("Tikkakuja 7 B 15, 80100 Joensuu", False, ("Tikkakuja", "7 B 15", "80100", "Joensuu")),
        ("Tikkakuja 7 Joensuu", False, ("Tikkakuja", "7", None, "Joensuu")),
        ("72 9th Street, Salem OR 97301", False, ("9th Street", "72", "97301", "Salem", "OR")),
        ("Kauppatori, Oulu, Finland", False, ("Kauppatori", None, None, "Oulu", None, "FI")),
        ("Rantatie 1, 82999 Peräkolo", True, ("Rantatie", "1", "82999", "Peräkolo")),
        ("Tikkakuja 7 Joensuu", True, ("Tikkakuja", "7", None, "Joensuu")),
        ("Tikkakuja 7, 80100", True, ("Tikkakuja", "7", "80100")),
        ("36 State Street, Santa Barbara", True, ("State Street", "36", None, "Santa Barbara")),
        ("36 State Street Santa Barbara", False, ("State Street", "36", None, "Santa Barbara")),
        ("1 Main St, New York, NY", False, ("Main St", "1", None, "New York", "NY")),
        ("12 Main Street", True, ("Main Street", "12")),
    ],
)
def test_the_street_field_takes_a_whole_address(line, is_placed, parts):
    assert split_address(current_gazetteer(), Address(line), is_placed) == Address(*parts)


def test_coordinates_alone_find_their_town(operator):
    add(operator, street="", lat="62,6010", lon="29.7636 E")

    service = Service.objects.get()
    assert (service.point, service.precision) == (JOENSUU, "house")
    assert (service.city, service.country_code) == ("Joensuu", "FI")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"street": ""}, "Give an address"),
        ({"street": "Tikkakuja 7, Xyzzyqwerty"}, "was not found"),
        ({"lat": 62.6}, "Give both"),
        ({"lat": 29.7636, "lon": 62.601}, "swapped"),
        ({"lat": "nan", "lon": 29}, "Give degrees"),
        ({"country_code": "Atlantis"}, "country’s name"),
        ({"url": "javascript:alert(1)"}, "valid URL"),
        ({"image": "ftp://aamu.example/front.jpg"}, "valid URL"),
    ],
)
def test_a_bad_service_is_refused_with_the_reason(operator, fields, message):
    assert message in add(operator, **fields)
    assert not Service.objects.exists()


@pytest.mark.parametrize("hours", ["By appointment", "Mon-Fri 9-17, closed in July"])
def test_hours_that_are_not_understood_stay_as_text_with_a_warning(operator, hours):
    assert "not understood" in add(operator, opening_hours=hours)
    assert hours in operator.get(Service.objects.get().get_absolute_url()).text


def test_a_rough_pin_is_admitted_and_mends_itself_when_map_data_comes(operator, tmp_path):
    assert "not in the map data" in add(operator)
    correct(operator, phone="013 123456")
    assert Listing.objects.get().precision == "town"

    load_addresses(tmp_path)

    assert (Listing.objects.get().precision, metres_north()) == ("house", 400)


def test_the_pin_follows_a_new_address_and_the_id_stays(operator, town):
    add(operator)
    place_id = Listing.objects.get().place_id

    correct(operator, street=AT_900_M, housenumber="")

    assert (metres_north(), Listing.objects.get().place_id) == (900, place_id)


def test_a_pin_set_by_hand_outlives_a_small_correction_but_not_a_move(operator):
    add(operator, lat=north_of(JOENSUU, 700).lat, lon=JOENSUU.lon)

    correct(operator, housenumber="7 B")
    assert (metres_north(), Service.objects.get().precision) == (700, "house")

    correct(operator, city="Oulu", postcode="")
    assert Service.objects.get().point.distance_to(Point(65.01, 25.47)) < 2000


@pytest.mark.parametrize(
    ("fields", "address", "precision"),
    [
        ({"street": AT_900_M}, AT_900_M, "house"),
        ({"street": "Sepänkuja 3"}, AT_900_M, "house"),
        ({"street": "Sepänkuja 3", "housenumber": "3"}, AT_900_M, "house"),
        ({"street": IN_HELSINKI}, IN_HELSINKI, "house"),
        ({"street": "Lokkikuja 5 Helsinki"}, IN_HELSINKI, "house"),
        ({"street": "Lokkikuja", "housenumber": "5", "city": "Helsinki"}, IN_HELSINKI, "house"),
        ({"street": "Isokatu 1, Oulu"}, "Isokatu 1, Oulu", "town"),
        ({"street": "Kauppatori, Oulu"}, "Kauppatori, Oulu", "town"),
        ({"street": "Outotie 2"}, "Outotie 2, Joensuu", "town"),
        ({"street": "Outotie"}, "Outotie 7, Joensuu", "town"),
        ({"housenumber": "99"}, "Tikkakuja 99, 80100 Joensuu", "street"),
        ({"housenumber": "7 B"}, "Tikkakuja 7 B, 80100 Joensuu", "house"),
    ],
)
def test_a_new_address_leaves_nothing_of_the_old_that_no_longer_fits(
    operator, town, fields, address, precision
):
    add(operator)
    correct(operator, **fields)

    service = Service.objects.get()
    assert (format_address(service.address), service.precision) == (address, precision)
    assert service.point == current_gazetteer().pin(service.address).point


@pytest.mark.parametrize(
    ("fields", "precision", "is_kept"),
    [
        ({"street": "Tikakuja"}, "house", True),
        ({"postcode": "80110"}, "house", True),
        ({"housenumber": "31"}, "street", True),
        ({"street": "Outotie"}, "town", False),
    ],
)
def test_outside_the_map_data_a_pin_stays_exact_only_at_its_own_door(
    operator, fields, precision, is_kept
):
    add(operator, lat=north_of(JOENSUU, 700).lat, lon=JOENSUU.lon)
    correct(operator, **fields)
    assert (Service.objects.get().precision, metres_north() == 700) == (precision, is_kept)


@pytest.mark.parametrize(
    ("street", "postcode"),
    [("Kaukotie 2", "80200"), ("Kaukotie 4", "80200"), ("Lähitie 1", "80100"), ("Etätie 1", "")],
)
def test_a_new_street_takes_its_own_postcode_or_none(operator, tmp_path, street, postcode):
    houses = [
        *(("Tikkakuja", 7, "80100", 400), ("Kaukotie", 2, "80200", 3000)),
        *(("Lähitie", 1, "", 500), ("Etätie", 1, "", 5000)),
    ]
    rows = ["street,number,postcode,city,country,lat,lon"]
    for name, number, code, metres in houses:
        lat = north_of(JOENSUU, metres).lat
        rows.append(f"{name},{number},{code},Joensuu,FI,{lat},{JOENSUU.lon}")
    (tmp_path / "houses.csv").write_text("\n".join(rows), "utf-8")
    dataset_store().load(tmp_path / "houses.csv")
    add(operator)

    page = correct(operator, street=street)

    assert Service.objects.get().postcode == postcode
    assert ("has been removed" in page) == (not postcode)
    load(f"id,street,postcode\n{Service.objects.get().id},Tikkakuja 7,80100")
    load(f"id,street,postcode\n{Service.objects.get().id},Kaukotie 2,80100")
    assert Service.objects.get().postcode == "80200"


def test_a_form_that_is_sent_twice_adds_one_service(operator):
    add(operator)
    assert "in the directory already" in add(operator)
    add(operator, street=AT_900_M)
    assert Service.objects.count() == 2


def test_a_service_is_hidden_marked_so_and_shown_again(operator, act):
    add(operator)
    add(operator, name="Ilta", street=AT_900_M)
    aamu = Service.objects.get(name="Aamu")

    assert act("service", "hide", aamu).text.count("<strong>Hidden") == 1
    assert names_for("bakery") == ["Ilta"]
    assert "Ilta" not in operator.get(f"{SERVICES}?status=hidden").text
    assert "This service is hidden" in operator.get(f"{SERVICES}{aamu.id}/change/").text

    act("service", "show", aamu)
    assert sorted(names_for("bakery")) == ["Aamu", "Ilta"]


def test_what_was_typed_outlives_the_end_of_the_session(operator):
    operator.logout()
    sign_in = operator.post(f"{SERVICES}add/", {"name": "Leipomo Aamu"}).url

    page = operator.post(sign_in, {"username": "operator", "password": PASSWORD}, follow=True)

    assert 'value="Leipomo Aamu"' in page.text


@pytest.mark.parametrize("typed", ["TÖÖLÖ", "töölön", "to\u0308o\u0308lo\u0308", "[a*]", "50%"])
@pytest.mark.parametrize("page", ["directory/service", "directory/foundplace"])
def test_the_admin_searches_in_any_letter_case_and_takes_signs_as_they_are(operator, page, typed):
    for name in ("Töölön [a*] 50%", "Toolo a 500"):
        add(operator, name=name)
        add_place(name)

    found = operator.get(f"/admin/{page}/", {"q": typed}).context["cl"].result_list

    assert [one.name for one in found] == ["Töölön [a*] 50%"]


def test_the_admins_password_forms_say_that_tokens_go(operator):
    for page in ("password_change", f"auth/user/{add_user('aino').pk}/password"):
        assert "tokens" in operator.get(f"/admin/{page}/").text


def test_the_operator_cannot_make_a_name_that_differs_by_case_alone(operator):
    add_user("väinö")
    fields = {"username": "VÄINÖ", "password1": PASSWORD, "password2": PASSWORD}
    assert "already exists" in operator.post("/admin/auth/user/add/", fields).text


def test_a_deleted_service_is_no_longer_found(operator):
    add(operator)
    assert names_for("bakery") == ["Aamu"]

    operator.post(f"{SERVICES}{Service.objects.get().id}/delete/", {"post": "yes"})

    assert names_for("bakery") == []

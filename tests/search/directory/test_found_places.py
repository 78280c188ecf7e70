"""Promoting and hiding what the web and the map say."""

import pytest
from django.contrib.auth.models import Permission

from search.directory.models import Service
from search.models import HiddenPlace, HiddenSite, Listing, SourceName
from search.places.store import delete_listings
from tests.support.people import add_user, browser_of
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to, names_for

SITE = "https://forno.example/"
DOOR = {"street": "Tikkakuja", "housenumber": "7"}


def on_the_web(name, url, metres=0, **fields):
    point = north_of(JOENSUU, metres)
    return add_place(name, point, SourceName.WEB, url=url, passages="Wood-fired pizza", **fields)


@pytest.fixture
def forno():
    add_place("Forno", categories="amenity=restaurant", opening_hours="24/7", url=SITE, **DOOR)
    return on_the_web("Forno", SITE, phone="+35813123456", **DOOR)


def test_the_list_is_searched_and_shows_names_as_text(operator, forno):
    on_the_web("<i>Slice</i>", "https://slice.example/", 500)

    page = operator.get("/admin/directory/foundplace/?q=slice&source=web").text

    assert "&lt;i&gt;Slice" in page
    assert "Forno" not in page


def test_one_action_makes_a_service_of_all_that_is_known_of_a_place(act, forno):
    page = act("foundplace", "add_to_directory", *Listing.objects.all())

    service = Service.objects.get()
    assert page.request["PATH_INFO"] == f"/admin/directory/service/{service.id}/change/"
    assert (service.name, service.street, service.kinds) == (
        "Forno",
        "Tikkakuja",
        "amenity=restaurant",
    )
    assert (service.phone, service.opening_hours) == ("+35813123456", "24/7")
    assert (service.url, service.description) == ("https://forno.example/", "Wood-fired pizza")

    act("foundplace", "add_to_directory", forno)
    assert Service.objects.count() == 1


def test_the_operators_word_wins_keeps_the_id_and_outlives_the_page(act, forno):
    act("foundplace", "add_to_directory", forno)
    service = Service.objects.get()
    service.name, service.lat = "Trattoria Nuova", north_of(JOENSUU, 800).lat
    service.save()

    [result] = answer_to("pizza").results
    assert (result.place.id, result.place.name) == (forno.place_id, "Trattoria Nuova")
    assert round(result.distance_m) == 800

    delete_listings(Listing.objects.exclude(source=SourceName.DIRECTORY))
    assert [result.place.id for result in answer_to("pizza").results] == [forno.place_id]


def test_a_hidden_place_stays_hidden_whoever_names_it_until_it_is_shown_again(operator, act, forno):
    assert names_for("pizza") == ["Forno"]

    act("foundplace", "hide", forno)
    on_the_web("Forno", "https://guide.example/", **DOOR)

    assert names_for("pizza") == []
    assert operator.get(f"/places/{forno.place_id}").status_code == 404
    service = {"name": "Forno", "city": "Joensuu", "lat": JOENSUU.lat, "lon": JOENSUU.lon} | DOOR
    assert "is hidden" in operator.post("/admin/directory/service/add/", service, follow=True).text

    operator.post(f"/admin/search/hiddenplace/{HiddenPlace.objects.get().pk}/delete/", {"post": 1})
    assert names_for("pizza") == ["Forno"]


def test_hiding_a_site_hides_what_it_and_its_subdomains_say_now_and_later(act, forno):
    spam = on_the_web("Best Pizza", "https://www.spam.example/a", 300)

    act("foundplace", "hide_site", spam)
    on_the_web("Top Slice", "https://joensuu.spam.example/b", 600)

    assert names_for("pizza") == ["Forno"]


@pytest.mark.parametrize(
    ("typed", "site"),
    [
        (" https://WWW.Spam.example/a?b ", "spam.example"),
        ("*.spam.example.", "spam.example"),
        ("röskä.example", "xn--rsk-sla1g.example"),
        ("two words", None),
        ("mailto://x", None),
    ],
)
def test_a_site_is_hidden_by_any_way_of_writing_it(operator, typed, site):
    operator.post("/admin/search/hiddensite/add/", {"site": typed})
    assert HiddenSite.objects.values_list("site", flat=True).first() == site


def test_selecting_a_whole_map_is_refused(operator, forno, monkeypatch):
    monkeypatch.setattr("search.admin.places.MAX_SELECTED_ROWS", 1)
    everything = {"action": "hide", "select_across": 1, "_selected_action": forno.pk, "index": 0}

    page = operator.post("/admin/directory/foundplace/", everything, follow=True)

    assert "at most 1 at a time" in page.text
    assert not HiddenPlace.objects.exists()


def test_staff_who_may_only_look_change_nothing(act, forno):
    user = add_user("intern", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_foundplace"))
    intern = browser_of(user)

    for action in ("add_to_directory", "hide", "hide_site"):
        assert "Forno" in act("foundplace", action, forno, client=intern).text

    assert [model.objects.count() for model in (Service, HiddenPlace, HiddenSite)] == [0, 0, 0]
    for page in ("import", "export"):
        assert intern.get(f"/admin/directory/service/{page}/").status_code == 403
        assert browser_of(None).get(f"/admin/directory/service/{page}/").status_code == 302

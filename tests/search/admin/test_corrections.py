import pytest

from search.models import CancelledValue, Listing, Ruling, SourceName
from search.places.store import delete_listings
from search.places.visibility import place_by_id
from tests.support.people import add_user, browser_of
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to

pytestmark = pytest.mark.django_db

DOOR, SITE = {"street": "Tikkakuja", "housenumber": "7"}, "https://forno.example/"


@pytest.fixture
def operator(settings):
    settings.MOPSI_PROVIDERS = ["none"]
    return browser_of(add_user("operator", is_staff=True, is_superuser=True))


def screen(listing):
    return f"/admin/directory/foundplace/correct/{listing.key}/"


def act(operator, model, action, *rows):
    chosen = {"action": action, "_selected_action": [row.pk for row in rows], "post": "yes"}
    return operator.post(f"/admin/{model}/", chosen, follow=True)


def count():
    return Listing.objects.values("place_id").distinct().count()


def on_the_web(path="", **fields):
    return add_place("Forno", source=SourceName.WEB, url=SITE + path, **DOOR | fields)


def test_places_are_joined_for_good_until_the_ruling_is_deleted(operator):
    forno, bella = add_place("Forno"), add_place("Bella", north_of(JOENSUU, 5000))

    act(operator, "directory/foundplace", "join", forno, bella)
    add_place("Napoli", north_of(JOENSUU, 9000), key=bella.key)

    assert place_by_id(bella.key).id == forno.key
    act(operator, "search/ruling", "delete_selected", *Ruling.objects.all())
    assert place_by_id(bella.key).name == "Napoli"


def test_a_site_is_parted_for_good_with_all_its_pages_and_can_be_joined_again(operator):
    mapped, page = add_place("Forno", **DOOR), on_the_web()
    on_the_web("menu")

    act(operator, "directory/foundplace", "part", page)
    add_place("Forno", key=mapped.key, phone="+358131", **DOOR)
    on_the_web("contact")

    assert [len(place_by_id(one.key).listings) for one in (mapped, page)] == [1, 3]
    operator.post(screen(mapped), {"other": f"https://mopsi.example/places/{page.key}"})
    assert count() == 1


def test_the_directorys_entry_is_parted_on_the_places_screen(operator):
    mapped = add_place("<i>Forno</i>", **DOOR)
    service = add_place("<i>Forno</i>", source=SourceName.DIRECTORY, **DOOR)
    assert "<i>" not in operator.get(screen(mapped)).text
    operator.post(screen(mapped), {"leaving": service.key})
    assert count() == 2


@pytest.mark.parametrize("given", [{"other": "nothing"}, {"other": "http://["}, {"leaving": "x"}])
def test_a_choice_that_makes_no_sense_changes_nothing(operator, given):
    page = operator.post(screen(add_place("Forno")), given, follow=True)
    assert "Choose" in page.text
    assert not Ruling.objects.exists()


def test_a_cancelled_value_stays_away_whoever_repeats_it(operator):
    mapped = add_place("Forno", phone="+358131234", passages="Pizza: 013 1234", **DOOR)

    for _twice in range(2):
        operator.post(screen(mapped), {"cancel": "phone", "value": "+358131234"})
    add_place("Forno", source="overture", phone="+358131234", **DOOR)

    [result] = answer_to("pizza").results
    assert (result.place.phone, result.match.snippet) == (None, "Pizza: …")
    delete_listings(Listing.objects.filter(key=mapped.key))
    assert place_by_id(mapped.key).phone is None
    act(operator, "search/cancelledvalue", "delete_selected", CancelledValue.objects.get())
    assert place_by_id(mapped.key).phone == "+358131234"


def test_a_cancelled_link_makes_a_stranger_of_its_site(operator):
    mapped = add_place("Forno", url=SITE, phone="+358131", **DOOR)
    on_the_web("casino", phone="+358139")
    operator.post(screen(mapped), {"cancel": "url", "value": place_by_id(mapped.key).url})
    place = place_by_id(mapped.key)
    assert (place.url, place.phone) == (None, "+358131")


def test_a_closing_can_be_cancelled(operator):
    operator.post(screen(add_place("Forno", closed=True)), {"cancel": "closed", "value": "yes"})
    assert len(answer_to("forno").results) == 1


def test_staff_need_the_permission():
    mapped = add_place("Forno", phone="+358131")
    helper = browser_of(add_user("helper", is_staff=True))
    assert helper.post(screen(mapped), {"cancel": "phone", "value": "+358131"}).status_code == 403

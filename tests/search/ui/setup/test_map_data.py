"""Jobs run at once here. tests/browser/test_setup.py watches them in a real server."""

import pytest
from lxml import html

from search.sources.map_data.models import Load
from tests.gazetteer.checks import assert_knows
from tests.gazetteer.files import HOUSES
from tests.gazetteer.overture import place
from tests.search.ui.reading import link
from tests.search.ui.setup.reading import chosen

JOENSUU = "/setup/town?near=Joensuu"
BOTH = {"businesses": "on", "region": "finland"}


def test_the_businesses_load_first_and_then_the_map(post, publisher, mirror):
    publisher.publish("2026-08-19.0", place=[[place("Aamu")]])
    assert "Ready to search" in post(JOENSUU, **BOTH)
    assert [str(load) for load in Load.objects.order_by("id")] == [
        "10 km around Joensuu",
        "finland",
    ]
    assert_knows(HOUSES)


@pytest.mark.parametrize(("near", "region"), [("Joensuu", "finland"), ("Aachen", "")])
def test_nothing_is_fetched_before_the_suppliers_are_named(
    admin_client, publisher, mirror, near, region
):
    page = html.fromstring(admin_client.get("/setup/town", {"near": near}).text)
    for supplier in ("Overture Maps (127.0.0.1)", "Geofabrik (127.0.0.1)", "GeoNames"):
        assert supplier in page.text_content()
    assert chosen(page) == {"businesses": "on", "region": region}
    assert mirror.requests == publisher.site.requests == []
    assert not Load.objects.exists()


def test_a_namesake_can_be_chosen_and_an_unknown_town_is_asked_again(admin_client, publisher):
    page = html.fromstring(admin_client.get("/setup/town?near=Portland").text)
    other = admin_client.get("/setup/town" + link(page, "Portland, Maine, United States"))
    assert "<h1>Portland, Maine" in other.text
    assert "knows no such place" in admin_client.get("/setup/town?near=Xyzzyq").text


def test_a_double_tap_loads_once_and_a_load_can_be_cancelled(admin_client, publisher, mirror):
    first, second = (admin_client.post("/setup/town?near=62.61,29.77", BOTH) for _ in range(2))
    assert first.url == second.url
    admin_client.post(first.url, {"cancel": Load.objects.get(title="finland").pk})
    assert dict(Load.objects.values_list("title", "state")) == {
        "10 km around Joensuu": "waiting",
        "finland": "cancelled",
    }


def test_what_a_load_had_to_do_without_is_a_warning(post, publisher, admin_client):
    publisher.publish("2026-08-19.0", place=[[place("Aamu")]])
    for page in (post(JOENSUU, businesses="on"), admin_client.get("/admin/gazetteer/load/").text):
        [warning] = html.fromstring(page).xpath("//p[contains(@class, 'warning')]/text()")
        assert "no addresses within 10 km around Joensuu" in warning
    assert Load.objects.get().state == "done"


def test_a_failed_download_says_why_and_offers_the_upload(post, publisher):
    assert "Choose something" in post(JOENSUU)
    page = post(JOENSUU, businesses="on")
    for words in ("Nothing was loaded", "catalog.json", "Try again", "Upload a file instead"):
        assert words in page


@pytest.mark.parametrize("step", ["town", "upload", "progress"])
def test_only_an_operator_takes_these_steps(client, django_user_model, step):
    assert "next=/setup/" in client.post(f"/setup/{step}").url
    client.force_login(django_user_model.objects.create_user("anna", is_staff=True))
    assert client.post(f"/setup/{step}").status_code == 403


@pytest.mark.parametrize("path", ["/search", "/search/live"])
def test_missing_map_data_gives_the_operator_a_button_and_no_one_a_command(
    client, admin_client, settings, path
):
    settings.MOPSI_PROVIDERS = ["none"]
    search = {"q": "pizza", "lat": 62.6012, "lon": 29.7634}
    visitor, operator = (
        one.get(path, search).getvalue().decode() for one in (client, admin_client)
    )
    assert "No map data" in visitor
    assert "/setup" not in visitor
    assert JOENSUU in operator
    assert "mopsi gazetteer" not in visitor + operator

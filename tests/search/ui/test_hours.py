"""Comments and holidays on cards, on a place's page and in the API."""

from datetime import UTC, datetime

import pytest
from django.urls import reverse
from django.utils import translation

from tests.search.ui.reading import HERE, text_of, texts
from tests.support.places import JOENSUU, add_place

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def epiphany_at_noon(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2027, 1, 6, 10, tzinfo=UTC))


def add_pharmacy(hours):
    add_place("Aamu", JOENSUU, categories="amenity=pharmacy", opening_hours=hours)


def found(client, more=""):
    return client.get(f"/api/v1/search?q=pharmacy&{HERE}{more}").json()["features"]


def test_a_comment_is_shown_as_text_and_is_not_open(client, page_at):
    add_pharmacy('Tu,Th 09:00-11:00 || "<b>ring</b> first"')

    (feature,) = found(client)

    assert feature["properties"]["open_now"] is None
    assert feature["properties"]["hours_comment"] == "<b>ring</b> first"
    assert found(client, "&open_now=true") == found(client, "&open_at=sunday 03:00") == []
    assert "<b>ring</b> first" in texts(page_at(f"/search?q=pharmacy&{HERE}"), "hours-remark")
    rows = [text_of(row) for row in page_at(reverse("ui:place", args=[feature["id"]])).iter("td")]
    assert "9:00–11:00" in rows[1]
    assert rows[1].endswith("Otherwise: <b>ring</b> first")
    assert rows[2] == "<b>ring</b> first"


def test_a_holiday_is_flagged_for_the_day_that_was_asked_about(client, page_at):
    add_pharmacy("Mo-Sa 08:00-20:00")

    def sign(more=""):
        properties = found(client, more)[0]["properties"]
        return properties["hours_may_differ"], properties["holiday"]

    assert sign() == (True, "Epiphany")
    assert sign("&open_at=tomorrow") == (False, None)
    assert sign("&open_at=2027-03-26 12:00") == (True, "Good Friday")
    with translation.override("en"):  # The request would leave its language active.
        page = page_at(f"/search?q=pharmacy&{HERE}", headers={"Accept-Language": "fi"})
    assert texts(page, "hours-remark") == ["Loppiainen: aukioloajat voivat poiketa"]

import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest

from gazetteer.geometry import Point
from search.models import SourceName
from search.pipeline import search
from search.request import Parameters, Sort, make_request
from search.viewer import Viewer
from tests.support.places import JOENSUU, add_place, north_of

CASES = tomllib.loads(Path(__file__).with_name("relevance.toml").read_text("utf-8"))["case"]


def add(place, origin):
    text = place.get("text", "")
    return add_place(
        place["name"],
        north_of(origin, place["at"]),
        SourceName.WEB if text else "osm",
        categories=place.get("tags", ""),
        passages=text if isinstance(text, str) else "\n".join(text),
        opening_hours=place.get("hours", ""),
        updated=place.get("updated"),
        precision=place.get("precision", "house"),
    )


@pytest.mark.django_db
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["title"])
def test_relevance(case, monkeypatch):
    now = case.get("now", datetime(2026, 1, 14, 12, tzinfo=UTC))
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)
    origin = Point(*case["position"]) if "position" in case else JOENSUU
    ids = {place["name"]: add(place, origin).place_id for place in case["places"]}
    viewer = Viewer(
        user_id=1,
        saved=frozenset(ids[name] for name in case.get("saved", ())),
        saved_by_followed=frozenset(ids[name] for name in case.get("saved_by_followed", ())),
        interests=tuple(case.get("interests", ())),
    )
    given = Parameters(
        q=case["q"],
        lat=origin.lat,
        lon=origin.lon,
        radius=case.get("radius"),
        sort=Sort(case.get("sort", "best")),
    )

    answer = search(make_request(given, viewer))

    names = [result.place.name for result in answer.results]
    for name, worst_rank in case["expect"].items():
        assert name in names[:worst_rank] if worst_rank else name not in names, names
    if "notice" in case:
        assert answer.notices[0].kind == case["notice"]

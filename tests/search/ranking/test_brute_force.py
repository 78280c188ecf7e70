"""Searches of a seeded town, compared with reading every listing."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest
from django.contrib.auth.models import User

from gazetteer.geometry import Box, Point
from search.hours import schedule_at
from search.hours.terms import open_terms, terms_between
from search.matching.content import score_content
from search.matching.exclusion import Exclusion
from search.models import Audience, CancelledValue, HiddenPlace, HiddenSite, Listing, SourceName
from search.places.store import save_listings
from search.places.terms import FAMOUS
from search.places.visibility import places_of, visible_places
from search.ranking.timeliness import state_when
from search.request import Sort
from search.viewer import ANONYMOUS
from tests.support.places import JOENSUU, add_place, add_unmerged, make_listing, north_of
from tests.support.searching import answer_to, names, request_for

pytestmark = pytest.mark.django_db

NOW = datetime(2026, 1, 14, 12, tzinfo=UTC)
TAGS = [
    "shop=hairdresser",
    "amenity=cafe",
    "amenity=restaurant",
    "amenity=restaurant cuisine=pizza",
    "amenity=bench",
]
HOURS = [
    "",
    "",
    "",
    "24/7",
    "Mo-Fr 09:00-17:00",
    "Mo-Sa 10:30-21:00; PH off",
    "Mo,Fr-Su 20:00-04:30",
    "Jan-Mar Tu 02:30-03:15",
    "sunset-sunrise",
    "Mo-Fr 18:00+",
    '"by appointment"',
]
BOX = Box(JOENSUU.lon - 0.03, JOENSUU.lat - 0.004, JOENSUU.lon + 0.05, JOENSUU.lat + 0.02)
BBOX = f"{BOX.west},{BOX.south},{BOX.east},{BOX.north}"
WORDS = ["hairdresser", "cafe", "restaurant", "pizza", "cafe or pizza", "zorvex", "Kuppila", ""]
FILTERS = [
    {},
    {"open_now": True},
    {"open_at": "tuesday 03:00"},
    {"open_at": "sunday"},
    {"open_at": "friday evening", "unknown_hours": True},
    {"with_": "wifi"},
    {"without": "wifi"},
    {"without": "Kuppila, pizza"},
    {"radius": 900},
]


@pytest.fixture(autouse=True)
def _known_places_only(settings, monkeypatch):
    settings.MOPSI_PROVIDERS = []
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOW)


def somewhere(chance):
    spread = chance.choice([0.003, 0.01, 0.1])
    return Point(chance.gauss(JOENSUU.lat, spread), chance.gauss(JOENSUU.lon, 2 * spread))


def random_listing(chance, number):
    source = chance.choices(["osm", "overture", SourceName.WEB], [6, 2, 1])[0]
    name = chance.choice(["Kuppila", "Cafe", "Pizza", "Aamu", "Ilta", "Otso"])
    fields = {
        "categories": chance.choice(TAGS),
        "opening_hours": chance.choice(HOURS),
        "facts": chance.choice([{}, {"wifi": "yes"}, {"wifi": "no"}]),
        "passages": chance.choice(["", "", "Zorvex is here", "Next to a cafe"]),
        "updated": chance.choice([None, date(2025, 1, 1) - timedelta(chance.randrange(27))]),
        "prominence": chance.choice([0, 0, 0, 0.1, 0.5, 0.8, -0.5]),
        "closed": chance.random() < 0.03,
    }
    if source == SourceName.WEB:
        fields["url"] = f"https://site{number % 4}.example/{number}"
        fields["missing_since"] = chance.choice([None, None, NOW, NOW - timedelta(days=9)])
    return make_listing(f"{name} {number}", somewhere(chance), source, key=f"k{number}", **fields)


def build_town(chance):
    listings = [random_listing(chance, number) for number in range(500)]
    for number, first in enumerate(listings[:60]):  # These places have a second listing.
        second = random_listing(chance, 1000 + number)
        second.place_id = first.place_id
        listings.append(second)
    owner = User.objects.create(username="aino")
    for audience in Audience:
        post = {"owner": owner, "audience": audience, "passages": "Zorvex cafe"}
        listings.append(make_listing("Post", somewhere(chance), SourceName.POST, **post))
    add_unmerged(listings)
    HiddenSite.objects.create(site="site0.example")
    for listing in chance.sample(listings, 20):
        HiddenPlace.objects.get_or_create(place_id=listing.place_id)
    for listing in chance.sample(listings, 20):
        hours = listing.opening_hours
        CancelledValue.objects.create(place_id=listing.place_id, field="opening_hours", value=hours)
    places = visible_places(Listing.objects.all(), ANONYMOUS)
    return [place for place in places if not place.closed]


def passes(place, request):
    if request.box:
        is_inside = place.point in request.box
    else:
        is_inside = request.origin.point.distance_to(place.point) <= request.radius
    if not is_inside or (place.is_post and request.lists_area):
        return False
    if any(place.facts.get(fact) != "yes" for fact in request.facts):
        return False
    for clause in request.without:
        if Exclusion(clause, request.reading.concepts, "FI").rules_out(place):
            return False
    if request.when:
        state = state_when(place, request.when, NOW)
        if not (state or (state is None and request.unknown_hours)):
            return False
    return any(score_content(place, clause) for clause in request.reading.wanted)


def paged(words, parameters, limit):
    results = []
    while True:
        answer = answer_to(words, offset=len(results), limit=limit, **parameters)
        results += answer.results
        if not answer.has_more:
            return results
        assert len(answer.results) == limit


def check_order(results, request):
    """Unconfirmed places may yield to others, and places of unknown hours follow the open ones."""
    keys = []
    for result in results:
        place, key = result.place, 0
        if request.sort == "distance":
            key = result.distance_m
        elif request.sort == "recent":
            key = -(place.updated or date.min).toordinal()
        elif request.lists_area:
            is_sure = place.confirmed and not place.judgement.doubts
            key = -place.prominence if is_sure and place.prominence >= FAMOUS else 0
        if all(map(place.trust_level, place.listings)) and place.confirmed:
            keys.append((result.match.hours_unknown, key))
    assert keys == sorted(keys)


def test_every_filter_sort_and_page_gives_what_brute_force_does():
    chance = random.Random(26)
    places = build_town(chance)
    lengths = []
    for number in range(40):
        words = WORDS[number % len(WORDS)]
        here = somewhere(chance) if number % 5 == 0 and words else JOENSUU
        parameters = FILTERS[number % len(FILTERS)] | {"lat": here.lat, "lon": here.lon}
        parameters["sort"] = chance.choice([Sort.BEST, Sort.BEST, Sort.DISTANCE, Sort.RECENT])
        if not words or chance.random() < 0.2:
            parameters["bbox"] = BBOX
        request = request_for(words, **parameters)
        expected = {place.id for place in places if passes(place, request)}
        if not expected:
            continue  # A looser reading answers instead.

        whole = paged(words, parameters, 100)
        if whole[0].match.reading != request.reading:
            continue
        ids = [result.place.id for result in whole]
        assert sorted(ids) == sorted(expected), (words, parameters)
        check_order(whole, request)
        for offset, limit in ((0, 20), (14, 9), (chance.randrange(len(ids)), 20)):
            answer = answer_to(words, offset=offset, limit=limit, **parameters)
            assert [one.place.id for one in answer.results] == ids[offset : offset + limit]
            assert answer.has_more == (offset + limit < len(ids))
        lengths.append(len(ids))
    assert len(lengths) > 22 and max(lengths) > 100


def test_a_stored_place_is_what_its_listings_make_it():
    shown = """name address point precision url phone opening_hours facts tags categories updated
        prominence sources unconfirmed confirmed head_terms""".split()
    places = {place.id: place for place in build_town(random.Random(1))}
    stored = places_of(list(Listing.objects.values_list("place_id", flat=True)), ANONYMOUS)

    assert {place.id for place in stored} == places.keys()
    for place in stored:
        worked_out = places[place.id]
        for name in shown:
            assert getattr(place, name) == getattr(worked_out, name), name
        assert place.judgement.belief == worked_out.judgement.belief
        assert place.described_by.passages == worked_out.described_by.passages


@pytest.mark.parametrize("hours", [*HOURS, "Su 23:00-48:00", "PH 10:00-11:00", "Sa-Mo 00:00-00:00"])
def test_the_index_has_every_hour_in_which_a_place_is_open(hours):
    schedule = schedule_at(hours, JOENSUU, "FI")
    terms = set(open_terms(hours).split())
    for step in range(8 * 24 * 4):
        moment = datetime.fromisoformat("2026-01-01") + timedelta(minutes=15 * step)
        if schedule and schedule.state(moment):
            assert terms & terms_between([(moment, moment + timedelta(minutes=1))]), moment


def test_a_list_goes_on_past_600_and_the_one_open_shop_is_behind_them_all():
    usual = {"categories": "shop=hairdresser", "opening_hours": "Mo-Fr 09:00-17:00"}
    add_unmerged(make_listing(f"Sakset {n}", north_of(JOENSUU, 3 * n), **usual) for n in range(750))
    add_place("Yö", north_of(JOENSUU, 3000), **usual | {"opening_hours": "24/7"})

    assert names(answer_to("hairdresser", open_at="tuesday 03:00")) == ["Yö"]
    assert names(answer_to("hairdresser open on tuesday at 3 am")) == ["Yö"]
    last = answer_to("hairdresser", offset=749)
    assert (names(last), last.has_more) == (["Sakset 749", "Yö"], False)


def test_a_place_across_a_border_is_open_by_its_own_clock():
    tornio, haparanda = Point(65.848, 24.147), Point(65.835, 24.135)
    lunch = {"categories": "amenity=cafe", "opening_hours": "13:00-13:30"}
    add_place("Suomi", tornio, **lunch)
    add_place("Sverige", haparanda, country_code="SE", **lunch)

    assert names(answer_to("cafe", lat=tornio.lat, lon=tornio.lon, open_now=True)) == ["Sverige"]


def test_a_named_place_of_unknown_hours_does_not_yield_to_an_open_namesake():
    museum = make_listing("Aallokko", categories="tourism=museum", prominence=0.5)
    dock = {"categories": "amenity=bicycle_rental", "opening_hours": "24/7"}
    save_listings([museum, make_listing("Aallokko", north_of(JOENSUU, 400), **dock)])

    [first, *_] = answer_to("Aallokko", open_now=True, unknown_hours=True).results
    assert (first.place.id, first.match.hours_unknown) == (museum.place_id, True)

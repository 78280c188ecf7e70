"""Fetching one area from a server that honours ranges, and counts the bytes."""

import hashlib
from functools import cache

import pytest

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import Area, area_for, find_area, has_businesses
from gazetteer.datasets.area_download import load_area
from gazetteer.datasets.progress import quietly
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Point
from search.models import Listing
from tests.gazetteer.mirror import in_turn
from tests.gazetteer.overture import Publisher, address, parquet, place
from tests.support.sites import Reply

JOENSUU = Area("Joensuu", Point(62.6, 29.76), 2_000)
AAMU, ILTA = place("Aamu"), place("Ilta", lat=62.61)
IN_THE_CORNER = place("Kulma", lat=62.616, lon=29.795)
FIRST_FILE = "/release/2026-08-19.0/theme=places/type=place/part-0.parquet"


@cache
def elsewhere(lat, count):
    ids = (hashlib.sha512(f"{lat} {at}".encode()).hexdigest() for at in range(count))
    return [place(text, lat=lat + at / 1e4, lon=25) for at, text in enumerate(ids)]


@pytest.fixture
def fetch(store):
    return lambda area=JOENSUU, progress=quietly: list(load_area(store, area, progress))


def names():
    return sorted(Listing.objects.values_list("name", flat=True))


def test_only_the_parts_that_hold_the_area_are_read(publisher, fetch, store):
    finland = [*elsewhere(60, 4_000), AAMU, ILTA, IN_THE_CORNER, *elsewhere(65, 4_000)]
    houses = [address("Tikkakuja", "7"), address("Kaukotie", "1", lat=63)]
    publisher.publish("2026-08-19.0", place=[finland, elsewhere(40, 9)], address=[houses])
    stages = set()

    places, addresses = fetch(progress=lambda stage, *_: stages.add(stage))

    assert names() == ["Aamu", "Ilta"]
    assert has_businesses(store.datasets(), JOENSUU.centre)
    assert not has_businesses(store.datasets(), Point(62.7, 29.76))
    assert (places.dataset.name, places.dataset.edition) == ("Joensuu places", "2026-08-19.0")
    assert addresses.dataset.contents == "1 address, 1 street"
    assert current_gazetteer().geocode("Tikkakuja 7, Joensuu")[0].address.housenumber == "7"
    assert publisher.sent[FIRST_FILE] < publisher.sizes[FIRST_FILE] / 5
    assert publisher.site.paths.count(FIRST_FILE) < 12
    assert publisher.sent[FIRST_FILE.replace("part-0", "part-1")] == 0
    assert {"Downloading Joensuu places", "Downloading Joensuu addresses"} <= stages
    assert list(store.incoming.iterdir()) == []


def test_a_newer_release_replaces_the_older_and_ids_last(publisher, fetch, store):
    publisher.publish("2026-08-19.0", place=[[AAMU, ILTA]])
    assert fetch()[1] == "Overture has no addresses within 2 km around Joensuu."
    assert "already loaded" in str(fetch()[0])
    known_as = Listing.objects.get(name="Aamu").place_id

    renamed = AAMU | {"names": {"primary": "Uusi Aamu"}}
    publisher.publish("2026-09-16.0", place=[[renamed, place("Yö", lat=62.61)]])
    fetch()

    assert [dataset.edition for dataset in store.datasets()] == ["2026-09-16.0"]
    assert names() == ["Uusi Aamu", "Yö"]
    assert Listing.objects.get(name="Uusi Aamu").place_id == known_as


def test_a_mirror_may_keep_the_publishers_list(publisher, fetch, settings):
    publisher.publish("2026-08-19.0", link="https://publisher.example", place=[[AAMU]])
    settings.MOPSI_OVERTURE_URL += "/catalog.json"
    fetch()
    assert names() == ["Aamu"]


def test_an_area_may_span_the_date_line(publisher, fetch):
    west, east = place("West", lat=-16.8, lon=179.995), place("East", lat=-16.8, lon=-179.995)
    publisher.publish("2026-08-19.0", place=[[west], [east]])
    fetch(Area("Taveuni", Point(-16.8, 179.999), 2_000))
    assert names() == ["East", "West"]


def test_an_area_loads_though_each_file_fails_at_first(publisher, fetch):
    publisher.publish("2026-08-19.0", place=[[AAMU]])
    pages = publisher.site.pages
    for path, reply in pages.items():
        pages[path] = in_turn(Reply(status=503), Reply(status=429), reply, Reply(status=500), reply)
    fetch()
    assert names() == ["Aamu"]


@pytest.fixture
def second_host(publisher, serve_site):
    """Publishes two files, which the list places on a second host, at both hosts."""
    second = Publisher(serve_site())
    second.publish("2026-08-19.0", place=[[AAMU], [ILTA]])
    publisher.publish("2026-08-19.0", link=second.site.url, place=[[AAMU], [ILTA]])
    return second


@pytest.mark.parametrize("status", [403, 404, 429, 503])
def test_the_second_host_takes_over_after_any_fault(publisher, second_host, fetch, status):
    publisher.site.pages[FIRST_FILE] = Reply(status=status)
    fetch()
    assert names() == ["Aamu", "Ilta"]
    assert FIRST_FILE.replace("part-0", "part-1") not in publisher.site.paths


def fail_after_the_footer(site):
    serve = site.pages[FIRST_FILE]
    site.pages[FIRST_FILE] = in_turn(serve, serve, Reply(status=503))


def test_the_second_host_takes_over_in_the_middle_of_a_file(publisher, second_host, fetch):
    fail_after_the_footer(publisher.site)
    fetch()
    assert names() == ["Aamu", "Ilta"]
    assert FIRST_FILE in second_host.site.paths


def test_another_file_at_the_second_host_is_not_mixed_in(publisher, second_host, fetch):
    fail_after_the_footer(publisher.site)
    second_host.publish("2026-08-19.0", place=[[AAMU, ILTA]])
    with pytest.raises(GazetteerError, match=r"answered 503\. .* is not the same file"):
        fetch()


def test_the_places_are_kept_when_the_addresses_fail(publisher, fetch, store):
    publisher.publish("2026-08-19.0", place=[[AAMU]], address=[[address("Tikkakuja", "7")]])
    [path] = [path for path in publisher.site.pages if "type=address" in path]
    publisher.site.pages[path] = Reply(status=503)

    _, warning = fetch()

    assert "The addresses are left out" in warning and "answered 503" in warning
    assert [dataset.name for dataset in store.datasets()] == ["Joensuu places"]


FAULTS = {
    "no catalogue": ("/catalog.json", Reply(status=404), "catalog.json was not downloaded"),
    "a page": ("/catalog.json", "<html>", "is not Overture's catalogue"),
    "a broken list": ("/2026-08-19.0/collections.parquet", "PAR1", "is not Overture's list"),
    "no ranges": (FIRST_FILE, Reply(parquet([AAMU])), "does not honour ranges"),
    "forbidden": (FIRST_FILE, Reply(status=403), "answered 403"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_and_nothing_is_loaded(publisher, fetch, store, fault):
    path, reply, cause = FAULTS[fault]
    publisher.publish("2026-08-19.0", place=[[AAMU]])
    publisher.site.pages[path] = reply

    with pytest.raises(GazetteerError, match=cause):
        fetch()
    assert store.datasets() == list(store.incoming.iterdir()) == []


def test_an_empty_area_is_said_to_be(publisher, fetch):
    publisher.publish("2026-08-19.0", place=[[IN_THE_CORNER]])
    with pytest.raises(GazetteerError, match="nothing within 2 km around Joensuu"):
        fetch()


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("joensuu", "Joensuu"),
        ("Paris, TX", "Paris"),
        ("62.6, 29.76", "Joensuu 62.60 29.76"),
        (Point(62.6, 29.76), "Joensuu 62.60 29.76"),
    ],
)
def test_an_area_is_named_after_its_place(towns_only, given, name):
    assert find_area(towns_only.geocode, given).name == name


@pytest.mark.parametrize(
    ("lat", "lon", "text"),
    [(62.61, 29.75, "Joensuu"), (33.66, -95.55, "Paris, TX"), (68.2012, 28.9049, "68.20, 28.90")],
)
def test_the_area_offered_for_a_position_covers_it(towns_only, lat, lon, text):
    assert area_for(towns_only.geocode, towns_only.reverse(Point(lat, lon))) == text

import pytest

from gazetteer.geometry import Box, Point
from search.models import Listing
from search.places.revision import current_revision, places_changed
from search.places.store import delete_listings, derive_fields, save_listings
from tests.support.places import JOENSUU, add_place

pytestmark = pytest.mark.django_db

AACHEN = Point(50.776, 6.083)
AREAS = {
    "joensuu": Box.around(JOENSUU, 20_000),
    "aachen": Box.around(AACHEN, 20_000),
    "fiji": Box.around(Point(-16.8, 179.99), 20_000),
    "europe": Box(-10, 35, 40, 70),
}


def areas_changed_by(change):
    before = {name: current_revision(box) for name, box in AREAS.items()}
    change()
    return {name for name, box in AREAS.items() if current_revision(box) != before[name]}


def test_a_change_empties_the_cache_only_where_the_place_was_and_is():
    assert areas_changed_by(lambda: add_place("Fox")) == {"joensuu", "europe"}

    moved = Listing.objects.get()
    moved.pk, moved.lat, moved.lon = None, AACHEN.lat, AACHEN.lon
    changed = areas_changed_by(lambda: save_listings([derive_fields(moved)]))
    assert changed == {"joensuu", "aachen", "europe"}

    assert areas_changed_by(lambda: delete_listings(Listing.objects.all())) == {"aachen", "europe"}


def test_across_the_date_line_too():
    assert "fiji" in areas_changed_by(lambda: places_changed([Point(-16.8, -179.99)]))


def test_a_change_that_names_no_point_empties_all():
    assert areas_changed_by(places_changed) == AREAS.keys()

import pytest

from search.places.revision import current_revision
from tests.support.places import add_place


@pytest.mark.django_db
def test_the_revision_changes_with_the_places():
    before = current_revision()
    assert current_revision() == before
    add_place("Fox")
    assert current_revision() != before

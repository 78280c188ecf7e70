import pytest

from search.models import Listing
from tests.support.maps import load_places

WRITTEN = [
    "+31 30 2345678, +31 30 2345679",
    "+31302345678,+31302345679",
    "+31 30 2345678; +31 30 2345679",
    "+31 30 2345678 / +31 30 2345679",
    "+31 30 2345678 +31 30 2345679",
    "+31 30 2345678 of +31 6 12345678",
    "+31 30 2345678 (shop), +31 6 12345678 (mobile)",
    "+31 30 / 2345678",
    "none, +31 30 2345678",
]


@pytest.mark.django_db
def test_of_several_numbers_in_a_phone_tag_the_first_can_be_called(tmp_path):
    places = []
    for at, phone in enumerate(WRITTEN):
        places.append((at * 500, f"name={phone} | shop=bakery | phone={phone}"))
    load_places(tmp_path, *places)
    phones = dict(Listing.objects.values_list("name", "phone"))
    assert phones == dict.fromkeys(WRITTEN, "+31302345678")

import pytest

from gazetteer.lookup import Address
from gazetteer.names.comparison import AddressMatch, compare_addresses, is_same_address


@pytest.mark.parametrize(
    ("first", "second", "match", "is_same"),
    [
        (("Main Street", "7"), ("Main St.", "7 B 15"), AddressMatch.SAME, True),
        (("Cong Hoa Street", "7"), ("Cong Hoa Str", "7"), AddressMatch.SAME, True),
        (("Niinivaarantie", "7"), ("Niinivarantie", "7"), AddressMatch.SAME, True),
        (("Main St", "7"), ("North Main Street", "7"), AddressMatch.SAME, False),
        (("Main St", "7"), ("Main St", "5-9"), AddressMatch.SAME, False),
        (("Main St", "7"), ("Main St", None), AddressMatch.SAME_STREET, False),
        (("Main St", "7"), ("Main St", "9"), AddressMatch.OTHER_NUMBER, False),
        (("N Washington St", "7"), ("S Washington St", "7"), AddressMatch.SAME_NUMBER, False),
        (("West 115th Street", "7"), ("West 116th Street", "9"), AddressMatch.OTHER_STREET, False),
        (("Main St", "7"), (None, None), AddressMatch.UNKNOWN, False),
    ],
)
def test_two_addresses(first, second, match, is_same):
    for a, b in ((first, second), (second, first)):
        assert compare_addresses(Address(*a), Address(*b)) is match
        assert is_same_address(Address(*a), Address(*b)) is is_same

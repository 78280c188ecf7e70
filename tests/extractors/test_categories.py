import pytest

from tests.extractors.function.test_function import ADDRESS, markup
from tests.extractors.layouts import AMERICAN, extracted


@pytest.mark.parametrize(
    ("head", "tags"),
    [
        (markup("Bakery", address=ADDRESS), "shop=bakery"),
        (markup("https://schema.org/Locksmith"), "craft=locksmith"),
        (markup(["LocalBusiness", "Hotel", "Bakery"]), "tourism=hotel shop=bakery"),
        (
            markup("Restaurant", servesCuisine=["Middle Eastern cuisine, Crêpe", "a=b " * 9]),
            "amenity=restaurant cuisine=middle_eastern cuisine=crepe",
        ),
        (markup("LocalBusiness", address=ADDRESS), ""),
        (markup("Event", location={"@type": "Museum", "name": "Elsewhere"}), ""),
    ],
)
def test_a_service_is_what_its_markup_declares(head, tags):
    [service] = extracted(f"<p>{ADDRESS}", "Aamu", head=head).services
    assert " ".join(service.categories) == tags


def test_each_entry_of_a_directory_has_its_own_kind():
    kinds = ["Bakery", "Florist", "LocalBusiness"]
    head = "".join(
        markup(kind, name=firm.name, address=firm.address)
        for kind, firm in zip(kinds, AMERICAN, strict=True)
    )
    found = extracted("<h1>The best shops</h1>", "The best shops in Salem", head=head)
    assert [service.categories for service in found.services] == [
        ("shop=bakery",),
        ("shop=florist",),
        (),
    ]

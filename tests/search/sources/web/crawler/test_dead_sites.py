"""What the crawler finds of a site changes how far Overture's record is believed."""

import pytest

from tests.search.sources.web.crawler.conftest import crawl, found, let_days_pass, page, place_of
from tests.support.places import JOENSUU, add_place, north_of

DEAD_SITES = {
    "gone": {},
    "parked": {"/": page("Domain for sale", "<p>This domain is for sale. Buy this domain.")},
    "someone else's": {"/": page("Rengasliike Vanne", "<p>Tyres and rims for every car.")},
}


def add_cafe(name, metres, **fields):
    address = {"street": "Torikatu", "housenumber": str(metres)}
    point = north_of(JOENSUU, metres)
    return add_place(name, point, "overture", categories="amenity=cafe", **address, **fields)


@pytest.mark.parametrize("pages", DEAD_SITES.values(), ids=DEAD_SITES)
def test_a_record_whose_site_is_dead_comes_later_until_it_is_back(serve_site, pages):
    site = serve_site(dict(pages))
    aamu = add_cafe("Kahvila Aamu", 50, url=f"{site.url}/")
    add_cafe("Kahvila Ilta", 300)
    assert found("cafe") == ["Kahvila Aamu", "Kahvila Ilta"]

    crawl()

    assert found("cafe") == ["Kahvila Ilta", "Kahvila Aamu"]
    assert place_of(aamu).judgement.doubts == ["site"]

    site.pages["/"] = page("Kahvila Aamu")
    let_days_pass(400)
    crawl()

    assert found("cafe") == ["Kahvila Aamu", "Kahvila Ilta"]

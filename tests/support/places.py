"""Known places for tests."""

import math
from itertools import count

from gazetteer.geometry import Point
from search.models import Authority, Listing, SourceName
from search.places.identity import digest
from search.places.indexing import refresh_listings
from search.places.store import derive_fields, save_listings

JOENSUU = Point(62.6010, 29.7636)
_numbers = count()
_AUTHORITIES = {SourceName.DIRECTORY: Authority.OPERATOR, SourceName.WEB: Authority.OWNER}


def north_of(point, metres):
    return Point(point.lat + math.degrees(metres / 6_371_008.8), point.lon)


def make_listing(name, point=JOENSUU, source="osm", **fields):
    """`fields` are a Listing's, such as categories="amenity=cafe" or passages="Some text"."""
    defaults = {
        "key": digest(name, str(next(_numbers))),
        "authority": _AUTHORITIES.get(source, Authority.MAP),
        "country_code": "FI",
        "city": "Joensuu",
    }
    if source == SourceName.WEB:
        defaults["page"] = defaults["url"] = fields.get(
            "url", f"https://{defaults['key']}.example/"
        )
    listing = Listing(name=name, source=source, **defaults | fields)
    listing.point = point
    return derive_fields(listing)


def add_place(name, point=JOENSUU, source="osm", **fields):
    listing = make_listing(name, point, source, **fields)
    save_listings([listing])
    return listing


def add_unmerged(listings):
    """Stores many listings quickly, each as a place of its own."""
    Listing.objects.bulk_create(listings)
    refresh_listings(Listing.objects.all())

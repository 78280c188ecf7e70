"""What OpenStreetMap's tags say about a place."""

import re
from contextlib import suppress
from datetime import date

from gazetteer.datasets.formats.base import LONGEST_FIELD, clean
from gazetteer.geometry import Point
from gazetteer.lookup import Address, PointOfInterest

Tags = dict[str, str]

# Any value of these keys is a category, the main one first...
CATEGORY_KEYS = (
    "amenity",
    "shop",
    "tourism",
    "leisure",
    "craft",
    "healthcare",
    "office",
    "historic",
    "club",
    "piste:type",
)
# ...and of other keys, only these.
OTHER_CATEGORIES = frozenset(
    "railway=station railway=halt aeroway=aerodrome natural=beach landuse=winter_sports".split()
)
NOT_PLACES = frozenset(
    "shop=vacant shop=no office=vacant amenity=bench amenity=waste_basket amenity=parking_entrance"
    " amenity=parking_space amenity=bicycle_parking amenity=clock tourism=information".split()
)
DETAILS = {
    "cuisine": ("cuisine",),
    "opening_hours": ("opening_hours",),
    "phone": ("phone", "contact:phone", "contact:mobile"),
    "website": ("website", "contact:website", "url"),
    "brand": ("brand",),
    "description": ("description", "description:en"),
    "sport": ("sport",),
}
_VARIANT = re.compile(r"(?:(?:alt|official|short|loc|int)_)?(name|addr:street)(?::[a-z]{2,3})?")


def other_names(tags: Tags, key: str) -> tuple[str, ...]:
    """The value of `key` in other languages and forms. "Rue Haute - Hoogstraat" gives both."""
    names = [
        name.strip()
        for tag, value in tags.items()
        if key in tag and (variant := _VARIANT.fullmatch(tag)) and variant[1] == key
        for name in re.split(r";| [-/] ", value)
    ]
    return tuple(
        dict.fromkeys(n for n in names if 0 < len(n) <= LONGEST_FIELD and n != tags.get(key))
    )


def place_name(tags: Tags) -> str | None:
    return tags.get("name") or tags.get("brand") or tags.get("piste:name")


def point_of_interest(
    key: str, point: Point, tags: Tags, edited: date | None
) -> PointOfInterest | None:
    name = place_name(tags)
    if not name or tags.get("disused") == "yes" or not (categories := _categories(tags)):
        return None
    details = {
        detail: value
        for detail, keys in DETAILS.items()
        if (value := next(filter(None, map(tags.get, keys)), None))
    }
    street, number, postcode, city = (
        clean(tags.get(f"addr:{part}", "")) or None
        for part in ("street", "housenumber", "postcode", "city")
    )
    with suppress(ValueError):
        edited = max(date.fromisoformat(tags.get("check_date", "")), edited or date.min)
    address = Address(street, number, postcode, city)
    others = other_names(tags, "name")
    return PointOfInterest(key, clean(name), point, categories, address, edited, details, others)


def _categories(tags: Tags) -> tuple[str, ...]:
    main = [
        f"{key}={value.strip()}"
        for key in CATEGORY_KEYS
        if key in tags
        for value in tags[key].split(";")
    ]
    others = [tag for key, value in tags.items() if (tag := f"{key}={value}") in OTHER_CATEGORIES]
    return tuple(category for category in main + others if category not in NOT_PLACES)

"""Makes a point of interest from OpenStreetMap's tags."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime

from gazetteer.datasets.formats.base import MAX_FIELD_CHARS, clean, translated_names
from gazetteer.geometry import Box, Point
from gazetteer.locales import languages
from gazetteer.lookup import Address, PointOfInterest

Tags = dict[str, str]

# Any value of these keys is a category, the main one first...
CATEGORY_KEYS = tuple(
    "amenity shop tourism leisure craft healthcare office historic club piste:type".split()
)
# ...and of other keys, only these.
OTHER_CATEGORIES = frozenset(
    """railway=station railway=halt railway=tram_stop railway=subway_entrance
    railway=train_station_entrance highway=bus_stop public_transport=station
    public_transport=platform aerialway=station aeroway=aerodrome aeroway=terminal aeroway=helipad
    emergency=defibrillator emergency=emergency_ward_entrance emergency=ambulance_station
    emergency=phone emergency=lifeguard natural=beach natural=spring landuse=winter_sports
    highway=elevator highway=rest_area highway=services building=toilets man_made=water_tap
    waterway=fuel""".split()
)
# What has no category may still be a landmark, if it has a name.
LANDMARK_KEYS = ("man_made", "natural", "attraction", "sport", "landuse", "building")
LANDMARK_PLACES = frozenset({"square", "island", "islet"})
NOT_PLACES = frozenset(
    """shop=vacant office=vacant amenity=parking_space tourism=camp_pitch amenity=loading_dock
    natural=coastline landuse=residential landuse=construction building=construction
    man_made=surveillance man_made=survey_point man_made=pipeline""".split()
)
# The usual key of each, and where else mappers put it.
SPELLINGS = {
    "phone": ("contact:phone", "contact:mobile"),
    "website": ("contact:website", "url"),
    "description": ("description:en",),
}
FAMOUS_IN_LANGUAGES = 20
CUSTOMERS_ONLY_PROMINENCE = -0.2
LIKELY_PRIVATE_PROMINENCE = -0.6

_NAME_FORMS = "alt|official|short|loc|int|nat|reg|old"
_VARIANT = re.compile(rf"(?:(?:{_NAME_FORMS})_|nick)?(name|addr:street)(?::[a-z]{{2,3}})?")
_CLOSED = languages.any_as_written("closure.name_notes")
_CLOSED_IN_ENGLISH = languages.any_as_written("closure.name_notes", "en")
_CLOSED_LEAD = rf"(?:{languages.any_as_written('closure.name_note_leads')} )?"
_CLOSED_NAME = re.compile(
    rf"\({_CLOSED_LEAD}{_CLOSED}[^)]*\)"
    rf"|^{_CLOSED_IN_ENGLISH}\s*[-–:]|[-–,]\s*{_CLOSED_LEAD}{_CLOSED_IN_ENGLISH}$",
    re.IGNORECASE,
)
_ALWAYS_CLOSED = re.compile(r"(?:(?:24/7|mo-su) )?(?:closed|off)(?: \".*\")?", re.IGNORECASE)


def other_names(tags: Tags, key: str) -> tuple[str, ...]:
    """Returns the key's value in other languages and forms. "Rue Haute - Hoogstraat" gives both."""
    names = []
    for tag, value in tags.items():
        if key not in tag:
            continue
        variant = _VARIANT.fullmatch(tag)
        if not variant or variant[1] != key:
            continue
        separators = r";| [-/] " if tag == key else ";"
        for part in re.split(separators, value):
            name = part.strip()
            if 0 < len(name) <= MAX_FIELD_CHARS and name != tags.get(key):
                names.append(name)
    return tuple(dict.fromkeys(names))


def point_of_interest(
    key: str, point: Point, tags: Tags, edited: date | None, outline: Box | None = None
) -> PointOfInterest | None:
    """Returns the place that the tags describe, or None if it is private or of no interest."""
    name = _name(tags)
    categories = _categories(tags)
    if name and not categories:
        categories = _landmark(tags)
    if not categories or (_is_private(tags) and not _fame(tags)):
        return None
    for usual, others in SPELLINGS.items():
        value = _first_value(tags, (usual, *others))
        if value:
            tags[usual] = value
    street, number, postcode, city, village = (
        clean(tags.get(f"addr:{part}", "")) or None
        for part in ("street", "housenumber", "postcode", "city", "place")
    )
    with suppress(ValueError):
        edited = max(date.fromisoformat(tags.get("check_date", "")), edited or date.min)
    return PointOfInterest(
        id=key,
        name=clean(name),
        point=point,
        categories=categories,
        address=Address(street or village, number, postcode, city),
        updated=edited,
        tags=tags,
        other_names=other_names(tags, "name"),
        translated_names=_translated_names(tags),
        outline=outline,
        closed=_has_closed(tags),
        prominence=_fame(tags) or _access_penalty(tags),
    )


def _name(tags: Tags) -> str:
    if _is_road(tags):
        return tags["bridge:name"]
    name = _first_value(tags, ("name", "brand", "piste:name", "name:en", "int_name"))
    return name or next(iter(_translated_names(tags).values()), "")


def _translated_names(tags: Tags) -> dict[str, str]:
    if _is_road(tags):  # They are the road's, and not the bridge's.
        return {}
    names = {}
    for key, value in tags.items():
        if key.startswith("name:"):
            names[key.removeprefix("name:")] = value.partition(";")[0]
    return translated_names(names, tags.get("name", ""))


def _first_value(tags: Tags, keys: tuple[str, ...]) -> str:
    for key in keys:
        if tags.get(key):
            return tags[key]
    return ""


def _is_road(tags: Tags) -> bool:
    return "bridge:name" in tags and "highway" in tags


def _categories(tags: Tags) -> tuple[str, ...]:
    categories = []
    for key in CATEGORY_KEYS:
        if tags.get(key, "no") != "no":
            for value in tags[key].split(";"):
                categories.append(f"{key}={value.strip()}")
    for key, value in tags.items():
        tag = f"{key}={value}"
        if tag in OTHER_CATEGORIES:
            categories.append(tag)
    return tuple(category for category in categories if category not in NOT_PLACES)


def _landmark(tags: Tags) -> tuple[str, ...]:
    if _is_road(tags):
        return ("man_made=bridge",)
    if tags.get("place") in LANDMARK_PLACES:
        return (f"place={tags['place']}",)
    # The name of a shop that has gone often stays on its building.
    is_former = any(key.startswith(("disused:", "abandoned:", "was:")) for key in tags)
    if "highway" in tags or ((is_former or tags.get("shop") == "vacant") and not _fame(tags)):
        return ()
    for key in LANDMARK_KEYS:
        if key in tags:
            tag = f"{key}={tags[key]}"
            if tag not in NOT_PLACES:
                return (tag,)
    return ()


def _is_private(tags: Tags) -> bool:
    return (
        tags.get("access") in ("private", "no", "employees", "residents")
        or tags.get("garden:type") in ("residential", "private")
        or tags.get("parking") in ("garage_boxes", "sheds", "carports")
    )


def _has_closed(tags: Tags) -> bool:
    """Tells whether a place has closed. A sight is still visited if it is abandoned or ended."""
    is_sight = "historic" in tags or tags.get("tourism") == "attraction"
    end = re.fullmatch(r"\d{4}(-\d\d){0,2}", tags.get("end_date", ""))
    has_ended = end and end[0] < datetime.now(UTC).date().isoformat()[: len(end[0])]
    is_disused = "yes" in map(tags.get, ("disused", "abandoned", "closed"))
    return bool(
        ((has_ended or is_disused) and not is_sight)
        or _ALWAYS_CLOSED.fullmatch(tags.get("opening_hours", "").strip())
        or _CLOSED_NAME.search(tags.get("name", ""))
    )


def _fame(tags: Tags) -> float:
    """Returns a prominence from 0 to 1, for having an article and names in many languages.

    The article of a branch does not count, since it is about the chain.
    """
    has_article = ("wikidata" in tags or "wikipedia" in tags) and "brand" not in tags
    is_sight = tags.get("tourism") == "attraction" or "heritage" in tags
    if not (has_article or is_sight):
        return 0.0
    languages = sum(key.startswith("name:") for key in tags)
    return round(
        0.35 * has_article + 0.15 * is_sight + min(languages / FAMOUS_IN_LANGUAGES, 0.5), 2
    )


def _access_penalty(tags: Tags) -> float:
    """Returns a negative prominence for a place that is probably not open to everyone."""
    # Most unnamed pools and gardens were traced from aerial photos, and lie in someone's yard.
    in_a_yard = tags.get("leisure") in ("swimming_pool", "garden") and "name" not in tags
    if in_a_yard and "access" not in tags:
        return LIKELY_PRIVATE_PROMINENCE
    if tags.get("access") in ("customers", "permit"):
        return CUSTOMERS_ONLY_PROMINENCE
    return 0.0

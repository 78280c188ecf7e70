"""Rules for the places that sources list many times over: stops, stations, parks and hospitals."""

from search.places.identity.names import name_words
from search.query.recognition import kind_words

STOP, STATION, PARK, HOSPITAL = "stop", "station", "park", "hospital"
STOP_TAGS = frozenset({"highway=bus_stop", "railway=tram_stop", "public_transport=platform"})
GROUNDS_BY_TAG = {
    "railway=station": STATION,
    "railway=halt": STATION,
    "building=train_station": STATION,
    "amenity=hospital": HOSPITAL,
    "leisure=park": PARK,
    "leisure=nature_reserve": PARK,
    "leisure=garden": PARK,
    "natural=beach": PARK,
}


def grounds_of(tags: list[str]) -> str:
    """Returns which of these sorts of place the tags tell of, or ""."""
    if not tags:
        return ""
    if tags[0] in STOP_TAGS:
        return STOP
    if tags[0] == "public_transport=station" and "railway=station" in tags:
        return STATION
    return GROUNDS_BY_TAG.get(tags[0], "")


def is_tram_stop(tags: list[str]) -> bool:
    return "railway=tram_stop" in tags or "tram=yes" in tags


def is_distinctive(name: str) -> bool:
    """Tells whether the name says more than a kind, as "Dog Park" does not."""
    return not kind_words().issuperset(name_words(name))

"""Says which OpenStreetMap elements are drawn, in which layer, and from which zoom."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from osmium.osm import TagList

from gazetteer.tiles.layers import Layer, Style

MAX_NAME_CHARS = 100


class Rule(NamedTuple):
    layer: Layer
    kind: str
    min_zoom: int


def _rules(layer: Layer, *rows: tuple[str, int, str]) -> dict[str, Rule]:
    """Maps each of a row's values to a rule with the row's kind and zoom."""
    rules: dict[str, Rule] = {}
    for kind, min_zoom, values in rows:
        rules |= dict.fromkeys(values.split(), Rule(layer, kind, min_zoom))
    return rules


# Each table maps a key and a value to a rule. The first key that has a rule wins.
POINTS = {
    "place": _rules(
        Layer.PLACES,
        ("city", 7, "city"),
        ("town", 8, "town"),
        ("village", 10, "village"),
        ("district", 11, "borough suburb"),
        ("neighbourhood", 13, "quarter neighbourhood"),
        ("hamlet", 12, "hamlet"),
        ("island", 13, "island islet"),
    ),
    "railway": _rules(Layer.PLACES, ("station", 13, "station halt")),
    "natural": _rules(Layer.PLACES, ("water", 12, "bay strait")),
}
LINES = {
    "highway": _rules(
        Layer.ROADS,
        ("motorway", 7, "motorway trunk"),
        ("primary", 7, "primary"),
        ("secondary", 9, "secondary"),
        ("tertiary", 10, "tertiary"),
        ("link", 12, "motorway_link trunk_link primary_link secondary_link tertiary_link"),
        ("street", 12, "residential unclassified living_street road busway"),
        ("pedestrian", 13, "pedestrian"),
        ("service", 14, "service"),
        ("track", 13, "track"),
        ("path", 14, "footway path cycleway bridleway"),
        ("steps", 15, "steps"),
    ),
    "railway": _rules(
        Layer.RAILS,
        ("rail", 9, "rail"),
        ("metro", 12, "subway light_rail monorail narrow_gauge funicular"),
        ("tram", 14, "tram"),
    ),
    "waterway": _rules(
        Layer.WATERWAYS, ("river", 9, "river"), ("canal", 11, "canal"), ("stream", 13, "stream")
    ),
    "aeroway": _rules(Layer.ROADS, ("runway", 10, "runway"), ("service", 13, "taxiway")),
    "man_made": _rules(Layer.STRUCTURES, ("pier", 14, "pier breakwater groyne")),
}
AREAS = {
    "natural": _rules(Layer.WATER, ("water", 7, "water"))
    | _rules(
        Layer.LANDUSE,
        ("wood", 8, "wood"),
        ("grass", 11, "scrub heath grassland wetland"),
        ("sand", 11, "beach sand"),
        ("ice", 8, "glacier"),
    ),
    "waterway": _rules(Layer.WATER, ("water", 7, "riverbank dock")),
    "leisure": _rules(
        Layer.LANDUSE,
        ("park", 10, "park garden golf_course common dog_park"),
        ("pitch", 13, "pitch playground stadium"),
    ),
    "landuse": _rules(Layer.WATER, ("water", 7, "reservoir"))
    | _rules(
        Layer.LANDUSE,
        ("wood", 8, "forest"),
        ("park", 10, "cemetery recreation_ground village_green"),
        ("grass", 11, "grass meadow allotments orchard vineyard"),
        ("built", 8, "residential commercial retail"),
        ("works", 10, "industrial railway port"),
    ),
    "aeroway": _rules(Layer.LANDUSE, ("works", 10, "aerodrome")),
    "man_made": _rules(Layer.STRUCTURES, ("pier", 13, "pier breakwater groyne bridge")),
    "highway": _rules(Layer.STRUCTURES, ("square", 14, "pedestrian footway")),
}
BUILDING = Style(Layer.BUILDINGS, "building", 14)
COAST = Style(Layer.WATER, "coast", 7)
BORDERS = {
    "2": Style(Layer.BORDERS, "country", 7),
    "4": Style(Layer.BORDERS, "region", 7),
    "8": Style(Layer.BORDERS, "municipality", 11),
    "9": Style(Layer.BORDERS, "district", 13),
    "10": Style(Layer.BORDERS, "district", 13),
}
NODE_KEYS = (*POINTS, "addr:housenumber")
RELATION_KEYS = (*AREAS, "building", "admin_level")

_NAME_KEY = re.compile(r"name(?::([a-z]{2,3}))?")
_NAMED_AREAS = frozenset({"water", "park", "wood", "square"})
# These lie along or across a street that is drawn already.
_STREET_PARTS = frozenset({"sidewalk", "crossing", "traffic_island", "link"})


def point_style(tags: TagList) -> Style | None:
    rule = _find(POINTS, tags)
    if rule is None or "name" not in tags:
        return None
    if tags.get("capital") == "yes" and rule.kind == "town":
        rule = POINTS["place"]["city"]
    population = tags.get("population") or ""
    is_stated = population.isdecimal() and len(population) < 10
    return Style(*rule, names=_names(tags), population=int(population) if is_stated else 0)


def address_style(tags: TagList) -> Style | None:
    """Leaves out the numbers on shops and offices, which repeat their house's."""
    number = tags.get("addr:housenumber")
    if not number or len(number) > 8:
        return None
    if "name" in tags and "building" not in tags:
        return None
    return Style(Layer.ADDRESSES, "house", 15, names=(("", number),))


def line_style(tags: TagList) -> Style | None:
    if tags.get("natural") == "coastline":
        return COAST
    rule = _find(LINES, tags)
    if rule is None or tags.get("footway") in _STREET_PARTS or tags.get("indoor") == "yes":
        return None
    level = ""
    if tags.get("tunnel", "no") not in ("no", "building_passage"):
        if rule.layer != Layer.ROADS or rule.min_zoom > 12:
            return None
        level = "tunnel"
    elif tags.get("bridge", "no") != "no":
        level = "bridge"
    if rule.layer == Layer.RAILS:
        if "service" in tags:
            return Style(Layer.RAILS, "siding", 14)
        return Style(*rule, level)
    return Style(*rule, level, _names(tags))


def area_style(tags: TagList, is_relation: bool = False) -> Style | None:
    """Returns how a closed way or a multipolygon is filled."""
    if tags.get("building", "no") != "no":
        return None if _is_underground(tags) else BUILDING
    rule = _find(AREAS, tags)
    if rule is None or _is_underground(tags) or tags.get("area") == "no":
        return None
    if rule.kind == "square" and not is_relation and tags.get("area") != "yes":
        return None  # It is a path that goes round.
    if rule.kind in _NAMED_AREAS:
        return Style(*rule, names=_names(tags))
    return Style(*rule)


def border_style(tags: TagList) -> Style | None:
    if tags.get("boundary") != "administrative":
        return None
    return BORDERS.get(tags.get("admin_level") or "")


def _is_underground(tags: TagList) -> bool:
    return tags.get("location") == "underground" or tags.get("tunnel", "no") != "no"


def _find(table: dict[str, dict[str, Rule]], tags: TagList) -> Rule | None:
    for key, rules in table.items():
        value = tags.get(key)
        if value in rules:
            return rules[value]
    return None


def _names(tags: TagList) -> tuple[tuple[str, str], ...]:
    if "name" not in tags:
        return ()
    return tuple(sorted(_languages_and_names(tags)))


def _languages_and_names(tags: TagList) -> Iterator[tuple[str, str]]:
    # The iterator's end is a slow C++ exception, so this stops before it.
    for key, value in islice(tags, len(tags)):
        match = _NAME_KEY.fullmatch(key)
        if match and len(value) <= MAX_NAME_CHARS:
            yield match[1] or "", value

"""The layers of a tile, and what a feature in one says about itself."""

import json
import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

MIN_LINE_NAME_ZOOM = 13
FIELDS = {
    "kind": "String",
    "name": "String",
    "level": "String",
    "min_zoom": "Number",
    "population": "Number",
}
"""These are the properties that a feature in a tile may have."""

_LATIN_LETTER = re.compile("[A-Za-z]")


class Layer(StrEnum):
    """They are in the order of drawing."""

    EARTH = "earth"
    LANDUSE = "landuse"
    WATERWAYS = "waterways"
    WATER = "water"
    STRUCTURES = "structures"
    BUILDINGS = "buildings"
    RAILS = "rails"
    ROADS = "roads"
    BORDERS = "borders"
    PLACES = "places"
    ADDRESSES = "addresses"


class Language(NamedTuple):
    """The language of the labels. Without a code, they are the local names."""

    code: str = ""
    is_local: bool = False
    """It is spoken where the tile lies, so its speakers can read the local names."""


class Style(NamedTuple):
    """All that is stored of a feature but its shape."""

    layer: Layer
    kind: str
    min_zoom: int
    level: str = ""
    """This is "bridge", "tunnel" or empty."""
    names: tuple[tuple[str, str], ...] = ()
    """These are pairs of a language and a name. The local name has no language."""
    population: int = 0

    def at_zoom(self, zoom: int) -> "Style":
        """Drops what cannot be seen from so far out, so that more lines can be joined."""
        if zoom < MIN_LINE_NAME_ZOOM and self.layer != Layer.PLACES:
            level = self.level if self.level == "tunnel" else ""
            return Style(self.layer, self.kind, self.min_zoom, level)
        return self

    def properties(self, language: Language) -> dict[str, str | int]:
        properties: dict[str, str | int] = {"kind": self.kind}
        if self.level:
            properties["level"] = self.level
        if self.names:
            properties["name"] = self._name_in(language)
        if self.layer == Layer.PLACES:
            properties |= {"min_zoom": self.min_zoom, "population": self.population}
        return properties

    def _name_in(self, language: Language) -> str:
        """Returns the name in the language, or else one that a visitor can read."""
        names = dict(self.names)
        local = names.get("", "")
        if language.code in names:
            return names[language.code]
        if not language.code or language.is_local or _LATIN_LETTER.search(local):
            return local
        return names.get("en", local)


@lru_cache(maxsize=1024)
def dump_style(style: Style) -> str:
    return json.dumps(style, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=1024)
def load_style(text: str) -> Style:
    layer, kind, min_zoom, level, names, population = json.loads(text)
    return Style(Layer(layer), kind, min_zoom, level, tuple(map(tuple, names)), population)

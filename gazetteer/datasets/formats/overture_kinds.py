"""Turns Overture's kinds of place, by their old or new names, into map tags."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from gazetteer.folding import fold

DATA = Path(__file__).parents[2] / "data"
KINDS, PARENTS = DATA / "overture-kinds.toml", DATA / "overture-parents.tsv"
# These keys say what a place is. All others say what holds there.
CATEGORY_KEYS = frozenset(
    "aeroway amenity building club craft cuisine healthcare highway historic industrial landuse"
    " leisure man_made natural office place railway route shop sport tourism waterway".split()
)
GENERIC_TAGS = ("shop=yes", "healthcare=yes", "office=company")
"""These tags add nothing to a place that has a more exact kind."""
SECTORS = frozenset(
    "accommodation automotive beauty_and_spa eat_and_drink education food lodging travel".split()
)
"""These are ignored as alternate kinds: a motel has "travel", but is not a travel agency."""


@lru_cache(maxsize=50_000)
def map_tags(
    main: tuple[str, ...], others: tuple[str, ...] = ()
) -> tuple[tuple[str, ...], Mapping[str, str]]:
    """Returns a place's categories and other tags. `main` is its kind, then broader kinds."""
    tags = list(_nearest(*main))
    for other in others:
        if other not in SECTORS:
            tags += _nearest(other)
    tags = list(dict.fromkeys(tags))
    categories = [tag for tag in tags if tag.partition("=")[0] in CATEGORY_KEYS]
    details = {}
    for tag in reversed(tags):  # The first value of a key wins.
        if tag not in categories:
            key, value = tag.split("=")
            details[key] = value
    exact = [tag for tag in categories if tag not in GENERIC_TAGS]
    return tuple(exact or categories[:1]), details


@lru_cache(maxsize=10_000)
def _nearest(*kinds: str) -> tuple[str, ...]:
    """Returns the tags of the first kind that has any, either itself or through an ancestor."""
    tags, parents = _tags(), _parents()
    for path in kinds:
        # Foursquare's records name a kind by its whole path: "Retail > Bookstore".
        for step in reversed(path.split(">")):
            kind = _key(step)
            while kind not in tags and kind in parents:
                kind = parents[kind]
            if kind in tags:
                return tags[kind]
    return ()


def _key(kind: str) -> str:
    """Returns a kind's name without the plurals and apostrophes in which releases differ."""
    words = re.findall("[a-z0-9]+", re.sub("['’]", "", fold(kind)))
    return "_".join(re.sub("ies$", "y", word).rstrip("es") for word in words)


@cache
def _tags() -> dict[str, tuple[str, ...]]:
    table: dict[str, str] = tomllib.loads(KINDS.read_text(encoding="utf-8"))
    tags_of_kind = {}
    for tags, kinds in table.items():
        for kind in kinds.split():
            tags_of_kind[_key(kind)] = tuple(tags.split())
    return tags_of_kind


@cache
def _parents() -> dict[str, str]:
    parents = {}
    for line in PARENTS.read_text(encoding="utf-8").splitlines():
        parent, kinds = line.split("\t")
        parent_key = _key(parent)
        for kind in kinds.split():
            key = _key(kind)
            if key != parent_key:
                parents[key] = parent_key
    return parents

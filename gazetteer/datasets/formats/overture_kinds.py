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
CATCH_ALLS = ("shop=yes", "healthcare=yes", "office=company")
"""They add nothing to a place that has a more exact kind."""
SECTORS = frozenset(
    "accommodation automotive beauty_and_spa eat_and_drink education food lodging travel".split()
)
"""As second kinds they only repeat the first: a motel has "travel", and is no travel agency."""


@lru_cache(maxsize=50_000)
def map_tags(
    main: tuple[str, ...], others: tuple[str, ...] = ()
) -> tuple[tuple[str, ...], Mapping[str, str]]:
    """A place's categories and its other tags. `main` is its kind, and then ever broader ones."""
    found = [_nearest(*main), *(_nearest(other) for other in others if other not in SECTORS)]
    tags = list(dict.fromkeys(tag for each in found for tag in each))
    categories = [tag for tag in tags if tag.partition("=")[0] in CATEGORY_KEYS]
    details = dict(tag.split("=") for tag in reversed(tags) if tag not in categories)
    exact = [tag for tag in categories if tag not in CATCH_ALLS]
    return tuple(exact or categories[:1]), details


@lru_cache(maxsize=10_000)
def _nearest(*kinds: str) -> tuple[str, ...]:
    """Foursquare's records name a kind by its whole path: "Retail > Bookstore"."""
    tags, parents = _tags(), _parents()
    for kind in (_key(step) for path in kinds for step in reversed(path.split(">"))):
        while kind not in tags and kind in parents:
            kind = parents[kind]
        if kind in tags:
            return tags[kind]
    return ()


def _key(kind: str) -> str:
    """Releases differ in plurals and apostrophes: "atms", "women's_clothing_store"."""
    words = re.findall("[a-z0-9]+", re.sub("['’]", "", fold(kind)))
    return "_".join(re.sub("ies$", "y", word).rstrip("es") for word in words)


@cache
def _tags() -> dict[str, tuple[str, ...]]:
    table: dict[str, str] = tomllib.loads(KINDS.read_text(encoding="utf-8"))
    return {
        _key(kind): tuple(tags.split()) for tags, kinds in table.items() for kind in kinds.split()
    }


@cache
def _parents() -> dict[str, str]:
    rows = (line.split("\t") for line in PARENTS.read_text(encoding="utf-8").splitlines())
    pairs = ((_key(kind), _key(parent)) for parent, kinds in rows for kind in kinds.split())
    return {kind: parent for kind, parent in pairs if kind != parent}

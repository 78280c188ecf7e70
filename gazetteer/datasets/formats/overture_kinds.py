"""Turns Overture's kinds of place, by their old or new names, into map tags."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path

DATA = Path(__file__).parents[2] / "data"
KINDS, PARENTS = DATA / "overture-kinds.toml", DATA / "overture-parents.tsv"
# These keys say what holds at a place. All others say what kind of place it is.
FACT_KEYS = ("diet:", "internet_access", "organic", "second_hand", "delivery", "lgbtq", "emergency")


@lru_cache(maxsize=20_000)
def map_tags(
    main: tuple[str, ...], others: tuple[str, ...]
) -> tuple[tuple[str, ...], Mapping[str, str]]:
    """A place's categories and facts. `main` is its own kind, followed by ever broader ones."""
    found = [_nearest(main), *(_nearest([other]) for other in others)]
    tags = dict.fromkeys(tag for each in found for tag in each)
    facts = dict(tag.split("=") for tag in tags if tag.startswith(FACT_KEYS))
    return tuple(tag for tag in tags if not tag.startswith(FACT_KEYS)), facts


def _nearest(kinds: Iterable[str]) -> tuple[str, ...]:
    tags, parents = _tags(), _parents()
    for kind in kinds:
        while kind not in tags and kind in parents:
            kind = parents[kind]
        if kind in tags:
            return tags[kind]
    return ()


@cache
def _tags() -> dict[str, tuple[str, ...]]:
    table: dict[str, str] = tomllib.loads(KINDS.read_text(encoding="utf-8"))
    return {kind: tuple(tags.split()) for tags, kinds in table.items() for kind in kinds.split()}


@cache
def _parents() -> dict[str, str]:
    rows = (line.split("\t") for line in PARENTS.read_text(encoding="utf-8").splitlines())
    return {kind: parent for parent, kinds in rows for kind in kinds.split()}

"""Keeps the source files that a data set replaced, in its folder, until it is removed."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gazetteer.datasets.catalogue import SOURCE, Dataset, parse_entries, write_json

PREFIX = "replaced"
_LIST = f"{PREFIX}.json"


def keep_replaced(root: Path, new: Dataset, older: Sequence[Dataset]) -> None:
    """Moves the older data sets' sources into the new one's folder.

    A data set that is only being rebuilt keeps the sources that it had replaced before.
    """
    if new.path(root, _LIST).exists():
        return
    kept = []
    for old in older:
        sources = [(old, old.path(root, SOURCE))]
        if old.id == new.id:
            sources = replaced_by(root, old)
        for dataset, source in sources:
            target = new.path(root, f"{PREFIX}-{dataset.id}")
            with suppress(FileNotFoundError):
                source.replace(target)
            if target.exists():  # A killed load may have moved it already.
                kept.append(dataset.to_json())
    if kept:
        write_json(new.path(root, _LIST), {"datasets": kept})


def replaced_by(root: Path, dataset: Dataset) -> list[tuple[Dataset, Path]]:
    """Returns the data sets that this one replaced, each with the path of its kept source."""
    try:
        listed = json.loads(dataset.path(root, _LIST).read_bytes())["datasets"]
        older = parse_entries(listed)
    except (OSError, ValueError, KeyError, TypeError):
        return []
    return [(old, dataset.path(root, f"{PREFIX}-{old.id}")) for old in older]

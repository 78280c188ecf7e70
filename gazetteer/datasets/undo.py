"""The sources that a data set replaced. They lie in its own folder, and go when it goes."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gazetteer.datasets.catalogue import SOURCE, Dataset, write_json

PREFIX = "replaced"
_LIST = f"{PREFIX}.json"


def keep_replaced(root: Path, new: Dataset, older: Sequence[Dataset]) -> None:
    """A data set that is only made again keeps what it had replaced."""
    kept = []
    for old in older:
        sources = replaced_by(root, old) if old.id == new.id else [(old, old.path(root, SOURCE))]
        for dataset, source in sources:
            with suppress(FileNotFoundError):
                source.replace(new.path(root, f"{PREFIX}-{dataset.id}"))
                kept.append(dataset.to_json())
    if kept:
        write_json(new.path(root, _LIST), {"datasets": kept})


def replaced_by(root: Path, dataset: Dataset) -> list[tuple[Dataset, Path]]:
    """Each with its source."""
    try:
        listed = json.loads(dataset.path(root, _LIST).read_bytes())["datasets"]
        older = [Dataset.from_json(fields) for fields in listed]
    except (OSError, ValueError, KeyError, TypeError):
        return []
    return [(old, dataset.path(root, f"{PREFIX}-{old.id}")) for old in older]

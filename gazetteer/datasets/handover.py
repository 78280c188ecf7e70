"""Notes that a data set is taking over from older ones, so that a killed load can be finished.

The note is written before the data set is published. It is deleted once its places show, and
those of the older ones are gone.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from gazetteer.datasets import undo
from gazetteer.datasets.catalogue import (
    DESCRIPTION,
    SOURCE,
    Dataset,
    parse_entries,
    write_json,
)

_NOTE = "handover.json"


def begin(root: Path, new: Dataset, older: Sequence[Dataset]) -> None:
    write_json(new.path(root, _NOTE), {"datasets": [old.to_json() for old in older]})


def is_unfinished(root: Path, dataset: Dataset) -> bool:
    return dataset.path(root, _NOTE).exists()


def move_files(root: Path, new: Dataset) -> None:
    """Keeps the older data sets' sources for undoing, and retires the rest. It may be repeated."""
    older = parse_entries(json.loads(new.path(root, _NOTE).read_bytes())["datasets"])
    undo.keep_replaced(root, new, older)
    for old in older:
        retire(root, old)


def finish(root: Path, dataset: Dataset) -> None:
    dataset.path(root, _NOTE).unlink(missing_ok=True)


def retire(root: Path, dataset: Dataset) -> None:
    """Deletes a data set's files, except the index that other processes may still read."""
    for file in (DESCRIPTION, SOURCE):
        dataset.path(root, file).unlink(missing_ok=True)

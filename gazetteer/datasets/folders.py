"""Tells what state the data sets' folders are in, and deletes those that are of no more use."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from gazetteer.datasets import handover
from gazetteer.datasets.catalogue import (
    BUILDING,
    CATALOGUE,
    DESCRIPTION,
    INDEX,
    SETS,
    SOURCE,
    Dataset,
    read_catalogue,
)
from gazetteer.errors import DamagedIndexError

# Another machine may read a replaced index until its cached view of the catalogue expires.
RETIREMENT_SECONDS = 600


def being_built(root: Path) -> list[str]:
    """Returns the ids of the data sets whose places are being stored."""
    ids = []
    for path in (root / SETS).glob(f"*/{BUILDING}"):
        with suppress(FileNotFoundError):
            ids.append(path.read_text(encoding="ascii"))
    return ids


def unfinished(root: Path) -> list[Dataset]:
    """Returns the published data sets whose places may not all show yet."""
    if is_catalogue_lost(root):
        return []
    return [dataset for dataset in read_catalogue(root) if handover.is_unfinished(root, dataset)]


def descriptions(root: Path) -> list[Path]:
    return list((root / SETS).glob(f"*/{DESCRIPTION}"))


def is_catalogue_lost(root: Path) -> bool:
    try:
        read_catalogue(root)
    except DamagedIndexError:
        return True
    return not (root / CATALOGUE).exists() and bool(descriptions(root))


def sweep(root: Path) -> None:
    """Deletes the folders of drafts and of retired data sets. Call it with the load lock."""
    for dataset in unfinished(root):
        handover.move_files(root, dataset)
    published = set()
    with suppress(DamagedIndexError):
        published = {dataset.folder for dataset in read_catalogue(root)}
    for folder in filter(Path.is_dir, (root / SETS).iterdir()):
        # Without a catalogue to go by, a folder with a description may be all that is left.
        is_live = folder.name in published if published else (folder / DESCRIPTION).exists()
        was_retired = (folder / INDEX).exists() and not (folder / SOURCE).exists()
        is_in_grace = was_retired and time.time() - folder.stat().st_mtime < RETIREMENT_SECONDS
        (folder / BUILDING).unlink(missing_ok=True)
        if not is_live and not is_in_grace:
            shutil.rmtree(folder, ignore_errors=True)

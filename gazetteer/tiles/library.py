"""Says which maps the loaded data sets have, which they lack, and which are left over.

Maps lie outside the data sets' folders. So a backup leaves them out, and they outlive a rereading.
"""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gazetteer.datasets import undo
from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.formats.base import OPENSTREETMAP_MAP
from gazetteer.errors import GazetteerError

FORMAT = 1
"""Raise it whenever the files or what is drawn change. All maps are then built again."""
WORLD_MAP = Path(__file__).parent.parent / "data" / "world.map"

_FOLDER = "maps"
_WORKSPACE = "workspace"


class DamagedMapError(GazetteerError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is missing or damaged.")
        self.path = path


def map_path(root: Path, dataset: Dataset) -> Path:
    return root / _FOLDER / f"{dataset.id}-{FORMAT}.map"


def unbuilt(root: Path, datasets: Sequence[Dataset]) -> list[Dataset]:
    lacking = []
    for dataset in datasets:
        if dataset.kind == OPENSTREETMAP_MAP and not map_path(root, dataset).exists():
            lacking.append(dataset)
    return lacking


def maps_in_use(root: Path, datasets: Sequence[Dataset]) -> list[Path]:
    """Returns the data sets' maps. Until one is built, those that it replaced stand in for it."""
    shown = list(datasets)
    for dataset in unbuilt(root, datasets):
        shown += [old for old, _ in undo.replaced_by(root, dataset)]
    paths = dict.fromkeys(map_path(root, dataset) for dataset in shown)
    return [path for path in paths if path.exists()]


def delete_unused(root: Path, datasets: Sequence[Dataset]) -> None:
    # The folder is listed first, so that a map that is published meanwhile is not deleted.
    for path in set((root / _FOLDER).glob("*.map")) - set(maps_in_use(root, datasets)):
        path.unlink(missing_ok=True)


@contextmanager
def workspace(root: Path) -> Iterator[Path]:
    """Yields an empty folder. Builds run one at a time, so what it held was a killed one's."""
    folder = root / _FOLDER / _WORKSPACE
    delete_workspace(root)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        delete_workspace(root)


def delete_workspace(root: Path) -> None:
    shutil.rmtree(root / _FOLDER / _WORKSPACE, ignore_errors=True)

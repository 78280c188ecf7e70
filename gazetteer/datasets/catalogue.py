"""The list of published data sets. Replacing this one small file is what publishes a change."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from gazetteer.errors import DamagedIndexError, GazetteerError
from gazetteer.geometry import Box
from gazetteer.index.records import Rejection

FORMAT = 1
# Raise the version when the readers improve so much that data sets of these kinds should be reread.
READER_VERSION = 3
REREAD_KINDS = ("OpenStreetMap", "Overture places")
CATALOGUE = "catalogue.json"
SETS = "sets"
# The files in a data set's folder. The source is kept so that the others can be made again.
INDEX, SOURCE, DESCRIPTION = "index", "source", "dataset.json"
FINGERPRINTS = "fingerprints.json"  # A sample of its records identifies other editions.
BUILDING = "building"  # ShareOf the id of a data set whose places are being stored.
SINGULARS = {
    "addresses": "address",
    "streets": "street",
    "postcodes": "postcode",
    "towns": "town",
    "points of interest": "point of interest",
}


@dataclass(frozen=True, slots=True)
class Dataset:
    id: str
    """The id is a hash of the source file."""
    name: str
    kind: str
    """The format of its source, in words."""
    counts: dict[str, int]
    """The keys are those of `SINGULARS`. Counts of zero are left out."""
    area: Box | None
    licence: str
    attribution: str
    loaded: datetime
    edition: str
    """The date of the data where the source tells it, else empty."""
    size: int
    """It takes this many bytes on disk."""
    rejected: int
    rejections: tuple[Rejection, ...]
    """The first of the rows that could not be used."""
    file_name: str
    region: str
    """This names the region that was downloaded. It is empty for other data sets."""
    folder: str
    index_written_ns: int
    reading: int = 1
    """The version of the readers that made its index and places."""

    @property
    def is_outdated(self) -> bool:
        return self.reading < READER_VERSION and self.kind in REREAD_KINDS

    @property
    def contents(self) -> str:
        """Returns the counts in words, such as "120 addresses, 1 street"."""
        parts = []
        for kind, count in self.counts.items():
            noun = SINGULARS[kind] if count == 1 else kind
            parts.append(f"{count:,} {noun}")
        return ", ".join(parts)

    def path(self, root: Path, file: str = "") -> Path:
        return root / SETS / self.folder / file

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"loaded": self.loaded.isoformat()}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Dataset":
        typed: dict[str, Any] = {
            "area": fields["area"] and Box(**fields["area"]),
            "loaded": datetime.fromisoformat(fields["loaded"]),
            "rejections": tuple(Rejection(*each) for each in fields["rejections"]),
        }
        return cls(**fields | typed)


def read_catalogue(root: Path) -> list[Dataset]:
    path = root / CATALOGUE
    try:
        catalogue = json.loads(path.read_bytes())
        if catalogue["format"] > FORMAT:
            raise GazetteerError(f"{path} was written by a newer release of Mopsi.")
        return [Dataset.from_json(fields) for fields in catalogue["datasets"]]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedIndexError(path, "it is not a list of data sets") from error


def write_catalogue(root: Path, datasets: Sequence[Dataset]) -> None:
    write_json(root / CATALOGUE, {"datasets": [dataset.to_json() for dataset in datasets]})


def write_json(path: Path, content: dict[str, Any]) -> None:
    """Writes atomically: readers see the old file or the new one, even after a power cut."""
    draft = path.with_suffix(".new")
    with draft.open("w", encoding="utf-8") as file:
        json.dump({"format": FORMAT} | content, file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)

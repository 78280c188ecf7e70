"""The list of published data sets. Replacing this one small file is what publishes a change."""

import json
import math
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from gazetteer.datasets.formats.base import OVERTURE_ADDRESSES, OVERTURE_PLACES
from gazetteer.datasets.origin import Origin, Publisher
from gazetteer.errors import DamagedIndexError, GazetteerError
from gazetteer.geometry import Box, Point
from gazetteer.index.records import Rejection

FORMAT = 2  # Version 1 had no `origin` and no `last_edit`.
INFERRED_RADIUS_FACTOR = 1.01  # The records in an area's very corners must not fall outside it.
MAX_FRESH_AGE = timedelta(days=365)
# Raise the version when the readers improve so much that data sets of these kinds should be reread.
READER_VERSION = 3
REREAD_KINDS = ("OpenStreetMap", "Overture places")
CATALOGUE = "catalogue.json"
SETS = "sets"
# The files in a data set's folder. The source is kept so that the others can be made again.
INDEX, SOURCE, DESCRIPTION = "index", "source", "dataset.json"
FINGERPRINTS = "fingerprints.json"  # A sample of its records identifies other editions.
BUILDING = "building"  # It holds the id of a data set whose places are being stored.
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
    """The version of the readers that made its index and places. It is 0 once they are stale."""
    origin: Origin | None = None
    """It is None for a data set that was loaded from a file."""
    last_edit: str = ""
    """This is the ISO date of its most recently edited place, if its places have dates."""

    @property
    def data_date(self) -> date | None:
        """Returns the date of the data itself, which may be long before it was loaded."""
        published = self.origin.published if self.origin else ""
        for text in (self.edition, published, self.last_edit):
            with suppress(ValueError):
                return date.fromisoformat(text[:10])
        return None

    @property
    def age(self) -> timedelta | None:
        if self.data_date is None:
            return None
        return max(timedelta(), datetime.now(UTC) - datetime.combine(self.data_date, time(), UTC))

    @property
    def is_stale(self) -> bool:
        return self.age is not None and self.age > MAX_FRESH_AGE

    @property
    def age_text(self) -> str:
        """Returns the age in words, such as "3 months old"."""
        if self.age is None:
            return "of unknown age"
        days = self.age.days
        if days >= 2 * 365:
            return f"{days // 365} years old"
        if days >= 2 * 30:
            return f"{days // 30} months old"
        return "1 day old" if days == 1 else f"{days} days old"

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
        fields: dict[str, Any] = asdict(self) | {"loaded": self.loaded.isoformat()}
        if self.origin:
            fields["origin"]["checked"] = self.origin.checked.isoformat()
        return fields

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Dataset":
        typed: dict[str, Any] = {
            "area": fields["area"] and Box(**fields["area"]),
            "loaded": datetime.fromisoformat(fields["loaded"]),
            "rejections": tuple(Rejection(*each) for each in fields["rejections"]),
            "origin": fields.get("origin") and Origin.from_json(fields["origin"]),
        }
        return cls(**fields | typed)


def read_catalogue(root: Path) -> list[Dataset]:
    path = root / CATALOGUE
    try:
        catalogue = json.loads(path.read_bytes())
        if catalogue["format"] > FORMAT:
            raise GazetteerError(f"{path} was written by a newer release of Mopsi.")
        return parse_entries(catalogue["datasets"])
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedIndexError(path, "it is not a list of data sets") from error


def parse_entries(entries: Sequence[dict[str, Any]]) -> list[Dataset]:
    """Reads entries of any version. Those of version 1 get the origin that they seem to have."""
    has_region = any(fields["region"] for fields in entries)
    datasets = []
    for fields in entries:
        dataset = Dataset.from_json(fields)
        origin = None if "origin" in fields else _likely_origin(dataset, has_region)
        if origin:
            # Nobody was told of monthly downloads when this one was made.
            origin = replace(origin, checked=dataset.loaded, is_automatic=False)
            dataset = replace(dataset, origin=origin)
        datasets.append(dataset)
    return datasets


def _likely_origin(dataset: Dataset, has_region: bool) -> Origin | None:
    if dataset.region:
        return Origin(Publisher.GEOFABRIK, dataset.region)
    is_country_file = re.fullmatch(r"[A-Z]{2}\.zip", dataset.file_name)
    if has_region and is_country_file and dataset.counts.keys() == {"postcodes"}:
        return Origin(Publisher.GEONAMES, dataset.name)
    # Only the files that Mopsi has cut out of Overture name their release.
    subject = {OVERTURE_PLACES: "place", OVERTURE_ADDRESSES: "address"}.get(dataset.kind)
    box = dataset.area
    if not (subject and box and dataset.edition):
        return None
    corners = [Point(box.south, box.west), Point(box.north, box.east)]
    radius_m = math.ceil(max(map(box.centre.distance_to, corners)) * INFERRED_RADIUS_FACTOR)
    return Origin(Publisher.OVERTURE, subject, box.centre, radius_m)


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

"""Reads a data set's source file. Places go to the caller, and everything else to the index."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from gazetteer.datasets.catalogue import FINGERPRINTS, INDEX, write_json
from gazetteer.datasets.formats.base import FileFormat, ParsedFile
from gazetteer.datasets.formats.coordinates import SYSTEMATIC_FAULTS
from gazetteer.datasets.formats.recognition import SourceFile, unpacking
from gazetteer.datasets.progress import Progress, quietly
from gazetteer.datasets.replacement import fingerprint
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Box, Point
from gazetteer.index.builder import IndexBuilder
from gazetteer.index.combined import CombinedIndex, built_in_tables
from gazetteer.index.records import HouseRecord, PostcodeRecord, Rejection, TownRecord
from gazetteer.lookup import PointOfInterest

MAX_LISTED_REJECTIONS = 100
PROGRESS_EVERY = 5_000
MAX_SAMPLED_RECORDS = 500
MAX_CREDITS = 20
POINTS_OF_INTEREST = "points of interest"


@dataclass(slots=True)
class SourceContents:
    """What a source turned out to hold."""

    format: FileFormat | None = None
    edition: str = ""
    last_edit: date | None = None
    area: Box | None = None
    counts: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    rejections: list[Rejection] = field(default_factory=list)
    suppliers: dict[str, str] = field(default_factory=dict)
    fingerprints: "array[int]" = field(default_factory=lambda: array("I"))
    """There is one fingerprint for each record."""

    @property
    def licence(self) -> str:
        assert self.format
        licences = dict.fromkeys([self.format.licence, *self.suppliers.values()])
        return ", ".join(list(filter(None, licences))[:MAX_CREDITS])

    @property
    def attribution(self) -> str:
        assert self.format
        credits = []
        for name, licence in self.suppliers.items():
            credits.append(f"{name} ({licence})" if licence else name)
        return "; ".join([self.format.attribution, *sorted(credits)[:MAX_CREDITS]])

    def share_of(self, fingerprints: Sequence[int]) -> float:
        """Returns the share of the given fingerprints that are among this source's records."""
        own = np.asarray(self.fingerprints)
        return len(np.unique(own[np.isin(own, fingerprints)])) / len(set(fingerprints))


class Importer:
    def __init__(self, source: Path, progress: Progress = quietly) -> None:
        self._path, self._progress = source, progress
        self._known = CombinedIndex([built_in_tables()])
        self._builder = IndexBuilder(self._known)
        self._result = SourceContents()
        self._streets: set[str] = set()
        self._today = datetime.now(UTC).date()

    def run(
        self, store_places: Callable[[FileFormat, Iterator[PointOfInterest]], int]
    ) -> SourceContents:
        """Writes the index beside the source. `store_places` returns how many places it kept."""
        for form, points in self.files():
            self._result.counts[POINTS_OF_INTEREST] += store_places(form, points)
        self._refuse_if_unusable()
        self._progress("Indexing", 0, None)
        self._result.area = self._builder.write(self._path.with_name(INDEX))
        self._result.counts["streets"] = len(self._streets)
        fingerprints = self._result.fingerprints
        sample = fingerprints[:: len(fingerprints) // MAX_SAMPLED_RECORDS + 1]
        write_json(self._path.with_name(FINGERPRINTS), {"fingerprints": sample.tolist()})
        return self._result

    def files(self) -> Iterator[tuple[FileFormat, Iterator[PointOfInterest]]]:
        """Yields each file's format and places. Reading the places also fills the index."""
        with TemporaryDirectory(dir=self._path.parent) as workspace:
            source = SourceFile(self._path, Path(workspace), self._known)
            with unpacking():
                for content in source.contents():
                    self._result.format = self._result.format or content.format
                    self._result.edition = self._result.edition or content.edition
                    yield content.format, self._points(content, source)
                    self._result.suppliers |= content.suppliers

    def _points(self, content: ParsedFile, source: SourceFile) -> Iterator[PointOfInterest]:
        has_places = False
        with unpacking():
            for done, record in enumerate(content.records):
                if done % PROGRESS_EVERY == 0:
                    self._progress("Reading", *(source.position() or (done, content.total)))
                if isinstance(record, Rejection):
                    self._reject(record)
                    continue
                self._result.fingerprints.append(fingerprint(_identity(record)))
                if isinstance(record, PointOfInterest):
                    has_places = True
                    self._note_edit(record.updated)
                    self._builder.extend_area(record.point)
                    yield self._with_town(record)
                else:
                    self._index(record)
        if has_places:
            self._progress("Storing and merging", 0, None)

    def _note_edit(self, edited: date | None) -> None:
        if edited and (self._result.last_edit or date.min) < edited <= self._today:
            self._result.last_edit = edited

    def _reject(self, row: Rejection) -> None:
        fault = row.reason if row.reason in SYSTEMATIC_FAULTS else ""
        self._result.faults[fault] += 1
        if len(self._result.rejections) < MAX_LISTED_REJECTIONS:
            self._result.rejections.append(row)

    def _index(self, record: HouseRecord | PostcodeRecord | TownRecord) -> None:
        counts = self._result.counts
        self._builder.add(record)
        if isinstance(record, HouseRecord):
            counts["addresses"] += bool(record.number)
            self._streets.add(record.street)
        elif isinstance(record, PostcodeRecord):
            counts["postcodes"] += 1
        else:
            counts["towns"] += not record.name_only or bool(record.country)

    def _with_town(self, poi: PointOfInterest) -> PointOfInterest:
        """Fills in a place's town and country, which map data seldom gives."""
        if poi.address.city and poi.address.country_code:
            return poi
        point = Point(round(poi.point.lat, 3), round(poi.point.lon, 3))
        named = self._known.place_called(poi.address.city or "", point, 50_000)
        town = named.town if named else self._known.town_at(point)
        if town is None or poi.address.country_code not in (None, town.country_code):
            return poi
        city = poi.address.city or town.name
        address = replace(
            poi.address, city=city, region=town.region, country_code=town.country_code
        )
        return replace(poi, address=address)

    def _refuse_if_unusable(self) -> None:
        faults, rejections = self._result.faults, self._result.rejections
        used = len(self._result.fingerprints)
        for fault in SYSTEMATIC_FAULTS:
            if faults[fault] > used:
                raise GazetteerError(
                    f"in {faults[fault]:,} of its {faults.total() + used:,} rows, {fault}"
                )
        if not used and rejections:
            line, reason, _ = rejections[0]
            raise GazetteerError(f"none of its rows can be used (line {line}: {reason})")
        if not used:
            raise GazetteerError("it holds no addresses, streets, postcodes, towns or places")


def _identity(record: HouseRecord | PostcodeRecord | TownRecord | PointOfInterest) -> str:
    if isinstance(record, HouseRecord):
        return f"{record.street} {record.number}"
    if isinstance(record, PointOfInterest):
        return record.id
    if isinstance(record, PostcodeRecord):
        return record.code
    return record.name

"""Makes a data set's files from its source."""

import gzip
import os
import shutil
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

from gazetteer.datasets.catalogue import INDEX, POINTS, SOURCE
from gazetteer.datasets.formats.base import FileFormat, ParsedFile
from gazetteer.datasets.formats.coordinates import SYSTEMATIC_FAULTS
from gazetteer.datasets.formats.recognition import SourceFile
from gazetteer.datasets.progress import Progress
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Box, Point
from gazetteer.index.builder import IndexBuilder
from gazetteer.index.combined import CombinedIndex, built_in_tables
from gazetteer.index.records import HouseRecord, PostcodeRecord, Record, Rejection, TownRecord
from gazetteer.lookup import PointOfInterest
from gazetteer.points import point_line

LISTED_REJECTIONS = 100
PROGRESS_EVERY = 5_000
POINTS_OF_INTEREST = "points of interest"


@dataclass(slots=True)
class Import:
    """What a source turned out to hold."""

    format: FileFormat | None = None
    edition: str = ""
    area: Box | None = None
    counts: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    rejections: list[Rejection] = field(default_factory=list)


class Importer:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self._known = CombinedIndex([built_in_tables()])
        self._builder = IndexBuilder(self._known)
        self._result = Import()
        self._streets: set[str] = set()
        self._used = 0

    def run(self) -> Import:
        workspace = self._folder / "work"
        workspace.mkdir()
        source = SourceFile(self._folder / SOURCE, workspace, self._known)
        with (self._folder / POINTS).open("wb") as packed:
            with gzip.open(packed, "wt", 3, "ascii") as points, source.contents() as contents:
                for content in contents:
                    self._read(content, source, points)
            packed.flush()
            os.fsync(packed.fileno())
        shutil.rmtree(workspace)
        self._refuse_if_unusable()
        self._progress("Indexing", 0, None)
        self._result.area = self._builder.write(self._folder / INDEX)
        self._result.counts["streets"] = len(self._streets)
        return self._result

    def _read(self, content: ParsedFile, source: SourceFile, points: IO[str]) -> None:
        self._result.format = self._result.format or content.format
        self._result.edition = self._result.edition or content.edition
        for done, record in enumerate(content.records):
            if done % PROGRESS_EVERY == 0:
                self._progress("Reading", *(source.position() or (done, None)))
            self._take(record, points)

    def _take(self, record: Record, points: IO[str]) -> None:
        counts = self._result.counts
        if isinstance(record, Rejection):
            self._result.faults[record.reason if record.reason in SYSTEMATIC_FAULTS else ""] += 1
            if len(self._result.rejections) < LISTED_REJECTIONS:
                self._result.rejections.append(record)
            return
        self._used += 1
        if isinstance(record, PointOfInterest):
            counts[POINTS_OF_INTEREST] += 1
            self._builder.extend_area(record.point)
            points.write(point_line(self._with_town(record)))
            return
        self._builder.add(record)
        if isinstance(record, HouseRecord):
            counts["addresses"] += bool(record.number)
            self._streets.add(record.street)
        elif isinstance(record, PostcodeRecord):
            counts["postcodes"] += 1
        elif isinstance(record, TownRecord):
            counts["towns"] += not record.name_only or bool(record.country)

    def _with_town(self, poi: PointOfInterest) -> PointOfInterest:
        """Map data seldom names a place's town, and almost never its country."""
        point = Point(round(poi.point.lat, 3), round(poi.point.lon, 3))
        named = self._known.place_called(poi.address.city or "", point, 50_000)
        town = named.town if named else self._known.town_at(point)
        if town is None:
            return poi
        city = poi.address.city or town.name
        address = replace(
            poi.address, city=city, region=town.region, country_code=town.country_code
        )
        return replace(poi, address=address)

    def _refuse_if_unusable(self) -> None:
        faults, rejections = self._result.faults, self._result.rejections
        for fault in SYSTEMATIC_FAULTS:
            if faults[fault] > self._used:
                raise GazetteerError(
                    f"in {faults[fault]:,} of its {faults.total() + self._used:,} rows, {fault}"
                )
        if not self._used and rejections:
            line, reason, _ = rejections[0]
            raise GazetteerError(f"none of its rows can be used (line {line}: {reason})")
        if not self._used:
            raise GazetteerError("it holds no addresses, streets, postcodes, towns or places")

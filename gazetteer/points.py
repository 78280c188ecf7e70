"""A data set's points of interest on disk: gzipped JSON, one to a line."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import astuple
from datetime import date
from pathlib import Path

from gazetteer.errors import DamagedIndexError
from gazetteer.geometry import Point
from gazetteer.lookup import Address, PointOfInterest


def point_line(poi: PointOfInterest) -> str:
    updated = poi.updated and poi.updated.isoformat()
    position, address = (poi.point.lat, poi.point.lon), astuple(poi.address)
    return (
        json.dumps([poi.id, poi.name, position, poi.categories, address, updated, poi.tags]) + "\n"
    )


def read_points(path: Path) -> Iterator[PointOfInterest]:
    try:
        with gzip.open(path, "rt", encoding="ascii") as lines:
            for line in lines:
                key, name, position, categories, address, updated, tags = json.loads(line)
                day = updated and date.fromisoformat(updated)
                yield PointOfInterest(
                    key, name, Point(*position), tuple(categories), Address(*address), day, tags
                )
    except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error, ValueError) as error:
        raise DamagedIndexError(path, "it can't be unpacked") from error

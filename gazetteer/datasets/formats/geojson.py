"""Streams GeoJSON, either as one FeatureCollection or as one Feature on each line."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import IO, Any, NamedTuple

import ijson

from gazetteer.datasets.formats.spreadsheet import text_lines
from gazetteer.errors import GazetteerError
from gazetteer.index.records import Rejection

NOT_A_FEATURE = "it is not a GeoJSON Feature"


class FeatureRow(NamedTuple):
    line: int
    """This is the feature's line or, in a FeatureCollection, its position in the list."""
    properties: Mapping[str, Any]
    """The keys are in lower case, and include the feature's id."""
    position: tuple[Any, Any] | None
    """A point has its east and north coordinates here, as the file gives them."""
    system: str = ""
    """The coordinate system, if the file names one."""


def feature_lines(file: IO[bytes]) -> Iterator[FeatureRow | Rejection]:
    for number, line in enumerate(text_lines(file), 1):
        text = line.strip("\x1e, \t\r\n")
        if text:
            try:
                yield _feature(number, json.loads(text))
            except (ValueError, RecursionError):
                yield Rejection(number, NOT_A_FEATURE)


def collected_features(file: IO[bytes], head: bytes) -> Iterator[FeatureRow | Rejection]:
    """Yields the features of a FeatureCollection. `head` is the start of the file."""
    start = len(BOM_UTF8) if head.startswith(BOM_UTF8) else 0
    crs = None
    with suppress(ijson.JSONError):  # The head is not complete JSON.
        crs = next(ijson.items(head[start:], "crs"), None)
    file.seek(start)
    number = 0
    try:
        for number, item in enumerate(ijson.items(file, "features.item", use_float=True), 1):
            yield _feature(number, item, crs)
    except ijson.JSONError as error:
        where = f" after feature {number:,}" if number else ""
        raise GazetteerError(f"it is cut short, or is not valid JSON{where}") from error


def _feature(line: int, item: Any, crs: Any = None) -> FeatureRow | Rejection:
    try:
        properties = {key.lower(): value for key, value in item["properties"].items()}
        properties.setdefault("id", item.get("id"))
        geometry, crs = item["geometry"] or {}, item.get("crs") or crs
        position = None
        if geometry.get("type", "Point") == "Point" and geometry.get("coordinates"):
            east, north, *_ = geometry["coordinates"]
            position = east, north
        system = str(crs["properties"]["name"]) if crs else ""
        return FeatureRow(line, properties, position, system)
    except (ValueError, KeyError, TypeError, AttributeError):
        return Rejection(line, NOT_A_FEATURE)

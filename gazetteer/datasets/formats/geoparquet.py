"""Reads GeoParquet a few thousand rows at a time. Importing pyarrow takes time and memory."""

import struct
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from gazetteer.datasets.formats.geojson import FeatureRow
from gazetteer.errors import GazetteerError

BATCH_ROWS = 2_000
_WKB_POINTS = {b"\x01\x01\x00\x00\x00": "<dd", b"\x00\x00\x00\x00\x01": ">dd"}


class GeoParquet:
    def __init__(self, path: Path) -> None:
        with _decoding():
            self._file = pyarrow.parquet.ParquetFile(path, buffer_size=2**20, pre_buffer=False)
            self.columns = frozenset(self._file.schema_arrow.names)
        self.rows: int = self._file.metadata.num_rows

    def note(self, key: str) -> str:
        """Returns a text from the file's metadata, or "" if it has none under that key."""
        notes: dict[bytes, bytes] = self._file.metadata.metadata or {}
        return notes.get(key.encode(), b"").decode(errors="replace")

    def features(self, columns: Collection[str], unused: Collection[str]) -> Iterator[FeatureRow]:
        with _decoding():
            wanted = leaf_columns(self._file.metadata, columns, unused)
            batches = self._file.iter_batches(BATCH_ROWS, columns=wanted, use_threads=False)
            number = 0
            for batch in batches:
                for row in batch.to_pylist():
                    number += 1
                    yield FeatureRow(number, row, _position(row.get("geometry")))


def leaf_columns(metadata: Any, columns: Collection[str], unused: Collection[str]) -> list[str]:
    """Returns the paths of the geometry and the `columns`, without their `unused` inner fields."""
    paths = []
    for at in range(metadata.num_columns):
        path = metadata.schema.column(at).path
        column, *inner_fields = path.split(".")
        if column in ("geometry", *columns) and set(inner_fields).isdisjoint(unused):
            paths.append(path)
    return paths


def _position(wkb: Any) -> tuple[float, float] | None:
    """Returns east and north from a point in well-known binary, or None for any other value."""
    if not isinstance(wkb, bytes) or len(wkb) != 21:
        return None
    layout = _WKB_POINTS.get(wkb[:5])
    if not layout:
        return None
    return struct.unpack_from(layout, wkb, 5)


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except pyarrow.ArrowException as error:
        raise GazetteerError(f"it is cut short or damaged ({error})") from error

"""Reads the rows of one area from a GeoParquet file that lies on one or more servers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import cos, radians, sin
from typing import Any

import numpy as np
import pyarrow
import pyarrow.parquet

from gazetteer.datasets.area import Area
from gazetteer.datasets.formats.geoparquet import leaf_columns
from gazetteer.datasets.formats.overture import UNUSED_FIELDS
from gazetteer.datasets.remote_file import RemoteFile
from gazetteer.errors import GazetteerError
from gazetteer.geometry import EARTH_RADIUS_M, Box

BOX_EDGES = ("xmin", "ymin", "xmax", "ymax")


class RemoteTable:
    """A GeoParquet file on one server. Its footer gives the box of each group of rows."""

    def __init__(self, remote: RemoteFile) -> None:
        self._remote = remote
        self.url = remote.url
        with expecting(self.url, "GeoParquet with a bbox column"):
            self._file = pyarrow.parquet.ParquetFile(remote, pre_buffer=False)
            self.footer = self._file.metadata
            self._column_numbers = {}
            for number, column in enumerate(self.footer.schema):
                self._column_numbers[column.path] = number
            self._edge_columns = [self._column_numbers[f"bbox.{edge}"] for edge in BOX_EDGES]

    def groups_over(self, box: Box) -> Iterator[int]:
        """Yields the numbers of the groups that may have rows in the box."""
        for group in range(self.footer.num_row_groups):
            group_box = self._box_of(group)
            if group_box is None or group_box.meets(box):
                yield group

    def rows_within(self, group: int, columns: list[str], area: Area) -> Any:
        """Returns the group's rows that lie in the area, or None if there are none."""
        with expecting(self.url, "GeoParquet like the release's other files"):
            # The positions are read first, since a group's box may meet the area where no row does.
            positions = self._read(group, ["bbox.xmin", "bbox.ymin"]).flatten()
            is_within = _are_within(positions["bbox.ymin"], positions["bbox.xmin"], area)
            if not is_within.any():
                return None
            wanted = leaf_columns(self.footer, columns, UNUSED_FIELDS)
            return self._read(group, wanted).filter(is_within)

    def _box_of(self, group: int) -> Box | None:
        edges = []
        for number in self._edge_columns:
            statistics = self.footer.row_group(group).column(number).statistics
            if statistics is None or not statistics.has_min_max:
                return None
            edges.append(statistics)
        west, south, east, north = edges
        return Box(west.min, south.min, east.max, north.max)

    def _read(self, group: int, paths: list[str]) -> Any:
        spans = []
        for path in paths:
            chunk = self.footer.row_group(group).column(self._column_numbers[path])
            start = chunk.dictionary_page_offset or chunk.data_page_offset
            spans.append(range(start, start + chunk.total_compressed_size))
        with self._remote.prefetch(spans):
            return self._file.read_row_group(group, paths, use_threads=False)


class MirroredTable:
    """A file that several hosts publish. When one host fails, reading goes on at the next."""

    def __init__(
        self,
        urls: list[str],
        open_file: Callable[[str], RemoteFile],
        on_failure: Callable[[str], None],
    ) -> None:
        self._urls = list(urls)
        self._open_file = open_file
        self._on_failure = on_failure
        self._errors: list[str] = []
        self.current = self._open_next()

    def rows_within(self, group: int, columns: list[str], area: Area) -> Any:
        while True:
            try:
                return self.current.rows_within(group, columns, area)
            except GazetteerError as error:
                self._record_failure(self.current.url, error)
            failed = self.current
            self.current = self._open_next()
            if not self.current.footer.equals(failed.footer):
                self._errors.append(f"{self.current.url} is not the same file.")
                raise self._all_errors()

    def _open_next(self) -> RemoteTable:
        while self._urls:
            url = self._urls.pop(0)
            try:
                return RemoteTable(self._open_file(url))
            except GazetteerError as error:
                self._record_failure(url, error)
        raise self._all_errors()

    def _record_failure(self, url: str, error: GazetteerError) -> None:
        self._errors.append(str(error))
        self._on_failure(url)

    def _all_errors(self) -> GazetteerError:
        return GazetteerError(" ".join(self._errors))


def _are_within(latitudes: Any, longitudes: Any, area: Area) -> Any:
    """Tells for each position whether it lies in the area, by the haversine formula."""
    lats = np.radians(latitudes.to_numpy().astype(float))
    lons = np.radians(longitudes.to_numpy().astype(float))
    lat, lon = radians(area.centre.lat), radians(area.centre.lon)
    north_south = np.sin((lats - lat) / 2) ** 2
    east_west = cos(lat) * np.cos(lats) * np.sin((lons - lon) / 2) ** 2
    return north_south + east_west <= sin(area.radius_m / EARTH_RADIUS_M / 2) ** 2


@contextmanager
def expecting(url: str, what: str) -> Iterator[None]:
    """Turns an error in parsing a file into a message that says what was expected of it."""
    try:
        yield
    except InterruptedError:
        raise  # The load was cancelled.
    except (pyarrow.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        if isinstance(error, OSError) and error.errno:
            raise  # The disk failed. pyarrow's own errors have no number.
        raise GazetteerError(f"{url} is not {what}.") from error

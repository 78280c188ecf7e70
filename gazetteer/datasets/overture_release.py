"""Overture's latest release, from which only the rows of one area are fetched."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from math import cos, radians, sin
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

import numpy as np
import pyarrow
import pyarrow.parquet
import requests
from django.conf import settings

from gazetteer.datasets.formats.geoparquet import leaf_columns
from gazetteer.datasets.formats.overture import RELEASE_NOTE, UNUSED_FIELDS
from gazetteer.datasets.progress import Progress
from gazetteer.datasets.transfer import NotPublishedError, RemoteFile, download
from gazetteer.errors import GazetteerError
from gazetteer.geometry import EARTH_RADIUS_M, Box, Point

CATALOGUE, FILE_LIST = "catalog.json", "collections.parquet"
LARGEST_LIST = 50 * 2**20
PUBLISHERS_HOST = "stac.overturemaps.org"
_EDGES = ("xmin", "ymin", "xmax", "ymax")


class Release:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._progress = progress
        self._root = settings.MOPSI_OVERTURE_URL.removesuffix(CATALOGUE).rstrip("/")
        url = f"{self._root}/{CATALOGUE}"
        download(url, folder / CATALOGUE, LARGEST_LIST, progress)
        with _expected(url, "Overture's catalogue"):
            self.name: str = json.loads((folder / CATALOGUE).read_bytes())["latest"]
            if not re.fullmatch(r"\w[\w.-]{0,50}", self.name):
                raise ValueError(self.name)
        self._list_url = f"{self._root}/{self.name}/{FILE_LIST}"
        download(self._list_url, folder / FILE_LIST, LARGEST_LIST, progress)
        with _expected(self._list_url, "Overture's list of files"):
            listed = pyarrow.parquet.ParquetFile(folder / FILE_LIST)
            self._files = listed.read(["collection", "bbox", "assets"]).to_pylist()

    def fetch(
        self, kind: str, columns: list[str], centre: Point, radius_m: float, target: Path
    ) -> bool:
        """Writes the rows of `kind` within the circle as GeoParquet, if there are any."""
        area = Box.around(centre, radius_m)
        with requests.Session() as session, ExitStack() as stack:
            groups = []
            files = self._files_over(kind, area)
            for done, urls in enumerate(files):
                self._progress(f"Looking for {target.stem}", done, len(files))
                table = _RemoteTable(_first_published(session, urls))
                groups += [(table, group) for group in table.groups_over(area)]
            writer = None
            for done, (table, group) in enumerate(groups):
                self._progress(f"Downloading {target.stem}", done, len(groups))
                with _expected(table.url, "GeoParquet like the release's other files"):
                    if (rows := table.rows_within(group, columns, centre, radius_m)) is None:
                        continue
                    if writer is None:
                        schema = rows.schema.with_metadata({RELEASE_NOTE: self.name})
                        writer = stack.enter_context(pyarrow.parquet.ParquetWriter(target, schema))
                    writer.write_table(rows.cast(writer.schema))
        return writer is not None

    def _files_over(self, kind: str, area: Box) -> list[list[str]]:
        """For each, the addresses where it may be."""
        with _expected(self._list_url, "Overture's list of files"):
            found = []
            for file in self._files:
                links, box = list(_links(file["assets"])), file["bbox"]
                is_wanted = file.get("collection") == kind or f"/type={kind}/" in "".join(links)
                if is_wanted and links and (not box or Box(*(box[e] for e in _EDGES)).meets(area)):
                    found.append(self._addresses(links))
            return found

    def _addresses(self, links: list[str]) -> list[str]:
        """A mirror may list files of its own, or keep the publisher's list and its paths."""
        host = urlsplit(self._root).netloc
        parts = [urlsplit(urljoin(self._list_url, link)) for link in links]
        web = [part.geturl() for part in parts if part.scheme != "s3"]
        buckets = [part for part in parts if part.scheme == "s3"]
        public = [*web, *(f"https://{b.netloc}.s3.amazonaws.com{b.path}" for b in buckets)]
        if host == PUBLISHERS_HOST:
            return public
        own = [url for url in web if urlsplit(url).netloc == host]
        return own or list(dict.fromkeys([*(self._root + part.path for part in parts), *public]))


class _RemoteTable:
    """A GeoParquet file. Its footer tells the least and greatest values in each group of rows."""

    def __init__(self, remote: RemoteFile) -> None:
        self._remote, self.url = remote, remote.url
        with _expected(self.url, "GeoParquet with a bbox column"):
            self._file = pyarrow.parquet.ParquetFile(remote, pre_buffer=False)
            self._footer = self._file.metadata
            self._columns = {column.path: at for at, column in enumerate(self._footer.schema)}
            self._edges = [self._columns[f"bbox.{edge}"] for edge in _EDGES]

    def groups_over(self, area: Box) -> Iterator[int]:
        for group in range(self._footer.num_row_groups):
            ranges = [self._footer.row_group(group).column(at).statistics for at in self._edges]
            is_told = all(each is not None and each.has_min_max for each in ranges)
            west, south, east, north = ranges
            if not is_told or Box(west.min, south.min, east.max, north.max).meets(area):
                yield group

    def rows_within(self, group: int, columns: list[str], centre: Point, radius_m: float) -> Any:
        """The positions come first, since a group's box may meet the area where no row does."""
        corner = ["bbox.xmin", "bbox.ymin"]
        positions = self._read(group, corner).flatten()
        lons, lats = (np.radians(positions[path].to_numpy().astype(float)) for path in corner)
        lat, lon = radians(centre.lat), radians(centre.lon)
        across = cos(lat) * np.cos(lats) * np.sin((lons - lon) / 2) ** 2
        is_within = (
            np.sin((lats - lat) / 2) ** 2 + across <= sin(radius_m / EARTH_RADIUS_M / 2) ** 2
        )
        if not is_within.any():
            return None
        wanted = leaf_columns(self._footer, columns, UNUSED_FIELDS)
        return self._read(group, wanted).filter(is_within)

    def _read(self, group: int, paths: list[str]) -> Any:
        spans = []
        for chunk in (self._footer.row_group(group).column(self._columns[path]) for path in paths):
            start = chunk.dictionary_page_offset or chunk.data_page_offset
            spans.append(range(start, start + chunk.total_compressed_size))
        with self._remote.read_ahead(spans):
            return self._file.read_row_group(group, paths, use_threads=False)


def _links(assets: Any) -> Iterator[str]:
    if isinstance(assets, dict):
        if isinstance(assets.get("href"), str):
            yield assets["href"]
        for asset in assets.values():
            yield from _links(asset)


def _first_published(session: requests.Session, urls: list[str]) -> RemoteFile:
    for url in urls[:-1]:
        with suppress(NotPublishedError):
            return RemoteFile(session, url)
    return RemoteFile(session, urls[-1])


@contextmanager
def _expected(url: str, what: str) -> Iterator[None]:
    try:
        yield
    except (pyarrow.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        if isinstance(error, OSError) and error.errno:
            raise  # The disk's fault. pyarrow's own have no number.
        raise GazetteerError(f"{url} is not {what}.") from error

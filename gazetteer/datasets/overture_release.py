"""Finds Overture's latest release, and fetches the rows of one area from it."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

import pyarrow.parquet
import requests
from django.conf import settings
from urllib3.util import Retry

from gazetteer.datasets.area import Area
from gazetteer.datasets.formats.overture import RELEASE_NOTE
from gazetteer.datasets.progress import Progress
from gazetteer.datasets.remote_file import RemoteFile
from gazetteer.datasets.remote_table import BOX_EDGES, MirroredTable, expecting
from gazetteer.datasets.transfer import download
from gazetteer.geometry import Box

CATALOGUE = "catalog.json"
FILE_LIST = "collections.parquet"
MAX_LIST_BYTES = 50 * 2**20
PUBLISHERS_HOST = "stac.overturemaps.org"


def latest_release_name(folder: Path, progress: Progress, policy: Retry | None = None) -> str:
    """Downloads the catalogue into the folder. Releases' names sort by their dates."""
    url = f"{_root_url()}/{CATALOGUE}"
    download(url, folder / CATALOGUE, MAX_LIST_BYTES, progress, policy)
    with expecting(url, "Overture's catalogue"):
        name: str = json.loads((folder / CATALOGUE).read_bytes())["latest"]
        if not re.fullmatch(r"\w[\w.-]{0,50}", name):
            raise ValueError(name)
    return name


def _root_url() -> str:
    return settings.MOPSI_OVERTURE_URL.removesuffix(CATALOGUE).rstrip("/")


class Release:
    def __init__(self, folder: Path, progress: Progress, policy: Retry | None = None) -> None:
        """Downloads the catalogue and the release's list of files into the folder."""
        self._progress = progress
        self._policy = policy
        self._failed_hosts: set[str] = set()
        self._root = _root_url()
        self.name = latest_release_name(folder, progress, policy)

        self._list_url = f"{self._root}/{self.name}/{FILE_LIST}"
        download(self._list_url, folder / FILE_LIST, MAX_LIST_BYTES, progress, policy)
        with expecting(self._list_url, "Overture's list of files"):
            file_list = pyarrow.parquet.ParquetFile(folder / FILE_LIST)
            self._files = file_list.read(["collection", "bbox", "assets"]).to_pylist()

    def fetch(self, kind: str, columns: list[str], area: Area, target: Path) -> Path | None:
        """Writes the area's rows of `kind` to `target` and returns it, or None if it has none."""
        box = Box.around(area.centre, area.radius_m)
        with requests.Session() as session, ExitStack() as stack:
            groups = []
            files = self.file_urls(kind, box)
            for done, urls in enumerate(files):
                self._progress(f"Looking for {target.stem}", done, len(files))
                table = self._open_table(session, urls)
                for group in table.current.groups_over(box):
                    groups.append((table, group))

            writer = None
            for done, (table, group) in enumerate(groups):
                self._progress(f"Downloading {target.stem}", done, len(groups))
                rows = table.rows_within(group, columns, area)
                if rows is None:
                    continue
                with expecting(table.current.url, "GeoParquet like the release's other files"):
                    if writer is None:
                        schema = rows.schema.with_metadata({RELEASE_NOTE: self.name})
                        writer = stack.enter_context(pyarrow.parquet.ParquetWriter(target, schema))
                    writer.write_table(rows.cast(writer.schema))
        if writer is None:
            return None
        return target

    def file_urls(self, kind: str, box: Box | None = None) -> list[list[str]]:
        """Returns the URLs to try for each file of `kind` that meets the box, if one is given."""
        found = []
        with expecting(self._list_url, "Overture's list of files"):
            for file in self._files:
                links = list(_links(file["assets"]))
                is_of_kind = file.get("collection") == kind or f"/type={kind}/" in "".join(links)
                if links and is_of_kind and _may_meet(file["bbox"], box):
                    found.append(self._urls_to_try(links))
        return found

    def _open_table(self, session: requests.Session, urls: list[str]) -> MirroredTable:
        """Tries a host that has failed last, so that its retries are not awaited for each file."""

        def open_file(url: str) -> RemoteFile:
            return RemoteFile(session, url, self._progress, self._policy)

        def on_failure(url: str) -> None:
            self._failed_hosts.add(urlsplit(url).netloc)

        urls = sorted(urls, key=lambda url: urlsplit(url).netloc in self._failed_hosts)
        return MirroredTable(urls, open_file, on_failure)

    def _urls_to_try(self, links: list[str]) -> list[str]:
        """A mirror may list files of its own, or keep the publisher's list and its paths."""
        web_urls = []
        bucket_urls = []
        mirror_urls = []
        for link in links:
            parts = urlsplit(urljoin(self._list_url, link))
            mirror_urls.append(self._root + parts.path)
            if parts.scheme == "s3":
                bucket_urls.append(f"https://{parts.netloc}.s3.amazonaws.com{parts.path}")
            else:
                web_urls.append(parts.geturl())

        host = urlsplit(self._root).netloc
        if host == PUBLISHERS_HOST:
            return web_urls + bucket_urls
        own_urls = [url for url in web_urls if urlsplit(url).netloc == host]
        return own_urls or list(dict.fromkeys(mirror_urls + web_urls + bucket_urls))


def _may_meet(bbox: Any, box: Box | None) -> bool:
    if not bbox or box is None:
        return True
    edges = [bbox[edge] for edge in BOX_EDGES]
    return Box(*edges).meets(box)


def _links(assets: Any) -> Iterator[str]:
    if isinstance(assets, dict):
        if isinstance(assets.get("href"), str):
            yield assets["href"]
        for asset in assets.values():
            yield from _links(asset)

"""Loads a region: its map extract from Geofabrik, and its countries' postcodes from GeoNames."""

import hashlib
import json
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import requests
from django.conf import settings

from gazetteer.datasets.progress import Progress
from gazetteer.datasets.regions import Region, countries_of, find_region, parse_index
from gazetteer.datasets.store import CHUNK, LARGEST_SOURCE, DatasetStore, LoadResult, Provenance
from gazetteer.errors import GazetteerError
from gazetteer.network import may_reach

SILENCE_SECONDS = 30
MOST_REDIRECTS = 5
LARGEST_LIST = 20 * 2**20
LARGEST_CHECKSUM = 2**12
ROOM_NEEDED = 3  # Times the download's size: itself, the copy that is kept, and the index.


class NotPublishedError(GazetteerError):
    """The server has no such file."""


def load_region(
    store: DatasetStore, name: str, progress: Progress, replaces: str = ""
) -> Iterator[LoadResult | str]:
    """Yields warnings, and each data set as it is published, which is after all have arrived."""
    with tempfile.TemporaryDirectory(dir=store.incoming) as folder:
        regions = _regions(Path(folder, "regions.json"), progress)
        region = find_region(name, regions)
        extract = Path(folder, f"{region.id.replace('/', '-')}.osm.pbf")
        fetched_from = _download(region.url, extract, LARGEST_SOURCE, progress)
        if not _verify(extract, [fetched_from, region.url], progress):
            yield f"Geofabrik gives no checksum for {region.id}, so only its structure is checked."

        postcodes = []
        if not (countries := countries_of(region, regions)):
            yield f"{region.id} is in no one country, so no postcodes are loaded with it."
        for country in countries:
            path = Path(folder, f"{country}.zip")
            url = f"{settings.MOPSI_GEONAMES_URL.rstrip('/')}/export/zip/{path.name}"
            try:
                _download(url, path, LARGEST_SOURCE, progress)
                if not zipfile.is_zipfile(path):
                    raise GazetteerError(f"{url} is not a whole zip file. Try again.")
                postcodes.append(path)
            except NotPublishedError:
                yield f"GeoNames has no postcodes for {country}."

        yield store.load(extract, Provenance(extract.name, region.id, replaces), progress)
        for path in postcodes:
            yield store.load(path, progress=progress)


def _regions(path: Path, progress: Progress) -> list[Region]:
    url = f"{settings.MOPSI_GEOFABRIK_URL.rstrip('/')}/index-v1-nogeom.json"
    _download(url, path, LARGEST_LIST, progress)
    try:
        return parse_index(json.loads(path.read_bytes()))
    except ValueError as error:
        raise GazetteerError(f"{url} is not Geofabrik's list of regions.") from error


def _verify(extract: Path, urls: list[str], progress: Progress) -> bool:
    """The dated file's checksum comes first: "latest" may have moved on during the download."""
    listing = extract.with_suffix(".md5")
    for url in dict.fromkeys(urls):
        try:
            _download(f"{url}.md5", listing, LARGEST_CHECKSUM, progress)
        except NotPublishedError:
            continue
        with extract.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
        if listing.read_bytes().lower().split()[:1] != [digest.hexdigest().encode()]:
            raise GazetteerError(f"{extract.name} does not match its checksum. Try again.")
        return True
    return False


def _download(url: str, path: Path, limit: int, progress: Progress) -> str:
    """Returns the address that the file came from in the end."""
    with _opened(url) as response, path.open("wb") as file:
        length = response.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        if total and total <= limit and total * ROOM_NEEDED > shutil.disk_usage(path.parent).free:
            needed = total * ROOM_NEEDED // 2**20
            raise GazetteerError(f"{path.name} needs about {needed:,} MB of free disk space.")
        for chunk in response.iter_content(CHUNK // 8):
            file.write(chunk)
            if max(file.tell(), total or 0) > limit:
                raise GazetteerError(f"{url} is too large to load: choose a smaller region.")
            progress(f"Downloading {path.name}", file.tell(), total)
        return response.url


@contextmanager
def _opened(url: str) -> Iterator[requests.Response]:
    headers = {"User-Agent": settings.MOPSI_USER_AGENT, "Accept-Encoding": "identity"}
    for _ in range(MOST_REDIRECTS + 1):
        if not may_reach(url):
            why = "MOPSI_OFFLINE is set" if settings.MOPSI_OFFLINE else "it is not a web address"
            raise GazetteerError(f"{url} was not downloaded: {why}. Load a file instead.")
        try:
            with requests.get(
                url, headers=headers, stream=True, timeout=SILENCE_SECONDS, allow_redirects=False
            ) as response:
                if response.is_redirect:
                    url = urljoin(url, response.headers["Location"])
                    continue
                if (status := response.status_code) != HTTPStatus.OK:
                    kind = NotPublishedError if status == HTTPStatus.NOT_FOUND else GazetteerError
                    raise kind(f"{url} was not downloaded: the server answered {status}.")
                yield response
                return
        except requests.RequestException as error:
            host = urlsplit(url).netloc
            raise GazetteerError(f"The connection to {host} failed or broke off.") from error
        except ValueError as error:
            raise GazetteerError(f"{url} redirects to what is not a web address.") from error
    raise GazetteerError(f"{url} was not downloaded: it redirects too many times.")

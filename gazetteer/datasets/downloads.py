"""Loads a region: its map extract from Geofabrik, and its countries' postcodes from GeoNames."""

import hashlib
import json
import re
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from urllib3.util import Retry

from gazetteer.datasets.loading import LoadOptions, LoadResult, Provenance
from gazetteer.datasets.origin import Origin, Publisher
from gazetteer.datasets.progress import Progress, interruptibly
from gazetteer.datasets.regions import Region, countries_of, find_region, parse_index
from gazetteer.datasets.replacement import DoubtfulReplacementError
from gazetteer.datasets.store import DEFAULT_OPTIONS, MAX_SOURCE_BYTES, DatasetStore
from gazetteer.datasets.transfer import NotPublishedError, download
from gazetteer.errors import GazetteerError

MAX_LIST_BYTES = 20 * 2**20
MAX_CHECKSUM_BYTES = 2**12


class Download(NamedTuple):
    path: Path
    origin: Origin
    warning: str = ""


class _Downloads(NamedTuple):
    region: Region
    extract: Download
    postcodes: list[Download]
    warnings: list[str]


def load_region(
    store: DatasetStore, name: str, progress: Progress, options: LoadOptions = DEFAULT_OPTIONS
) -> Iterator[LoadResult | str]:
    """Downloads everything, then yields the warnings and each data set as it is published.

    Only the map is needed. A fault in the checksum's download or in the postcodes is a warning.
    """
    with tempfile.TemporaryDirectory(dir=store.incoming, ignore_cleanup_errors=True) as folder:
        files = interruptibly(lambda report: _download_all(name, Path(folder), report), progress)
        yield from files.warnings
        provenance = Provenance(files.extract.path.name, files.region.id, files.extract.origin)
        yield store.load(files.extract.path, provenance, progress, options)
        for path, origin, _ in files.postcodes:
            provenance = Provenance(path.name, origin=origin)
            try:
                yield store.load(path, provenance, progress, replace(options, replaces=""))
            except DoubtfulReplacementError:
                raise  # This is a question to the operator, and no fault.
            except GazetteerError as error:
                yield _postcodes_warning(path.stem, error)


def download_regions(folder: Path, progress: Progress, policy: Retry | None = None) -> list[Region]:
    url = f"{settings.MOPSI_GEOFABRIK_URL.rstrip('/')}/index-v1-nogeom.json"
    path = folder / "regions.json"
    download(url, path, MAX_LIST_BYTES, progress, policy)
    try:
        return parse_index(json.loads(path.read_bytes()))
    except ValueError as error:
        raise GazetteerError(f"{url} is not Geofabrik's list of regions.") from error


def postcodes_url(country: str) -> str:
    return f"{settings.MOPSI_GEONAMES_URL.rstrip('/')}/export/zip/{country}.zip"


def download_postcodes(
    country: str, folder: Path, progress: Progress, policy: Retry | None = None
) -> Download:
    path = folder / f"{country}.zip"
    url = postcodes_url(country)
    file = download(url, path, MAX_SOURCE_BYTES, progress, policy)
    if not zipfile.is_zipfile(path):
        raise GazetteerError(f"{url} is not a whole zip file.")
    origin = Origin(Publisher.GEONAMES, country, validator=file.validator, published=file.modified)
    return Download(path, origin)


def download_extract(region: Region, folder: Path, progress: Progress) -> Download:
    path = folder / f"{region.id.replace('/', '-')}.osm.pbf"
    file = download(region.url, path, MAX_SOURCE_BYTES, progress)
    origin = Origin(Publisher.GEOFABRIK, region.id, validator=file.validator)
    try:
        # The dated file's checksum comes first: "latest" may have moved on during the download.
        checksum = download_checksum([file.url, region.url], folder, progress)
    except GazetteerError as error:
        return Download(path, origin, f"{error} Only the structure of {path.name} is checked.")
    if md5(path) != checksum:
        raise GazetteerError(f"{path.name} does not match its checksum. Try again.")
    return Download(path, origin)


def _download_all(name: str, folder: Path, progress: Progress) -> _Downloads:
    regions = download_regions(folder, progress)
    region = find_region(name, regions)
    extract = download_extract(region, folder, progress)
    warnings = []
    if extract.warning:
        warnings.append(extract.warning)

    countries = countries_of(region, regions)
    if not countries:
        warnings.append(f"{region.id} is in no one country, so no postcodes are loaded with it.")
    postcodes = []
    for country in countries:
        try:
            postcodes.append(download_postcodes(country, folder, progress))
        except NotPublishedError:
            warnings.append(f"GeoNames has no postcodes for {country}.")
        except GazetteerError as error:
            warnings.append(_postcodes_warning(country, error))
    return _Downloads(region, extract, postcodes, warnings)


def _postcodes_warning(country: str, error: GazetteerError) -> str:
    return f"The postcodes of {country} are left out. {error} Load the region again to get them."


def download_checksum(extract_urls: list[str], folder: Path, progress: Progress) -> str:
    """Returns the MD5 sum that is published beside the first of the URLs that has one."""
    path = folder / "checksum.md5"
    for url in dict.fromkeys(extract_urls):
        try:
            download(f"{url}.md5", path, MAX_CHECKSUM_BYTES, progress)
        except NotPublishedError:
            continue
        match = re.match(rb"\s*([0-9a-f]{32})\b", path.read_bytes().lower())
        if not match:
            raise GazetteerError(f"{url}.md5 is not a checksum.")
        return match[1].decode()
    raise NotPublishedError("Geofabrik gives no checksum.")


def md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()

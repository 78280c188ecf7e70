"""Loads a region: its map extract from Geofabrik, and its countries' postcodes from GeoNames."""

import hashlib
import json
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from gazetteer.datasets.loading import LoadOptions, LoadResult, Provenance
from gazetteer.datasets.progress import Progress, interruptibly
from gazetteer.datasets.regions import Region, countries_of, find_region, parse_index
from gazetteer.datasets.store import LARGEST_SOURCE, USUAL_OPTIONS, DatasetStore
from gazetteer.datasets.transfer import NotPublishedError, download
from gazetteer.errors import GazetteerError

LARGEST_LIST = 20 * 2**20
LARGEST_CHECKSUM = 2**12


class _Downloads(NamedTuple):
    region: Region
    extract: Path
    postcodes: list[Path]
    warnings: list[str]


def load_region(
    store: DatasetStore, name: str, progress: Progress, options: LoadOptions = USUAL_OPTIONS
) -> Iterator[LoadResult | str]:
    """Yields warnings, and each data set as it is published, which is after all have arrived."""
    with tempfile.TemporaryDirectory(dir=store.incoming, ignore_cleanup_errors=True) as folder:
        got = interruptibly(lambda report: _fetch(name, Path(folder), report), progress)
        yield from got.warnings
        provenance = Provenance(got.extract.name, got.region.id)
        yield store.load(got.extract, provenance, progress, options)
        for path in got.postcodes:
            yield store.load(path, None, progress, replace(options, replaces=""))


def _fetch(name: str, folder: Path, progress: Progress) -> _Downloads:
    regions = _regions(folder / "regions.json", progress)
    region = find_region(name, regions)
    extract = folder / f"{region.id.replace('/', '-')}.osm.pbf"
    fetched_from = download(region.url, extract, LARGEST_SOURCE, progress)
    postcodes, warnings = [], []
    if not _verify(extract, [fetched_from, region.url], progress):
        warnings.append(
            f"Geofabrik gives no checksum for {region.id}, so only its structure is checked."
        )
    if not (countries := countries_of(region, regions)):
        warnings.append(f"{region.id} is in no one country, so no postcodes are loaded with it.")
    for country in countries:
        path = folder / f"{country}.zip"
        url = f"{settings.MOPSI_GEONAMES_URL.rstrip('/')}/export/zip/{path.name}"
        try:
            download(url, path, LARGEST_SOURCE, progress)
            if not zipfile.is_zipfile(path):
                raise GazetteerError(f"{url} is not a whole zip file. Try again.")
            postcodes.append(path)
        except NotPublishedError:
            warnings.append(f"GeoNames has no postcodes for {country}.")
    return _Downloads(region, extract, postcodes, warnings)


def _regions(path: Path, progress: Progress) -> list[Region]:
    url = f"{settings.MOPSI_GEOFABRIK_URL.rstrip('/')}/index-v1-nogeom.json"
    download(url, path, LARGEST_LIST, progress)
    try:
        return parse_index(json.loads(path.read_bytes()))
    except ValueError as error:
        raise GazetteerError(f"{url} is not Geofabrik's list of regions.") from error


def _verify(extract: Path, urls: list[str], progress: Progress) -> bool:
    """The dated file's checksum comes first: "latest" may have moved on during the download."""
    listing = extract.with_suffix(".md5")
    for url in dict.fromkeys(urls):
        try:
            download(f"{url}.md5", listing, LARGEST_CHECKSUM, progress)
        except NotPublishedError:
            continue
        with extract.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False))
        if listing.read_bytes().lower().split()[:1] != [digest.hexdigest().encode()]:
            raise GazetteerError(f"{extract.name} does not match its checksum. Try again.")
        return True
    return False

"""Checks of the download sources. Each is read as a load would, but briefly and with no retry."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

import requests
from django.conf import settings

from gazetteer.datasets.downloads import download_postcodes, download_regions
from gazetteer.datasets.overture_release import Release
from gazetteer.datasets.progress import quietly
from gazetteer.datasets.remote_file import RemoteFile
from gazetteer.datasets.remote_table import RemoteTable
from gazetteer.datasets.retries import NO_RETRY
from gazetteer.datasets.transfer import open_url
from gazetteer.errors import GazetteerError
from gazetteer.network import may_reach
from mopsi.doctor.findings import Finding, fault, ok, warning
from search.query.meaning.download import model_url

TEST_COUNTRY = "FI"
"""Its postcodes are a small file."""
PBF_MARK = b"OSMHeader"
PBF_MARK_WITHIN_BYTES = 64


def check_downloads() -> Iterator[Finding]:
    yield from _try_source("Geofabrik", "MOPSI_GEOFABRIK_URL", _read_geofabrik, fault)
    yield from _try_source("GeoNames", "MOPSI_GEONAMES_URL", _read_geonames, warning)
    yield from _try_source("Overture", "MOPSI_OVERTURE_URL", _read_overture, fault)
    yield _try_model()


def _try_source(
    name: str,
    setting: str,
    read: Callable[[Path], Iterator[Finding]],
    failure: Callable[[str], Finding],
) -> Iterator[Finding]:
    """`failure` is `warning` for a source that a load can do without."""
    if not may_reach(getattr(settings, setting)):
        yield _skipped(name)
        return
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield from read(Path(folder))
    except GazetteerError as error:
        yield failure(f"{name}: {error} Try again later, or check the network and {setting}.")


def _skipped(name: str) -> Finding:
    return warning(f"{name} is not contacted offline. Unset MOPSI_OFFLINE.")


def _read_geofabrik(folder: Path) -> Iterator[Finding]:
    regions = download_regions(folder, quietly, NO_RETRY)
    if not regions:
        raise GazetteerError("Its list of regions is empty.")
    region = regions[0]
    if PBF_MARK not in _first_bytes(region.url, PBF_MARK_WITHIN_BYTES):
        raise GazetteerError(f"{region.url} is not a map extract.")
    yield ok(f"Geofabrik lists {len(regions):,} regions, and serves the map of {region.id}.")


def _read_geonames(folder: Path) -> Iterator[Finding]:
    download_postcodes(TEST_COUNTRY, folder, quietly, NO_RETRY)
    yield ok(f"GeoNames serves the postcodes of {TEST_COUNTRY}.")


def _read_overture(folder: Path) -> Iterator[Finding]:
    """Reads the footer of one file of places from each host that has it."""
    release = Release(folder, quietly, NO_RETRY)
    files = release.file_urls("place")
    if not files:
        raise GazetteerError(f"Release {release.name} lists no places.")
    working_hosts = set()
    errors = {}
    for url in files[0]:
        host = urlsplit(url).netloc
        if host in working_hosts:
            continue
        try:
            with requests.Session() as session:
                RemoteTable(RemoteFile(session, url, quietly, NO_RETRY))
        except GazetteerError as error:
            errors[host] = str(error)
        else:
            working_hosts.add(host)
            errors.pop(host, None)
            yield ok(f"Overture's release {release.name} can be read from {host}.")
    if not working_hosts:
        raise GazetteerError(" ".join(errors.values()))
    for message in errors.values():
        yield warning(f"One of Overture's hosts fails, so loads use another: {message}")


def _try_model() -> Finding:
    url = model_url()
    if not may_reach(url):
        return _skipped("Hugging Face")
    try:
        _first_bytes(url, 1)
    except GazetteerError as error:
        return warning(f"Hugging Face: {error} Only mopsi model download needs it.")
    return ok("Hugging Face serves the optional sentence model.")


def _first_bytes(url: str, count: int) -> bytes:
    headers = {"Range": f"bytes=0-{count - 1}"}
    with requests.Session() as session, open_url(session, url, headers) as response:
        return bytes(next(response.iter_content(count), b""))

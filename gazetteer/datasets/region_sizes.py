"""Asks Geofabrik how large a region's map is, and which smaller regions hold a place.

Someone is waiting for a page, so nothing is tried twice and each question has a deadline.
"""

import json
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import requests
from django.conf import settings

from gazetteer.datasets.downloads import MAX_LIST_BYTES, download_regions
from gazetteer.datasets.progress import Progress, interruptibly
from gazetteer.datasets.regions import Region
from gazetteer.datasets.retries import NO_RETRY
from gazetteer.datasets.transfer import FileVersion, download, open_url
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Box, Point

MAX_WAIT_SECONDS = 8
MAX_SMALLER_REGIONS = 4
# An outline reaches a little into its neighbours, so a town's outskirts tell which is its own.
OUTSKIRTS_M = 3_000

Answer = TypeVar("Answer")


def ask_regions() -> list[Region]:
    """Returns Geofabrik's regions, or none if it does not answer."""
    return _ask(lambda folder, progress: download_regions(folder, progress, NO_RETRY)) or []


def ask_size(region: Region) -> int | None:
    """Returns the bytes in a region's map file, if Geofabrik tells them."""

    def read_headers(folder: Path, progress: Progress) -> int | None:
        with requests.Session() as session, open_url(session, region.url, {}, "HEAD") as response:
            return FileVersion.of(response).size

    return _ask(read_headers) or None


def ask_smaller_regions(region: Region, regions: Sequence[Region], point: Point) -> list[Region]:
    """Returns the parts of a region that hold the point, then their parts, and so on."""
    if not _parts_of([region], regions):
        return []
    coverage = _ask(lambda folder, progress: _download_coverage(point, folder, progress)) or {}
    found: list[Region] = []
    level = [region]
    while level and len(found) < MAX_SMALLER_REGIONS:
        parts = [part for part in _parts_of(level, regions) if part.id in coverage]
        best = max((coverage[part.id] for part in parts), default=0)
        level = [part for part in parts if coverage[part.id] == best]
        found += level
    return found[:MAX_SMALLER_REGIONS]


def _parts_of(parents: Sequence[Region], regions: Sequence[Region]) -> list[Region]:
    parent_ids = {parent.id for parent in parents}
    return [region for region in regions if region.parent in parent_ids]


def _download_coverage(point: Point, folder: Path, progress: Progress) -> dict[str, int]:
    """Returns, for each region that holds the point, how many corners of its outskirts it holds."""
    url = f"{settings.MOPSI_GEOFABRIK_URL.rstrip('/')}/index-v1.json"
    path = folder / "outlines.json"
    download(url, path, MAX_LIST_BYTES, progress, NO_RETRY)
    box = Box.around(point, OUTSKIRTS_M)
    corners = []
    for lat in (box.south, box.north):
        corners += [Point(lat, box.west), Point(lat, box.east)]
    coverage = {}
    try:
        for feature in json.loads(path.read_bytes())["features"]:
            outline = feature.get("geometry")
            if outline and _holds(outline, point):
                count = sum(_holds(outline, corner) for corner in corners)
                coverage[feature["properties"]["id"]] = count
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise GazetteerError(f"{url} is not Geofabrik's list of regions.") from error
    return coverage


def _holds(outline: dict[str, Any], point: Point) -> bool:
    """Tells whether a line from the point eastwards crosses the outline an odd number of times."""
    polygons = outline["coordinates"]
    if outline["type"] == "Polygon":
        polygons = [polygons]
    crossings = 0
    for polygon in polygons:
        for ring in polygon:
            for (lon, lat), (next_lon, next_lat) in pairwise(ring):
                if (lat > point.lat) != (next_lat > point.lat):
                    share = (point.lat - lat) / (next_lat - lat)
                    crossings += lon + share * (next_lon - lon) > point.lon
    return crossings % 2 == 1


def _ask(question: Callable[[Path, Progress], Answer]) -> Answer | None:
    """Runs a download in a folder of its own. Returns None if it fails or takes too long."""
    deadline = time.monotonic() + MAX_WAIT_SECONDS

    def check_deadline(stage: str, done: int, total: int | None) -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            return interruptibly(lambda report: question(Path(folder), report), check_deadline)
    except (GazetteerError, OSError):
        return None

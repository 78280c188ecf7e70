"""Replaces a downloaded data set with its publisher's newer release, if there is one."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from gazetteer.datasets import downloads
from gazetteer.datasets.area import area_of
from gazetteer.datasets.catalogue import SOURCE, Dataset
from gazetteer.datasets.downloads import Download
from gazetteer.datasets.loading import LoadOptions, LoadResult, Provenance
from gazetteer.datasets.origin import Origin, Publisher
from gazetteer.datasets.progress import Progress, interruptibly
from gazetteer.datasets.regions import find_region
from gazetteer.datasets.replacement import Replacing
from gazetteer.datasets.store import DatasetStore
from gazetteer.datasets.transfer import NotPublishedError, describe_remote_file
from gazetteer.errors import GazetteerError


def update_dataset(
    store: DatasetStore,
    dataset: Dataset,
    progress: Progress,
    replacing: Replacing = Replacing.IF_SURE,
) -> Iterator[LoadResult | str]:
    """Yields any warning, and then the result. It replaces no other data set than this one."""
    origin = dataset.origin
    if origin is None:
        raise GazetteerError(f"{dataset.name} was loaded from a file. Load a newer file instead.")
    kept_source = dataset.path(store.root, SOURCE)

    with tempfile.TemporaryDirectory(dir=store.incoming, ignore_cleanup_errors=True) as folder:

        def fetch(report: Progress) -> Download | None:
            match origin.publisher:
                case Publisher.GEOFABRIK:
                    return _fetch_map(origin, kept_source, Path(folder), report)
                case Publisher.GEONAMES:
                    return _fetch_postcodes(origin, Path(folder), report)
                case Publisher.OVERTURE:
                    return _fetch_area(origin, dataset, Path(folder), report)

        release = interruptibly(fetch, progress)

        # The operator may have removed it, or changed its schedule, during the download.
        current = store.get(dataset.id)
        if current is None or current.origin is None:
            raise GazetteerError(f"{dataset.name} was removed or replaced meanwhile.")
        if release is None:
            store.set_origin(dataset.id, replace(current.origin, checked=datetime.now(UTC)))
            yield LoadResult(dataset, is_new=False, is_update=True)
            return

        if release.warning:
            yield release.warning
        new_origin = replace(
            release.origin, checked=datetime.now(UTC), is_automatic=current.origin.is_automatic
        )
        provenance = Provenance(dataset.file_name, dataset.region, new_origin)
        options = LoadOptions(dataset.id, replacing, guess_editions=False)
        if replacing in (Replacing.KEEP_DOUBTED, Replacing.NEVER):
            options = replace(options, replaces="")
        yield replace(store.load(release.path, provenance, progress, options), is_update=True)


def _fetch_map(
    origin: Origin, kept_source: Path, folder: Path, progress: Progress
) -> Download | None:
    region = find_region(origin.subject, downloads.download_regions(folder, progress))
    if _is_latest_map(region.url, origin, kept_source, folder, progress):
        return None
    return downloads.download_extract(region, folder, progress)


def _is_latest_map(
    url: str, origin: Origin, kept_source: Path, folder: Path, progress: Progress
) -> bool:
    """Goes by the published checksum or, at a mirror that has none, by the file's headers."""
    try:
        loaded_checksum = downloads.md5(kept_source)
    except FileNotFoundError:
        return False
    with suppress(NotPublishedError):
        return downloads.download_checksum([url], folder, progress) == loaded_checksum
    remote = describe_remote_file(url, progress)
    with suppress(NotPublishedError):
        return downloads.download_checksum([remote.url], folder, progress) == loaded_checksum
    return remote.has_validator(origin.validator)


def _fetch_postcodes(origin: Origin, folder: Path, progress: Progress) -> Download | None:
    remote = describe_remote_file(downloads.postcodes_url(origin.subject), progress)
    if remote.has_validator(origin.validator):
        return None
    return downloads.download_postcodes(origin.subject, folder, progress)


def _fetch_area(
    origin: Origin, dataset: Dataset, folder: Path, progress: Progress
) -> Download | None:
    # These import pyarrow, which is slow.
    from gazetteer.datasets.formats.overture import ADDRESS_COLUMNS, PLACE_COLUMNS
    from gazetteer.datasets.overture_release import Release, latest_release_name

    if latest_release_name(folder, progress) <= dataset.edition:
        return None
    area = area_of(dataset)
    assert area
    columns = {"place": PLACE_COLUMNS, "address": ADDRESS_COLUMNS}[origin.subject]
    release = Release(folder, progress)
    path = release.fetch(origin.subject, columns, area, folder / Path(dataset.file_name).name)
    if path is None:
        raise GazetteerError(
            f"Overture's release {release.name} has nothing for {dataset.name}, which is kept."
        )
    return Download(path, origin)

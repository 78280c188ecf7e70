"""Loads the surroundings of one place: Overture's places, and its addresses where it has any."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gazetteer.datasets.area import PLURALS, Area
from gazetteer.datasets.loading import LoadOptions, LoadResult, Provenance
from gazetteer.datasets.origin import Origin, Publisher
from gazetteer.datasets.progress import Progress, interruptibly
from gazetteer.datasets.replacement import DoubtfulReplacementError
from gazetteer.datasets.store import DEFAULT_OPTIONS, DatasetStore
from gazetteer.errors import GazetteerError

if TYPE_CHECKING:
    from gazetteer.datasets.overture_release import Release


class _Downloads(NamedTuple):
    places: Path | None
    addresses: Path | None
    address_warning: str
    """This says why there are no addresses."""


def load_area(
    store: DatasetStore, area: Area, progress: Progress, options: LoadOptions = DEFAULT_OPTIONS
) -> Iterator[LoadResult | str]:
    """Downloads everything, then yields each data set as it is published, or a warning.

    Once there are places, a fault in the addresses is only a warning.
    """
    with tempfile.TemporaryDirectory(dir=store.incoming, ignore_cleanup_errors=True) as folder:
        files = interruptibly(lambda report: _download_all(area, Path(folder), report), progress)
        if files.places:
            yield store.load(
                files.places, _provenance(files.places, "place", area), progress, options
            )
            options = replace(options, replaces="")
        else:
            yield f"Overture has no places within {area}."
        if not files.addresses:
            yield files.address_warning
            return
        try:
            provenance = _provenance(files.addresses, "address", area)
            yield store.load(files.addresses, provenance, progress, options)
        except GazetteerError as error:
            if not files.places or isinstance(error, DoubtfulReplacementError):
                raise
            yield _address_warning(error)


def load_subject(
    store: DatasetStore, area: Area, subject: str, progress: Progress, options: LoadOptions
) -> LoadResult:
    """Loads only the area's places or only its addresses. The subject is Overture's word."""
    with tempfile.TemporaryDirectory(dir=store.incoming, ignore_cleanup_errors=True) as folder:

        def download(report: Progress) -> Path | None:
            from gazetteer.datasets.overture_release import Release  # pyarrow is slow to import.

            return _fetch(Release(Path(folder), report), subject, area, Path(folder))

        path = interruptibly(download, progress)
        if not path:
            raise GazetteerError(f"Overture has no {PLURALS[subject]} within {area}.")
        return store.load(path, _provenance(path, subject, area), progress, options)


def _provenance(path: Path, kind: str, area: Area) -> Provenance:
    origin = Origin(Publisher.OVERTURE, kind, area.centre, area.radius_m)
    return Provenance(path.name, origin=origin)


def _fetch(release: "Release", subject: str, area: Area, folder: Path) -> Path | None:
    from gazetteer.datasets.formats.overture import ADDRESS_COLUMNS, PLACE_COLUMNS

    columns = {"place": PLACE_COLUMNS, "address": ADDRESS_COLUMNS}[subject]
    name = re.sub(r"[\\/:]", "-", area.name)
    return release.fetch(subject, columns, area, folder / f"{name} {PLURALS[subject]}.parquet")


def _download_all(area: Area, folder: Path, progress: Progress) -> _Downloads:
    from gazetteer.datasets.overture_release import Release  # pyarrow is slow to import.

    release = Release(folder, progress)
    places = _fetch(release, "place", area, folder)
    try:
        addresses = _fetch(release, "address", area, folder)
    except GazetteerError as error:
        if not places:
            raise
        return _Downloads(places, None, _address_warning(error))
    if not places and not addresses:
        raise GazetteerError(f"Overture has nothing within {area}. Try a larger radius.")
    return _Downloads(places, addresses, f"Overture has no addresses within {area}.")


def _address_warning(error: GazetteerError) -> str:
    return f"The addresses are left out. {error} Load the area again to get them."

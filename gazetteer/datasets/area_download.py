"""Loads the surroundings of one place: Overture's places, and its addresses where it has any."""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gazetteer.datasets.area import Area
from gazetteer.datasets.loading import LoadOptions, LoadResult, Provenance
from gazetteer.datasets.progress import Progress, interruptibly
from gazetteer.datasets.store import USUAL_OPTIONS, DatasetStore
from gazetteer.errors import GazetteerError


def load_area(
    store: DatasetStore, area: Area, progress: Progress, options: LoadOptions = USUAL_OPTIONS
) -> Iterator[LoadResult | str]:
    """Yields warnings, and each data set as it is published, which is after both have arrived."""
    with tempfile.TemporaryDirectory(dir=store.incoming, ignore_cleanup_errors=True) as folder:
        name = re.sub(r"[\\/:]", "-", area.name)
        places, addresses = (Path(folder, f"{name} {of}.parquet") for of in ("places", "addresses"))
        interruptibly(lambda report: _fetch(area, places, addresses, report), progress)
        if not places.exists() and not addresses.exists():
            raise GazetteerError(f"Overture has nothing within {area}. Try a larger radius.")
        for path, contents in ((places, "places"), (addresses, "addresses")):
            if path.exists():
                yield store.load(path, Provenance(path.name), progress, options)
                options = replace(options, replaces="")
            else:
                yield f"Overture has no {contents} within {area}."


def _fetch(area: Area, places: Path, addresses: Path, progress: Progress) -> None:
    from gazetteer.datasets.formats.overture import ADDRESS_COLUMNS, PLACE_COLUMNS
    from gazetteer.datasets.overture_release import Release  # pyarrow is slow to import.

    release = Release(places.parent, progress)
    release.fetch("place", PLACE_COLUMNS, area.centre, area.radius_m, places)
    release.fetch("address", ADDRESS_COLUMNS, area.centre, area.radius_m, addresses)

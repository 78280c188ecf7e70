"""`mopsi gazetteer`: load, list, undo, remove, check and rebuild map data."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Never, NoReturn

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat
from tqdm import tqdm

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import USUAL_RADIUS_M, find_area
from gazetteer.datasets.loading import LoadOptions, LoadResult
from gazetteer.datasets.progress import Progress
from gazetteer.datasets.replacement import Replacing
from gazetteer.datasets.store import DatasetStore
from gazetteer.errors import GazetteerError
from mopsi.management.base import MopsiCommand
from search.sources.map_data.store import dataset_store

SECONDS_BEFORE_LOGGED_BAR = 3


class Command(MopsiCommand):
    help = "Load, list and remove map data, businesses, postcodes and addresses."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        load = actions.add_parser("load", help="Add files, or download an area or a region.")
        load.add_argument(
            "files",
            nargs="*",
            type=Path,
            metavar="FILE",
            help="OSM PBF or XML, Overture's GeoParquet or GeoJSON, GeoNames, OpenAddresses, Ryhti,"
            " .xlsx or CSV; zipped or gzipped alike",
        )
        load.add_argument(
            "--around", metavar="PLACE", help="a town or position, for Overture's data on its area"
        )
        load.add_argument(
            "--radius", metavar="M", type=int, help=f"of that area, in metres ({USUAL_RADIUS_M})"
        )
        load.add_argument("--region", metavar="NAME", help="such as finland or us/oregon")
        load.add_argument(
            "--keep-both", action="store_true", help="replace nothing, however like it is"
        )
        load.add_argument(
            "--dry-run", action="store_true", help="tell what would be loaded and replaced"
        )
        undo = actions.add_parser("undo", help="Bring back what a data set replaced.")
        undo.add_argument(
            "name", nargs="?", default="", metavar="NAME", help="by default, the last to replace"
        )
        actions.add_parser("list", help="Show the data sets.")
        remove = actions.add_parser("remove", help="Remove data sets.")
        remove.add_argument("names", nargs="+", metavar="NAME", help="a name or id from the list")
        actions.add_parser("check", help="Look for damaged files.")
        actions.add_parser("rebuild", help="Make damaged files again from their sources.")

    def handle(self, *args: Any, **options: Any) -> None:
        store = dataset_store()
        match options["action"]:
            case "load":
                self._load(store, options)
            case "undo":
                with _progress_bar("") as progress:
                    outcomes = store.undo(options["name"], progress)
                self.stdout.write("\n".join(map(str, outcomes)))
            case "list":
                self._list(store)
            case "remove":
                for dataset_id in dict.fromkeys(store.find(name).id for name in options["names"]):
                    self.stdout.write(f"Removed {store.remove(dataset_id).name}.")
            case "check":
                if problems := store.check():
                    self._refuse(problems)
                self.stdout.write("No file is damaged.")
            case "rebuild":
                with _progress_bar("") as progress:
                    names = [dataset.name for dataset in store.rebuild(progress)]
                self.stdout.write(
                    f"Rebuilt {', '.join(names)}." if names else "All data sets are whole."
                )

    def _load(self, store: DatasetStore, given: dict[str, Any]) -> None:
        files, around, region, radius = (given[k] for k in ("files", "around", "region", "radius"))
        if radius is not None and not around:
            raise GazetteerError("--radius goes with --around.")
        if not (files or around or region):
            raise GazetteerError("Name a file to load, a town with --around, or a --region.")
        replacing = Replacing.NEVER if given["keep_both"] else Replacing.ALWAYS
        options = LoadOptions(replacing=replacing, dry_run=given["dry_run"])
        refusals = []
        for path in files:
            try:
                with _progress_bar(path.name) as progress:
                    outcome = store.load(path, None, progress, options)
                self._report(outcome)
            except GazetteerError as error:
                refusals.append(str(error))
        try:
            if around:
                self._load_area(store, around, radius, options)
            if region:
                self._load_region(store, region, options)
        except GazetteerError as error:
            refusals.append(str(error))
        if refusals:
            self._refuse(refusals)

    def _load_area(
        self, store: DatasetStore, place: str, radius_m: int | None, options: LoadOptions
    ) -> None:
        from gazetteer.datasets.area_download import load_area

        radius_m = USUAL_RADIUS_M if radius_m is None else radius_m
        area = find_area(current_gazetteer().geocode, place, radius_m)
        centre = f"{area.centre.lat:.3f}, {area.centre.lon:.3f}"
        self.stdout.write(f"Fetching Overture's places and addresses for {area} ({centre}).")
        with _progress_bar("") as progress:
            for result in load_area(store, area, progress, options):
                self._report(result)

    def _load_region(self, store: DatasetStore, region: str, options: LoadOptions) -> None:
        from gazetteer.datasets.downloads import load_region

        with _progress_bar(region) as progress:
            for result in load_region(store, region, progress, options):
                self._report(result)

    def _report(self, result: LoadResult | str) -> None:
        if isinstance(result, str):
            self.warn(result)
            return
        dataset = result.dataset
        if result.is_new:
            for line, reason, member in dataset.rejections:
                self.warn(f"{member or dataset.file_name}, line {line}: {reason}")
            if unlisted := dataset.rejected - len(dataset.rejections):
                self.warn(f"{dataset.file_name}: {unlisted:,} more rows could not be used")
        for doubt in result.doubts:
            self.warn(f"{dataset.file_name}: {doubt}")
        self.stdout.write(str(result))
        if result.doubts and not result.is_dry_run:
            self.warn(f"If that was not meant, run: mopsi gazetteer undo {dataset.id}")

    def _list(self, store: DatasetStore) -> None:
        rows = [
            (
                d.id,
                d.name,
                d.kind,
                f"{d.loaded:%Y-%m-%d}",
                filesizeformat(d.size).replace("\xa0", " "),
                d.licence,
                d.contents,
            )
            for d in store.datasets()
        ]
        if not rows:
            self.stdout.write("Only the world's towns are known. Add more: mopsi gazetteer load")
            return
        rows.insert(0, ("ID", "NAME", "FORMAT", "LOADED", "SIZE", "LICENCE", "CONTENTS"))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            self.stdout.write("  ".join(map(str.ljust, row, widths)).rstrip())

    def _refuse(self, messages: list[str]) -> NoReturn:
        for message in messages[:-1]:
            self.warn(f"mopsi: {message}")
        raise GazetteerError(messages[-1])


@contextmanager
def _progress_bar(title: str) -> Iterator[Progress]:
    """One bar for each stage. Redirected, only slow stages get one, and it is seldom redrawn."""
    on_screen = sys.stderr.isatty()
    bars: dict[str, tqdm[Never]] = {}

    def close() -> None:
        while bars:
            bars.popitem()[1].close()

    def show(stage: str, done: int, total: int | None) -> None:
        if stage not in bars:
            close()
            bars[stage] = tqdm(
                desc=f"{title}: {stage}" if title else stage,
                total=total,
                unit="",
                unit_scale=True,
                leave=not on_screen,
                delay=0 if on_screen else SECONDS_BEFORE_LOGGED_BAR,
                mininterval=0.1 if on_screen else SECONDS_BEFORE_LOGGED_BAR,
            )
        bars[stage].total = total
        bars[stage].update(done - bars[stage].n)

    try:
        yield show
    finally:
        close()

"""`mopsi gazetteer`: load, update, list, undo, remove, check and rebuild map data."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat

from gazetteer.current import current_gazetteer
from gazetteer.datasets.area import DEFAULT_AREA_RADIUS_M, find_area
from gazetteer.datasets.catalogue import Dataset
from gazetteer.datasets.loading import LoadOptions, LoadResult
from gazetteer.datasets.replacement import DoubtfulReplacementError, Replacing
from gazetteer.datasets.store import DatasetStore
from gazetteer.errors import GazetteerError
from mopsi.home import catch_up_if_small
from mopsi.management.base import MopsiCommand
from mopsi.progress import progress_bar
from search.sources.map_data.store import dataset_store
from search.sources.map_data.updates import updates_are_on


class Command(MopsiCommand):
    help = "Load, update, list and remove map data, businesses, postcodes and addresses."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        load = actions.add_parser(
            "load",
            help="Add files, or download an area or a region.",
            epilog="The server updates what is downloaded every month, unless MOPSI_UPDATE=0.",
        )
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
            "--radius",
            metavar="M",
            type=int,
            help=f"of that area, in metres ({DEFAULT_AREA_RADIUS_M})",
        )
        load.add_argument("--region", metavar="NAME", help="such as finland or us/oregon")
        load.add_argument(
            "--keep-both", action="store_true", help="replace nothing, however like it is"
        )
        load.add_argument(
            "--dry-run", action="store_true", help="tell what would be loaded and replaced"
        )
        update = actions.add_parser("update", help="Fetch newer releases of what was downloaded.")
        update.add_argument("names", nargs="*", metavar="NAME", help="by default, all of them")
        update.add_argument(
            "--force", action="store_true", help="replace even if the new release is doubtful"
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
            case "update":
                self._update(store, options["names"], options["force"])
            case "undo":
                with progress_bar() as progress:
                    results = store.undo(options["name"], progress)
                for result in results:
                    self.stdout.write(str(result))
            case "list":
                self._list(store)
            case "remove":
                self._remove(store, options["names"])
            case "check":
                self._fail_if_any(store.check())
                self.stdout.write("No file is damaged.")
            case "rebuild":
                self._rebuild(store)

    def _update(self, store: DatasetStore, names: list[str], force: bool) -> None:
        """Updates all that it can, and then fails if anything was refused."""
        from gazetteer.datasets.updates import update_dataset

        datasets = [dataset for dataset in store.datasets() if dataset.origin]
        if names:
            datasets = list({dataset.id: dataset for dataset in map(store.find, names)}.values())
        if not datasets:
            self.stdout.write("No data set was downloaded, so there is nothing to update.")
        replacing = Replacing.ALWAYS if force else Replacing.IF_SURE
        refusals = []
        for dataset in datasets:
            try:
                with progress_bar(dataset.name) as progress:
                    for result in update_dataset(store, dataset, progress, replacing):
                        self._report(result)
            except DoubtfulReplacementError as doubts:
                refusals.append(
                    f"{dataset.name} is kept, since its new release is doubtful. {doubts}"
                    f" To replace it anyway, run: mopsi gazetteer update --force {dataset.id}"
                )
            except GazetteerError as error:
                refusals.append(f"{dataset.name} was not updated: {error}")
        self._fail_if_any(refusals)

    def _remove(self, store: DatasetStore, names: list[str]) -> None:
        """Removes nothing unless every name is known."""
        dataset_ids = [store.find(name).id for name in names]
        for dataset_id in dict.fromkeys(dataset_ids):
            self.stdout.write(f"Removed {store.remove(dataset_id).name}.")
        catch_up_if_small()  # This puts back the pins that they had moved.

    def _rebuild(self, store: DatasetStore) -> None:
        with progress_bar() as progress:
            names = [dataset.name for dataset in store.rebuild(progress)]
        if names:
            self.stdout.write(f"Rebuilt {', '.join(names)}.")
        else:
            self.stdout.write("All data sets are whole.")

    def _load(self, store: DatasetStore, given: dict[str, Any]) -> None:
        """Loads all that it can, and then fails if anything was refused."""
        files, region = given["files"], given["region"]
        around, radius = given["around"], given["radius"]
        if radius is not None and not around:
            raise GazetteerError("--radius goes with --around.")
        if not (files or around or region):
            raise GazetteerError("Name a file to load, a town with --around, or a --region.")
        replacing = Replacing.NEVER if given["keep_both"] else Replacing.ALWAYS
        options = LoadOptions(replacing=replacing, dry_run=given["dry_run"])
        refusals = []
        for path in files:
            try:
                with progress_bar(path.name) as progress:
                    result = store.load(path, None, progress, options)
                self._report(result)
            except GazetteerError as error:
                refusals.append(str(error))
        try:
            if around:
                self._load_area(store, around, radius, options)
            if region:
                self._load_region(store, region, options)
        except GazetteerError as error:
            refusals.append(str(error))
        self._fail_if_any(refusals)

    def _load_area(
        self, store: DatasetStore, place: str, radius_m: int | None, options: LoadOptions
    ) -> None:
        from gazetteer.datasets.area_download import load_area

        if radius_m is None:
            radius_m = DEFAULT_AREA_RADIUS_M
        area = find_area(current_gazetteer().geocode, place, radius_m)
        centre = f"{area.centre.lat:.3f}, {area.centre.lon:.3f}"
        self.stdout.write(f"Fetching Overture's places and addresses for {area} ({centre}).")
        with progress_bar() as progress:
            for result in load_area(store, area, progress, options):
                self._report(result)

    def _load_region(self, store: DatasetStore, region: str, options: LoadOptions) -> None:
        from gazetteer.datasets.downloads import load_region

        with progress_bar(region) as progress:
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
            unlisted = dataset.rejected - len(dataset.rejections)
            if unlisted:
                self.warn(f"{dataset.file_name}: {unlisted:,} more rows could not be used")
        for doubt in result.doubts:
            self.warn(f"{dataset.file_name}: {doubt}")
        self.stdout.write(str(result))
        if result.doubts and not result.is_dry_run:
            self.warn(f"If that was not meant, run: mopsi gazetteer undo {dataset.id}")

    def _list(self, store: DatasetStore) -> None:
        datasets = store.datasets()
        if not datasets:
            self.stdout.write("Only the world's towns are known. Add more: mopsi gazetteer load")
            return
        rows = [
            [
                "ID",
                "NAME",
                "FORMAT",
                "DATA FROM",
                "LOADED",
                "UPDATES",
                "SIZE",
                "LICENCE",
                "CONTENTS",
            ]
        ]
        rows.extend(map(_table_row, datasets))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            self.stdout.write("  ".join(map(str.ljust, row, widths)).rstrip())

    def _fail_if_any(self, errors: list[str]) -> None:
        """Prints all errors but the last, which it raises."""
        for error in errors[:-1]:
            self.warn(f"mopsi: {error}")
        if errors:
            raise GazetteerError(errors[-1])


def _table_row(dataset: Dataset) -> list[str]:
    loaded = f"{dataset.loaded:%Y-%m-%d}"
    size = filesizeformat(dataset.size).replace("\xa0", " ")
    dated = "unknown"
    if dataset.data_date:
        dated = f"{dataset.data_date} ({dataset.age_text})"
    updates = "by file"
    if dataset.origin:
        updates = "monthly" if dataset.origin.is_automatic and updates_are_on() else "on request"
    identity = [dataset.id, dataset.name, dataset.kind]
    return [*identity, dated, loaded, updates, size, dataset.licence, dataset.contents]

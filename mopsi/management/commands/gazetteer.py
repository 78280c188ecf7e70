"""`mopsi gazetteer`: load, list, remove, check and rebuild map data."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Never, NoReturn

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat
from tqdm import tqdm

from gazetteer.datasets.progress import Progress
from gazetteer.datasets.store import DatasetStore, LoadResult
from gazetteer.errors import GazetteerError
from mopsi.management.base import MopsiCommand
from search.sources.map_data.store import dataset_store

SECONDS_BEFORE_LOGGED_BAR = 3


class Command(MopsiCommand):
    help = "Load, list and remove map data, postcodes and addresses."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        load = actions.add_parser("load", help="Add files, or download a region.")
        load.add_argument(
            "files",
            nargs="*",
            type=Path,
            metavar="FILE",
            help="OSM PBF or XML, GeoNames, OpenAddresses, Ryhti or CSV; zipped or gzipped alike",
        )
        load.add_argument("--region", metavar="NAME", help="such as finland or us/oregon")
        actions.add_parser("list", help="Show the data sets.")
        remove = actions.add_parser("remove", help="Remove data sets.")
        remove.add_argument("names", nargs="+", metavar="NAME", help="a name or id from the list")
        actions.add_parser("check", help="Look for damaged files.")
        actions.add_parser("rebuild", help="Make damaged files again from their sources.")

    def handle(self, *args: Any, **options: Any) -> None:
        store = dataset_store()
        match options["action"]:
            case "load":
                self._load(store, options["files"], options["region"])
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

    def _load(self, store: DatasetStore, files: list[Path], region: str | None) -> None:
        if not files and not region:
            raise GazetteerError("Name a file to load, or a region with --region.")
        refusals = []
        for path in files:
            try:
                with _progress_bar(path.name) as progress:
                    outcome = store.load(path, progress=progress)
                self._report(outcome)
            except GazetteerError as error:
                refusals.append(str(error))
        if region:
            from gazetteer.datasets.downloads import load_region

            with _progress_bar(region) as progress:
                for result in load_region(store, region, progress):
                    self._report(result)
        if refusals:
            self._refuse(refusals)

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
        self.stdout.write(str(result))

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
        bars[stage].update(done - bars[stage].n)

    try:
        yield show
    finally:
        close()

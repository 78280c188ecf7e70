"""`mopsi archive`: adds, lists and removes saved pages."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.template.defaultfilters import pluralize
from tqdm import tqdm

from mopsi.management.base import MopsiCommand
from search.archive import ArchivedFile, list_files, writing


class Command(MopsiCommand):
    help = "Add saved pages (WARC files) to be searched, or list or remove them."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="copy WARC files into the archive, and index them")
        add.add_argument("files", nargs="+", type=Path, metavar="FILE")
        actions.add_parser("list", help="show the files in the archive")
        remove = actions.add_parser("remove", help="take files out of the archive")
        remove.add_argument("names", nargs="+", metavar="FILE", help="its name or number")
        actions.add_parser("rebuild", help="make the index again from the archive's own copies")

    def handle(self, *args: Any, **options: Any) -> None:
        match options["action"]:
            case "add":
                self._add(options["files"])
            case "list":
                self._list(list_files())
            case "remove":
                for file in writing.remove(options["names"]):
                    self.stdout.write(f"Removed {file.name}: {_contents(file)}.")
            case "rebuild":
                with _progress_bar() as bar:
                    files = writing.rebuild(bar.update)
                self._list(files)

    def _add(self, paths: list[Path]) -> None:
        with _progress_bar() as bar:
            added = writing.add(paths, bar.update)
        for path, file in zip(paths, added, strict=True):
            if file:
                self.stdout.write(f"Added {path.name}: {_contents(file)}.")
            else:
                self.stdout.write(f"{path.name} is already in the archive.")

    def _list(self, files: list[ArchivedFile]) -> None:
        for file in files:
            self.stdout.write(f"{file.number:>3}  {file.name}: {_contents(file)}")
        if not files:
            self.warn("The archive is empty. To fill it: mopsi archive add FILE.warc.gz")


def _progress_bar() -> "tqdm[Any]":
    return tqdm(desc="Indexing", unit=" records", leave=False, disable=None)


def _contents(file: ArchivedFile) -> str:
    parts = [f"{file.pages:,} page{pluralize(file.pages)}"]
    if file.images:
        parts.append(f"{file.images:,} image{pluralize(file.images)}")
    if file.unreadable:
        parts.append(f"{file.unreadable:,} that could not be read")
    return ", ".join(parts)

"""`mopsi restore`: a backup, into an empty installation."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from mopsi.backup import restore
from mopsi.management.base import MopsiCommand


class Command(MopsiCommand):
    help = "Fill an empty installation from a backup, on SQLite or PostgreSQL."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="made by mopsi backup")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        manifest = restore(file)
        made = manifest.created[:16].replace("T", " ")
        self.stdout.write(
            f"Restored the backup of {made} UTC: {sum(manifest.rows.values()):,} rows."
        )

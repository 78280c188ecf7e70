"""`mopsi backup`: everything that cannot be made again, in one file."""

from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from mopsi.backup import back_up
from mopsi.management.base import MopsiCommand


class Command(MopsiCommand):
    help = "Write all data to one file, also while serving."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "target",
            nargs="?",
            type=Path,
            default=Path(),
            metavar="PATH",
            help="a new file, or a folder for a dated one; by default this folder",
        )

    def handle(self, *args: Any, target: Path, **options: Any) -> None:
        if target.is_dir():
            target /= f"mopsi-{timezone.now():%Y%m%d-%H%M%S}.zip"
        back_up(target)
        self.stdout.write(str(target))

import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from mopsi.management.base import MopsiCommand


class Command(MopsiCommand):
    help = "Import the service directory from CSV, or export it."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        importing = actions.add_parser("import", help="add and correct services; none is deleted")
        importing.add_argument("file", type=Path, metavar="FILE")
        actions.add_parser("export", help="write all services to standard output")

    def handle(self, *args: Any, **options: Any) -> None:
        from search.directory.exporting import export_services
        from search.directory.importing import import_services
        from search.directory.models import Service

        if options["action"] == "export":
            sys.stdout.buffer.write(export_services(Service.objects.all()))
            return
        with options["file"].open("rb") as file:
            imported = import_services(file)
        for warning in imported.warnings:
            self.warn(warning)
        self.stdout.write(str(imported))

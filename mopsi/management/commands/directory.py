"""`mopsi directory`: imports and exports the service directory."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandError, CommandParser

from mopsi.management.base import MopsiCommand

if TYPE_CHECKING:
    from search.directory.changes import Change

MAX_WARNINGS = 20


class Command(MopsiCommand):
    help = "Import the service directory from a spreadsheet, undo that, or export it as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        importing = actions.add_parser("import", help="add and correct services; none is deleted")
        importing.add_argument("file", type=Path, metavar="FILE", help="CSV or .xlsx")
        undoing = actions.add_parser("undo", help="take back the last import")
        for action in (importing, undoing):
            action.add_argument(
                "--dry-run", action="store_true", help="list what would change, and change nothing"
            )
        actions.add_parser("export", help="write all services to standard output")

    def handle(self, *args: Any, **options: Any) -> None:
        from search.directory.exporting import export_services
        from search.directory.importing import import_lock
        from search.directory.models import Service

        match options["action"]:
            case "import":
                with import_lock():
                    self._import(options["file"], options["dry_run"])
            case "undo":
                with import_lock():
                    self._undo(options["dry_run"])
            case "export":
                sys.stdout.buffer.write(export_services(Service.objects.all()))

    def _import(self, path: Path, is_dry_run: bool) -> None:
        from search.directory.importing import apply_import, propose
        from search.directory.planning import plan_import

        with path.open("rb") as file:
            plan = plan_import(file)
        if plan.sheet.unread:
            self.warn(f"These columns are left out: {', '.join(plan.sheet.unread)}.")
        if is_dry_run:
            self._list(plan.changes)
        plan.raise_if_invalid()
        self._warn_of(plan.changes)
        if not is_dry_run:
            for change in apply_import(propose(plan, path.name)):
                self.warn(f"Line {change.line}: left out, since it was edited or added meanwhile.")
            if any(change.outcome == "changed" for change in plan.changes):
                self.warn("If these changes were not meant, run: mopsi directory undo")
        self._summarise(str(plan), is_dry_run)

    def _undo(self, is_dry_run: bool) -> None:
        from search.directory.changes import summary_of
        from search.directory.importing import last_import, plan_undo, undo

        last = last_import()
        if last is None:
            raise CommandError("There is no import to undo.")
        if is_dry_run:
            changes = plan_undo(last)
            self._list(changes)
        else:
            changes = undo(last)
        self._warn_of(changes)
        self._summarise(summary_of(changes, "removed"), is_dry_run)

    def _summarise(self, summary: str, is_dry_run: bool) -> None:
        if is_dry_run:
            summary += " Nothing was stored."
        self.stdout.write(summary)

    def _list(self, changes: list["Change"]) -> None:
        for change in changes:
            if change.differences:
                self.stdout.write(str(change))

    def _warn_of(self, changes: list["Change"]) -> None:
        warnings = []
        for change in changes:
            for note in change.notes:
                warnings.append(f"Line {change.line}: {note}")
        for warning in warnings[:MAX_WARNINGS]:
            self.warn(warning)
        if len(warnings) > MAX_WARNINGS:
            self.warn(f"{len(warnings) - MAX_WARNINGS:,} more warnings are not shown.")

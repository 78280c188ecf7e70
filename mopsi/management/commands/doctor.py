"""`mopsi doctor`: one line for each finding, and a non-zero exit if any is a fault."""

from typing import Any

from django.core.management.base import CommandError, CommandParser

from mopsi.doctor import State, examine
from mopsi.management.base import MopsiCommand


class Command(MopsiCommand):
    help = "Check settings, data, disk and providers, and say how to mend each."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--online",
            action="store_true",
            help="also try each search engine of ddgs, and each source of downloads",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        faulty = []
        for subject, finding in examine(options["online"]):
            self.stdout.write(f"{finding.state:<9}{subject:<11}{finding.text}")
            self.stdout.flush()
            if finding.state is State.FAULT:
                faulty.append(subject)
        if faulty:
            raise CommandError(f"To be mended: {', '.join(dict.fromkeys(faulty))}.")

"""The base class of Mopsi's commands."""

import argparse
import os
import sys
from typing import Any, NoReturn

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from extractors.page import PageError
from gazetteer.errors import GazetteerError
from mopsi.home import catch_up_if_small, prepare_database
from search.errors import SearchError
from search.runtime.database import describe_fault_to_operator

USER_ERRORS = (GazetteerError, OSError, PageError, SearchError)


class OneLineErrorParser(CommandParser):
    """Refuses bad arguments in one line. Subcommands' parsers take their parent's class."""

    def error(self, message: str) -> NoReturn:
        if not self.called_from_command_line:
            raise CommandError(message)
        self.exit(2, f"{self.prog}: {message}\n")


class MopsiCommand(BaseCommand):
    """Prepares the data folder, and reports an expected error in one line with a non-zero exit."""

    requires_system_checks: list[str] = []
    needs_database = True

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.__class__ = OneLineErrorParser
        return parser

    def add_base_argument(self, parser: CommandParser, *args: Any, **kwargs: Any) -> None:
        """Django's own options keep working, but stay out of the help."""
        parser.add_argument(*args, **kwargs).help = argparse.SUPPRESS

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
        except BrokenPipeError:  # The reader of our output, such as `head`, has had enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except DatabaseError as error:
            sys.exit(f"mopsi: {describe_fault_to_operator(error)}")
        except USER_ERRORS as error:
            sys.exit(f"mopsi: {' '.join(str(error).split())}")

    def execute(self, *args: Any, **options: Any) -> str | None:
        if self.needs_database:
            prepare_database()
            catch_up_if_small()
        return super().execute(*args, **options)

    def warn(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

"""`mopsi read`: the small-screen version of each page, as text or as JSON Lines."""

import gc
import json
from functools import partial
from typing import Any

from django.core.management.base import CommandError, CommandParser

from mopsi.management.base import MopsiCommand


class Command(MopsiCommand):
    help = "Print each page's main text, or the parts of it that have some words."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "sources", nargs="+", metavar="SOURCE", help="a WARC file, an HTML file or a URL"
        )
        parser.add_argument("--url", help="the address of an HTML file")
        parser.add_argument(
            "--filter", metavar="WORDS", help="keep the parts of the whole page with these words"
        )
        parser.add_argument(
            "--tolerance", type=int, default=0, metavar="N", help="keep N levels around each match"
        )
        parser.add_argument("--invert", action="store_true", help="remove the matches instead")
        parser.add_argument("--json", action="store_true", help="print a line of JSON a page")

    def handle(self, *args: Any, **options: Any) -> None:
        from extractors.reader.filtering import Filter
        from mopsi.management.inputs import read_sources
        from mopsi.management.reading import given_up, read_source, with_second_pages
        from search.runtime.parallel import map_in_processes

        wanted = None
        if options["tolerance"] < 0:
            raise CommandError("--tolerance must be 0 or more.")
        if options["filter"] is not None:
            wanted = Filter(options["filter"], options["tolerance"], options["invert"])
            if not wanted.terms:
                raise CommandError("--filter needs a word.")
        elif options["tolerance"] or options["invert"]:
            raise CommandError("--tolerance and --invert need --filter.")

        pairs = with_second_pages(read_sources(options["sources"], options["url"]))
        gc.freeze()  # Or each worker's collector would copy, and go through, all that is loaded.
        read = unreadable = 0
        for reading in map_in_processes(partial(read_source, wanted=wanted), pairs, given_up):
            if error := reading.get("error"):
                self.warn(f"{reading['url']}: {error}")
            if options["json"]:
                self.stdout.write(json.dumps(reading, ensure_ascii=False))
            elif not error:
                heading = f"# {reading['title'] or reading['url']}"
                self.stdout.write(_printable("\n" * bool(read) + f"{heading}\n\n{reading['text']}"))
            read, unreadable = read + (not error), unreadable + bool(error)
        if unreadable and not read:
            raise SystemExit(1)


def _printable(text: str) -> str:
    """A page must not send control codes to the terminal."""
    controls = (*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0))
    return text.translate(dict.fromkeys(controls))

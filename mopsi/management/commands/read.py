"""`mopsi read`: the small-screen version of each page, as text or as JSON Lines."""

import gc
import json
from functools import partial
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandError, CommandParser

from mopsi.management.base import MopsiCommand

if TYPE_CHECKING:
    from extractors.reader.filtering import Filter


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
        from mopsi.management.inputs import read_sources
        from mopsi.management.reading import error_summary, pair_by_site, read_source
        from search.runtime.parallel import map_in_processes

        text_filter = _text_filter(options["filter"], options["tolerance"], options["invert"])
        pairs = pair_by_site(read_sources(options["sources"], options["url"]))
        gc.freeze()  # Or each worker's collector would copy, and go through, all that is loaded.
        work = partial(read_source, text_filter=text_filter)
        read_count = error_count = 0
        for reading in map_in_processes(work, pairs, error_summary):
            error = reading.get("error")
            if error:
                self.warn(f"{reading['url']}: {error}")
                error_count += 1
            else:
                read_count += 1
            if options["json"]:
                self.stdout.write(json.dumps(reading, ensure_ascii=False))
            elif not error:
                if read_count > 1:
                    self.stdout.write("")
                heading = reading["title"] or reading["url"]
                self.stdout.write(_printable(f"# {heading}\n\n{reading['text']}"))
        if error_count and not read_count:
            raise SystemExit(1)


def _text_filter(words: str | None, tolerance: int, invert: bool) -> "Filter | None":
    from extractors.reader.filtering import Filter

    if tolerance < 0:
        raise CommandError("--tolerance must be 0 or more.")
    if words is None:
        if tolerance or invert:
            raise CommandError("--tolerance and --invert need --filter.")
        return None
    text_filter = Filter(words, tolerance, invert)
    if not text_filter.terms:
        raise CommandError("--filter needs a word.")
    return text_filter


def _printable(text: str) -> str:
    """Removes control codes, which a page must not send to the terminal."""
    controls = (*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0))
    return text.translate(dict.fromkeys(controls))

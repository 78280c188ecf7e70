"""`mopsi extract`: what each page says about its services, as JSON Lines."""

import gc
import json
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandError, CommandParser

from extractors.page import PageError
from extractors.results import Extraction, Function
from extractors.serialise import extraction_json
from mopsi.management.base import MopsiCommand
from search.runtime.workers import Limits

if TYPE_CHECKING:
    from mopsi.management.inputs import SourcePage

OCR_LIMITS = Limits(seconds=120, megabytes=4000)


class Command(MopsiCommand):
    help = "Print each page's function, name, picture, services and items, as a line of JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "sources",
            nargs="+",
            metavar="SOURCE",
            help="a WARC file, an HTML or PDF file, or a URL",
        )
        parser.add_argument("--url", help="the address of an HTML file")
        parser.add_argument(
            "--explain",
            action="store_true",
            help="add the candidates and scores behind each choice",
        )
        parser.add_argument(
            "--ocr",
            action="store_true",
            help="read the logo where the name is in doubt",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from extractors.extract import warm_up
        from extractors.names import logo_text
        from extractors.site_names import share_site_names
        from gazetteer.current import current_gazetteer
        from mopsi.management.inputs import read_sources
        from search.runtime.parallel import COMMAND_LIMITS, map_in_processes

        if options["ocr"] and not logo_text.is_available():
            raise CommandError("--ocr needs the ocr extra: pip install 'mopsi[ocr]'.")
        warm_up(current_gazetteer())  # Once here, and not in each worker.
        gc.freeze()
        pages = read_sources(options["sources"], options["url"], pdfs=True)
        work = partial(_extract, explain=options["explain"], ocr=options["ocr"])
        limits = OCR_LIMITS if options["ocr"] else COMMAND_LIMITS
        results = map_in_processes(work, pages, _error_extraction, limits)
        for extraction in share_site_names(results):
            if extraction.error:
                self.warn(f"{extraction.url}: {extraction.error}")
            self.stdout.write(json.dumps(extraction_json(extraction), ensure_ascii=False))


def _extract(source: "SourcePage", explain: bool, ocr: bool) -> Extraction:
    from search.sources.web.understanding import PageTask, extraction_of

    task = PageTask(source.document, load_image=source.load_image, explain=explain, ocr=ocr)
    if source.captured:
        task = replace(task, now=source.captured)
    try:
        found = extraction_of(task)
    except PageError as error:
        return _error_extraction(source, str(error))
    except Exception as error:  # One broken page must not stop the others.
        return _error_extraction(source, f"Extraction failed: {error!r}")
    return replace(found, url=source.url)


def _error_extraction(source: "SourcePage", reason: str) -> Extraction:
    return Extraction(
        source.url, Function.NON_SERVICE, None, None, None, None, (), {}, error=reason
    )

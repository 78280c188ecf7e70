"""The one function by which live search, refresh, the crawler and `mopsi extract` read a page."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from extractors.extract import extract
from extractors.page import Page
from extractors.pdf import is_pdf, pdf_page
from extractors.results import Extraction
from extractors.script_data import filled_in, is_shell, script_lines
from gazetteer.current import current_gazetteer
from gazetteer.geometry import Point
from search.responses import Document

_using_pdfium = threading.Lock()


@dataclass(frozen=True, slots=True)
class PageTask:
    document: Document
    near: Point | None = None
    """Where to look for addresses that name no town."""
    site_names: tuple[str, ...] = ()
    """What the site's other pages call it."""
    load_image: Callable[[str], bytes | None] | None = None
    explain: bool = False
    ocr: bool = False


def understand(task: PageTask) -> tuple[Page, Extraction]:
    """Parses it, once. Raises PageError. The page cannot leave its process, so take all from it."""
    page = _parse(task.document)
    return page, extract(
        page,
        current_gazetteer(),
        near=task.near,
        site_names=task.site_names,
        load_image=task.load_image,
        explain=task.explain,
        ocr=task.ocr,
    )


def extraction_of(task: PageTask) -> Extraction:
    return understand(task)[1]


def _parse(document: Document) -> Page:
    if is_pdf(document.body):
        with _using_pdfium:
            return pdf_page(document.body, document.url)
    page = Page.parse(document.body, document.url, document.content_type)
    lines = script_lines(page) if is_shell(page) else []
    return filled_in(page, lines) if lines else page

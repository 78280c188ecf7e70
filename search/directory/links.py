"""Finds the links that a workbook's cells hold under labels of their own, such as "Website"."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from lxml import etree

from gazetteer.datasets.formats.workbook import WORKBOOK_MEMBER, reading

_FORMULA = re.compile(r'=?\s*HYPERLINK\(\s*"([^"]+)"', re.IGNORECASE)
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"

Links = dict[tuple[int, int], str]
"""Gives a link by its cell's line, which starts from 1, and position, which starts from 0."""


def link_in_formula(text: str) -> str:
    match = _FORMULA.match(text)
    return match[1] if match else ""


def cell_links(file: IO[bytes], title: str) -> Links:
    """Return the links of one sheet. openpyxl gives them only if it holds every cell in memory."""
    from openpyxl.utils import range_boundaries

    links = {}
    with reading():
        for cells, link in _links_in(zipfile.ZipFile(file), title):
            # Filling a link down makes it cover a range, but it is only the first row's own.
            column, line, _last_column, _last_line = range_boundaries(cells)
            if column and line:
                links[line, column - 1] = link
    return links


def _links_in(archive: zipfile.ZipFile, title: str) -> Iterator[tuple[str, str]]:
    from openpyxl.packaging.relationship import get_dependents, get_rels_path

    path = _sheet_path(archive, title)
    targets = {}
    if get_rels_path(path) in archive.namelist():
        for relation in get_dependents(archive, get_rels_path(path)):
            targets[relation.Id] = relation.Target
    tags = ("{*}f", "{*}hyperlink", "{*}row")
    for _event, element in etree.iterparse(archive.open(path), tag=tags, resolve_entities=False):
        cells, link = _link_of(element, targets)
        if cells and link:
            yield cells, link
        element.clear()


def _link_of(element: Any, targets: dict[str, str]) -> tuple[str, str]:
    if etree.QName(element).localname == "f":
        return element.getparent().get("r", ""), link_in_formula(element.text or "")
    return element.get("ref", ""), targets.get(element.get(_RELATION), "")


def _sheet_path(archive: zipfile.ZipFile, title: str) -> str:
    from openpyxl.reader.workbook import WorkbookParser

    parser = WorkbookParser(archive, WORKBOOK_MEMBER, keep_links=False)
    parser.parse()
    paths = {sheet.name: relation.target for sheet, relation in parser.find_sheets()}
    return str(paths[title])

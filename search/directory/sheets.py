"""Reads a spreadsheet of services into rows whose cells are named after a service's fields."""

import os
import re
from dataclasses import dataclass
from itertools import islice, product
from typing import IO
from unicodedata import normalize

from gazetteer.datasets.formats.addresses import headings
from gazetteer.datasets.formats.base import RowError
from gazetteer.datasets.formats.coordinates import parse_position
from gazetteer.datasets.formats.spreadsheet import (
    Row,
    Spreadsheet,
    SpreadsheetError,
    as_text,
    parse_number,
)
from gazetteer.folding import fold
from gazetteer.locales import languages
from search.directory.exporting import FORMAT
from search.directory.forms import fault_in
from search.directory.links import Links, cell_links, link_in_formula
from search.errors import SearchError

MAX_FILE_BYTES = 10_000_000
MAX_ROWS = 10_000

COLUMNS = {
    "name": headings("name"),
    "street": [*headings("street"), "address", *headings("address")],
    "city": [*headings("city"), "postal_office_fin"],
    "phone": headings("phone"),
    "id": [],
    "kinds": headings("kinds"),
    "description": headings("description"),
    "housenumber": [*headings("number"), "number"],
    "postcode": headings("postcode"),
    "region": headings("region"),
    "country_code": ["country", *headings("country")],
    "lat": ["latitude", *headings("latitude", "northing")],
    "lon": ["longitude", *headings("longitude", "easting")],
    "position": [*headings("position"), "wkt"],
    "precision": [],
    "opening_hours": headings("opening_hours"),
    "url": headings("url"),
    "image": headings("image"),
    "mopsi_format": [],
    "mopsi_place": [],
}
LINK_COLUMNS = ("url", "image")
_NO_VALUE_SIGNS = re.compile(r"[-–—−_.?/\s]+")
_NO_VALUE_WORDS = languages.words("columns.no_value")
_FAILED_FORMULA = re.compile(r"#(N/A|NV|[A-ZÀ-Ý]+(/0)?[!?])|Err:\d{3}")
"""It matches errors such as #REF! and #NAME?, which spreadsheets write in their own language."""


class DirectoryFileError(SearchError):
    def __init__(self, *problems: str) -> None:
        super().__init__(f"Nothing was imported. {' '.join(problems)}")
        self.problems = problems


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: list[Row]
    headings: dict[str, str]
    """The heading under which each column was found."""
    unread: list[str]
    """The headings of the columns that are ignored."""


def read_sheet(file: IO[bytes]) -> Sheet:
    if file.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
        raise DirectoryFileError(f"The file is over {MAX_FILE_BYTES // 10**6} MB. Split it.")
    file.seek(0)
    try:
        sheet = Spreadsheet(file, COLUMNS)
        rows = list(islice(sheet, MAX_ROWS + 1))
        _replace_labels(rows, sheet, file)
    except SpreadsheetError as error:
        raise DirectoryFileError(f"The file cannot be read: {error}.") from error
    if len(rows) > MAX_ROWS:
        raise DirectoryFileError(f"The file has over {MAX_ROWS:,} rows. Split it.")
    if not sheet.columns & {"name", "id"}:
        raise DirectoryFileError("The file has no column called name.")
    found = [heading.strip() for heading in sheet.headings]
    read = {column: found[index] for column, index in sheet.positions.items()}
    unread = []
    for index, heading in enumerate(found):
        if heading and index not in sheet.positions.values():
            unread.append(heading)
    return Sheet(rows, read, unread)


def _replace_labels(rows: list[Row], sheet: Spreadsheet, file: IO[bytes]) -> None:
    """Put each link in the place of its label.

    A cell that reads as a link is taken as it reads, since editing a cell leaves its old link.
    """
    columns = sheet.columns.intersection(LINK_COLUMNS)
    links: Links = {}
    if columns and sheet.sheet_title:
        links = cell_links(file, sheet.sheet_title)
    for row, column in product(rows, columns):
        label = row.cells[column]
        link = links.get((row.line, sheet.positions[column])) or link_in_formula(label)
        if link and (not label or fault_in(column, label)) and not _means_nothing(column, label):
            row.cells[column] = link


def cells_of(row: Row) -> dict[str, str]:
    """Return a row's cleaned cells by column, or raise RowError."""
    if row.problem:
        raise RowError(row.problem)
    cells = {column: normalize("NFC", _without_escape(cell)) for column, cell in row.cells.items()}
    _check_format(cells.get("mopsi_format", ""))
    for column, cell in cells.items():
        if _FAILED_FORMULA.fullmatch(cell):
            raise RowError(f"{column} “{cell}”: a formula has failed in this cell")
        if column != "name" and _means_nothing(column, cell):
            cells[column] = ""
    position = cells.pop("position", "")
    if position:
        east, north, _system = parse_position(position)
        cells |= {"lat": str(north), "lon": str(east)}
    if _is_zero(cells.get("lat", "")) and _is_zero(cells.get("lon", "")):
        # A pin that was set by hand stays.
        cells.pop("lat", None)
        cells.pop("lon", None)
    for column in cells.keys() & {"housenumber", "postcode"}:
        cells[column] = re.sub(r"^'|[.,]0+$", "", cells[column])
    return cells


def _means_nothing(column: str, cell: str) -> bool:
    """Return whether the cell only says that there is no value, as "-" and "n/a" do."""
    if _NO_VALUE_SIGNS.fullmatch(cell):
        return True
    if column == "city" and cell.isalpha():  # None is a town in Italy.
        return False
    return fold(cell).strip("(). ") in _NO_VALUE_WORDS


def _is_zero(coordinate: str) -> bool:
    """Return whether it is empty or 0, which programs write for an unknown position."""
    return not coordinate.strip("0.,")


def _check_format(version: str) -> None:
    try:
        is_known = not version or parse_number(version) == FORMAT
    except ValueError:
        is_known = False
    if not is_known:
        raise RowError(f"its mopsi_format is not {FORMAT}, the one that this version reads")


def _without_escape(cell: str) -> str:
    """Remove the apostrophe that an export puts before text that looks like a formula."""
    if cell and as_text(cell[1:]) == cell:
        return cell[1:]
    return cell

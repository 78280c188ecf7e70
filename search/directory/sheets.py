"""Reads a spreadsheet of services into rows whose cells are named after a service's fields."""

import os
import re
from dataclasses import dataclass
from itertools import islice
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
from search.directory.exporting import FORMAT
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
}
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


def cells_of(row: Row) -> dict[str, str]:
    """Return a row's cleaned cells by column, or raise RowError."""
    if row.problem:
        raise RowError(row.problem)
    cells = {column: normalize("NFC", _without_escape(cell)) for column, cell in row.cells.items()}
    _check_format(cells.get("mopsi_format", ""))
    for column, cell in cells.items():
        if _FAILED_FORMULA.fullmatch(cell):
            raise RowError(f"{column} “{cell}”: a formula has failed in this cell")
    position = cells.pop("position", "")
    if position:
        east, north, _system = parse_position(position)
        cells |= {"lat": str(north), "lon": str(east)}
    if not cells.get("lat") and not cells.get("lon"):  # A pin that was set by hand stays.
        cells.pop("lat", None)
        cells.pop("lon", None)
    for column in cells.keys() & {"housenumber", "postcode"}:
        cells[column] = re.sub(r"^'|[.,]0+$", "", cells[column])
    return cells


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

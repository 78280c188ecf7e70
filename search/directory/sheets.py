"""The rows of a spreadsheet of services, with their cells under the names of a service's fields."""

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

MOST_BYTES, MOST_ROWS = 10_000_000, 10_000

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
"""Such as #REF! and #NAME?, in the spreadsheet's own language."""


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
    """The other headings."""


def read_sheet(file: IO[bytes]) -> Sheet:
    if file.seek(0, os.SEEK_END) > MOST_BYTES:
        raise DirectoryFileError(f"The file is over {MOST_BYTES // 10**6} MB. Split it.")
    file.seek(0)
    try:
        sheet = Spreadsheet(file, COLUMNS)
        rows = list(islice(sheet, MOST_ROWS + 1))
    except SpreadsheetError as error:
        raise DirectoryFileError(f"The file cannot be read: {error}.") from error
    if len(rows) > MOST_ROWS:
        raise DirectoryFileError(f"The file has over {MOST_ROWS:,} rows. Split it.")
    if not sheet.columns & {"name", "id"}:
        raise DirectoryFileError("The file has no column called name.")
    found = [heading.strip() for heading in sheet.headings]
    read = {column: found[at] for column, at in sheet.positions.items()}
    taken = set(sheet.positions.values())
    return Sheet(rows, read, [one for at, one in enumerate(found) if one and at not in taken])


def cells_of(row: Row) -> dict[str, str]:
    """Raises RowError."""
    if row.problem:
        raise RowError(row.problem)
    cells = {
        column: normalize("NFC", _without_text_mark(cell)) for column, cell in row.cells.items()
    }
    _check_format(cells.get("mopsi_format", ""))
    for column, cell in cells.items():
        if _FAILED_FORMULA.fullmatch(cell):
            raise RowError(f"{column} “{cell}”: a formula has failed in this cell")
    if position := cells.pop("position", ""):
        east, north, _system = parse_position(position)
        cells |= {"lat": str(north), "lon": str(east)}
    if not cells.get("lat") and not cells.get("lon"):  # A pin that was set by hand stays.
        cells = {column: cell for column, cell in cells.items() if column not in ("lat", "lon")}
    for column in cells.keys() & {"housenumber", "postcode"}:
        cells[column] = re.sub(r"^'|[.,]0+$", "", cells[column])
    return cells


def _check_format(written: str) -> None:
    try:
        is_known = not written or parse_number(written) == FORMAT
    except ValueError:
        is_known = False
    if not is_known:
        raise RowError(f"its mopsi_format is not {FORMAT}, the one that this version reads")


def _without_text_mark(cell: str) -> str:
    return cell[1:] if cell and as_text(cell[1:]) == cell else cell

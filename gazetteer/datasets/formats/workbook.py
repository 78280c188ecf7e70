"""Excel's workbooks (.xlsx), with each cell as the text that the sheet shows."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import IO, Any

from gazetteer.datasets.formats.base import NoHeaderError, SpreadsheetError

WORKBOOK_MEMBER = "xl/workbook.xml"
LARGEST_UNPACKED = 300 * 2**20
MOST_SHEETS, MOST_ROWS, MOST_COLUMNS = 50, 2**20, 200


def visible_sheets(file: IO[bytes]) -> dict[str, Iterator[list[str]]]:
    """The rows of each, by its title. A formula gives the value that was last calculated."""
    import openpyxl

    with _reading():
        archive = zipfile.ZipFile(file)
        if WORKBOOK_MEMBER not in archive.namelist():
            raise NoHeaderError("it is not an Excel workbook: save it as .xlsx or CSV")
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise SpreadsheetError("the workbook is too large: save the sheet as CSV")
        with warnings.catch_warnings(action="ignore"):  # Of styles that it does not know.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: _rows(sheet) for sheet in sheets[:MOST_SHEETS]}


def _rows(sheet: Any) -> Iterator[list[str]]:
    with _reading():
        sheet.reset_dimensions()  # Some programs state them wrongly.
        for row in sheet.iter_rows(max_row=MOST_ROWS):
            yield [_shown(cell) for cell in row[:MOST_COLUMNS]]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and set(cell.number_format) == {"0"}:  # As for a postcode.
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except SpreadsheetError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parts raise.
        raise SpreadsheetError("the workbook is cut short or damaged") from error

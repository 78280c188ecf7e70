"""Reads Excel workbooks (.xlsx), with each cell as the text that the sheet shows."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import IO, Any

from gazetteer.datasets.formats.base import NoHeaderError, SpreadsheetError

WORKBOOK_MEMBER = "xl/workbook.xml"
MAX_UNPACKED_BYTES = 300 * 2**20
MAX_SHEETS = 50
MAX_ROWS = 2**20
MAX_COLUMNS = 200


def visible_sheets(file: IO[bytes]) -> dict[str, Iterator[list[str]]]:
    """Returns each visible sheet's rows by title. A formula gives its last calculated value."""
    import openpyxl

    with reading():
        archive = zipfile.ZipFile(file)
        if WORKBOOK_MEMBER not in archive.namelist():
            raise NoHeaderError("it is not an Excel workbook: save it as .xlsx or CSV")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise SpreadsheetError("the workbook is too large: save the sheet as CSV")
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of unknown styles.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return {sheet.title: _rows(sheet) for sheet in sheets[:MAX_SHEETS]}


def _rows(sheet: Any) -> Iterator[list[str]]:
    with reading():
        sheet.reset_dimensions()  # Some programs state them wrongly.
        for row in sheet.iter_rows(max_row=MAX_ROWS):
            yield [_displayed_text(cell) for cell in row[:MAX_COLUMNS]]


def _displayed_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and set(cell.number_format) == {"0"}:  # As for a postcode.
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value)


@contextmanager
def reading() -> Iterator[None]:
    """Turns any error in reading a workbook into a message about the file."""
    try:
        yield
    except SpreadsheetError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parts raise.
        raise SpreadsheetError("the workbook is cut short or damaged") from error

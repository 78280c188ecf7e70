"""Reads tables as people save them: .xlsx or any CSV, with titles above the header, and gaps."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import IO, NamedTuple

import chardet

from gazetteer.datasets.formats.base import NoHeaderError
from gazetteer.datasets.formats.base import SpreadsheetError as SpreadsheetError
from gazetteer.datasets.formats.workbook import visible_sheets
from gazetteer.folding import fold

# What spreadsheets on Windows, Mac and DOS save in the languages of Europe and the Americas.
ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1250 cp1251 cp1252 cp1253 cp1254 cp1257 mac-roman"
    " cp850 cp852 cp866"
).split()
SAMPLE_BYTES = 4 * 2**20
SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 50
MAX_LINE_CHARS = 100_000
ZIP_START, OLD_WORKBOOK_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """This has the trimmed text of every column that the file has, even if it is empty."""
    problem: str | None = None
    """This says why the cells can't be trusted, if they can't."""


NumberedRows = Iterator[tuple[int, list[str]]]


class Spreadsheet:
    """The rows of a seekable file, to be read once.

    `columns` gives each column's other headings, best first. Its own name is a heading too.
    Headings are compared without case, accents, spaces, punctuation or a remark in brackets.
    """

    def __init__(self, file: IO[bytes], columns: Mapping[str, Iterable[str]]) -> None:
        self._keys = {}
        for column, others in columns.items():
            self._keys[column] = [_heading_key(heading) for heading in (column, *others)]
        self.sheet_title: str | None = None
        """The title of the workbook's sheet that is read."""
        start = file.read(len(ZIP_START))
        file.seek(0)
        if start == OLD_WORKBOOK_START:
            raise SpreadsheetError(
                "it is an old workbook, or has a password: save it as a plain .xlsx or CSV"
            )
        if start == ZIP_START:
            self.headings, self._rows = self._sheet(file)
        else:
            self.headings, self._rows = self._csv(file)
        self.positions = _positions(self.headings, self._keys)
        if len(self.positions) < 2:
            raise NoHeaderError(
                f"no line names its columns, such as {', '.join(list(columns)[:4])}"
            )
        self.columns = frozenset(self.positions)
        """The columns that the file has."""

    def __iter__(self) -> Iterator[Row]:
        width, positions = len(self.headings), self.positions.items()
        for line, cells in self._rows:
            cells += [""] * (width - len(cells))
            picked = {column: cells[at].strip() for column, at in positions}
            if len(cells) > width and "".join(cells[width:]).strip():
                yield Row(line, picked, f"it has {len(cells)} cells, the header has {width}")
            elif any(picked.values()) and cells != self.headings:
                yield Row(line, picked)

    def _fit(self, cells: list[str]) -> int:
        """Returns how many of the wanted columns the cells would name as a header."""
        return len(_positions(cells, self._keys))

    def _csv(self, file: IO[bytes]) -> tuple[list[str], NumberedRows]:
        lines = text_lines(file)
        top = list(islice(lines, HEADER_SEARCH_LINES))
        if not any(line.strip() for line in top):
            raise NoHeaderError("it is empty")
        candidates = []
        for number, line in enumerate(top, 1):
            for separator in SEPARATORS:
                for cells in csv.reader([line], delimiter=separator, skipinitialspace=True):
                    candidates.append((cells, number, separator))
        headings, number, separator = max(candidates, key=lambda each: self._fit(each[0]))
        return headings, _csv_rows(chain(top[number:], lines), separator, number, len(headings))

    def _sheet(self, file: IO[bytes]) -> tuple[list[str], NumberedRows]:
        """Returns the header and rows of the sheet that fits best. Others may be notes."""
        tables = {}
        for title, cells in visible_sheets(file).items():
            rows = enumerate(cells, 1)
            top = list(islice(rows, HEADER_SEARCH_LINES))
            if top:
                number, headings = max(top, key=lambda row: self._fit(row[1]))
                tables[title] = headings, chain(top[number:], rows)
        if not tables:
            raise NoHeaderError("it is empty")
        best = max(self._fit(headings) for headings, _ in tables.values())
        titles = [title for title, table in tables.items() if self._fit(table[0]) == best]
        if len(titles) > 1 and best >= 2:
            raise SpreadsheetError(
                f"the sheets {' and '.join(titles[:2])} both fit: put their rows on one sheet"
            )
        self.sheet_title = titles[0]
        headings, body = tables[titles[0]]
        return headings, ((number, cells[: len(headings)]) for number, cells in body)


def _csv_rows(lines: Iterable[str], separator: str, header_line: int, width: int) -> NumberedRows:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = header_line + 1
    try:
        for cells in reader:
            last_line = header_line + reader.line_num
            if last_line > line and cells[-1].endswith(("\n", "\r")) and not any(cells[width:]):
                raise SpreadsheetError(f"line {line} opens a quotation mark that never closes")
            yield line, cells
            line = last_line + 1
    except csv.Error as error:
        raise SpreadsheetError(f"line {line} is not valid CSV: {error}") from error


def text_lines(file: IO[bytes]) -> Iterator[str]:
    """Yields the lines of a text file, after detecting its encoding."""
    sample = file.read(SAMPLE_BYTES)
    file.seek(0)
    if b"\0" not in sample:  # Only words tell code pages apart, and a table is mostly numbers.
        telling = b"\n".join(line for line in sample.splitlines() if not line.isascii())
        sample = re.sub(rb"[\d;,.]+", b" ", telling)
    detected = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding=None)
    encoding = detected["encoding"]
    if encoding is None:
        raise NoHeaderError("it is not text")
    text = io.TextIOWrapper(file, encoding=encoding, newline="")
    number = 0
    try:
        while line := text.readline(MAX_LINE_CHARS):
            number += 1
            if len(line) == MAX_LINE_CHARS:
                raise SpreadsheetError(f"line {number} is over {MAX_LINE_CHARS:,} characters long")
            yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise SpreadsheetError(
            f"its encoding changes after line {number}: save it as UTF-8"
        ) from error
    finally:
        if not file.closed:
            text.detach()


def parse_number(cell: str) -> float:
    """Parses a number with a decimal point or comma, and perhaps spaces. Raises ValueError."""
    try:
        return float(cell)
    except ValueError:
        plain = re.sub(r"[\s°']", "", cell).replace("−", "-")
        return float(plain.replace(",", "."))


def as_text(cell: str) -> str:
    """Puts an apostrophe before a cell that a spreadsheet would otherwise run as a formula."""
    is_formula = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r", "\n"))
    return f"'{cell}" if is_formula else cell


def _heading_key(heading: str) -> str:
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", fold(heading))


def _positions(cells: list[str], headings: Mapping[str, list[str]]) -> dict[str, int]:
    """Returns the position of each column, by the first of its headings that the cells have."""
    keys = [_heading_key(cell) for cell in cells]
    positions = {}
    for column, choices in headings.items():
        for heading in choices:
            if heading in keys:
                positions[column] = keys.index(heading)
                break
    return positions

"""Reads CSV as spreadsheets save it: any separator or encoding, titles above the header, gaps."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import IO, NamedTuple

import charset_normalizer

from gazetteer.errors import GazetteerError
from gazetteer.folding import fold

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # What spreadsheets offer in western locales.
SAMPLE_BYTES = 4 * 2**20
SEPARATORS = ",;\t|"
HEADER_SEARCH_LINES = 50
LONGEST_LINE = 100_000
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


class SpreadsheetError(GazetteerError):
    """The file as a whole can't be read."""


class NoHeaderError(SpreadsheetError):
    """No line names two of the columns asked for."""


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """By column, trimmed. Each column that the file has is there, if only as an empty text."""
    problem: str | None = None
    """Why the cells can't be trusted."""


class Spreadsheet:
    """The rows of a seekable file, to be read once.

    `columns` gives each column's other headings, best first. Its own name is a heading too.
    Headings are compared without case, accents, spaces, punctuation or a remark in brackets.
    """

    def __init__(self, file: IO[bytes], columns: Mapping[str, Iterable[str]]) -> None:
        lines = text_lines(file)
        top = list(islice(lines, HEADER_SEARCH_LINES))
        headings = {
            column: [_heading_key(each) for each in (column, *others)]
            for column, others in columns.items()
        }
        candidates = [
            (_positions(cells, headings), at, separator, cells)
            for at, line in enumerate(top)
            for separator in SEPARATORS
            for cells in csv.reader([line], delimiter=separator, skipinitialspace=True)
        ]
        if not any(line.strip() for line in top):
            raise NoHeaderError("it is empty")
        self._positions, at, separator, self.headings = max(candidates, key=lambda c: len(c[0]))
        if len(self._positions) < 2:
            raise NoHeaderError(
                f"no line names its columns, such as {', '.join(list(columns)[:4])}"
            )
        self.columns = frozenset(self._positions)
        """The columns that the file has."""
        self._header_line = at + 1
        self._reader = csv.reader(
            chain(top[at + 1 :], lines), delimiter=separator, skipinitialspace=True
        )

    def __iter__(self) -> Iterator[Row]:
        width, positions = len(self.headings), self._positions.items()
        line = self._header_line + 1
        try:
            for cells in self._reader:
                last_line = self._header_line + self._reader.line_num
                if last_line > line and cells[-1].endswith(("\n", "\r")) and not any(cells[width:]):
                    raise SpreadsheetError(f"line {line} opens a quotation mark that never closes")
                cells += [""] * (width - len(cells))
                picked = {column: cells[at].strip() for column, at in positions}
                if len(cells) > width and "".join(cells[width:]).strip():
                    yield Row(line, picked, f"it has {len(cells)} cells, the header has {width}")
                elif any(picked.values()) and cells != self.headings:
                    yield Row(line, picked)
                line = last_line + 1
        except csv.Error as error:
            raise SpreadsheetError(f"line {line} is not valid CSV: {error}") from error


def text_lines(file: IO[bytes]) -> Iterator[str]:
    sample = file.read(SAMPLE_BYTES)
    file.seek(0)
    if len(sample) == SAMPLE_BYTES:  # End the sample on a whole character.
        sample = sample[: sample.rfind(b"\n") // 2 * 2 + 2 * sample.startswith(b"\xff\xfe")]
    guesses = charset_normalizer.from_bytes(sample, cp_isolation=ENCODINGS, threshold=1)
    # Text is never valid UTF-8 by chance, however odd its mix of scripts looks.
    guess = min(guesses, key=lambda each: each.encoding != "utf_8", default=None)
    if guess is None or "\0" in str(guess):
        raise NoHeaderError("it is not text")
    text = io.TextIOWrapper(file, encoding=guess.encoding, newline="")
    number = 0
    try:
        while line := text.readline(LONGEST_LINE):
            number += 1
            if len(line) == LONGEST_LINE:
                raise SpreadsheetError(f"line {number} is over {LONGEST_LINE:,} characters long")
            yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise SpreadsheetError(
            f"its encoding changes after line {number}: save it as UTF-8"
        ) from error
    finally:
        if not file.closed:
            text.detach()


def parse_number(cell: str) -> float:
    """A number with a decimal point or comma, and perhaps spaces. Raises ValueError."""
    try:
        return float(cell)
    except ValueError:
        plain = re.sub(r"[\s°']", "", cell).replace("−", "-")
        return float(plain.replace(",", "."))


def as_text(cell: str) -> str:
    """Spreadsheets take a cell that begins with an apostrophe for text."""
    is_formula = cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r", "\n"))
    return f"'{cell}" if is_formula else cell


def _heading_key(heading: str) -> str:
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", fold(heading))


def _positions(cells: list[str], headings: Mapping[str, list[str]]) -> dict[str, int]:
    keys = [_heading_key(cell) for cell in cells]
    found = {column: [keys.index(h) for h in own if h in keys] for column, own in headings.items()}
    return {column: places[0] for column, places in found.items() if places}

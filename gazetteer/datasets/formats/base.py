"""Defines the types, errors and text cleaning that all file readers share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from gazetteer.errors import GazetteerError
from gazetteer.index.records import Record

MAX_FIELD_CHARS = 200
OVERTURE_PLACES, OVERTURE_ADDRESSES = "Overture places", "Overture addresses"


class FileFormat(NamedTuple):
    name: str
    licence: str
    attribution: str
    source: str = ""
    """The API gives this as the source of its places, if it has any."""


@dataclass(frozen=True, slots=True)
class ParsedFile:
    """A recognised file."""

    format: FileFormat
    records: Iterator[Record]
    edition: str = ""
    total: int | None = None
    """How many records there are, if the file tells."""
    suppliers: dict[str, str] = field(default_factory=dict)
    """This maps each credited supplier to its licence, if known. It fills as records are read."""


class UnreadableError(GazetteerError):
    """A file is in no supported format. The other files of an archive are still loaded."""


class SpreadsheetError(GazetteerError):
    """A table as a whole can't be read."""


class NoHeaderError(SpreadsheetError):
    """No line names two of the columns asked for."""


class RowError(ValueError):
    """A row can't be used. The message says why."""


@lru_cache(maxsize=100_000)
def clean(text: str) -> str:
    """Returns a name or number on one line, without unprintable characters or extra spaces."""
    if len(text) > MAX_FIELD_CHARS:
        raise RowError(f"a value is over {MAX_FIELD_CHARS} characters long")
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " for c in text)
    return " ".join(text.split())

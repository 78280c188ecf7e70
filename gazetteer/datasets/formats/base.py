"""What the readers share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from gazetteer.errors import GazetteerError
from gazetteer.index.records import Record

LONGEST_FIELD = 200
OVERTURE_PLACES, OVERTURE_ADDRESSES = "Overture places", "Overture addresses"


class FileFormat(NamedTuple):
    name: str
    licence: str
    attribution: str
    source: str = ""
    """What the API calls the source of its places, if it has any."""


@dataclass(frozen=True, slots=True)
class ParsedFile:
    """A recognised file."""

    format: FileFormat
    records: Iterator[Record]
    edition: str = ""
    total: int | None = None
    """How many records there are, if the file tells."""
    suppliers: dict[str, str] = field(default_factory=dict)
    """The licence, if known, of each whom its records credit. It fills as they are read."""


class UnreadableError(GazetteerError):
    """A file is of no format that can be loaded. In an archive, the others still are."""


class SpreadsheetError(GazetteerError):
    """A table as a whole can't be read."""


class NoHeaderError(SpreadsheetError):
    """No line names two of the columns asked for."""


class RowError(ValueError):
    """Why a row can't be used."""


@lru_cache(maxsize=100_000)
def clean(text: str) -> str:
    """A name or number on one line."""
    if len(text) > LONGEST_FIELD:
        raise RowError(f"a value is over {LONGEST_FIELD} characters long")
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " for c in text)
    return " ".join(text.split())

"""Defines the types, errors and text cleaning that all file readers share."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from gazetteer.errors import GazetteerError
from gazetteer.index.records import Record

if TYPE_CHECKING:
    import osmium

MAX_FIELD_CHARS = 200
OPENSTREETMAP_MAP = "OpenStreetMap"
OVERTURE_PLACES, OVERTURE_ADDRESSES = "Overture places", "Overture addresses"
_LANGUAGE_TAG = re.compile("([a-z]{2})(?:-Han[st])?")
_LANGUAGE_ALIASES = {"nb": "no"}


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
    osm_file: "osmium.io.File | None" = None
    """An OpenStreetMap file can be read again through this, to draw its map."""


class UnreadableError(GazetteerError):
    """A file is in no supported format. The other files of an archive are still loaded."""


class SpreadsheetError(GazetteerError):
    """A table as a whole can't be read."""


class NoHeaderError(SpreadsheetError):
    """No line names two of the columns asked for."""


class RowError(ValueError):
    """A row can't be used. The message says why."""


@lru_cache(maxsize=10_000)
def clean(text: str) -> str:
    """Returns a name or number on one line, without unprintable characters or extra spaces."""
    if len(text) > MAX_FIELD_CHARS:
        raise RowError(f"a value is over {MAX_FIELD_CHARS} characters long")
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " for c in text)
    return " ".join(text.split())


def translated_names(by_tag: Mapping[str, str], name: str) -> dict[str, str]:
    """Returns the names by two-letter codes, given them by tags such as "de" and "zh-Hans".

    One that only repeats a name in Latin letters is left out.
    """
    names: dict[str, str] = {}
    for tag in sorted(by_tag):
        language = _LANGUAGE_TAG.fullmatch(tag)
        if language and by_tag[tag].strip() and len(by_tag[tag]) <= MAX_FIELD_CHARS:
            names.setdefault(_LANGUAGE_ALIASES.get(language[1], language[1]), clean(by_tag[tag]))
    if not name.isascii():
        return names
    return {code: translated for code, translated in names.items() if translated != name}

"""What the readers share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gazetteer.records import Record

LONGEST_FIELD = 200


class Format(NamedTuple):
    name: str
    licence: str
    attribution: str


@dataclass(frozen=True, slots=True)
class Content:
    """A recognised file."""

    format: Format
    records: Iterator[Record]
    edition: str = ""


class RowError(ValueError):
    """Why a row can't be used."""


def clean(text: str) -> str:
    """A name or number on one line."""
    if len(text) > LONGEST_FIELD:
        raise RowError(f"a value is over {LONGEST_FIELD} characters long")
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " for c in text)
    return " ".join(text.split())

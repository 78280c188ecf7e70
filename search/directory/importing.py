"""Adds and corrects services from a spreadsheet. Nothing is stored until every row is good."""

import os
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from itertools import islice
from typing import IO

from django.core.exceptions import NON_FIELD_ERRORS
from django.db import transaction
from django.forms import model_to_dict

from extractors.terms import words
from gazetteer.datasets.formats import addresses
from gazetteer.datasets.formats.base import RowError
from gazetteer.datasets.formats.coordinates import parse_position
from gazetteer.datasets.formats.spreadsheet import (
    Row,
    Spreadsheet,
    SpreadsheetError,
    as_text,
    parse_number,
)
from gazetteer.lookup import Precision
from search.directory.exporting import FIELDS, FORMAT
from search.directory.forms import ServiceForm
from search.directory.models import Service
from search.directory.normalising import osm_hours
from search.errors import SearchError

MOST_BYTES, MOST_ROWS = 10_000_000, 10_000
MOST_PROBLEMS = 20
BATCH = 100
"""Each is a transaction, short enough that searches can store their finds in between."""

_OF_ADDRESSES = addresses.COLUMNS
COLUMNS = {
    "name": "service, business, business name, company, title, nimi, yritys, palvelu".split(", "),
    "street": [*_OF_ADDRESSES["street"], "address", *_OF_ADDRESSES["address"]],
    "city": _OF_ADDRESSES["city"],
    "phone": "telephone, tel, phone number, puhelin, puhelinnumero, puh".split(", "),
    "id": [],
    "kinds": "kind, category, categories, type, tags, keywords, luokka, toimiala".split(", "),
    "description": ["about", "kuvaus"],
    "housenumber": [*_OF_ADDRESSES["number"], "number"],
    "postcode": _OF_ADDRESSES["postcode"],
    "region": ["state", "province", "state or province"],
    "country_code": ["country", *_OF_ADDRESSES["country"]],
    "lat": ["latitude", *_OF_ADDRESSES["latitude"]],
    "lon": ["longitude", *_OF_ADDRESSES["longitude"]],
    "position": ["coordinates", "koordinaatit", "lat lon", "lat lng", "wkt"],
    "precision": [],
    "opening_hours": "hours, open, opening times, aukioloajat, avoinna".split(", "),
    "url": "website, web, site, homepage, www, link, kotisivu, verkkosivu".split(", "),
    "image": ["picture", "photo", "image url", "kuva"],
    "mopsi_format": [],
}
_OUR_ID = re.compile(r"s[0-9a-f]{15}")


class DirectoryFileError(SearchError):
    def __init__(self, *problems: str) -> None:
        super().__init__(f"Nothing was imported. {' '.join(problems)}")
        self.problems = problems


@dataclass
class Imported:
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.added:,} added, {self.changed:,} changed, {self.unchanged:,} unchanged."


def import_services(file: IO[bytes]) -> Imported:
    """Importing a file again changes nothing, so one that was cut off can simply be repeated."""
    rows, warnings = _rows(file)
    stored = Service.objects.in_bulk()
    imported = Imported(warnings=warnings)
    waiting = []
    for line, service in _services(rows, stored):
        if service.opening_hours and not osm_hours(service.opening_hours):
            warnings.append(f"Line {line}: the hours are shown as text, not as open or closed.")
        if service.id not in stored:
            imported.added += 1
        elif _values(service) != _values(stored[service.id]):
            imported.changed += 1
        else:
            imported.unchanged += 1
            continue
        waiting.append(service)
    del warnings[MOST_PROBLEMS:]
    for start in range(0, len(waiting), BATCH):
        with transaction.atomic():
            for service in waiting[start : start + BATCH]:
                service.save()
    return imported


def _rows(file: IO[bytes]) -> tuple[list[Row], list[str]]:
    if file.seek(0, os.SEEK_END) > MOST_BYTES:
        raise DirectoryFileError(f"The file is over {MOST_BYTES // 10**6} MB. Split it.")
    file.seek(0)
    try:
        sheet = Spreadsheet(file, COLUMNS)
        rows = list(islice(sheet, MOST_ROWS + 1))
    except SpreadsheetError as error:
        raise DirectoryFileError(f"The file cannot be read as CSV: {error}.") from error
    if len(rows) > MOST_ROWS:
        raise DirectoryFileError(f"The file has over {MOST_ROWS:,} rows. Split it.")
    if not sheet.columns & {"name", "id"}:
        raise DirectoryFileError("The file has no column called name.")
    unread = sum(bool(heading.strip()) for heading in sheet.headings) - len(sheet.columns)
    read = ", ".join(column for column in COLUMNS if column in sheet.columns)
    return rows, [f"{unread} of the columns were left out. These were read: {read}."] * (unread > 0)


def _services(rows: list[Row], stored: dict[str, Service]) -> Iterator[tuple[int, Service]]:
    """Each with its line. Raises DirectoryFileError, at the latest after the last."""
    by_identity = {_identity(service): service for service in stored.values()}
    seen: dict[object, tuple[int, Service]] = {}
    problems: list[str] = []
    for row in rows:
        try:
            service = _read(row, stored, by_identity)
            key = service.id if _OUR_ID.fullmatch(row.cells.get("id", "")) else _identity(service)
            line, first = seen.setdefault(key, (row.line, service))
            if first is service:
                yield line, service
            elif _values(first) != _values(service):
                raise RowError(f"line {line} has the same service with other details.")
        except RowError as error:
            problems.append(f"Line {row.line}: {str(error).rstrip('.')}.")
        if len(problems) == MOST_PROBLEMS:
            raise DirectoryFileError(*problems, "The lines after that were not checked.")
    if problems:
        raise DirectoryFileError(*problems)


def _read(row: Row, stored: dict[str, Service], by_identity: dict[object, Service]) -> Service:
    if row.problem:
        raise RowError(row.problem)
    cells = {column: _without_text_mark(cell) for column, cell in row.cells.items()}
    _check_format(cells.pop("mopsi_format", ""))
    if position := cells.pop("position", ""):
        east, north, _system = parse_position(position)
        cells |= {"lat": str(north), "lon": str(east)}
    if not cells.get("lat") and not cells.get("lon"):  # A pin that was set by hand stays.
        cells = {column: cell for column, cell in cells.items() if column not in ("lat", "lon")}
    for column in cells.keys() & {"housenumber", "postcode"}:
        cells[column] = re.sub(r"^'|[.,]0+$", "", cells[column])
    # Another system's ids mean nothing here. Ours are kept, so that links survive a move.
    given_id = cells.pop("id", "")
    if given_id in stored:
        return _filled(stored[given_id], cells)
    if _OUR_ID.fullmatch(given_id):
        return _filled(Service(id=given_id), cells)
    new = _filled(Service(), cells)
    return _filled(old, cells) if (old := by_identity.get(_identity(new))) else new


def _filled(old: Service, cells: dict[str, str]) -> Service:
    """A copy with the row's cells. What the file has no column for stays as it is."""
    service = copy(old)
    kept = model_to_dict(service, ServiceForm.Meta.fields)
    if "street" in cells:  # It may hold the number too.
        kept["housenumber"] = ""
    form = ServiceForm(kept | cells, instance=service)
    for column, errors in form.errors.items():
        where = "" if column == NON_FIELD_ERRORS else f"{column} “{cells.get(column, '')[:40]}”: "
        raise RowError(f"{where}{errors[0]}")
    # Someone who types better coordinates into an export leaves its precision as it was.
    precision = cells.get("precision", "").lower()
    if "lat" in cells and precision in list(Precision) and precision != old.precision:
        service.precision = precision
    return service


def _check_format(written: str) -> None:
    try:
        is_known = not written or parse_number(written) == FORMAT
    except ValueError:
        is_known = False
    if not is_known:
        raise RowError(f"its mopsi_format is not {FORMAT}, the one that this version reads")


def _without_text_mark(cell: str) -> str:
    return cell[1:] if cell and as_text(cell[1:]) == cell else cell


def _identity(service: Service) -> object:
    """Without a street, only the pin tells the branches of a chain apart."""
    where = [service.street, service.housenumber, service.city]
    pin = None if service.street else (round(service.lat, 3), round(service.lon, 3))
    return pin, *(" ".join(words(text)) or text for text in (service.name, *where))


def _values(service: Service) -> list[object]:
    return [getattr(service, name) for name in FIELDS if name != "id"]

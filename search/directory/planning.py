"""Works out what importing a spreadsheet would do to each service. It stores nothing."""

import re
from collections.abc import Hashable, Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import IO

from django.core.exceptions import NON_FIELD_ERRORS
from django.forms import model_to_dict

from gazetteer.datasets.formats.base import RowError
from gazetteer.lookup import Precision
from gazetteer.names.formatting import format_address
from search.directory.changes import Change, state_of, summary_of
from search.directory.forms import ADDRESS_FIELDS, ServiceForm, fault_in
from search.directory.hiding import known_place
from search.directory.matching import (
    address_key,
    exact_key,
    match_rows,
    name_in_town,
    name_without_legal_form,
)
from search.directory.models import Service
from search.directory.normalising import osm_hours
from search.directory.services import VOTED_FIELDS, correction_of, service_of
from search.directory.sheets import DirectoryFileError, Sheet, cells_of, read_sheet

MAX_PROBLEMS_SHOWN = 20
MAX_QUOTED_CHARS = 40
_OUR_ID = re.compile(r"s[0-9a-f]{15}")
_PLACE_ID = re.compile(r"[0-9a-f]{16}")
_DISPENSABLE_FIELDS = ("kinds", "description", "postcode", "region", *VOTED_FIELDS)
"""A row is imported without such a cell if the cell cannot be used."""
_POSITION_FIELDS = frozenset({"lat", "lon", "precision"})
_LOCATION_FIELDS = _POSITION_FIELDS | set(ADDRESS_FIELDS)

Cells = dict[str, str]


@dataclass
class Plan:
    sheet: Sheet
    changes: list[Change] = field(default_factory=list)
    """There is one for each valid row, even if the row changes nothing."""
    problems: dict[int, str] = field(default_factory=dict)
    """The reason why each invalid row is left out, by line number."""

    def __str__(self) -> str:
        return summary_of(self.changes)

    def raise_if_invalid(self) -> None:
        """Raise DirectoryFileError, listing the first problems, if any row is invalid."""
        if not self.problems:
            return
        lines = []
        for line, problem in sorted(self.problems.items())[:MAX_PROBLEMS_SHOWN]:
            lines.append(f"Line {line}: {problem}")
        not_shown = len(self.problems) - len(lines)
        if not_shown:
            lines.append(f"{not_shown:,} more lines are bad.")
        raise DirectoryFileError(*lines)


@dataclass
class _Entry:
    line: int
    cells: Cells
    service: Service
    """The service that the row describes. If the row has a stored id, it starts from that one."""
    notes: list[str] = field(default_factory=list)

    @property
    def has_our_id(self) -> bool:
        return self.cells.get("id") == self.service.id


def plan_import(file: IO[bytes]) -> Plan:
    """Read a spreadsheet, and return the change or the problem of each row."""
    plan = Plan(read_sheet(file))
    stored = Service.objects.in_bulk()
    entries = list(_read_entries(plan, stored))

    unclaimed = dict(stored)
    rows_without_id = []
    for entry in entries:
        unclaimed.pop(entry.service.id, None)
        if not entry.has_our_id:
            rows_without_id.append(entry.service)
    matches = match_rows(rows_without_id, list(unclaimed.values()))
    for service in matches.values():
        unclaimed.pop(service.id, None)
    # Another installation's export has ids of our form for the same services.
    repeated = {exact_key(service): service for service in unclaimed.values()}
    namesakes = {name_in_town(service): service for service in unclaimed.values()}

    for entry in entries:
        old = stored.get(entry.service.id) or matches.get(entry.service.id)
        old = old or repeated.pop(exact_key(entry.service), None)
        try:
            change = _plan_correction(entry, old) if old else _plan_addition(entry, namesakes)
        except RowError as error:
            plan.problems[entry.line] = _sentence(error)
        else:
            change.notes += [*entry.notes, *_warnings(change)]
            plan.changes.append(change)
    return plan


def _read_entries(plan: Plan, stored: dict[str, Service]) -> Iterator[_Entry]:
    """Yield each valid row once, even if it is repeated. Add the others to `plan.problems`."""
    seen: dict[Hashable, _Entry] = {}
    for row in plan.sheet.rows:
        try:
            cells = cells_of(row)
            notes = _remove_unusable(cells)
            entry = _make_entry(row.line, cells, stored)
            entry.notes = notes
            key: Hashable = entry.service.id
            if not entry.has_our_id:
                key = entry.service.place_id or exact_key(entry.service)
            first = seen.setdefault(key, entry)
            if first is entry:
                yield entry
            elif first.service.details != entry.service.details:
                raise RowError(f"line {first.line} has the same service with other details")
        except RowError as error:
            plan.problems[row.line] = _sentence(error)


def _remove_unusable(cells: Cells) -> list[str]:
    """Remove the cells that a row can do without and that are invalid. Return a note on each."""
    notes = []
    for column in _DISPENSABLE_FIELDS:
        fault = fault_in(column, cells.get(column, ""))
        if fault:
            notes.append(f"Left out: {column} “{cells.pop(column)[:MAX_QUOTED_CHARS]}”. {fault}")
    return notes


def _make_entry(line: int, cells: Cells, stored: dict[str, Service]) -> _Entry:
    blank = Service()
    given_id = cells.get("id", "")
    place = _PLACE_ID.fullmatch(given_id) and known_place(given_id)
    if place:  # The row corrects a found place, or the service that it has by now.
        blank = service_of(place) or correction_of(place)
        if blank.id in stored:
            given_id = cells["id"] = blank.id
    if given_id in stored:
        return _Entry(line, cells, _with_cells(stored[given_id], cells))
    if _OUR_ID.fullmatch(given_id):
        # Our ids are kept, so that links survive a move to another installation.
        blank.id = given_id
    service = _with_cells(blank, cells)
    service.imported = cells
    if _PLACE_ID.fullmatch(cells.get("mopsi_place", "")):
        service.place_id = cells["mopsi_place"]
    return _Entry(line, cells, service)


def _plan_addition(entry: _Entry, namesakes: dict[Hashable, Service]) -> Change:
    change = Change(entry.line, entry.service.id, None, state_of(entry.service))
    other = namesakes.get(name_in_town(entry.service))
    if other:
        change.notes.append(
            f"{other.name} is already at {format_address(other.address)}. If that is this"
            f" service, give its id, {other.id}."
        )
    return change


def _plan_correction(entry: _Entry, old: Service) -> Change:
    """Return the change that a row makes to a stored service, keeping later corrections."""
    as_written = entry.service
    if as_written.id != old.id:
        as_written = _with_cells(old, entry.cells)
    outdated: set[str] = set()
    if as_written.details != old.details:
        outdated = _outdated_columns(entry, old)
    new = as_written
    notes = []
    if outdated:
        cells = {column: cell for column, cell in entry.cells.items() if column not in outdated}
        new = _with_cells(old, cells)
        kept = []
        for name, value in new.details.items():
            if value != as_written.details[name]:
                kept.append(name)
        if kept:
            notes.append(f"Corrected since, and kept as it is: {', '.join(kept)}.")
    if new.details != old.details or not _is_exported(entry.cells):
        new.imported = old.imported | entry.cells
    return Change(entry.line, old.id, state_of(old), state_of(new), notes)


def _outdated_columns(entry: _Entry, old: Service) -> set[str]:
    """Return the columns that only repeat the last import, and must not undo a later edit."""
    cells = entry.cells
    repeated = {column for column, cell in cells.items() if old.imported.get(column) == cell}
    if _is_exported(cells):
        # Importing an export restores services, so its repeated cells do apply.
        if repeated == set(cells):
            return set(_LOCATION_FIELDS)
        return set()
    # A position or an address applies whole, since a mix of old and new parts would be wrong.
    for group in (_POSITION_FIELDS, set(ADDRESS_FIELDS)):
        if not group.intersection(cells) <= repeated:
            repeated -= group
    if not old.imported and not entry.has_our_id:
        # No cells are stored for this service, so compare with its earlier names and addresses.
        versions = [Service(**former) for former in old.former]
        for key_of, columns in (
            (name_without_legal_form, {"name"}),
            (address_key, _LOCATION_FIELDS),
        ):
            row_key = key_of(entry.service)
            if row_key != key_of(old) and row_key in map(key_of, versions):
                repeated |= columns
    return repeated - {"id"}


def _is_exported(cells: Cells) -> bool:
    return "mopsi_format" in cells


def _with_cells(old: Service, cells: Cells) -> Service:
    """Return a copy of the service with the row's cells applied, or raise RowError.

    A field that has no column keeps its value if that still fits.
    """
    service = copy(old)
    if "street" in cells:  # It may hold the number too.
        cells = {"housenumber": ""} | cells
    # An export repeats every field, so only its edited cells count as newly typed.
    stated = () if _is_exported(cells) else cells
    kept = model_to_dict(service, ServiceForm.Meta.fields)
    for name in _DISPENSABLE_FIELDS:
        if fault_in(name, kept[name]):  # A found place's details were copied unchecked.
            kept[name] = ""
    form = ServiceForm(kept | cells, instance=service, stated=stated)
    for column, errors in form.errors.items():
        if column == NON_FIELD_ERRORS:
            raise RowError(str(errors[0]))
        cell = cells.get(column, "")[:MAX_QUOTED_CHARS]
        raise RowError(f"{column} “{cell}”: {errors[0]}")
    # Someone who types better coordinates into an export leaves its precision as it was.
    precision = cells.get("precision", "").lower()
    if "lat" in cells and precision in list(Precision) and precision != old.precision:
        service.precision = precision
    return service


def _warnings(change: Change) -> Iterator[str]:
    """Yield a warning for each effect of a change that the operator may not expect."""
    new_values = {}
    emptied = []
    for name, _old, new in change.differences:
        new_values[name] = new
        if new == "":
            emptied.append(name)
    hours = new_values.get("opening_hours")
    if hours and not osm_hours(str(hours)):
        yield "The hours are shown as text, not as open or closed."
    if emptied:
        yield f"Emptied: {', '.join(emptied)}."
    if change.before and "precision" in new_values and new_values["precision"] != Precision.HOUSE:
        yield "The house is not in the map data, so the pin is approximate."


def _sentence(error: RowError) -> str:
    return f"{str(error).rstrip('.')}."

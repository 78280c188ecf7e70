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
from search.directory.forms import ADDRESS_FIELDS, ServiceForm
from search.directory.matching import (
    address_key,
    exact_key,
    match,
    name_in_town,
    name_without_legal_form,
)
from search.directory.models import Service
from search.directory.normalising import osm_hours
from search.directory.sheets import DirectoryFileError, Sheet, cells_of, read_sheet

MOST_PROBLEMS = 20
_OUR_ID = re.compile(r"s[0-9a-f]{15}")
_POSITION = frozenset({"lat", "lon", "precision"})
_WHERE = _POSITION | set(ADDRESS_FIELDS)

Cells = dict[str, str]


@dataclass
class Plan:
    sheet: Sheet
    changes: list[Change] = field(default_factory=list)
    """One for each good row, also if it changes nothing."""
    problems: dict[int, str] = field(default_factory=dict)
    """Why each of the other rows is left out, by its line."""

    def __str__(self) -> str:
        return summary_of(self.changes)

    def refuse_if_faulty(self) -> None:
        lines = [f"Line {line}: {problem}" for line, problem in sorted(self.problems.items())]
        if more := len(lines[MOST_PROBLEMS:]):
            lines[MOST_PROBLEMS:] = [f"{more:,} more lines are bad."]
        if lines:
            raise DirectoryFileError(*lines)


@dataclass
class _Entry:
    line: int
    cells: Cells
    service: Service
    """What the row says: over the service whose id it gives, or else by itself."""

    @property
    def has_our_id(self) -> bool:
        return self.cells.get("id") == self.service.id


def plan_import(file: IO[bytes]) -> Plan:
    plan, stored = Plan(read_sheet(file)), Service.objects.in_bulk()
    entries = list(_entries(plan, stored))
    claimed = {entry.service.id for entry in entries}
    found = match(
        [entry.service for entry in entries if not entry.has_our_id],
        [service for service in stored.values() if service.id not in claimed],
    )
    claimed |= {service.id for service in found.values()}
    namesakes = {name_in_town(one): one for one in stored.values() if one.id not in claimed}
    for entry in entries:
        old = stored.get(entry.service.id) or found.get(entry.service.id)
        try:
            change = _correction(entry, old) if old else _addition(entry, namesakes)
        except RowError as error:
            plan.problems[entry.line] = _sentence(error)
        else:
            change.notes += _shortcomings(change)
            plan.changes.append(change)
    return plan


def _entries(plan: Plan, stored: dict[str, Service]) -> Iterator[_Entry]:
    """A row that is repeated is given once."""
    seen: dict[Hashable, _Entry] = {}
    for row in plan.sheet.rows:
        try:
            cells = cells_of(row)
            # Our ids are kept, so that links survive a move to another installation.
            given_id = cells.get("id", "")
            blank = Service(id=given_id) if _OUR_ID.fullmatch(given_id) else Service()
            entry = _Entry(row.line, cells, _filled(stored.get(given_id, blank), cells))
            if given_id not in stored:
                entry.service.imported = cells
            key = given_id if entry.has_our_id else exact_key(entry.service)
            if (first := seen.setdefault(key, entry)) is entry:
                yield entry
            elif first.service.details != entry.service.details:
                raise RowError(f"line {first.line} has the same service with other details")
        except RowError as error:
            plan.problems[row.line] = _sentence(error)


def _addition(entry: _Entry, namesakes: dict[Hashable, Service]) -> Change:
    change = Change(entry.line, entry.service.id, None, state_of(entry.service))
    if other := namesakes.get(name_in_town(entry.service)):
        change.notes.append(
            f"{other.name} is already at {format_address(other.address)}. If that is this"
            f" service, give its id, {other.id}."
        )
    return change


def _correction(entry: _Entry, old: Service) -> Change:
    as_written = entry.service if entry.has_our_id else _filled(old, entry.cells)
    new, notes = as_written, []
    if as_written.details != old.details and (outdated := _outdated(entry, old)):
        new = _filled(old, {c: cell for c, cell in entry.cells.items() if c not in outdated})
        if kept := [
            name for name, value in new.details.items() if value != as_written.details[name]
        ]:
            notes.append(f"Corrected since, and kept as it is: {', '.join(kept)}.")
    if new.details != old.details or not _is_exported(entry.cells):
        new.imported = old.imported | entry.cells
    return Change(entry.line, old.id, state_of(old), state_of(new), notes)


def _outdated(entry: _Entry, old: Service) -> set[str]:
    """The columns that only repeat the last import, and so must not undo a later correction."""
    cells, last = entry.cells, old.imported
    repeated = {column for column, cell in cells.items() if last.get(column) == cell}
    if _is_exported(cells):  # It is also how services are put back as they were.
        return set(_WHERE) if repeated == set(cells) else set()
    for group in (_POSITION, set(ADDRESS_FIELDS)):  # Half an address would be no one's.
        if not group.intersection(cells) <= repeated:
            repeated -= group
    if not last and not entry.has_our_id:  # It was imported before rows were remembered.
        formers = [Service(**former) for former in old.former]
        for key, columns in ((name_without_legal_form, {"name"}), (address_key, _WHERE)):
            if key(old) != key(entry.service) and key(entry.service) in map(key, formers):
                repeated |= columns
    return repeated - {"id"}


def _is_exported(cells: Cells) -> bool:
    return "mopsi_format" in cells


def _filled(old: Service, cells: Cells) -> Service:
    """A copy with the row's cells. What the file has no column for stays, while it still fits."""
    service = copy(old)
    if "street" in cells:  # It may hold the number too.
        cells = {"housenumber": ""} | cells
    # An export restates every part, so there only an edited one counts as stated.
    stated = () if _is_exported(cells) else cells
    given = model_to_dict(service, ServiceForm.Meta.fields) | cells
    form = ServiceForm(given, instance=service, stated=stated)
    for column, errors in form.errors.items():
        where = "" if column == NON_FIELD_ERRORS else f"{column} “{cells.get(column, '')[:40]}”: "
        raise RowError(f"{where}{errors[0]}")
    # Someone who types better coordinates into an export leaves its precision as it was.
    precision = cells.get("precision", "").lower()
    if "lat" in cells and precision in list(Precision) and precision != old.precision:
        service.precision = precision
    return service


def _shortcomings(change: Change) -> Iterator[str]:
    changed = {one.field: one for one in change.differences}
    hours = changed.get("opening_hours")
    if hours and hours.new and not osm_hours(str(hours.new)):
        yield "The hours are shown as text, not as open or closed."
    if emptied := [one.field for one in changed.values() if one.new == ""]:
        yield f"Emptied: {', '.join(emptied)}."
    if change.before and "precision" in changed and changed["precision"].new != Precision.HOUSE:
        yield "The house is not in the map data, so the pin is approximate."


def _sentence(error: RowError) -> str:
    return f"{str(error).rstrip('.')}."

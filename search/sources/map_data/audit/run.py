"""Audits the stored records area by area, and stores what changed."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from django.db import connection, transaction
from django.db.models import Count, Max, Q, QuerySet

from gazetteer.current import current_gazetteer
from gazetteer.lookup import Precision
from search.models import Listing
from search.places.cells import cell_of, cells_around
from search.places.findings import JUDGED_SOURCE, Finding
from search.places.identity.grounds import GROUNDS_BY_TAG
from search.places.index import place_index
from search.places.indexing import refresh_places
from search.places.merging import areas_of, in_cells, merge_moved
from search.sources.map_data.audit.addresses import address_findings
from search.sources.map_data.audit.pins import PinCheck, Verdict
from search.sources.map_data.audit.surroundings import (
    COLUMNS,
    NEIGHBOURHOOD_M,
    Record,
    Surroundings,
)
from search.sources.map_data.audit.twins import Twins

_PRECISIONS = {Finding.PILED: Precision.POSTCODE, Finding.MISPLACED: Precision.TOWN}


def audit_records(region: Q, unindexed_id: str) -> None:
    """Checks the pins and addresses of the records in a region. Running it again is harmless.

    The places of the data set with `unindexed_id` are left for the caller to index afterwards.
    """
    judged = _published().filter(region, source=JUDGED_SOURCE)
    cells = dict(judged.values_list("cell").annotate(Count("pk")))
    if not cells:
        return
    newest = judged.aggregate(newest=Max("updated"))["newest"] or date.min
    audit = _Audit(_twins_in(region), newest)
    for area in areas_of(cells):
        _store(list(audit.changes(area)), unindexed_id)


class _Audit:
    def __init__(self, twins: Twins, newest: date) -> None:
        self._pins = PinCheck(current_gazetteer())
        self._twins = twins
        self._newest = newest

    def changes(self, cells: list[int]) -> Iterator[tuple[Record, Record]]:
        """Yields each record of these cells that has changed, as it was and as it is."""
        nearby = _mapped().filter(in_cells(cells_around(cells, NEIGHBOURHOOD_M)))
        records = list(_records(nearby))
        area = Surroundings(records)
        inside = set(cells)
        for record in records:
            if record.source == JUDGED_SOURCE and record.cell in inside:
                audited = self._audited(record, area)
                if audited is not record:
                    yield record, audited

    def _audited(self, record: Record, area: Surroundings) -> Record:
        twin = self._twins.position_of(record)
        verdict = Verdict(Finding.MOVED, twin) if twin else self._pins.verdict(record, area)
        findings = set(address_findings(record, area, self._newest))
        precision = Precision.HOUSE
        if verdict.finding:
            findings.add(verdict.finding)
            precision = _PRECISIONS.get(verdict.finding, precision)
        if Finding.MOVED in record.findings.split():
            findings.add(Finding.MOVED)
        text = " ".join(sorted(findings))
        if text == record.findings and not verdict.point:
            return record
        point = verdict.point or record.point
        moved = replace(record, lat=point.lat, lon=point.lon, cell=cell_of(point))
        return replace(moved, findings=text, precision=precision.value)


def _twins_in(region: Q) -> Twins:
    has_grounds = Q()
    for tag in GROUNDS_BY_TAG:
        has_grounds |= Q(categories__startswith=tag)
    return Twins(_records(_mapped().filter(region, has_grounds)))


def _mapped() -> QuerySet[Listing]:
    return _published().filter(closed=False)


def _published() -> QuerySet[Listing]:
    """Leaves out the edition that is being replaced, whose records would all count twice."""
    return Listing.objects.filter(dataset__in=[one.id for one in current_gazetteer().datasets])


def _records(listings: QuerySet[Listing]) -> Iterator[Record]:
    rows = listings.order_by("pk").values_list(*COLUMNS)
    return (Record(*row) for row in rows)


def _store(changes: list[tuple[Record, Record]], unindexed_id: str) -> None:
    """Stores the findings and pins. A crawled site's listing lies at its anchor, and follows it."""
    table = Listing._meta.db_table
    findings = []
    pins = []
    for old, new in changes:
        findings.append((new.findings, new.pk))
        if (old.lat, old.lon, old.precision) != (new.lat, new.lon, new.precision):
            pins.append(new)
    with transaction.atomic(), connection.cursor() as cursor:
        place_index().lock()
        cursor.executemany(f"UPDATE {table} SET findings = %s WHERE id = %s", findings)
        for new in pins:
            position = {"lat": new.lat, "lon": new.lon, "cell": new.cell}
            followers = Q(anchor=new.key, tied_to="") & ~Q(anchor="")
            for rows in (Q(pk=new.pk), followers):
                Listing.objects.filter(rows).update(precision=new.precision, **position)
        changed = Listing.objects.filter(pk__in=[new.pk for _old, new in changes])
        indexed = changed.exclude(dataset=unindexed_id)
        refresh_places(set(indexed.values_list("place_id", flat=True)))
    merge_moved([new.key for new in pins if new.precision == Precision.HOUSE])

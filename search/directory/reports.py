"""Finds the open reports about a place, and those that a correction resolves."""

from collections.abc import Collection

from django.db.models import QuerySet

from search.directory.models import Report
from search.places.ids import latest_ids

_LOCATION_FIELDS = frozenset("street housenumber postcode city region country_code lat lon".split())
FIELDS_BY_REASON = {
    Report.Reason.MISPLACED: _LOCATION_FIELDS,
    Report.Reason.WRONG: frozenset("name kinds description phone opening_hours url image".split()),
}
"""Editing one of these fields resolves a report. No edit resolves "closed" or "not real"."""


def waiting_reports() -> QuerySet[Report]:
    return Report.objects.filter(status=Report.Status.OPEN)


def reports_about(place_id: str) -> QuerySet[Report]:
    """Return the open reports about a place, under its current id or an earlier one."""
    reported_ids = set(waiting_reports().values_list("place_id", flat=True))
    current = latest_ids({place_id, *reported_ids})
    wanted_id = current.get(place_id, place_id)
    matching_ids = []
    for reported_id in reported_ids:
        if current.get(reported_id, reported_id) == wanted_id:
            matching_ids.append(reported_id)
    return waiting_reports().filter(place_id__in=matching_ids)


def resolved_by_change(reports: QuerySet[Report], changed: Collection[str]) -> QuerySet[Report]:
    """Return the reports that a change to these fields resolves."""
    reasons = []
    for reason, fields in FIELDS_BY_REASON.items():
        if fields.intersection(changed):
            reasons.append(reason)
    return reports.filter(reason__in=reasons)

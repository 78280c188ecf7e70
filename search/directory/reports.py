"""The reports that wait about a place, and which of them a correction answers."""

from collections.abc import Collection

from django.db.models import QuerySet

from search.directory.models import Report
from search.places.ids import current_ids

_PLACING = frozenset("street housenumber postcode city region country_code lat lon".split())
ANSWERED_BY = {
    Report.Reason.MISPLACED: _PLACING,
    Report.Reason.WRONG: frozenset("name kinds description phone opening_hours url image".split()),
}
"""No correction answers a report that the place has closed, or is not real."""


def waiting_reports() -> QuerySet[Report]:
    return Report.objects.filter(status=Report.Status.OPEN)


def reports_about(place_id: str) -> QuerySet[Report]:
    """Under any id that the place has had."""
    reported = set(waiting_reports().values_list("place_id", flat=True))
    now = current_ids({place_id, *reported})
    same = [one for one in reported if now.get(one, one) == now.get(place_id, place_id)]
    return waiting_reports().filter(place_id__in=same)


def answered_by(reports: QuerySet[Report], changed: Collection[str]) -> QuerySet[Report]:
    reasons = [reason for reason, fields in ANSWERED_BY.items() if fields.intersection(changed)]
    return reports.filter(reason__in=reasons)

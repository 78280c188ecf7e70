"""Writes the contact card's opening hours in the user's language and the country's time format."""

from datetime import UTC, datetime, timedelta
from itertools import groupby

from django.utils.dates import WEEKDAYS_ABBR
from django.utils.translation import gettext as _

from extractors.details.hours.week import ALL_DAY, BY_APPOINTMENT, HOLIDAY, Hours
from extractors.reader.card import Contact
from search.clock import clock_time

_ANY_MIDNIGHT = datetime(2000, 1, 1, tzinfo=UTC)


def week_in_words(contact: Contact) -> list[tuple[str, str]]:
    """Returns each run of days with its hours. Days that the page does not name are left out."""
    week, rows = contact.week or {}, []
    for hours, run in groupby(range(HOLIDAY), week.get):
        days = list(run)
        if hours is not None:
            ends = dict.fromkeys(str(WEEKDAYS_ABBR[day]) for day in (days[0], days[-1]))
            rows.append(("–".join(ends), _in_words(hours, contact.country_code)))
    if HOLIDAY in week:
        rows.append((_("Public holidays"), _in_words(week[HOLIDAY], contact.country_code)))
    return rows


def _in_words(hours: Hours, country_code: str | None) -> str:
    def time(minutes: int, closing: bool) -> str:
        return clock_time(_ANY_MIDNIGHT + timedelta(minutes=minutes), country_code, closing=closing)

    if hours == BY_APPOINTMENT:
        return _("By appointment")
    if hours == (ALL_DAY,):
        return _("Open all day")
    spans = [f"{time(opens, False)}–{time(closes, True)}" for opens, closes in hours]
    return "\n".join(spans) or _("Closed")

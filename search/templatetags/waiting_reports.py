"""The number of reports that wait, for the admin's home."""

from django import template

from search.directory.reports import waiting_reports

register = template.Library()


@register.simple_tag
def count_waiting_reports() -> int:
    return waiting_reports().count()

"""Counts the reports that wait for an operator, for the admin's home page."""

from django import template

from search.directory.reports import waiting_reports

register = template.Library()


@register.simple_tag
def count_waiting_reports() -> int:
    return waiting_reports().count()

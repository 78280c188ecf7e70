"""Lets a page offer operators a button for missing data, in place of a shell command."""

from django import template
from django.contrib.auth.models import AnonymousUser, User

from search.errors import without_command
from search.request import SearchRequest
from search.ui.setup.plan import SetupPlan, may_load

register = template.Library()
register.filter(without_command)


@register.simple_tag
def area_to_load(user: User | AnonymousUser, search: SearchRequest) -> str:
    """Returns the area that the button would load, or "" if the user may not load data."""
    if not may_load(user):
        return ""
    return SetupPlan(search.surroundings).around

"""What a page says can be done about a lack or a fault: a button for operators, and no command."""

from django import template
from django.contrib.auth.models import AnonymousUser, User

from search.errors import without_command
from search.request import SearchRequest
from search.ui.setup.plan import SetupPlan, may_load

register = template.Library()
register.filter(without_command)


@register.simple_tag
def area_to_load(user: User | AnonymousUser, search: SearchRequest) -> str:
    """What the operator's button would load. Empty for anyone else."""
    return SetupPlan(search.surroundings).around if may_load(user) else ""

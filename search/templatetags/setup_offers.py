"""`{% area_to_load user request as near %}`: what an operator's button would load, else empty."""

from django import template
from django.contrib.auth.models import AnonymousUser, User

from search.request import SearchRequest
from search.ui.setup.plan import Plan, may_load

register = template.Library()


@register.simple_tag
def area_to_load(user: User | AnonymousUser, search: SearchRequest) -> str:
    return Plan(search.surroundings).around if may_load(user) else ""

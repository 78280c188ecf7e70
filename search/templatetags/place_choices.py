"""Formats the distance to a place that a post may be at, in the units of its country."""

from django import template

from search.people.place_choices import PlaceChoice
from search.ui.measures import measures_in

register = template.Library()


@register.filter
def distance(choice: PlaceChoice) -> str:
    country_code = choice.origin.address.country_code if choice.origin else None
    return measures_in(country_code).distance(choice.metres or 0)

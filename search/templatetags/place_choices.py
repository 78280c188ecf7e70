"""How far a choice of a post's place is, in the units of its country."""

from django import template

from search.people.place_choices import PlaceChoice
from search.ui.measures import measures_in

register = template.Library()


@register.filter
def distance(choice: PlaceChoice) -> str:
    return measures_in(choice.origin.address.country_code if choice.origin else None).distance(
        choice.metres or 0
    )

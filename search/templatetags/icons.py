"""`{% icon "call" %}` draws a symbol of search/icons.svg, in the colour of the text around it."""

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    markup = '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>'
    return format_html(markup, static("search/icons.svg"), name)

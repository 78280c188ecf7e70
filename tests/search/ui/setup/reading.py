"""Reads the set-up's pages."""

from lxml import html

from tests.search.ui.reading import text_of


def chosen(page):
    """Returns the fields that are ticked or selected."""
    return {field.name: field.get("value", "on") for field in page.xpath("//input[@checked]")}


def outcome(text):
    """Returns the heading, and where the page's search box would search."""
    page = html.fromstring(text)
    near = page.xpath("string(//form[@class='first-search']/input[@name='near']/@value)")
    return text_of(page.find(".//h1")), near

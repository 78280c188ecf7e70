"""Reads a page as its user does."""

from tests.support.places import JOENSUU

HERE = f"lat={JOENSUU.lat}&lon={JOENSUU.lon}"


def text_of(element):
    return " ".join(element.text_content().split())


def texts(page, css_class):
    return [text_of(element) for element in page.find_class(css_class)]


def names(page):
    return [card.get("data-name") for card in page.xpath("//ol[@id='places']/li")]


def link(page, label):
    return page.xpath("//a[normalize-space() = $label]/@href", label=label)[0]

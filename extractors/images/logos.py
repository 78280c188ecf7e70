"""Tells a site's own logo from its partners', its payment cards' and its social networks'."""

from itertools import islice

from extractors.html.urls import site_of
from extractors.images.sources import Image, from_tag, words_in
from extractors.images.vocabulary import CONTROL_WORDS, FILLER_WORDS, THIRD_PARTY_BRANDS
from extractors.markup import Thing
from extractors.page import Page

MAX_TAGS = 20
"""A site's logo is among its first images."""
MAX_ANCESTORS = 3
# Each sign for or against being the logo is worth some points.
NAMED_LOGO_POINTS = 3
HOME_LINK_POINTS = 2.2
OTHER_SITE_LINK_POINTS = -3
SITE_NAME_POINTS = 1
POINTS_PER_EARLIER_IMAGE = -0.15
MASTHEAD_POINTS, MAX_LINES_ABOVE_MASTHEAD = 2, 2
"""The very first image gets these points, if at most so many lines stand above it."""
LOW_ON_PAGE_POINTS, TOP_LINES = -2, 25
"""Partners' logos are low on a page: below these lines, and below its first third."""
MIN_POINTS = 2
MIN_LENGTH, MAX_LENGTH = 40, 700
"""Fewer pixels make an icon, and more a banner, unless the image is named as a logo."""


def find_logo(page: Page) -> Image | None:
    images = filter(None, map(from_tag, islice(page.tags("img"), MAX_TAGS)))
    best, best_points = None, 0.0
    for position, image in enumerate(filter(_may_be_logo, images)):
        points = _points(image, page) + POINTS_PER_EARLIER_IMAGE * position
        if position == 0 and _is_masthead(image, page):
            points += MASTHEAD_POINTS
        if points >= MIN_POINTS and points > best_points:
            best, best_points = image, points
        if (
            best_points
            >= NAMED_LOGO_POINTS + HOME_LINK_POINTS + POINTS_PER_EARLIER_IMAGE * position
        ):
            break
    return best


def declared_logos(things: list[Thing]) -> list[str]:
    logos = []
    for thing in things:
        logo = thing.role in (None, "publisher", "mainentity") and thing.text("logo")
        if logo:
            logos.append(logo)
    return logos


def touch_icon(page: Page) -> str | None:
    """Returns the largest icon for a phone's home screen, which is the logo drawn square."""
    icons = [tag for tag in page.tags("link") if "apple-touch-icon" in tag.get("rel", "")]
    if not icons:
        return None
    largest = max(icons, key=lambda tag: tag.get("sizes", "180x180").zfill(9))
    return largest.get("href")


def links_to_home_page(href: str, page: Page) -> bool:
    if "//" in href:
        if site_of(href) != site_of(page.url):
            return False
        href = "/" + href.partition("//")[2].partition("/")[2]
    path = href.strip("./").lower()
    is_language = len(path) == 2 and path.isalpha()
    return not path or is_language or path.startswith(("index.", "default.", "home."))


def _may_be_logo(image: Image) -> bool:
    is_icon = 0 < image.width < MIN_LENGTH and image.height < MIN_LENGTH
    is_control = "logo" not in image.words and CONTROL_WORDS & image.words
    return not (is_icon or is_control or (FILLER_WORDS | THIRD_PARTY_BRANDS) & image.name_words)


def _is_masthead(image: Image, page: Page) -> bool:
    is_photograph = ".jp" in image.file_name and "logo" not in image.words
    is_on_top = page.span(image.element).start <= MAX_LINES_ABOVE_MASTHEAD
    return is_on_top and not is_photograph and image.width <= MAX_LENGTH


def _points(image: Image, page: Page) -> float:
    labels, href = "", None
    is_in_link = False
    for outer in islice(image.element.iterancestors(), MAX_ANCESTORS):
        if outer.tag != "body":
            labels += f" {outer.get('class', '')} {outer.get('id', '')}"
        if outer.tag == "a" and not is_in_link:
            href, is_in_link = outer.get("href"), True
    is_named = "logo" in image.words or "logo" in f"{image.alt} {labels}".lower()
    if not is_named and image.width > MAX_LENGTH:
        return 0
    points: float = NAMED_LOGO_POINTS * is_named
    if href and links_to_home_page(href, page):
        points += HOME_LINK_POINTS
    elif href and "//" in href and site_of(href) != site_of(page.url):
        points += OTHER_SITE_LINK_POINTS
    if page.span(image.element).start > max(TOP_LINES, len(page.lines) / 3):
        points += LOW_ON_PAGE_POINTS
    site = site_of(page.url).rpartition(".")[0]
    words = image.name_words | words_in(image.alt[:80])
    if any(len(word) > 3 and word in site for word in words):
        points += SITE_NAME_POINTS
    return points

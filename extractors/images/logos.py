"""Tells a site's own logo from its partners', its payment cards' and its social networks'."""

from itertools import islice

from extractors.html.urls import site_of
from extractors.images.sources import Image, from_tag, words_in
from extractors.images.vocabulary import CONTROLS, FILLER, OTHERS_BRANDS
from extractors.markup import Thing
from extractors.page import Page

FIRST_TAGS = 20
"""A site's logo is among its first images."""
ENCLOSING_ELEMENTS = 3
# Points for each sign.
NAMED, HOME_LINK, OTHER_SITE_LINK, NAMES_SITE, EACH_EARLIER_IMAGE = 3, 2.2, -3, 1, -0.15
MASTHEAD, MASTHEAD_LINES = 2, 2
"""For the first image of all, with at most this much text above it."""
LOW_ON_PAGE, TOP_LINES = -2, 25
"""For an image below these lines and below the page's first third, where partners' logos are."""
LEAST_POINTS = 2
LEAST_LENGTH, MOST_LENGTH = 40, 700
"""Pixels: shorter is an icon, longer a banner. An image named a logo may be longer."""


def find_logo(page: Page) -> Image | None:
    images = filter(None, map(from_tag, islice(page.tags("img"), FIRST_TAGS)))
    best, most = None, 0.0
    for place, image in enumerate(filter(_may_be_logo, images)):
        points = _points(image, page) + EACH_EARLIER_IMAGE * place
        if place == 0 and _is_masthead(image, page):
            points += MASTHEAD
        if points >= LEAST_POINTS and points > most:
            best, most = image, points
        if most >= NAMED + HOME_LINK + EACH_EARLIER_IMAGE * place:
            break
    return best


def declared_logos(things: list[Thing]) -> list[str]:
    owners = (thing for thing in things if thing.role in (None, "publisher", "mainentity"))
    return [logo for thing in owners if (logo := thing.text("logo"))]


def touch_icon(page: Page) -> str | None:
    """The icon for a phone's home screen: the logo, drawn small and square."""
    icons = (tag for tag in page.tags("link") if "apple-touch-icon" in tag.get("rel", ""))
    largest = max(icons, key=lambda tag: tag.get("sizes", "180x180").zfill(9), default=None)
    return None if largest is None else largest.get("href")


def leads_home(href: str, page: Page) -> bool:
    if "//" in href:
        if site_of(href) != site_of(page.url):
            return False
        href = "/" + href.partition("//")[2].partition("/")[2]
    path = href.strip("./").lower()
    is_language = len(path) == 2 and path.isalpha()
    return not path or is_language or path.startswith(("index.", "default.", "home."))


def _may_be_logo(image: Image) -> bool:
    is_icon = 0 < image.width < LEAST_LENGTH and image.height < LEAST_LENGTH
    is_control = "logo" not in image.words and CONTROLS & image.words
    return not (is_icon or is_control or (FILLER | OTHERS_BRANDS) & image.name_words)


def _is_masthead(image: Image, page: Page) -> bool:
    is_photograph = ".jp" in image.file_name and "logo" not in image.words
    is_on_top = page.span(image.element).start <= MASTHEAD_LINES
    return is_on_top and not is_photograph and image.width <= MOST_LENGTH


def _points(image: Image, page: Page) -> float:
    around = list(islice(image.element.iterancestors(), ENCLOSING_ELEMENTS))
    labels = " ".join(f"{e.get('class', '')} {e.get('id', '')}" for e in around if e.tag != "body")
    is_named = "logo" in image.words or "logo" in f"{image.alt} {labels}".lower()
    if not is_named and image.width > MOST_LENGTH:
        return 0
    points: float = NAMED * is_named
    href = next((e.get("href") for e in around if e.tag == "a"), None)
    if href and leads_home(href, page):
        points += HOME_LINK
    elif href and "//" in href and site_of(href) != site_of(page.url):
        points += OTHER_SITE_LINK
    if page.span(image.element).start > max(TOP_LINES, len(page.lines) / 3):
        points += LOW_ON_PAGE
    site = site_of(page.url).rpartition(".")[0]
    if any(len(word) > 3 and word in site for word in image.name_words | words_in(image.alt[:80])):
        points += NAMES_SITE
    return points

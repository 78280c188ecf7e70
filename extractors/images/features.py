"""Describes each image by named facts, which the ranking weighs and `--explain` shows."""

from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from itertools import islice

from extractors.html.lines import Element
from extractors.images.categories import categorise
from extractors.images.logos import links_to_home_page
from extractors.images.sources import Image, words_in
from extractors.images.vocabulary import FILLER_WORDS, OWN_WORDS, SURROUNDING_WORDS
from extractors.page import Page

MAX_ANCESTORS = 5
"""Classes farther out describe the page's layout, as in "has-sidebar". Tags count at any depth."""
LANDMARKS = {
    "nav": "navigation",
    "header": "header",
    "footer": "footer",
    "aside": "sidebar",
    "main": "main content",
    "article": "main content",
}
MIN_SIDE = 40
"""An image whose declared side has fewer pixels than this is not ranked at all."""
MIN_PICTURE_WIDTH = 160

OWN_LOGO, TEASER, JPEG = "the site's logo", "links to another page", "JPEG"


class _Scale:
    """Names the band that a value lies in."""

    def __init__(self, name: str, *bounds: float) -> None:
        self._bounds = bounds
        self._names = [f"{name} under {bounds[0]}"]
        for bound in bounds:
            self._names.append(f"{name} from {bound}")

    def __call__(self, value: float) -> str:
        return self._names[bisect_right(self._bounds, value)]


_WIDTH = _Scale("width", 100, 160, 300, 600, 1000)
_RATIO = _Scale("width to height", 0.9, 1.1, 1.95, 3, 5)
_LINES_AFTER_HEADING = _Scale("lines after the heading", -30, -6, 0, 10, 30, 100)
_EARLIER_PICTURES = _Scale("earlier pictures", 1, 2, 4, 8, 16)
_PICTURES_SINCE_HEADING = _Scale("pictures since the heading", 1, 2, 4)
_TEXT_ABOVE = _Scale("share of the text above", 0.02, 0.15, 0.5, 0.9)
_ALT_IN_TITLE = _Scale("title words in alt", 0.01, 0.4, 0.8)
_FILE_IN_TITLE = _Scale("title words in file name", 0.01, 0.3, 0.6)
_SIBLINGS = _Scale("images of its kind", 2, 3, 6)


def is_plausible(image: Image) -> bool:
    is_tiny = 0 < image.width < MIN_SIDE or 0 < image.height < MIN_SIDE
    return not is_tiny and FILLER_WORDS.isdisjoint(image.name_words)


def describe(page: Page, images: list[Image], logo: Image | None) -> list[list[str]]:
    """Returns each image's facts, except those of its size, which `describe_size` gives."""
    heading_text, heading_line = "", None
    for heading in page.tags("h1"):
        lines = page.span(heading)
        if lines:
            heading_text, heading_line = page.text_of(lines)[:200], lines.start
            break
    title_words = words_in(heading_text or page.title[:200])
    logo_src = logo.src if logo else None
    group_sizes = Counter(map(_group_key, images))
    files = Counter(image.src for image in images)
    surroundings = _Surroundings(page)
    described, seen = [], set()
    earlier = since_heading = 0
    for image in images:
        line = page.span(image.element).start
        group = _group_key(image)
        facts = [
            *_own_facts(image),
            *surroundings.of(image.element),
            _ALT_IN_TITLE(_title_overlap(title_words, image.alt)),
            _FILE_IN_TITLE(_title_overlap(title_words, image.file_name)),
            _SIBLINGS(group_sizes[group]),
            _EARLIER_PICTURES(earlier),
            _TEXT_ABOVE(line / max(1, len(page.lines))),
        ]
        if group in seen:
            facts.append("not the first of its kind")
        seen.add(group)
        if image.src == logo_src:
            facts.append(OWN_LOGO)
        elif files[image.src] > 1:
            facts.append("repeated")
        is_picture = _is_picture(image, facts)
        earlier += is_picture
        if heading_line is not None:
            facts.append(_LINES_AFTER_HEADING(line - heading_line))
            if line >= heading_line:
                facts.append(_PICTURES_SINCE_HEADING(since_heading))
                since_heading += is_picture
        described.append(facts)
    return described


def describe_size(image: Image) -> list[str]:
    category = categorise(image)
    facts = [f"category {category.name.lower()}"]
    width = image.width or image.widest
    if width:
        facts.append(_WIDTH(width))
    if image.width and image.height:
        facts.append(_RATIO(image.width / image.height))
    if image.widest >= 1000:
        facts.append("offered large")
    return facts


def _is_picture(image: Image, facts: list[str]) -> bool:
    is_logo = "logo" in image.words or OWN_LOGO in facts
    return not (is_logo or 0 < image.width < MIN_PICTURE_WIDTH or "in navigation" in facts)


def _own_facts(image: Image) -> list[str]:
    facts = [f"from {image.origin}", *_name_facts(image.words)]
    name, element = image.file_name, image.element
    if ".jp" in name:
        facts.append(JPEG)
    elif name.endswith((".gif", ".png")):
        facts.append(name[-3:].upper())
    if image.alt:
        facts.append("has alt")
    if element.get("fetchpriority") == "high" or element.get("loading") == "eager":
        facts.append("loaded first")
    elif element.get("loading") == "lazy":
        facts.append("loaded late")
    return facts


def _name_facts(words: set[str]) -> list[str]:
    facts = []
    for name, typical_words in OWN_WORDS.items():
        if not typical_words.isdisjoint(words):
            facts.append(f"named as {name}")
    return facts


def _group_key(image: Image) -> tuple[object, ...]:
    """Returns a key that the images of one list or gallery share."""
    parent = image.element.getparent()
    return image.label[:24], image.width, parent is not None and parent.get("class")


def _title_overlap(title_words: set[str], text: str) -> float:
    if not title_words or not text:
        return 0
    return len(title_words & words_in(text[:200])) / len(title_words)


class _Surroundings:
    """Finds facts in the elements around an image. They are cached, as neighbours share most."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._facts_by_element: dict[Element, frozenset[str]] = {}

    def of(self, element: Element) -> list[str]:
        facts = set()
        for landmark in element.iterancestors(*LANDMARKS):
            facts.add(f"in {LANDMARKS[str(landmark.tag)]}")
        for outer in islice(element.iterancestors(), MAX_ANCESTORS):
            if outer not in self._facts_by_element:
                self._facts_by_element[outer] = self._facts_of(outer)
            facts |= self._facts_by_element[outer]
        return sorted(facts)

    def _facts_of(self, element: Element) -> frozenset[str]:
        if element.tag in ("body", "html"):
            return frozenset()
        facts = _regions(
            f"{element.tag!s} {element.get('class', '')[:120]} {element.get('id', '')}"
        )
        href = element.get("href")
        if href is None:
            return facts
        return facts | {self._link_fact(href)}

    def _link_fact(self, href: str) -> str:
        if href[-5:].lower().endswith((".jpg", ".jpeg", ".png", ".webp")):
            return "links to an image"
        if links_to_home_page(href, self._page):
            return "links home"
        return TEASER


@lru_cache(maxsize=2048)
def _regions(label: str) -> frozenset[str]:
    words = words_in(label)
    facts = set()
    for name, typical_words in SURROUNDING_WORDS.items():
        if typical_words & words:
            facts.add(f"in {name}")
    return frozenset(facts)

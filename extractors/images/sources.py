"""Gathers a page's images: from img and picture, lazy-loading attributes, CSS and markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from urllib.parse import unquote

from lxml import etree

from extractors.lines import Element
from extractors.page import Page

WANTED_WIDTH = 640
"""Of several sizes, the smallest that fills the largest thumbnail is taken."""
LONGEST_URL = 1500
LONGEST_STYLE_SHEET = 30_000
"""A longer one is a framework's, whose pictures say nothing about this page."""
MOST_STYLE_SHEET_IMAGES = 20

_SOURCE_ATTRIBUTES = (
    "data-src data-lazy-src data-original data-lazyload data-lazy data-orig-src nitro-lazy-src src"
).split()
_SET_ATTRIBUTES = ("data-srcset", "data-lazy-srcset", "srcset")
_BACKGROUND_ATTRIBUTES = ("data-bg", "data-background", "data-background-image", "data-bg-image")
_BACKGROUNDS = etree.XPath(
    "/descendant::*/@style[contains(., 'url(')] | /descendant::*/@*[starts-with(name(), 'data-b')]"
)
_CSS_URL = re.compile(r"""url\(\s{0,9}['"]?([^'"()]{4,1500})""")
_CSS_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)\b", re.IGNORECASE)
_SET_ENTRY = re.compile(r"(?<![^\s,])([^\s,]\S{0,1500}+)\s++(\d{1,5})(?:\.\d+)?([wx])")
_PIXELS = re.compile(r"\s*(\d{1,5})(?:\.\d*)?(?:px)?\s*$")
_STYLE_SIZE = re.compile(r"(?<![\w-])(width|height): ?(\d{1,5})(?:\.\d*)?px")
_SIZE_IN_URL = re.compile(r"[-_/=](\d{2,4})(?:x|,h_|&h=|&height=)(\d{2,4})(?!\d)")
_RESIZED_ORIGINAL = re.compile(r"[?&]url=((?:https?%3A|%2F)[^&]+)")


class Origin(StrEnum):
    TAG = "img"
    STYLE = "inline CSS"
    STYLE_SHEET = "embedded CSS"
    DECLARED = "markup"


@dataclass(slots=True, eq=False)
class Image:
    src: str
    """As written: making every address absolute would take longer than choosing among them."""
    origin: Origin
    element: Element
    alt: str = ""
    label: str = ""
    """Its class and id, or the selector of its rule."""
    width: int = 0
    height: int = 0
    """In pixels; 0 while unknown."""
    widest: int = 0
    """The largest width on offer, where the page offers several."""

    @property
    def file_name(self) -> str:
        return self.src.partition("?")[0].rpartition("/")[2].lower()


def from_tag(tag: Element) -> Image | None:
    """The image that an img element shows once its page's scripts have run."""
    attributes = dict(tag.items())
    src = next((s for name in _SOURCE_ATTRIBUTES if _is_file(s := attributes.get(name, ""))), "")
    offered, widest = _from_set(tag, attributes, has_source=bool(src))
    if not _is_file(src := offered or src):
        return None
    width, height = _size(attributes, src)
    if original := _RESIZED_ORIGINAL.search(src):
        src = unquote(original[1])
    alt = (attributes.get("alt") or attributes.get("title", "")).strip()
    label = f"{attributes.get('class', '')} {attributes.get('id', '')}"
    return Image(src.strip(), Origin.TAG, tag, alt, label, width, height, widest)


def from_styles(page: Page) -> Iterator[Image]:
    """Backgrounds that elements set for themselves."""
    for value in _BACKGROUNDS(page.root):
        if value.attrname != "style" and value.attrname not in _BACKGROUND_ATTRIBUTES:
            continue
        src = match[1] if (match := _CSS_URL.search(value)) else str(value)
        if _is_file(src) and (match or _CSS_PICTURE.search(src)):
            element = value.getparent()
            label = f"{element.get('class', '')} {element.get('id', '')}"
            width, height = _size({}, src)
            alt = element.get("aria-label", "")
            yield Image(src.strip(), Origin.STYLE, element, alt, label, width, height)


def from_style_sheets(page: Page) -> Iterator[Image]:
    rules = (image for sheet in page.root.iter("style") for image in _from_style_sheet(sheet))
    return islice(rules, MOST_STYLE_SHEET_IMAGES)


def _from_style_sheet(sheet: Element) -> Iterator[Image]:
    css = sheet.text or ""
    if len(css) > LONGEST_STYLE_SHEET:
        return
    for match in _CSS_URL.finditer(css):
        if _is_file(match[1]) and _CSS_PICTURE.search(match[1]):
            rule = css[max(0, match.start() - 300) : match.start()].rpartition("}")[2]
            selector = rule.rpartition("{")[0]
            width, height = _size({}, match[1])
            yield Image(match[1].strip(), Origin.STYLE_SHEET, sheet, "", selector, width, height)


def _is_file(src: str) -> bool:
    """Neither empty, nor a placeholder's inline data, nor a template's slot."""
    return 1 < len(src) <= LONGEST_URL and "data:" not in src[:8] and "{" not in src


def _from_set(tag: Element, attributes: dict[str, str], has_source: bool) -> tuple[str, int]:
    """The best of the sizes offered, and the largest width among them."""
    offer = next(filter(None, map(attributes.get, _SET_ATTRIBUTES)), "")
    if not offer and (source := tag.getprevious()) is not None and source.tag == "source":
        offer = next(filter(None, map(source.get, _SET_ATTRIBUTES)), "")
    if not offer or offer.startswith("data:"):
        return "", 0
    widths = sorted((int(n), url) for url, n, unit in _SET_ENTRY.findall(offer) if unit == "w")
    if not widths:
        return ("" if has_source else "".join(offer.split()[:1]).rstrip(",")), 0
    return next((url for n, url in widths if n >= WANTED_WIDTH), widths[-1][1]), widths[-1][0]


def _size(attributes: dict[str, str], src: str) -> tuple[int, int]:
    given = attributes
    if "px" in (style := attributes.get("style", "")):
        given = dict(_STYLE_SIZE.findall(style)) | attributes
    width, height = _PIXELS.match(given.get("width", "")), _PIXELS.match(given.get("height", ""))
    if not (width or height) and (in_url := _SIZE_IN_URL.search(src)):
        return int(in_url[1]), int(in_url[2])
    return int(width[1]) if width else 0, int(height[1]) if height else 0

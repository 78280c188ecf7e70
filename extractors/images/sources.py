"""Gathers a page's images: from img and picture, lazy-loading attributes, CSS and markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain, islice
from urllib.parse import unquote

from extractors.html.lines import Element
from extractors.markup import Thing
from extractors.page import Page

WANTED_WIDTH = 640
"""Of several sizes, the smallest that fills the largest thumbnail is taken."""
MAX_WIDTH = 2600
MAX_URL_CHARS, MAX_SRCSET_CHARS = 1500, 6000
MAX_STYLE_SHEET_CHARS = 30_000
"""A longer one is a framework's, whose pictures say nothing about this page."""
MAX_TAGS, MAX_BACKGROUNDS = 120, 20

_LAZY_ATTRIBUTES = (
    "data-src data-lazy-src data-original data-lazyload data-lazy data-orig-src nitro-lazy-src"
).split()
_SRCSET_ATTRIBUTES = ("data-srcset", "data-lazy-srcset", "nitro-lazy-srcset", "srcset")
_STYLES = "/descendant::*/@style[contains(., 'url(')]"
_BACKGROUND_ATTRIBUTES = ("background", "data-bg", "data-background", "data-background-image")
_SHARING_TAGS = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image")
_PAGE_TYPES = frozenset("webpage article newsarticle blogposting product event".split())
_WORD = re.compile(r"[^\W\d_]{2,}")
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_CSS_URL = re.compile(r"""url\(\s{0,9}['"]?([^'"()]{4,1500})""")
_CSS_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)\b", re.IGNORECASE)
_SRCSET_ENTRY = re.compile(r"(?<![^\s,])([^\s,]\S{0,1500}+)\s++(\d{1,5})(?:\.\d+)?([wx])")
_PIXELS = re.compile(r"\s*(\d{1,5})(?:\.\d*)?(?:px)?\s*$")
_STYLE_SIZE = re.compile(r"(?<![\w-])(width|height): ?(\d{1,5})(?:\.\d*)?px")
_SIZE_IN_URL = re.compile(r"[-_/=](\d{2,4})(?:x|,h_|&h=|&height=)(\d{2,4})(?!\d)")
_RESIZED_ORIGINAL = re.compile(r"[?&]url=((?:https?%3A|%2F)[^&]+)")


def words_in(text: str) -> set[str]:
    """Returns the text's whole words, so that "now" is not found in "snow"."""
    return set(_WORD.findall(text.lower()))


class ImageOrigin(StrEnum):
    TAG = "img"
    STYLE = "inline CSS"
    STYLE_SHEET = "embedded CSS"
    DECLARED = "markup"


@dataclass(slots=True, eq=False)
class Image:
    src: str
    """It is kept as written, since making every URL absolute takes longer than the ranking."""
    origin: ImageOrigin
    element: Element
    alt: str = ""
    label: str = ""
    """This is its class and id, or the selector of its rule."""
    width: int = 0
    height: int = 0
    """Both are in pixels, and 0 if unknown."""
    widest: int = 0
    """This is the largest width in its srcset, if it has one."""
    name_words: set[str] = field(init=False)
    """These are the words of its file name."""
    words: set[str] = field(init=False)
    """These are the words of its path, class and id."""

    def __post_init__(self) -> None:
        path = self.src.partition("?")[0]
        if "//" in path[:8]:
            path = path[8:].partition("/")[2]
        folder, _, name = path[-200:].rpartition("/")
        self.name_words = words_in(f"{name} {_CAMEL_CASE_BOUNDARY.sub(' ', name)}")
        self.words = self.name_words | words_in(f"{folder} {self.label[:200]}")
        if "logo" in name.lower() or "logo" in self.label.lower():  # Also as in "sitelogo".
            self.words.add("logo")

    @property
    def file_name(self) -> str:
        return self.src.partition("?")[0].rpartition("/")[2].lower()

    @property
    def is_vector(self) -> bool:
        return ".svg" in self.src[-40:].lower()


def gather(page: Page) -> list[Image]:
    """Returns the first images of each origin. SVG is left out, since it gives no thumbnail."""
    tags = filter(None, map(from_tag, page.tags("img")))
    limited = (
        islice(tags, MAX_TAGS),
        islice(from_styles(page), MAX_BACKGROUNDS),
        islice(from_style_sheets(page), MAX_BACKGROUNDS),
    )
    found = []
    for image in chain(*limited):
        if not image.is_vector:
            found.append(image)
    return found


def from_tag(tag: Element) -> Image | None:
    """Returns the image that an img element shows once its page's scripts have run."""
    attributes = dict(tag.items())
    src, widest = _source(tag, attributes)
    if not _is_file(src):
        return None
    width, height = _size(attributes, src)
    original = _RESIZED_ORIGINAL.search(src)
    if original:
        src = unquote(original[1])
    alt = (attributes.get("alt") or attributes.get("title", "")).strip()
    label = f"{attributes.get('class', '')} {attributes.get('id', '')}"
    return Image(src.strip(), ImageOrigin.TAG, tag, alt, label, width, height, widest)


def from_styles(page: Page) -> Iterator[Image]:
    """Yields the backgrounds that elements set in their own attributes."""
    paths = [_STYLES]
    for name in _BACKGROUND_ATTRIBUTES:
        if page.may_have(f"{name}="):
            paths.append(f"/descendant::*/@{name}")
    for value in page.root.xpath(" | ".join(paths)):
        match = _CSS_URL.search(value)
        src = match[1] if match else str(value)
        if _is_file(src) and (match or _CSS_PICTURE.search(src)):
            element = value.getparent()
            label = f"{element.get('class', '')} {element.get('id', '')}"
            width, height = _size({}, src)
            alt = element.get("aria-label", "")
            yield Image(src.strip(), ImageOrigin.STYLE, element, alt, label, width, height)


def from_style_sheets(page: Page) -> Iterator[Image]:
    for sheet in page.tags("style"):
        yield from _from_style_sheet(sheet)


def _from_style_sheet(sheet: Element) -> Iterator[Image]:
    css = sheet.text or ""
    if len(css) > MAX_STYLE_SHEET_CHARS:
        return
    for match in _CSS_URL.finditer(css):
        if _is_file(match[1]) and _CSS_PICTURE.search(match[1]):
            rule = css[max(0, match.start() - 300) : match.start()].rpartition("}")[2]
            selector = rule.rpartition("{")[0]
            width, height = _size({}, match[1])
            yield Image(
                match[1].strip(), ImageOrigin.STYLE_SHEET, sheet, "", selector, width, height
            )


def from_markup(page: Page, things: list[Thing]) -> Iterator[Image]:
    """Yields the page's declared pictures: a business's own first, then those for sharing."""
    subjects = [thing for thing in things if "image" in thing.properties and _is_subject(thing)]
    businesses = [thing for thing in subjects if "address" in thing.properties]
    sources: list[str] = []
    if len(businesses) == 1:
        sources += businesses[0].texts("image")[:3]
    for name in _SHARING_TAGS:
        sources.append(page.meta.get(name, ""))
    for thing in subjects:
        if thing.types & _PAGE_TYPES:
            sources.append(thing.text("image") or "")
    for src in filter(_is_file, dict.fromkeys(sources)):
        attributes = {}
        if src == page.meta.get("og:image"):
            attributes["width"] = page.meta.get("og:image:width", "")
            attributes["height"] = page.meta.get("og:image:height", "")
        yield Image(src, ImageOrigin.DECLARED, page.root, "", "", *_size(attributes, src))


def _is_subject(thing: Thing) -> bool:
    return thing.role in (None, "mainentity", "about")


def _is_file(src: str) -> bool:
    """Tells whether `src` names a file, and is not empty, inline data or a template's slot."""
    return 1 < len(src) <= MAX_URL_CHARS and "data:" not in src[:8] and "{" not in src


def _source(tag: Element, attributes: dict[str, str]) -> tuple[str, int]:
    """Returns the URL to use and the widest width in the srcset.

    The URL is the tag's own, unless the srcset has one of a better size.
    """
    src = _lazy_source(attributes)
    is_lazy_set, srcset = _srcset(tag)
    if not srcset:
        picture = next(tag.iterancestors("picture"), None)
        if picture is not None:
            is_lazy_set, srcset = _srcset(next(picture.iter("source"), tag))
    if not src and not is_lazy_set and _is_file(attributes.get("src", "")):
        src = attributes["src"]
    if not srcset:
        return src, 0
    return _best_in_srcset(srcset, src)


def _lazy_source(attributes: dict[str, str]) -> str:
    for name in _LAZY_ATTRIBUTES:
        src = attributes.get(name)
        if src and _is_file(src):
            return src
    return ""


def _best_in_srcset(srcset: str, src: str) -> tuple[str, int]:
    widths = {}
    for url, number, unit in _SRCSET_ENTRY.findall(srcset):
        if unit == "w":
            widths[url] = int(number)
    if not widths:
        first_url = "".join(srcset.split()[:1]).rstrip(",")
        return src or first_url, 0
    widest = max(widths.values())
    min_width = min(WANTED_WIDTH, widest)
    if src:
        own_width = widths.get(src) or _size({}, src)[0] or min_width
        if min_width <= own_width <= MAX_WIDTH:
            return src, widest
    wide_enough = [(width, url) for url, width in widths.items() if width >= min_width]
    return min(wide_enough)[1], widest


def _srcset(tag: Element) -> tuple[bool, str]:
    """Returns whether a script loads the srcset, making `src` a placeholder, and the srcset."""
    for name in _SRCSET_ATTRIBUTES:
        srcset = tag.get(name)
        if srcset and not srcset.startswith("data:"):
            return name != "srcset", srcset[:MAX_SRCSET_CHARS]
    return False, ""


def _size(attributes: dict[str, str], src: str) -> tuple[int, int]:
    """Returns the width and height from the attributes, the style or the URL. 0 is unknown."""
    style = attributes.get("style", "")
    if "px" in style:
        attributes = dict(_STYLE_SIZE.findall(style)) | attributes
    width = _PIXELS.match(attributes.get("width", ""))
    height = _PIXELS.match(attributes.get("height", ""))
    if width and height:
        return int(width[1]), int(height[1])
    if width:
        return int(width[1]), 0
    if height:
        return 0, int(height[1])
    in_url = _SIZE_IN_URL.search(src)
    if in_url:
        return int(in_url[1]), int(in_url[2])
    return 0, 0

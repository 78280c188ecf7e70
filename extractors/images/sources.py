"""Gathers a page's images: from img and picture, lazy-loading attributes, CSS and markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from urllib.parse import unquote

from extractors.html.lines import Element
from extractors.markup import Thing
from extractors.page import Page

WANTED_WIDTH = 640
"""Of several sizes, the smallest that fills the largest thumbnail is taken."""
WASTEFUL_WIDTH = 2600
LONGEST_URL, LONGEST_SET = 1500, 6000
LONGEST_STYLE_SHEET = 30_000
"""A longer one is a framework's, whose pictures say nothing about this page."""
MOST_TAGS, MOST_BACKGROUNDS = 120, 20

_LAZY_ATTRIBUTES = (
    "data-src data-lazy-src data-original data-lazyload data-lazy data-orig-src nitro-lazy-src"
).split()
_SET_ATTRIBUTES = ("data-srcset", "data-lazy-srcset", "nitro-lazy-srcset", "srcset")
_STYLES = "/descendant::*/@style[contains(., 'url(')]"
_BACKGROUND_ATTRIBUTES = ("background", "data-bg", "data-background", "data-background-image")
_SHARING_TAGS = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image")
_PAGE_TYPES = frozenset("webpage article newsarticle blogposting product event".split())
_WORD = re.compile(r"[^\W\d_]{2,}")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_CSS_URL = re.compile(r"""url\(\s{0,9}['"]?([^'"()]{4,1500})""")
_CSS_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)\b", re.IGNORECASE)
_SET_ENTRY = re.compile(r"(?<![^\s,])([^\s,]\S{0,1500}+)\s++(\d{1,5})(?:\.\d+)?([wx])")
_PIXELS = re.compile(r"\s*(\d{1,5})(?:\.\d*)?(?:px)?\s*$")
_STYLE_SIZE = re.compile(r"(?<![\w-])(width|height): ?(\d{1,5})(?:\.\d*)?px")
_SIZE_IN_URL = re.compile(r"[-_/=](\d{2,4})(?:x|,h_|&h=|&height=)(\d{2,4})(?!\d)")
_RESIZED_ORIGINAL = re.compile(r"[?&]url=((?:https?%3A|%2F)[^&]+)")


def words_in(text: str) -> set[str]:
    """Whole words, so that "now" is not found in "snow"."""
    return set(_WORD.findall(text.lower()))


class ImageOrigin(StrEnum):
    TAG = "img"
    STYLE = "inline CSS"
    STYLE_SHEET = "embedded CSS"
    DECLARED = "markup"


@dataclass(slots=True, eq=False)
class Image:
    src: str
    """As written: making every address absolute would take longer than choosing among them."""
    origin: ImageOrigin
    element: Element
    alt: str = ""
    label: str = ""
    """Its class and id, or the selector of its rule."""
    width: int = 0
    height: int = 0
    """In pixels; 0 while unknown."""
    widest: int = 0
    """The largest width on offer, where the page offers several."""
    name_words: set[str] = field(init=False)
    """Those of its file's name."""
    words: set[str] = field(init=False)
    """Those of its path, class and id."""

    def __post_init__(self) -> None:
        path = self.src.partition("?")[0]
        if "//" in path[:8]:
            path = path[8:].partition("/")[2]
        folder, _, name = path[-200:].rpartition("/")
        self.name_words = words_in(f"{name} {_CAMEL_HUMP.sub(' ', name)}")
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
    """The first images of each kind. Drawings in SVG are left out: they give no thumbnail."""
    tags = filter(None, map(from_tag, page.tags("img")))
    limited = (
        islice(tags, MOST_TAGS),
        islice(from_styles(page), MOST_BACKGROUNDS),
        islice(from_style_sheets(page), MOST_BACKGROUNDS),
    )
    return [image for images in limited for image in images if not image.is_vector]


def from_tag(tag: Element) -> Image | None:
    """The image that an img element shows once its page's scripts have run."""
    attributes = dict(tag.items())
    src, widest = _source(tag, attributes)
    if not _is_file(src):
        return None
    width, height = _size(attributes, src)
    if original := _RESIZED_ORIGINAL.search(src):
        src = unquote(original[1])
    alt = (attributes.get("alt") or attributes.get("title", "")).strip()
    label = f"{attributes.get('class', '')} {attributes.get('id', '')}"
    return Image(src.strip(), ImageOrigin.TAG, tag, alt, label, width, height, widest)


def from_styles(page: Page) -> Iterator[Image]:
    """Backgrounds that elements set for themselves."""
    names = [name for name in _BACKGROUND_ATTRIBUTES if page.may_have(f"{name}=")]
    for value in page.root.xpath(" | /descendant::*/@".join([_STYLES, *names])):
        src = match[1] if (match := _CSS_URL.search(value)) else str(value)
        if _is_file(src) and (match or _CSS_PICTURE.search(src)):
            element = value.getparent()
            label = f"{element.get('class', '')} {element.get('id', '')}"
            width, height = _size({}, src)
            alt = element.get("aria-label", "")
            yield Image(src.strip(), ImageOrigin.STYLE, element, alt, label, width, height)


def from_style_sheets(page: Page) -> Iterator[Image]:
    return (image for sheet in page.tags("style") for image in _from_style_sheet(sheet))


def _from_style_sheet(sheet: Element) -> Iterator[Image]:
    css = sheet.text or ""
    if len(css) > LONGEST_STYLE_SHEET:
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
    """What the page declares as its picture: a business's own first, then the one for sharing."""
    subjects = [thing for thing in things if "image" in thing.properties and _is_subject(thing)]
    businesses = [thing for thing in subjects if "address" in thing.properties]
    sources = [
        *(businesses[0].texts("image")[:3] if len(businesses) == 1 else ()),
        *(page.meta.get(name, "") for name in _SHARING_TAGS),
        *(thing.text("image") or "" for thing in subjects if thing.types & _PAGE_TYPES),
    ]
    for src in filter(_is_file, dict.fromkeys(sources)):
        attributes = {}
        if src == page.meta.get("og:image"):
            attributes = {s: page.meta.get(f"og:image:{s}", "") for s in ("width", "height")}
        yield Image(src, ImageOrigin.DECLARED, page.root, "", "", *_size(attributes, src))


def _is_subject(thing: Thing) -> bool:
    return thing.role in (None, "mainentity", "about")


def _is_file(src: str) -> bool:
    """Neither empty, nor a placeholder's inline data, nor a template's slot."""
    return 1 < len(src) <= LONGEST_URL and "data:" not in src[:8] and "{" not in src


def _source(tag: Element, attributes: dict[str, str]) -> tuple[str, int]:
    """The tag's own file, unless another on offer is of a better size; and the widest on offer."""
    src = next(filter(_is_file, filter(None, map(attributes.get, _LAZY_ATTRIBUTES))), "")
    is_lazy_set, offer = _offer(tag)
    if not offer and (picture := next(tag.iterancestors("picture"), None)) is not None:
        is_lazy_set, offer = _offer(next(picture.iter("source"), tag))
    if not src and not is_lazy_set and _is_file(attributes.get("src", "")):
        src = attributes["src"]
    if not offer:
        return src, 0
    widths = {url: int(n) for url, n, unit in _SET_ENTRY.findall(offer) if unit == "w"}
    if not widths:
        return src or "".join(offer.split()[:1]).rstrip(","), 0
    widest = max(widths.values())
    enough = min(WANTED_WIDTH, widest)
    if not src or not enough <= (widths.get(src) or _size({}, src)[0] or enough) <= WASTEFUL_WIDTH:
        src = min((width, url) for url, width in widths.items() if width >= enough)[1]
    return src, widest


def _offer(tag: Element) -> tuple[bool, str]:
    """Whether a script loads the set of sizes, which makes `src` a placeholder; and the set."""
    for name in _SET_ATTRIBUTES:
        if (offer := tag.get(name)) and not offer.startswith("data:"):
            return name != "srcset", offer[:LONGEST_SET]
    return False, ""


def _size(attributes: dict[str, str], src: str) -> tuple[int, int]:
    given = attributes
    if "px" in (style := attributes.get("style", "")):
        given = dict(_STYLE_SIZE.findall(style)) | attributes
    width, height = _PIXELS.match(given.get("width", "")), _PIXELS.match(given.get("height", ""))
    if not (width or height) and (in_url := _SIZE_IN_URL.search(src)):
        return int(in_url[1]), int(in_url[2])
    return int(width[1]) if width else 0, int(height[1]) if height else 0

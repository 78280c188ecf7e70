"""Reads a page's same-site frames in place."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy

from lxml import etree

from extractors.html.lines import Element
from extractors.html.urls import site_of
from extractors.page import Page

MAX_FRAMES = 6
FRAME_TAG = "mopsi-frame"
"""An element with this tag wraps each frame's content."""
_ADDRESS_ATTRIBUTES = ("href", "src", "data-src")


def frame_addresses(page: Page) -> list[str]:
    """Returns the URLs of the page's first frames from its own site."""
    site = site_of(page.url)
    frames = _frames(page, page.tags("frame") + page.tags("iframe"))
    urls = []
    for _, url in frames:
        if site_of(url) == site and url != page.url:
            urls.append(url)
    return list(dict.fromkeys(urls))[:MAX_FRAMES]


def with_frames(page: Page, frames: Mapping[str, Page]) -> Page:
    """Returns a new page, in which each of the given frames is replaced by its content."""
    if not frames:
        return page
    root, waiting = deepcopy(page.root), dict(frames)
    for element, url in list(_frames(page, root.iter("iframe", "frame"))):
        parent = element.getparent()
        if parent is not None and url in waiting:
            content = _content(waiting.pop(url))
            content.tail = element.tail
            parent.replace(element, content)
    return Page(page.url, root)


def _frames(page: Page, elements: Iterable[Element]) -> Iterator[tuple[Element, str]]:
    for element in elements:
        address = element.get("src") or element.get("data-src")
        url = address and page.resolve(address)
        if url:
            yield element, url.partition("#")[0]


def _content(frame: Page) -> Element:
    content = deepcopy(frame.root)
    etree.strip_elements(content, "title", "base", "meta", with_tail=False)
    etree.strip_tags(content, "head")
    for body in content.findall("body"):
        body.tag = "div"
    content.tag = FRAME_TAG
    for element in content.iter("a", "img", "iframe", "frame"):
        element.attrib.pop("srcset", "")
        for name in _ADDRESS_ATTRIBUTES:
            address = element.get(name, "")
            url = address[:1] not in ("", "#") and frame.resolve(address)
            if url and url.isprintable():  # lxml refuses control characters.
                element.set(name, url)
    return content

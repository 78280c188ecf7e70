"""Writes the simplified tree as HTML, which always passes through the sanitiser."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape

import nh3

from extractors.reader.tree import BLOCKS, INLINES, Node

_EMPTY_TAGS = ("br", "hr", "img")
_SANITISER = nh3.Cleaner(
    tags=set(BLOCKS | INLINES),
    attributes={
        "*": {"data-text"},
        "a": {"href"},
        "img": {"src", "alt"},
        "ol": {"start"},
        "span": {"id"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    allowed_classes={
        "span": {"gap"},
        "td": {"short"},
        "li": {"picture"},
        "article": {"item"},
        "p": {"price"},
    },
    # A wide table scrolls, which the keyboard must be able to do too.
    set_tag_attribute_values={"img": {"loading": "lazy"}, "table": {"tabindex": "0"}},
    url_schemes={"http", "https", "mailto", "tel"},
    link_rel=None,
)


@dataclass(frozen=True, slots=True)
class Addresses:
    """Holds the functions that rewrite the URLs of links and pictures."""

    link: Callable[[str], str] = str
    picture: Callable[[str], str] = str


def html_of(node: Node, addresses: Addresses | None = None) -> str:
    parts: list[str] = []
    _write(node, addresses or Addresses(), parts)
    return _SANITISER.clean("".join(parts))


def _write(node: Node, addresses: Addresses, parts: list[str]) -> None:
    tag = node.tag
    shown = bool(node.attributes) or tag not in ("div", "span")
    if shown:
        parts.append(f"<{tag}{_attributes(node, addresses)}>")
    for child in node.children:
        if isinstance(child, str):
            parts.append(escape(child, quote=False))
        else:
            _write(child, addresses, parts)
    if shown and tag not in _EMPTY_TAGS:
        parts.append(f"</{tag}>")


def _attributes(node: Node, addresses: Addresses) -> str:
    written = ""
    for name, value in node.attributes.items():
        if name == "src":
            value = addresses.picture(value)
        elif name == "href" and value[:4].lower() == "http":
            value = addresses.link(value)
        written += f' {name}="{escape(value)}"'
    return written

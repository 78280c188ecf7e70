"""Makes the reader's plain tree from the chosen lines of a page, with the pictures among them."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from lxml import etree

from extractors.html.lines import BLOCK_TAGS, UNSEEN_TAGS, Element, is_icon_name, parts_words
from extractors.images.sources import from_tag
from extractors.page import Page
from extractors.reader.tidy import tidied
from extractors.reader.tree import BLOCKS, CELLS, HEADINGS, Node
from extractors.reader.vocabulary import (
    ADVERT_HOSTS,
    CONTROL_LABELS,
    DECORATION_WORDS,
    PLACEHOLDER_WORDS,
)

ANCHOR_PREFIX = "at-"
"""Keeps the page's ids apart from those of the page that shows it."""
MOST_PICTURES = 60
SMALLEST_PICTURE = 64
# Elements below these depths give up their tags, which keeps recursion over the tree safe.
DEEPEST_INLINE, DEEPEST_BLOCK = 60, 100

_PLAIN_TAGS = {
    **dict.fromkeys(BLOCK_TAGS, "div"),
    **{tag: tag for tag in BLOCKS - {"article", "section"}},
    "strong": "b", "em": "i", "cite": "i", "s": "del", "strike": "del", "kbd": "code",
    "tt": "code", "menu": "ul",
    **{tag: tag for tag in ("a", "b", "i", "code", "del", "sub", "sup")},
}  # fmt: skip
# Outside these, a browser would ignore the tag.
_PARENTS = {
    **dict.fromkeys(CELLS, ("tr",)),
    **dict.fromkeys(("caption", "thead", "tbody", "tfoot"), ("table",)),
    "tr": ("table", "thead", "tbody", "tfoot"),
}
_NUMBERS = {"td": ("colspan", "rowspan"), "th": ("colspan", "rowspan"), "ol": ("start",)}
_ADVERT_ADDRESS = re.compile(rf"(?:https?:)?//(?:[\w-]+\.){{0,4}}(?:{'|'.join(ADVERT_HOSTS)})\.")
_LONGEST_CONTROL = max(map(len, CONTROL_LABELS)) + len("...")
_NAME_PARTS = re.compile(r"[^a-z0-9]+")
_SPACES = re.compile(r"\s+")
_CONTACT_LINK = re.compile(r"(?:tel|mailto):[^\s<>]{3,200}$", re.IGNORECASE)


def simplify(page: Page, keep: Sequence[bool] | None = None) -> Node:
    """`keep` has a flag for each of the page's lines. Without it, the whole page is kept."""
    return _Builder(page, keep).build()


def is_advert_address(url: str) -> bool:
    return _ADVERT_ADDRESS.match(url) is not None


class _Builder:
    def __init__(self, page: Page, keep: Sequence[bool] | None) -> None:
        self._page = page
        self._whole = keep is None
        self._keep = [*([True] * len(page.lines) if keep is None else keep), keep is None]
        self._open = [Node("div")]
        self._line = 0
        self._last_character = ""
        self._abuts_sibling = False
        self._preformatted = 0
        self._pictures: set[str] = set()
        self._targets = {unquote(link.href[1:]) for link in page.links if link.href[:1] == "#"}
        self._awaited_anchors: list[str] = []
        self._anchors: set[str] = set()
        self._inner_links: list[Node] = []

    def build(self) -> Node:
        walker = etree.iterwalk(self._page.root, events=("start", "end"))
        for event, element in walker:
            if event == "end":
                self._close(element)
                text = element.tail
                self._abuts_sibling = not text
            elif self._enter(element):
                text = element.text
                if text and text.islower() and is_icon_name(text, element):
                    text = " "
            else:
                walker.skip_subtree()
                continue
            if text:
                self._add_text(text)
        for link in self._inner_links:
            if link.attributes.get("href", "")[1:] not in self._anchors:
                link.tag, link.attributes = "span", {}
        body = tidied(self._open[0])
        return body if body and body.tag == "div" else Node("div", [body] if body else [])

    def _enter(self, element: Element) -> bool:
        """Opens a node for the element, and tells whether anything inside it is wanted."""
        tag = str(element.tag)
        if tag in BLOCK_TAGS:
            span = self._page.span(element)
            self._line, self._last_character = span.start, ""
            if True not in self._keep[span.start : span.stop] and not self._is_wanted(
                element, span
            ):
                if self._open[-1].children and isinstance(self._open[-1].children[-1], str):
                    self._break_line()
                return False
        elif tag in ("br", "img", "iframe", "frame"):
            self._add_leaf(element)
            return False
        elif tag in UNSEEN_TAGS or (tag == "head" and not self._page.span(element)):
            # With no <body> tag, the parser leaves a <nav> or a <main> in the head.
            return False
        if self._targets and (name := element.get("id") or element.get("name")) in self._targets:
            self._awaited_anchors.append(ANCHOR_PREFIX + str(name))
        self._open_node(element, tag)
        return True

    def _open_node(self, element: Element, tag: str) -> None:
        plain = _PLAIN_TAGS.get(tag, "span")
        if plain in _PARENTS and self._open[-1].tag not in _PARENTS[plain]:
            plain = "div"
        elif plain == "span" and not self._whole:  # Only filtering has a use for spans.
            return
        if len(self._open) < (DEEPEST_BLOCK if plain in BLOCKS or tag == "a" else DEEPEST_INLINE):
            self._open.append(Node(plain, [], {}, element))
            self._preformatted += tag == "pre"
        elif tag in BLOCK_TAGS:
            self._break_line()

    def _is_wanted(self, element: Element, span: range) -> bool:
        """Whether a block without kept text is needed: as a row's cell, or for its pictures."""
        if element.tag in CELLS or element.tag == "body":
            return True
        return (not span or element.tag == "figure") and self._is_amid_kept(element, span)

    def _is_amid_kept(self, element: Element, span: range) -> bool:
        """Whether a line is kept in the element, or next to it in the smallest box with text."""
        if self._whole:
            return True
        spans = map(self._page.span, element.iterancestors())
        box = next((outer for outer in spans if len(outer) > len(span)), span)
        return True in self._keep[max(span.start - 1, box.start) : min(span.stop + 1, box.stop)]

    def _close(self, element: Element) -> None:
        if element.tag in BLOCK_TAGS:
            self._line, self._last_character = self._page.span(element).stop, ""
        if self._open[-1].source is not element:
            return
        node = self._open.pop()
        self._preformatted -= node.tag == "pre"
        if node.tag == "a" and node.children:
            self._set_address(node, element.get("href", "").strip())
        for name in _NUMBERS.get(node.tag, ()):
            if (value := element.get(name, "")).isdecimal() and value != "1":
                node.attributes[name] = value[:4]
        if finished := tidied(node):
            self._open[-1].children.append(finished)

    def _set_address(self, link: Node, href: str) -> None:
        if href.startswith("#"):
            if link.children in (["¶"], ["#"], ["§"], ["\u200b"]):  # A heading's link to itself.
                link.children = []
            link.attributes["href"] = f"#{ANCHOR_PREFIX}{unquote(href[1:])}"
            self._inner_links.append(link)
        elif _CONTACT_LINK.match(number := href.replace(" ", "")):
            link.attributes["href"] = number
        elif href and (url := self._page.resolve(href)):
            link.attributes["href"] = url
        else:
            link.tag = "span"

    def _add_text(self, text: str) -> None:
        if not self._keep[self._line]:
            return
        children = self._open[-1].children
        if not self._preformatted:
            if text.isspace() or self._is_dead_control(text):
                if self._last_character not in ("", " "):
                    children.append(" ")
                    self._last_character = " "
                return
            if "  " in text or not text.isprintable():
                text = _SPACES.sub(" ", text)
            last = self._last_character
            if self._abuts_sibling and last not in ("", " ") and parts_words(last, text):
                text = " " + text
        self._abuts_sibling, self._last_character = False, text[-1]
        if self._awaited_anchors and self._open[-1].tag != "a":
            names = set(self._awaited_anchors) - self._anchors
            children += [Node("span", [], {"id": name}) for name in sorted(names)]
            self._anchors |= names
            self._awaited_anchors.clear()
        children.append(text)

    def _is_dead_control(self, text: str) -> bool:
        """Whether it labels something that only the page's scripts could do."""
        label, tag = text.strip(), self._open[-1].tag
        is_label = len(label) <= _LONGEST_CONTROL and label.lower().rstrip(".…") in CONTROL_LABELS
        return is_label and tag != "code" and tag not in HEADINGS

    def _break_line(self) -> None:
        """At most one empty line in a row."""
        children = self._open[-1].children
        if self._preformatted or sum(map(_is_break, children[-2:])) < 2:
            children.append(Node("br"))

    def _add_leaf(self, element: Element) -> None:
        if element.tag == "br":
            if self._keep[self._line] or self._keep[self._page.span(element).start]:
                self._break_line()
            self._line, self._last_character = self._page.span(element).start, ""
        elif self._is_amid_kept(element, range(self._line, self._line)):
            leaf = self._picture(element) if element.tag == "img" else self._frame_link(element)
            if leaf:
                self._open[-1].children.append(leaf)

    def _picture(self, element: Element) -> Node | None:
        image = from_tag(element) if len(self._pictures) < MOST_PICTURES else None
        if image is None or image.is_vector or not DECORATION_WORDS.isdisjoint(image.words):
            return self._picture_as_label(element)
        if _is_placeholder(image.file_name):
            return None
        if 0 < image.width < SMALLEST_PICTURE or 0 < image.height < SMALLEST_PICTURE:
            return self._picture_as_label(element)
        url = self._page.resolve(image.src)
        if not url or url in self._pictures or is_advert_address(url):
            return None
        self._pictures.add(url)
        return Node("img", [], {"src": url, "alt": image.alt[:200]})

    def _picture_as_label(self, element: Element) -> Node | None:
        """An icon may be all that marks a dish as vegan, or all that a link shows."""
        label = " ".join(element.get("alt", "").split())
        return Node("span", [f" {label[:80]} "]) if label and self._whole else None

    def _frame_link(self, element: Element) -> Node | None:
        """A frame that was not read in place becomes a link to its page."""
        address = element.get("src") or element.get("data-src")
        url = self._page.resolve(address) if address else None
        if not url or is_advert_address(url) or element.get("width") in ("0", "1"):
            return None
        label = " ".join(element.get("title", "").split()) or str(urlsplit(url).hostname)
        return Node("p", [Node("a", [label], {"href": url})], source=element)


def _is_placeholder(file_name: str) -> bool:
    """True of "grey.gif" and "missing-image-2x.png", but not of "grey-sofa.jpg"."""
    words = set(filter(str.isalpha, _NAME_PARTS.split(file_name.rpartition(".")[0])))
    words -= {"image", "img", "photo", "picture", "thumb", "thumbnail"}
    return words <= PLACEHOLDER_WORDS if words else file_name.startswith("1x1.")


def _is_break(child: Node | str) -> bool:
    return isinstance(child, Node) and child.tag == "br"

"""Builds the reader's simplified tree from a page's chosen lines and the pictures among them."""

import re
from collections.abc import Mapping, Sequence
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
"""This prefix keeps the page's ids apart from those of the reader's own template."""
MAX_PICTURES = 60
MIN_PICTURE_SIDE = 64
# Elements below these depths give up their tags, which keeps recursion over the tree safe.
MAX_INLINE_DEPTH, MAX_BLOCK_DEPTH = 60, 100

_PLAIN_TAGS = {
    **dict.fromkeys(BLOCK_TAGS, "div"),
    **{tag: tag for tag in BLOCKS - {"article", "section"}},
    "strong": "b", "em": "i", "cite": "i", "s": "del", "strike": "del", "kbd": "code",
    "tt": "code", "menu": "ul",
    **{tag: tag for tag in ("a", "b", "i", "code", "del", "sub", "sup")},
}  # fmt: skip
# Outside these, a browser would ignore the tag.
_REQUIRED_PARENTS = {
    **dict.fromkeys(CELLS, ("tr",)),
    **dict.fromkeys(("caption", "thead", "tbody", "tfoot"), ("table",)),
    "tr": ("table", "thead", "tbody", "tfoot"),
}
_NUMERIC_ATTRIBUTES = {"td": ("colspan", "rowspan"), "th": ("colspan", "rowspan"), "ol": ("start",)}
_ADVERT_ADDRESS = re.compile(rf"(?:https?:)?//(?:[\w-]+\.){{0,4}}(?:{'|'.join(ADVERT_HOSTS)})\.")
_MAX_CONTROL_CHARS = max(map(len, CONTROL_LABELS)) + len("...")
_NAME_PARTS = re.compile(r"[^a-z0-9]+")
_SPACES = re.compile(r"\s+")
_CONTACT_LINK = re.compile(r"(?:tel|mailto):[^\s<>]{3,200}$", re.IGNORECASE)


def simplify(
    page: Page, keep: Sequence[bool] | None = None, items: Mapping[int, Node] | None = None
) -> Node:
    """Returns the tree of the lines that `keep` marks or, without it, of the whole page.

    `items` gives some lines a ready node, which is shown once in place of all its lines.
    """
    return _Builder(page, keep, items or {}).build()


def is_advert_address(url: str) -> bool:
    return _ADVERT_ADDRESS.match(url) is not None


class _Builder:
    def __init__(self, page: Page, keep: Sequence[bool] | None, items: Mapping[int, Node]) -> None:
        self._page = page
        self._items = items
        self._shown_items: set[Node] = set()
        self._whole = keep is None
        if keep is None:
            keep = [True] * len(page.lines)
        self._keep = [*keep, self._whole]  # The extra flag is for whatever follows the last line.
        self._open = [Node("div")]
        self._line = 0
        self._last_character = ""
        self._touches_sibling = False
        self._preformatted = 0
        self._pictures: set[str] = set()
        self._targets = set()
        for link in page.links:
            if link.href.startswith("#"):
                self._targets.add(unquote(link.href[1:]))
        self._pending_anchors: list[str] = []
        self._anchors: set[str] = set()
        self._inner_links: list[Node] = []

    def build(self) -> Node:
        walker = etree.iterwalk(self._page.root, events=("start", "end"))
        for event, element in walker:
            if event == "end":
                self._close(element)
                text = element.tail
                self._touches_sibling = not text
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
        if body is None:
            return Node("div")
        if body.tag == "div":
            return body
        return Node("div", [body])

    def _enter(self, element: Element) -> bool:
        """Opens a node for the element, and tells whether anything inside it is wanted."""
        tag = str(element.tag)
        if tag in BLOCK_TAGS:
            span = self._page.span(element)
            self._line, self._last_character = span.start, ""
            has_kept_line = True in self._keep[span.start : span.stop]
            if not has_kept_line and not self._is_wanted(element, span):
                siblings = self._open[-1].children
                if siblings and isinstance(siblings[-1], str):
                    self._break_line()
                return False
        elif tag in ("br", "img", "iframe", "frame"):
            self._add_leaf(element)
            return False
        elif tag in UNSEEN_TAGS or (tag == "head" and not self._page.span(element)):
            # With no <body> tag, the parser leaves a <nav> or a <main> in the head.
            return False
        if self._targets:
            name = element.get("id") or element.get("name")
            if name in self._targets:
                self._pending_anchors.append(f"{ANCHOR_PREFIX}{name}")
        self._open_node(element, tag)
        return True

    def _open_node(self, element: Element, tag: str) -> None:
        plain = _PLAIN_TAGS.get(tag, "span")
        if plain in _REQUIRED_PARENTS and self._open[-1].tag not in _REQUIRED_PARENTS[plain]:
            plain = "div"
        elif plain == "span" and not self._whole:  # Only filtering has a use for spans.
            return
        max_depth = MAX_INLINE_DEPTH
        if plain in BLOCKS or tag == "a":
            max_depth = MAX_BLOCK_DEPTH
        if len(self._open) < max_depth:
            self._open.append(Node(plain, [], {}, element))
            self._preformatted += tag == "pre"
        elif tag in BLOCK_TAGS:
            self._break_line()

    def _is_wanted(self, element: Element, span: range) -> bool:
        """Tells whether a block without kept text is needed, as a table cell or for pictures."""
        if element.tag in CELLS or element.tag == "body":
            return True
        return (not span or element.tag == "figure") and self._is_near_kept_line(element, span)

    def _is_near_kept_line(self, element: Element, span: range) -> bool:
        """Tells whether a line is kept in the element, or beside it in the enclosing box."""
        if self._whole:
            return True
        box = span
        for ancestor in element.iterancestors():
            outer = self._page.span(ancestor)
            if len(outer) > len(span):
                box = outer
                break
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
        for name in _NUMERIC_ATTRIBUTES.get(node.tag, ()):
            value = element.get(name, "")
            if value.isdecimal() and value != "1":
                node.attributes[name] = value[:4]
        finished = tidied(node)
        if finished:
            self._open[-1].children.append(finished)

    def _set_address(self, link: Node, href: str) -> None:
        if href.startswith("#"):
            if link.children in (["¶"], ["#"], ["§"], ["\u200b"]):  # A heading links to itself.
                link.children = []
            link.attributes["href"] = f"#{ANCHOR_PREFIX}{unquote(href[1:])}"
            self._inner_links.append(link)
            return
        without_spaces = href.replace(" ", "")
        if _CONTACT_LINK.match(without_spaces):
            link.attributes["href"] = without_spaces
            return
        url = href and self._page.resolve(href)
        if url:
            link.attributes["href"] = url
        else:
            link.tag = "span"

    def _add_text(self, text: str) -> None:
        if not self._keep[self._line]:
            return
        if self._line in self._items:
            if not text.isspace():
                self._add_item(self._items[self._line])
            return
        children = self._open[-1].children
        if not self._preformatted:
            if text.isspace() or self._is_script_control(text):
                if self._last_character not in ("", " "):
                    children.append(" ")
                    self._last_character = " "
                return
            if "  " in text or not text.isprintable():
                text = _SPACES.sub(" ", text)
            last = self._last_character
            if self._touches_sibling and last not in ("", " ") and parts_words(last, text):
                text = " " + text
        self._touches_sibling, self._last_character = False, text[-1]
        if self._pending_anchors and self._open[-1].tag != "a":
            self._add_anchors(children)
        children.append(text)

    def _add_item(self, item: Node) -> None:
        if item in self._shown_items:
            return
        self._shown_items.add(item)
        self._add_anchors(next(item.paragraphs()).children)
        for outer in self._open:
            if outer.tag in HEADINGS:
                outer.tag = "div"
        self._open[-1].children.append(item)

    def _add_anchors(self, children: list[Node | str]) -> None:
        names = set(self._pending_anchors) - self._anchors
        for name in sorted(names):
            children.append(Node("span", [], {"id": name}))
        self._anchors |= names
        self._pending_anchors.clear()

    def _is_script_control(self, text: str) -> bool:
        """Tells whether the text labels a control that would need the page's scripts."""
        label, tag = text.strip(), self._open[-1].tag
        is_label = len(label) <= _MAX_CONTROL_CHARS and label.lower().rstrip(".…") in CONTROL_LABELS
        return is_label and tag != "code" and tag not in HEADINGS

    def _break_line(self) -> None:
        """Adds a line break, unless that would make two empty lines in a row."""
        children = self._open[-1].children
        if self._preformatted or sum(map(_is_break, children[-2:])) < 2:
            children.append(Node("br"))

    def _add_leaf(self, element: Element) -> None:
        if element.tag == "br":
            if self._keep[self._line] or self._keep[self._page.span(element).start]:
                self._break_line()
            self._line, self._last_character = self._page.span(element).start, ""
        elif self._is_near_kept_line(element, range(self._line, self._line)):
            leaf = self._picture(element) if element.tag == "img" else self._frame_link(element)
            if leaf:
                self._open[-1].children.append(leaf)

    def _picture(self, element: Element) -> Node | None:
        image = None
        if len(self._pictures) < MAX_PICTURES:
            image = from_tag(element)
        if image is None or image.is_vector or not DECORATION_WORDS.isdisjoint(image.words):
            return self._picture_as_label(element)
        if _is_placeholder(image.file_name):
            return None
        if 0 < image.width < MIN_PICTURE_SIDE or 0 < image.height < MIN_PICTURE_SIDE:
            return self._picture_as_label(element)
        url = self._page.resolve(image.src)
        if not url or url in self._pictures or is_advert_address(url):
            return None
        self._pictures.add(url)
        return Node("img", [], {"src": url, "alt": image.alt[:200]})

    def _picture_as_label(self, element: Element) -> Node | None:
        """Returns an icon's alt text, if the whole page is shown.

        An icon may be all that marks a dish as vegan, or all that a link shows.
        """
        label = " ".join(element.get("alt", "").split())
        if not label or not self._whole:
            return None
        return Node("span", [f" {label[:80]} "])

    def _frame_link(self, element: Element) -> Node | None:
        """Returns a link to the page of a frame that was not read in place."""
        address = element.get("src") or element.get("data-src")
        url = address and self._page.resolve(address)
        if not url or is_advert_address(url) or element.get("width") in ("0", "1"):
            return None
        label = " ".join(element.get("title", "").split()) or str(urlsplit(url).hostname)
        return Node("p", [Node("a", [label], {"href": url})], source=element)


def _is_placeholder(file_name: str) -> bool:
    """Tells whether it is a name like "grey.gif" or "missing-image-2x.png", not "grey-sofa.jpg"."""
    words = set(filter(str.isalpha, _NAME_PARTS.split(file_name.rpartition(".")[0])))
    words -= {"image", "img", "photo", "picture", "thumb", "thumbnail"}
    if not words:
        return file_name.startswith("1x1.")
    return words <= PLACEHOLDER_WORDS


def _is_break(child: Node | str) -> bool:
    return isinstance(child, Node) and child.tag == "br"

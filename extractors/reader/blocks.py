"""Splits an index page into blocks, each with its subtitle and its links.

The published method splits with VIPS, which needs a rendered page. This one goes by tags and inline
styles.
"""

import re
from dataclasses import dataclass, field

from extractors.reader.tree import HEADINGS, Node, inline_text, link_density

MAX_SUBTITLE_CHARS = 60
# An entry is one story or product: a picture, a linked title and a few lines about it.
MAX_ENTRY_PARAGRAPHS = 10
MAX_ENTRY_LINK_TARGETS = 4
MAX_ENTRY_HEADINGS = 2

_SEPARATE_BOX_TAGS = ("section", "aside", "td", "fieldset")
_SEPARATE_BOX_STYLE = re.compile(r"background|border|float")
_TITLE_CLASS = re.compile(r"title|head|caption", re.IGNORECASE)


@dataclass(slots=True)
class _Block:
    subtitle: Node | None = None
    items: list[Node] = field(default_factory=list)


def as_blocks(root: Node) -> Node:
    """Returns the same content as a flat series of sections."""
    blocks = [_Block()]
    _split(root, blocks)
    sections: list[Node | str] = []
    for block in blocks:
        if block.items and block.subtitle:
            subtitle = Node("h2", block.subtitle.children)
            sections.append(Node("section", [subtitle, *block.items]))
        elif block.items:
            sections.append(Node("section", list(block.items)))
        elif block.subtitle:
            sections.append(block.subtitle)
    return Node("div", sections)


def _split(container: Node, blocks: list[_Block]) -> None:
    """Adds the container's children to the last block, and starts a new one at each boundary."""
    children = container.nodes
    entries = {child for child in children if _is_entry(child)}
    for number, child in enumerate(children):
        if child.tag == "hr":
            _end_block(blocks)
        elif child.tag == "h1":
            blocks += [_Block(child), _Block()]
        elif _is_subtitle(child, is_first_in_box=number == 0 and len(children) > 1):
            blocks.append(_Block(child))
        elif child in entries and (len(entries) > 1 or container.tag != "div"):
            blocks[-1].items.append(_entry(child))
        elif child.is_container and (child.tag in ("div", "li") or _is_list_of_entries(child)):
            if _is_separate_box(child):
                _end_block(blocks)
                _split(child, blocks)
                _end_block(blocks)
            else:
                _split(child, blocks)
        else:
            if child.tag == "li":
                child = Node("p", child.children)
            blocks[-1].items.append(child)


def _entry(node: Node) -> Node:
    """Returns one entry, without its repeated paragraphs and repeated links.

    Sites repeat an entry's text for each screen size, and link every part of it to one page.
    """
    by_text: dict[str | Node, Node] = {}
    for paragraph in node.paragraphs():
        by_text[inline_text(paragraph).strip() or paragraph] = paragraph
    paragraphs = by_text.values()
    titles_first = sorted(
        paragraphs, key=lambda p: (p.tag not in HEADINGS, not inline_text(p).strip())
    )
    targets = set()
    for paragraph in titles_first:
        if paragraph.tag not in HEADINGS:
            paragraph.tag, paragraph.attributes = "p", {}
        for link in paragraph.find("a"):
            if link.attributes["href"] in targets:
                link.tag, link.attributes = "span", {}
            else:
                targets.add(link.attributes["href"])
    return Node("article", [*paragraphs])


def _end_block(blocks: list[_Block]) -> None:
    if blocks[-1].items:
        blocks.append(_Block())


def _is_subtitle(node: Node, is_first_in_box: bool) -> bool:
    if node.tag in HEADINGS:
        return is_first_in_box or link_density(node) < 0.5
    if node.tag != "p":
        return False
    text = inline_text(node).strip()
    if not 0 < len(text) <= MAX_SUBTITLE_CHARS or any(node.find("a")):
        return False
    for bold in node.find("b"):
        if inline_text(bold).strip() == text:
            return True
    if not is_first_in_box or node.source is None:
        return False
    return bool(_TITLE_CLASS.search(node.source.get("class", "")))


def _is_entry(node: Node) -> bool:
    if node.tag not in ("div", "li", "figure") or not node.is_container:
        return False
    paragraphs = list(node.paragraphs())
    tags = [paragraph.tag for paragraph in paragraphs]
    if len(tags) > MAX_ENTRY_PARAGRAPHS or tags.count("li") > 1:
        return False
    if any(node.find("table")) or any(node.find("article")):
        return False
    targets = {link.attributes["href"] for link in node.find("a")}
    headings = sum(tag in HEADINGS for tag in tags)
    if headings > MAX_ENTRY_HEADINGS or len(targets) > MAX_ENTRY_LINK_TARGETS:
        return False
    return any(targets) or any(node.find("img"))


def _is_list_of_entries(node: Node) -> bool:
    return node.tag in ("ul", "ol") and any(map(_is_entry, node.nodes))


def _is_separate_box(node: Node) -> bool:
    source = node.source
    return source is not None and (
        source.tag in _SEPARATE_BOX_TAGS
        or source.get("bgcolor") is not None
        or bool(_SEPARATE_BOX_STYLE.search(source.get("style", "")))
        or _is_subtitle(node.nodes[0], is_first_in_box=True)
    )

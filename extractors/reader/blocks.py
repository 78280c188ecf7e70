"""An index page as blocks, each with its subtitle and its links.

The paper cuts with VIPS, which needs a rendered page. This cuts by tags and inline styles.
"""

import re
from dataclasses import dataclass, field

from extractors.reader.tree import HEADINGS, Node, inline_text, link_share

LONGEST_SUBTITLE = 60
# An entry is one story or product: a picture, a linked title and a few lines about it.
MOST_ENTRY_PARAGRAPHS = 10
MOST_ENTRY_TARGETS = 4

_PARTING_TAGS = ("section", "aside", "td", "fieldset")
_PARTING_STYLE = re.compile(r"background|border|float")
_TITLE_CLASS = re.compile(r"title|head|caption", re.IGNORECASE)


@dataclass(slots=True)
class _Block:
    subtitle: Node | None = None
    items: list[Node] = field(default_factory=list)


def as_blocks(root: Node) -> Node:
    """The same content, as a row of sections."""
    blocks = [_Block()]
    _cut(root, blocks)
    sections: list[Node | str] = []
    for block in blocks:
        if block.items:
            subtitle = [Node("h2", block.subtitle.children)] if block.subtitle else []
            sections.append(Node("section", [*subtitle, *block.items]))
        elif block.subtitle:
            sections.append(block.subtitle)
    return Node("div", sections)


def _cut(container: Node, blocks: list[_Block]) -> None:
    children = container.nodes
    entries = {child for child in children if _is_entry(child)}
    for number, child in enumerate(children):
        if child.tag == "hr":
            _end_block(blocks)
        elif child.tag == "h1":
            blocks += [_Block(child), _Block()]
        elif _is_subtitle(child, opens_box=number == 0 and len(children) > 1):
            blocks.append(_Block(child))
        elif child in entries and (len(entries) > 1 or container.tag != "div"):
            blocks[-1].items.append(_entry(child))
        elif child.is_container and (child.tag in ("div", "li") or _lists_entries(child)):
            apart = _stands_apart(child)
            if apart:
                _end_block(blocks)
            _cut(child, blocks)
            if apart:
                _end_block(blocks)
        else:
            blocks[-1].items.append(Node("p", child.children) if child.tag == "li" else child)


def _entry(node: Node) -> Node:
    """Sites repeat an entry's text for each screen size, and link every part of it to one page."""
    paragraphs = {inline_text(p).strip() or p: p for p in node.paragraphs()}.values()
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


def _is_subtitle(node: Node, opens_box: bool) -> bool:
    if node.tag in HEADINGS:
        return opens_box or link_share(node) < 0.5
    text = inline_text(node).strip() if node.tag == "p" else ""
    if not 0 < len(text) <= LONGEST_SUBTITLE or any(node.find("a")):
        return False
    is_bold = any(inline_text(bold).strip() == text for bold in node.find("b"))
    classes = "" if node.source is None else node.source.get("class", "")
    return is_bold or (opens_box and bool(_TITLE_CLASS.search(classes)))


def _is_entry(node: Node) -> bool:
    if node.tag not in ("div", "li", "figure") or not node.is_container:
        return False
    paragraphs = list(node.paragraphs())
    if len(paragraphs) > MOST_ENTRY_PARAGRAPHS or sum(p.tag == "li" for p in paragraphs) > 1:
        return False
    if any(node.find("table")):
        return False
    targets = {link.attributes["href"] for link in node.find("a")}
    has_title = sum(paragraph.tag in HEADINGS for paragraph in paragraphs) <= 2
    return has_title and len(targets) <= MOST_ENTRY_TARGETS and any([*targets, *node.find("img")])


def _lists_entries(node: Node) -> bool:
    return node.tag in ("ul", "ol") and any(map(_is_entry, node.nodes))


def _stands_apart(node: Node) -> bool:
    source = node.source
    return source is not None and (
        source.tag in _PARTING_TAGS
        or source.get("bgcolor") is not None
        or bool(_PARTING_STYLE.search(source.get("style", "")))
        or _is_subtitle(node.nodes[0], opens_box=True)
    )

"""Puts a node in order once its children are known, so that any markup gives a regular tree."""

from itertools import groupby

from extractors.reader.tree import (
    BLOCKS,
    CELLS,
    HEADINGS,
    Node,
    inline_text,
    is_block,
)

# A cell with more than this is a column of the page, and its table is there for layout.
LARGEST_CELL_CHARACTERS = 600
LARGEST_CELL_PARAGRAPHS = 6
LONGEST_UNBROKEN_CELL = 12
"""A price or a time stays on one line."""

_BLANKS = " \t\r\n\u00a0\u200b\ufeff"
_ROW_GROUPS = frozenset({"thead", "tbody", "tfoot"})
_TABLE_PARTS = CELLS | _ROW_GROUPS | {"table", "caption", "tr"}


def tidied(node: Node) -> Node | None:
    """What stands for the node in its parent, or None if there is nothing to show."""
    if node.tag == "hr":
        return node
    if not any(map(is_block, node.children)):
        return _paragraph(node) if node.tag in BLOCKS else node if node.children else None
    if not all(map(is_block, node.children)):
        node.children = _as_blocks(node)
    if node.tag == "a":
        _link_best_paragraph(node)
    if node.tag not in BLOCKS or node.tag == "p":
        node.tag, node.attributes = "div", {}
    if node.tag == "table":
        if _holds_data(node):
            _tidy_rows(node)
        else:
            _dissolve_table(node)
    return _without_needless_levels(node) if node.children else None


def _without_needless_levels(node: Node) -> Node:
    blocks = node.nodes
    if node.tag == "pre" or node.tag in HEADINGS:
        node.children = _as_lines(node)
    elif len(blocks) == 1 and node.tag == "div":
        return blocks[0]
    elif len(blocks) == 1 and blocks[0].tag == "p" and node.tag not in ("table", "tr"):
        node.children = blocks[0].children
    return node


def _paragraph(node: Node) -> Node | None:
    children = node.children
    while children and _is_blank(children[-1]):
        children.pop()
    if not children:
        return node if node.tag in CELLS else None
    if node.tag != "pre" and _is_blank(children[0]):
        del children[: next(n for n, child in enumerate(children) if not _is_blank(child))]
    if node.tag in ("div", "table", "tr", "ul", "ol", "dl"):
        node.tag = "p"
    elif node.tag == "li" and any(node.find("img")) and not inline_text(node).strip(_BLANKS):
        node.attributes["class"] = "picture"  # A slide of a gallery needs no bullet.
    return node


def _is_blank(child: Node | str) -> bool:
    if isinstance(child, str):
        return not child.strip(_BLANKS)
    return (
        child.tag != "img" and "id" not in child.attributes and all(map(_is_blank, child.children))
    )


def _as_blocks(node: Node) -> list[Node | str]:
    """The children, with the loose text between blocks made into paragraphs."""
    blocks: list[Node | str] = []
    for are_blocks, run in groupby(node.children, is_block):
        if are_blocks:
            blocks += run
        elif paragraph := _paragraph(Node("p", list(run), source=node.source)):
            blocks.append(paragraph)
    return blocks


def _as_lines(node: Node) -> list[Node | str]:
    lines: list[Node | str] = []
    for paragraph in node.paragraphs():
        lines += [Node("br"), *paragraph.children]
    return lines[1:]


def _link_best_paragraph(link: Node) -> None:
    """A link around a whole card moves to the card's heading, or else to its longest text."""
    best = max(
        link.paragraphs(), key=lambda p: (p.tag in HEADINGS, len(inline_text(p))), default=None
    )
    if best and not any(best.find("a")):
        best.children = [Node("a", best.children, link.attributes)]


def _holds_data(table: Node) -> bool:
    rows = list(table.find("tr"))
    if any(table.find("table")) or not any(len(row.children) > 1 for row in rows):
        return False
    if any(cell.tag not in CELLS for row in rows for cell in row.nodes):
        return False
    return any(table.find("th")) or not any(_is_column(cell) for cell in table.find("td"))


def _tidy_rows(table: Node) -> None:
    cells = list(table.find("td"))
    for cell in cells:
        if " " in (text := inline_text(cell).strip()) and len(text) <= LONGEST_UNBROKEN_CELL:
            cell.attributes["class"] = "short"
    if not any("rowspan" in cell.attributes for cell in cells):
        for group in (table, *table.nodes):
            group.children = [r for r in group.children if not _is_empty_row(r)]


def _is_empty_row(child: Node | str) -> bool:
    return isinstance(child, Node) and child.tag == "tr" and _is_blank(child)


def _is_column(cell: Node) -> bool:
    paragraphs = list(cell.paragraphs())
    return (
        len(paragraphs) + len(list(cell.find("br"))) // 2 > LARGEST_CELL_PARAGRAPHS
        or len(inline_text(cell)) > LARGEST_CELL_CHARACTERS
        or any(paragraph.tag in ("h1", "h2") for paragraph in paragraphs)
    )


def _dissolve_table(part: Node) -> None:
    for child in part.nodes:
        if child.tag in _TABLE_PARTS and child.tag != "table":
            _dissolve_table(child)
    if part.is_container:
        part.children = [child for child in part.nodes if child.children or child.tag == "hr"]
    part.tag, part.attributes = "div" if part.is_container else "p", {}

"""Normalises a node once its children are known, so that any markup gives a regular tree."""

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
MAX_CELL_CHARS = 600
MAX_CELL_PARAGRAPHS = 6
MAX_UNWRAPPED_CELL_CHARS = 12
"""A price or a time stays on one line."""

_BLANKS = " \t\r\n\u00a0\u200b\ufeff"
_ROW_GROUPS = frozenset({"thead", "tbody", "tfoot"})
_PARTS = CELLS | _ROW_GROUPS | {"caption", "tr", "li", "dt", "dd"}


def tidied(node: Node) -> Node | None:
    """Returns the node to put into the parent, or None if there is nothing to show."""
    if node.tag == "hr":
        return node
    if not any(map(is_block, node.children)):
        return _tidied_text(node)
    if not all(map(is_block, node.children)):
        node.children = _as_blocks(node)
    if node.tag == "a":
        _link_best_paragraph(node)
    if node.tag not in BLOCKS or node.tag == "p":
        node.tag, node.attributes = "div", {}
    if node.tag in ("table", "ul", "dl", "div"):
        _tidy_around_items(node)
    if node.tag == "table":
        if _holds_data(node):
            _tidy_rows(node)
        else:
            _flatten_table(node)
    if not node.children:
        return None
    return _without_needless_levels(node)


def _tidy_around_items(node: Node) -> None:
    """Takes a list or a table of items apart, and gives a lone item the pictures beside it."""
    if node.tag != "div" and any(node.find("article")):
        _flatten_table(node)
    others = [child for child in node.nodes if child.tag != "article"]
    if len(others) != len(node.children) - 1 or not all(map(_is_picture, others)):
        return
    item = next(node.find("article"))
    item.children += others
    node.children = [item]


def _is_picture(node: Node) -> bool:
    return any(node.find("img")) and not inline_text(node).strip(_BLANKS)


def _tidied_text(node: Node) -> Node | None:
    """Tidies a node that holds no blocks."""
    if node.tag in BLOCKS:
        return _paragraph(node)
    if node.children:
        return node
    return None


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
    """Trims blank children from both ends. An empty paragraph gives None, unless it is a cell."""
    children = node.children
    while children and _is_blank(children[-1]):
        children.pop()
    if not children and node.tag in CELLS:
        return node
    if not children:
        return None
    if node.tag != "pre":
        first = 0
        while _is_blank(children[first]):
            first += 1
        del children[:first]
    if node.tag in ("div", "table", "tr", "ul", "ol", "dl"):
        node.tag = "p"
    elif node.tag == "li" and _is_picture(node):
        node.attributes["class"] = "picture"  # A slide of a gallery needs no bullet.
    return node


def _is_blank(child: Node | str) -> bool:
    if isinstance(child, str):
        return not child.strip(_BLANKS)
    return (
        child.tag != "img" and "id" not in child.attributes and all(map(_is_blank, child.children))
    )


def _as_blocks(node: Node) -> list[Node | str]:
    """Returns the children, with the loose text between blocks made into paragraphs."""
    blocks: list[Node | str] = []
    for are_blocks, run in groupby(node.children, is_block):
        if are_blocks:
            blocks += run
            continue
        paragraph = _paragraph(Node("p", list(run), source=node.source))
        if paragraph:
            blocks.append(paragraph)
    return blocks


def _as_lines(node: Node) -> list[Node | str]:
    lines: list[Node | str] = []
    for paragraph in node.paragraphs():
        lines += [Node("br"), *paragraph.children]
    return lines[1:]


def _link_best_paragraph(link: Node) -> None:
    """Moves a link around a whole card to the card's heading, or else to its longest text."""
    best = max(
        link.paragraphs(), key=lambda p: (p.tag in HEADINGS, len(inline_text(p))), default=None
    )
    if best and not any(best.find("a")):
        best.children = [Node("a", best.children, link.attributes)]


def _holds_data(table: Node) -> bool:
    """Tells whether the table holds data, as opposed to laying out the page."""
    if any(table.find("table")):
        return False
    columns = 0
    for row in table.find("tr"):
        columns = max(columns, len(row.children))
        for cell in row.nodes:
            if cell.tag not in CELLS:
                return False
    if columns < 2:
        return False
    return any(table.find("th")) or not any(_is_column(cell) for cell in table.find("td"))


def _tidy_rows(table: Node) -> None:
    cells = list(table.find("td"))
    for cell in cells:
        text = inline_text(cell).strip()
        if " " in text and len(text) <= MAX_UNWRAPPED_CELL_CHARS:
            cell.attributes["class"] = "short"
    if not any("rowspan" in cell.attributes for cell in cells):
        for group in (table, *table.nodes):
            group.children = [row for row in group.children if not _is_empty_row(row)]


def _is_empty_row(child: Node | str) -> bool:
    return isinstance(child, Node) and child.tag == "tr" and _is_blank(child)


def _is_column(cell: Node) -> bool:
    """Tells whether the cell holds so much that it must be a column of the page's layout."""
    paragraphs = list(cell.paragraphs())
    line_breaks = len(list(cell.find("br")))
    if len(paragraphs) + line_breaks // 2 > MAX_CELL_PARAGRAPHS:
        return True
    if len(inline_text(cell)) > MAX_CELL_CHARS:
        return True
    return any(paragraph.tag in ("h1", "h2") for paragraph in paragraphs)


def _flatten_table(part: Node) -> None:
    """Turns a layout table, a list or a part of one into plain blocks."""
    for child in part.nodes:
        if child.tag in _PARTS:
            _flatten_table(child)
    if part.is_container:
        part.children = [child for child in part.nodes if child.children or child.tag == "hr"]
    part.tag = "div" if part.is_container else "p"
    part.attributes = {}

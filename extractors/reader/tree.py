"""Defines the simplified tree that the reader filters and shows. It holds structure and text."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from extractors.html.lines import Element

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
CELLS = frozenset({"td", "th"})
BLOCKS = HEADINGS | frozenset(
    """article blockquote caption dd div dl dt figcaption figure hr li ol p pre section table tbody
    td tfoot th thead tr ul""".split()
)
INLINES = frozenset("a b br code del i img mark span sub sup".split())


@dataclass(slots=True, eq=False)
class Node:
    """A block holds either blocks alone or, as a paragraph, text and inline nodes alone.

    URLs in `attributes` are absolute, except for links within the page.
    """

    tag: str
    children: list["Node | str"] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    source: Element | None = None

    @property
    def nodes(self) -> list["Node"]:
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def is_container(self) -> bool:
        return bool(self.children) and is_block(self.children[0])

    def with_children(self, children: list["Node | str"]) -> "Node":
        """Returns a copy of the node with other children."""
        return Node(self.tag, children, self.attributes, self.source)

    def find(self, tag: str) -> Iterator["Node"]:
        for child in self.children:
            if isinstance(child, Node):
                if child.tag == tag:
                    yield child
                yield from child.find(tag)

    def paragraphs(self) -> Iterator["Node"]:
        if self.is_container:
            for child in self.nodes:
                yield from child.paragraphs()
        elif self.children:
            yield self


def is_block(child: Node | str) -> bool:
    return isinstance(child, Node) and child.tag in BLOCKS


def text_of(node: Node) -> str:
    """Returns plain text, with a line for each paragraph or table row."""
    if node.is_container:
        separator = "\t" if node.tag == "tr" else "\n"
        return separator.join(filter(None, map(text_of, node.nodes)))
    text = inline_text(node)
    if not text.strip():
        return ""
    if node.tag == "pre":
        return text.strip("\n")
    lines = []
    for line in text.split("\n"):
        words = line.split()
        if words:
            lines.append(" ".join(words))
    return "\n".join(lines)


def inline_text(node: Node) -> str:
    if node.tag == "br":
        return "\n"
    parts = []
    for child in node.children:
        if isinstance(child, str):
            parts.append(child)
        else:
            parts.append(inline_text(child))
    return "".join(parts)


def link_density(node: Node) -> float:
    """Returns the node's link density: the share of its text that is inside links."""
    linked = sum(len(inline_text(link).strip()) for link in node.find("a"))
    return linked / (len(inline_text(node).strip()) or 1)

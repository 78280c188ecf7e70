"""Filters a page down to the parts that contain some words (Silva and others)."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import groupby

from extractors.reader.filter_terms import alternatives, pattern_for
from extractors.reader.tree import BLOCKS, CELLS, Node, inline_text
from gazetteer.folding import fold

MAX_TOLERANCE = 20
# Words further apart than this are about different things.
MAX_PARAGRAPHS_IN_MATCH = 3
# A paragraph with more breaks than this is a list, written without list tags.
MAX_BREAKS_IN_PARAGRAPH = 2

_WORD = re.compile(r"[^\W\d_]{2}")
_VISIBLE = re.compile(r"\S")
_FIGURE_SPACE = "\u2007"
# These mean nothing outside their list or table.
_ITEM_TAGS = CELLS | {"li", "dt", "dd", "caption", "figcaption"}
_REQUIRED_PARENTS = {"tr": "table", "thead": "table", "tbody": "table", "tfoot": "table"}


@dataclass(frozen=True, slots=True)
class Filter:
    words: str
    """All words must occur together. Quotes make a phrase, and commas separate alternatives."""
    tolerance: int = 0
    invert: bool = False
    keep_tree: bool = True
    keep_structure: bool = False
    highlight: bool = True

    @property
    def terms(self) -> list[str]:
        """Returns the filter's words and phrases, folded."""
        folded = []
        for group in alternatives(self.words):
            for term in group:
                folded.append(fold(term))
        return folded


@dataclass(frozen=True, slots=True)
class Slice:
    body: Node
    whole: Node
    matches: list[Node]
    """These are the matching nodes of `whole`."""
    absent: list[str]
    """The page does not have these words and phrases at all. They are given as typed."""
    are_apart: bool
    """It is true if the words never occur together, so that each was matched separately."""


def apply_filter(root: Node, wanted: Filter, seen_links: Container[str] = ()) -> Slice:
    """Returns the filtered page. A link whose text is in `seen_links` is not a match by itself."""
    root = _with_lines_as_nodes(root)
    index = _Index(root)
    matches: list[Node] = []
    absent: list[str] = []
    are_apart = False
    for terms in alternatives(wanted.words):
        patterns = {}
        missing = []
        for term in terms:
            patterns[term] = pattern_for([fold(term)])
            if not index.has(patterns[term]):
                missing.append(term)
        if missing:
            absent += missing
            continue
        together = index.matches(list(patterns.values()))
        matches += together
        if not together:
            are_apart = True
            for pattern in patterns.values():
                matches += index.matches([pattern])
    matches = [node for node in dict.fromkeys(matches) if index.link_text(node) not in seen_links]
    tolerance = min(wanted.tolerance, MAX_TOLERANCE)
    chosen = {index.ancestor(node, tolerance) for node in matches}
    pruner = _Pruner(chosen, index.ancestors(chosen), wanted)
    if wanted.keep_tree or wanted.keep_structure or wanted.invert:
        body = pruner.pruned(root) or Node("div")
    else:
        body = Node("div", [_as_standalone_block(node) for node in pruner.outermost(root)])
    if wanted.highlight and not wanted.invert:
        body = highlighted(body, wanted.terms)
    return Slice(body, root, matches, list(dict.fromkeys(absent)), are_apart)


def words_in_text(words: str, text: str) -> str:
    """Returns the filter without the words that the text lacks, or all of it if none are left."""
    folded = fold(text)
    groups = []
    for terms in alternatives(words):
        found = []
        for term in terms:
            if pattern_for([fold(term)]).search(folded):
                found.append(f'"{term}"' if " " in term else term)
        if found:
            groups.append(" ".join(found))
    return ", ".join(groups) or words


def highlighted(node: Node, terms: list[str]) -> Node:
    """Returns a copy of the node in which the folded terms are marked."""
    if not terms:
        return node
    return _marked(node, pattern_for(terms))


def _marked(node: Node, pattern: re.Pattern[str]) -> Node:
    children: list[Node | str] = []
    for child in node.children:
        if isinstance(child, str):
            children += _marks(child, pattern)
        else:
            children.append(_marked(child, pattern))
    return node.with_children(children)


def _marks(text: str, pattern: re.Pattern[str]) -> Iterator[Node | str]:
    done = 0
    hits = list(pattern.finditer(fold(text)))
    if hits:
        # Folding changes lengths: "ß" becomes "ss".
        origins = []
        for position, letter in enumerate(text):
            origins += [position] * len(fold(letter))
        for hit in hits:
            start, stop = max(done, origins[hit.start()]), origins[hit.end() - 1] + 1
            yield from (text[done:start], Node("mark", [text[start:stop]]))
            done = stop
    yield text[done:]


def _with_lines_as_nodes(node: Node) -> Node:
    """Returns the tree with each paragraph of many line breaks split into a paragraph a line."""
    if node.is_container:
        return node.with_children([_with_lines_as_nodes(child) for child in node.nodes])
    inner = node
    while len(inner.children) == 1 and isinstance(inner.children[0], Node):
        inner = inner.children[0]
    runs = groupby(inner.children, lambda child: isinstance(child, Node) and child.tag == "br")
    lines = []
    for is_break, run in runs:
        if not is_break:
            lines.append(Node("p", list(run), source=node.source))
    if len(lines) <= MAX_BREAKS_IN_PARAGRAPH + 1 or node.tag == "pre" or inner.tag == "a":
        return node
    tag = "div" if node.tag == "p" else node.tag
    return Node(tag, [*lines], node.attributes, node.source)


class _Index:
    """Holds each node's parent, folded text (alt texts included) and number of paragraphs."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._parents: dict[Node, Node] = {}
        self._texts: dict[Node, str] = {}
        self._sizes: dict[Node, int] = {}
        self._visit(root)

    def _visit(self, node: Node) -> str:
        parts, size = [], 0
        for child in node.children:
            if isinstance(child, str):
                parts.append(fold(child))
            else:
                self._parents[child] = node
                parts.append(self._visit(child))
                size += self._sizes[child]
        text = "".join(parts)
        if node.tag == "img":
            text = f" {fold(node.attributes['alt'])} "
        if node.tag in BLOCKS or node.tag == "br":
            text = f"{text.strip()} "
        if node.tag in BLOCKS:
            size = max(size, 1)
        self._texts[node], self._sizes[node] = text, size
        return text

    def has(self, term: re.Pattern[str]) -> bool:
        return term.search(self._texts[self._root]) is not None

    def matches(self, terms: list[re.Pattern[str]]) -> list[Node]:
        """Returns the innermost nodes that have all the terms."""
        found = []
        for node in self._innermost(self._root, terms):
            if len(terms) == 1 or self._sizes[node] <= MAX_PARAGRAPHS_IN_MATCH:
                found.append(self._with_its_sentence(node))
        return found

    def _innermost(self, node: Node, terms: list[re.Pattern[str]]) -> list[Node]:
        if not all(term.search(self._texts[node]) for term in terms):
            return []
        found = []
        for child in node.nodes:
            found += self._innermost(child, terms)
        return found or [node]

    def _with_its_sentence(self, node: Node) -> Node:
        """Widens a match in a bold word or a link to the running text around it."""
        match = node
        while node.tag not in BLOCKS and node in self._parents:
            node = self._parents[node]
            for child in node.children:
                if isinstance(child, str) and _WORD.search(child):
                    match = node
                    break
        return match

    def link_text(self, node: Node) -> str | None:
        """Returns the text of the link that holds the node or is the node, if there is one."""
        while node.tag != "a" and node.tag not in BLOCKS:
            node = self._parents[node]
        return inline_text(node).strip() if node.tag == "a" else None

    def ancestor(self, node: Node, steps: int) -> Node:
        """Returns the ancestor `steps` levels up. A wrapper that adds no text is not counted."""
        while node in self._parents:
            parent = self._parents[node]
            if self._texts[parent].strip() != self._texts[node].strip():
                if steps == 0:
                    break
                steps -= 1
            node = parent
        return node

    def ancestors(self, nodes: set[Node]) -> set[Node]:
        found: set[Node] = set()
        for node in nodes:
            parent = self._parents.get(node)
            while parent and parent not in found:
                found.add(parent)
                parent = self._parents.get(parent)
        return found


@dataclass(frozen=True, slots=True)
class _Pruner:
    chosen: set[Node]
    ancestors: set[Node]
    wanted: Filter

    def pruned(self, node: Node) -> Node | None:
        """Returns what the filter keeps of the node, or None if it keeps nothing."""
        is_chosen = node in self.chosen
        if is_chosen or node not in self.ancestors:
            if is_chosen == self.wanted.invert:
                return self._gap(node)
            return node
        children: list[Node | str] = []
        for child in node.children:
            if isinstance(child, str):
                children.append(self._unmatched_text(child))
                continue
            kept = self.pruned(child)
            if kept:
                children.append(kept)
            elif child.tag not in BLOCKS:
                children.append(" ")
        rest = node.with_children(children)
        if self.wanted.keep_structure or inline_text(rest).strip() or any(rest.find("img")):
            return rest
        return None

    def _unmatched_text(self, text: str) -> str:
        if self.wanted.invert:
            return text
        if self.wanted.keep_structure:
            return _blank(text)
        return " "

    def _gap(self, node: Node) -> Node | None:
        """Returns what takes the place of a removed node, if anything does."""
        if self.wanted.keep_structure:
            return _blanked(node)
        # An empty cell keeps the cells after it under their headings.
        if node.tag in CELLS and self.wanted.invert:
            return node.with_children([])
        return None

    def outermost(self, node: Node) -> Iterator[Node]:
        if node in self.chosen:
            yield node
        elif node in self.ancestors:
            for child in node.nodes:
                yield from self.outermost(child)


def _blank(text: str) -> str:
    return _VISIBLE.sub(_FIGURE_SPACE, text)


def _blanked(node: Node) -> Node:
    """Returns a copy of the node that takes the same room but shows nothing."""
    if node.tag == "img":
        return Node("span", [], {"class": "gap"})
    children: list[Node | str] = []
    for child in node.children:
        if isinstance(child, str):
            children.append(_blank(child))
        else:
            children.append(_blanked(child))
    if node.tag == "a":
        return Node("span", children)
    return node.with_children(children)


def _as_standalone_block(node: Node) -> Node:
    """Returns the node as a block that is valid outside its list, table or paragraph."""
    if node.tag in _REQUIRED_PARENTS:
        return Node(_REQUIRED_PARENTS[node.tag], [node])
    if node.tag in _ITEM_TAGS:
        return Node("div" if node.is_container else "p", node.children)
    if node.tag in BLOCKS:
        return node
    return Node("p", [node])

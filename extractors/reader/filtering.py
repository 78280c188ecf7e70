"""Web filtering (Silva and others): the slice of a page that is about some words."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import groupby

from extractors.reader.filter_terms import alternatives, pattern_for
from extractors.reader.tree import BLOCKS, CELLS, Node, inline_text
from gazetteer.folding import fold

MAX_TOLERANCE = 20
# Words further apart than this are about different things.
MOST_PARAGRAPHS_IN_A_MATCH = 3
# A paragraph with more breaks than this is a list, written without list tags.
MOST_BREAKS_IN_A_PARAGRAPH = 2

_WORD = re.compile(r"[^\W\d_]{2}")
_VISIBLE = re.compile(r"\S")
_FIGURE_SPACE = "\u2007"
# These mean nothing outside their list or table.
_DEPENDENT = CELLS | {"li", "dt", "dd", "caption", "figcaption"}
_HOLDERS = {"tr": "table", "thead": "table", "tbody": "table", "tfoot": "table"}


@dataclass(frozen=True, slots=True)
class Filter:
    words: str
    """All are wanted together. Quotes make a phrase, and commas part alternatives."""
    tolerance: int = 0
    invert: bool = False
    keep_tree: bool = True
    keep_structure: bool = False
    highlight: bool = True

    @property
    def terms(self) -> list[str]:
        """Its words and phrases, folded."""
        return [fold(term) for terms in alternatives(self.words) for term in terms]


@dataclass(frozen=True, slots=True)
class Slice:
    body: Node
    whole: Node
    matches: list[Node]
    """The matching nodes of `whole`."""
    absent: list[str]
    """The words and phrases, as typed, that the page does not have at all."""
    are_apart: bool
    """Whether words that were wanted together never meet, so that each matched by itself."""


def apply_filter(root: Node, wanted: Filter, seen_links: Container[str] = ()) -> Slice:
    """Links whose text is in `seen_links` don't match on their own."""
    root = _with_lines_as_nodes(root)
    index = _Index(root)
    matches: list[Node] = []
    absent: list[str] = []
    are_apart = False
    for terms in alternatives(wanted.words):
        patterns = {term: pattern_for([fold(term)]) for term in terms}
        if missing := [term for term in patterns if not index.has(patterns[term])]:
            absent += missing
        elif together := index.matches(list(patterns.values())):
            matches += together
        else:
            matches += [node for pattern in patterns.values() for node in index.matches([pattern])]
            are_apart = True
    matches = [node for node in dict.fromkeys(matches) if index.link_text(node) not in seen_links]
    chosen = {index.grown(node, min(wanted.tolerance, MAX_TOLERANCE)) for node in matches}
    pruner = _Pruner(chosen, index.ancestors(chosen), wanted)
    if wanted.keep_tree or wanted.keep_structure or wanted.invert:
        body = pruner.pruned(root) or Node("div")
    else:
        body = Node("div", [_standing_alone(node) for node in pruner.outermost(root)])
    if wanted.highlight and not wanted.invert:
        body = highlighted(body, wanted.terms)
    return Slice(body, root, matches, list(dict.fromkeys(absent)), are_apart)


def highlighted(node: Node, terms: list[str]) -> Node:
    """A copy in which the folded terms are marked."""
    return _marked(node, pattern_for(terms)) if terms else node


def _marked(node: Node, pattern: re.Pattern[str]) -> Node:
    children: list[Node | str] = []
    for child in node.children:
        children += _marks(child, pattern) if isinstance(child, str) else [_marked(child, pattern)]
    return node.holding(children)


def _marks(text: str, pattern: re.Pattern[str]) -> Iterator[Node | str]:
    done = 0
    if hits := list(pattern.finditer(fold(text))):
        # Folding changes lengths: "ß" becomes "ss".
        origins = [place for place, letter in enumerate(text) for _ in fold(letter)]
        for hit in hits:
            start, stop = max(done, origins[hit.start()]), origins[hit.end() - 1] + 1
            yield from (text[done:start], Node("mark", [text[start:stop]]))
            done = stop
    yield text[done:]


def _with_lines_as_nodes(node: Node) -> Node:
    if node.is_container:
        return node.holding([_with_lines_as_nodes(child) for child in node.nodes])
    inner = node
    while len(inner.children) == 1 and isinstance(inner.children[0], Node):
        inner = inner.children[0]
    runs = groupby(inner.children, lambda child: isinstance(child, Node) and child.tag == "br")
    lines = [Node("p", list(run), source=node.source) for is_break, run in runs if not is_break]
    if len(lines) <= MOST_BREAKS_IN_A_PARAGRAPH + 1 or node.tag == "pre" or inner.tag == "a":
        return node
    return Node("div" if node.tag == "p" else node.tag, [*lines], node.attributes, node.source)


class _Index:
    """Each node's parent, folded text (alt texts included) and number of paragraphs."""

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
        text = f" {fold(node.attributes['alt'])} " if node.tag == "img" else "".join(parts)
        if node.tag in BLOCKS or node.tag == "br":
            text, size = f"{text.strip()} ", size or node.tag != "br"
        self._texts[node], self._sizes[node] = text, size
        return text

    def has(self, term: re.Pattern[str]) -> bool:
        return term.search(self._texts[self._root]) is not None

    def matches(self, terms: list[re.Pattern[str]]) -> list[Node]:
        """The innermost nodes with all the terms."""
        return [
            self._with_its_sentence(node)
            for node in self._innermost(self._root, terms)
            if len(terms) == 1 or self._sizes[node] <= MOST_PARAGRAPHS_IN_A_MATCH
        ]

    def _innermost(self, node: Node, terms: list[re.Pattern[str]]) -> list[Node]:
        if not all(term.search(self._texts[node]) for term in terms):
            return []
        return [match for child in node.nodes for match in self._innermost(child, terms)] or [node]

    def _with_its_sentence(self, node: Node) -> Node:
        """A bold word or a link in running text stands for that text."""
        match = node
        while node.tag not in BLOCKS and node in self._parents:
            node = self._parents[node]
            if any(isinstance(child, str) and _WORD.search(child) for child in node.children):
                match = node
        return match

    def link_text(self, node: Node) -> str | None:
        """The text of the link that the node is, or is part of."""
        while node.tag != "a" and node.tag not in BLOCKS:
            node = self._parents[node]
        return inline_text(node).strip() if node.tag == "a" else None

    def grown(self, node: Node, steps: int) -> Node:
        """The ancestor so many steps up. A wrapper that adds nothing is not a step."""
        while parent := self._parents.get(node):
            if self._texts[parent].strip() != self._texts[node].strip():
                if steps == 0:
                    break
                steps -= 1
            node = parent
        return node

    def ancestors(self, nodes: set[Node]) -> set[Node]:
        found: set[Node] = set()
        for node in nodes:
            while (parent := self._parents.get(node)) and parent not in found:
                found.add(node := parent)
        return found


@dataclass(frozen=True, slots=True)
class _Pruner:
    chosen: set[Node]
    ancestors: set[Node]
    wanted: Filter

    def pruned(self, node: Node) -> Node | None:
        if node in self.chosen or node not in self.ancestors:
            return node if (node in self.chosen) != self.wanted.invert else self._gap(node)
        children: list[Node | str] = []
        for child in node.children:
            if isinstance(child, Node):
                kept = self.pruned(child)
                children += [kept] if kept else [] if child.tag in BLOCKS else [" "]
            elif self.wanted.invert:
                children.append(child)
            else:
                children.append(_blank(child) if self.wanted.keep_structure else " ")
        rest = node.holding(children)
        is_empty = not (inline_text(rest).strip() or any(rest.find("img")))
        return None if is_empty and not self.wanted.keep_structure else rest

    def _gap(self, node: Node) -> Node | None:
        if self.wanted.keep_structure:
            return _blanked(node)
        # An empty cell keeps the cells after it under their headings.
        return node.holding([]) if node.tag in CELLS and self.wanted.invert else None

    def outermost(self, node: Node) -> Iterator[Node]:
        if node in self.chosen:
            yield node
        elif node in self.ancestors:
            for child in node.nodes:
                yield from self.outermost(child)


def _blank(text: str) -> str:
    return _VISIBLE.sub(_FIGURE_SPACE, text)


def _blanked(node: Node) -> Node:
    """The node's shape, with nothing to see in it."""
    if node.tag == "img":
        return Node("span", [], {"class": "gap"})
    children = [_blank(c) if isinstance(c, str) else _blanked(c) for c in node.children]
    return Node("span", children) if node.tag == "a" else node.holding(children)


def _standing_alone(node: Node) -> Node:
    if node.tag in _HOLDERS:
        return Node(_HOLDERS[node.tag], [node])
    if node.tag in _DEPENDENT:
        return Node("div" if node.is_container else "p", node.children)
    return node if node.tag in BLOCKS else Node("p", [node])

"""The boxes that a page's lines stand in, and what the markup calls them."""

import re
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from extractors.lines import Element
from extractors.page import Page
from extractors.reader.vocabulary import ROLE_TAGS, ROLE_WORDS, Role

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]

_ROLE_OF_TAG = {tag: role for role, tags in ROLE_TAGS.items() for tag in tags.split()}
_ROLE_OF_WORD = {word: role for role, words in ROLE_WORDS.items() for word in words.split()}
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Classes that describe a state, a style or a post's topics say nothing of the element's job.
_INCIDENTAL_CLASS = re.compile(r"(?:has|no|with|is|tag|category|text|overflow)-|.*[:\[]")
_UNDISPLAYED = re.compile(r"display:\s*none|visibility:\s*hidden")
# A "sidebar" or "header" around most of the text is the page's layout, not one of its parts.
LARGEST_PART = 0.6


class Layout:
    """A box is a run of lines that some element holds exactly. Box 0 is the whole page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        lines = page.lines
        self.lengths = np.array([len(line.text) for line in lines], np.float32)
        self.link_lengths = np.array([line.link_length for line in lines], np.float32)
        self.elements = [page.root]
        """Each box's outermost element."""
        self._boxes = [(0, len(lines), 0, 0)]
        self._box_of = {page.root: 0}
        self._named: list[tuple[range, frozenset[Role]]] = []
        self.box_of_line = np.array([self._enter(line.element) for line in lines], np.intp)
        self.starts, self.stops, self.parents, self.depths = np.array(self._boxes, np.intp).T

    def _enter(self, element: Element) -> int:
        unseen = []
        while element not in self._box_of:
            unseen.append(element)
            parent = element.getparent()
            element = self.page.root if parent is None else parent
        box = self._box_of[element]
        for inner in reversed(unseen):
            span = self.page.span(inner)
            start, stop, _, depth = self._boxes[box]
            if span.start != start or span.stop != stop:
                self._boxes.append((span.start, span.stop, box, depth + 1))
                self.elements.append(inner)
                box = len(self._boxes) - 1
            self._box_of[inner] = box
            if roles := roles_of(inner):
                self._named.append((span, roles))
        return box

    def totals(self, values: Floats | Mask) -> Floats:
        """The sum of the lines' values in each box."""
        running = np.concatenate(([0], np.cumsum(values, dtype=np.float64)))
        sums: Floats = (running[self.stops] - running[self.starts]).astype(np.float32)
        return sums

    @cached_property
    def roles(self) -> Floats:
        """By role and line: 0 outside the role, and nearer to 1 the smaller the element with it."""
        found = np.zeros((len(Role), len(self.lengths)), np.float32)
        before = [0.0, *np.cumsum(self.lengths).tolist()]
        for span, roles in self._named:
            smallness = 1 - 0.9 * (before[span.stop] - before[span.start]) / before[-1]
            for role in roles:
                found[role, span.start : span.stop] = smallness
        return found

    def within(self, *roles: Role) -> Mask:
        """The lines in a part of the page that has one of the roles."""
        inside: Mask = self.roles[list(roles)].max(axis=0) > 1 - 0.9 * LARGEST_PART
        return inside

    @cached_property
    def linked(self) -> Mask:
        """The lines that are little else than links."""
        return self.link_lengths >= 0.7 * self.lengths


def roles_of(element: Element) -> frozenset[Role]:
    names = ""
    for name, value in element.items():
        if name in ("class", "id", "role", "itemprop"):
            names += " " + value
        elif (
            name == "hidden"
            or (name == "aria-hidden" and value == "true")
            or (name == "style" and _UNDISPLAYED.search(value))
        ):
            names += " hidden"
    return _roles_named(element.tag, names[:300])


@lru_cache(maxsize=4096)
def _roles_named(tag: str, names: str) -> frozenset[Role]:
    if tag == "body":
        return frozenset()
    roles = {role for name in names.split() for role in _roles_in(name)}
    return frozenset(roles | {_ROLE_OF_TAG[tag]} if tag in _ROLE_OF_TAG else roles)


@lru_cache(maxsize=8192)
def _roles_in(name: str) -> tuple[Role, ...]:
    words = () if _INCIDENTAL_CLASS.match(name) else map(str.lower, _NAME_WORD.findall(name))
    return tuple(_ROLE_OF_WORD[word] for word in words if word in _ROLE_OF_WORD)

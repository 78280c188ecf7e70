"""The boxes that a page's lines stand in, and what the markup calls them."""

import re
from functools import cached_property, lru_cache, reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from extractors.html.lines import Element
from extractors.page import Page
from extractors.reader.vocabulary import ROLE_TAGS, ROLE_WORDS, Part

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]

TAG_GROUPS = ("", "p", "h1", "h2", "h3", "h4 h5 h6", "li", "td th", "dt dd", "div")
LONGEST_NAMES = 200

_GROUP_OF_TAG = {tag: group for group, tags in enumerate(TAG_GROUPS) for tag in tags.split()}
_BIT_OF_TAG = {tag: 1 << role for role, tags in ROLE_TAGS.items() for tag in tags.split()}
_BIT_OF_WORD = {word: 1 << role for role, words in ROLE_WORDS.items() for word in words.split()}
# A hash is one piece: the "ad" in "element-4ad21c7" is no word.
_NAME_WORD = re.compile(r"(?<![^-_])(?=[a-f]*\d)[a-f\d]{6,}|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NAMING_ATTRIBUTES = frozenset({"id", "role", "itemprop"})
_HIDING_ATTRIBUTES = frozenset({"hidden", "aria-hidden", "style"})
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
        self._spans, self._parents, self._depths = [range(len(lines))], [0], [0]
        self._role_bits = [0]
        self._known: dict[Element | None, tuple[int, str, int]] = {page.root: (0, "", 0)}
        """Each element's box, tag, and a number for its tag and names together."""
        known = [self._known.get(line.element) or self._enter(line.element) for line in lines]
        self.box_of_line = np.array([box for box, _, _ in known], np.intp)
        self.tags = np.array([_GROUP_OF_TAG.get(tag, 0) for _, tag, _ in known], np.intp)
        """Each line's place in TAG_GROUPS."""
        self._looks = np.array([look for _, _, look in known], np.int64)
        self.starts = np.array([span.start for span in self._spans], np.intp)
        self.stops = np.array([span.stop for span in self._spans], np.intp)
        self.parents, self.depths = np.array([self._parents, self._depths], np.intp)

    def _enter(self, element: Element) -> tuple[int, str, int]:
        known, unseen = self._known, []
        outer: Element | None = element
        while outer is not None and outer not in known:
            unseen.append(outer)
            outer = outer.getparent()
        box = known[outer][0]
        for inner in reversed(unseen):
            span = self.page.span(inner)
            if span != self._spans[box]:
                self._spans.append(span)
                self._parents.append(box)
                self._depths.append(self._depths[box] + 1)
                self._role_bits.append(0)
                self.elements.append(inner)
                box = len(self._spans) - 1
            tag = str(inner.tag)
            classes, others = _names_of(inner)
            bits, look = _read_names(tag, classes)
            self._role_bits[box] |= bits | _bits_of(tag, others) if others else bits
            known[inner] = (box, tag, look)
        return known[element]

    def totals(self, values: Floats | Mask) -> Floats:
        """The sum of the lines' values in each box."""
        running = running_total(values)
        return (running[self.stops] - running[self.starts]).astype(np.float32)

    @cached_property
    def roles(self) -> Floats:
        """By role and line: 0 outside the role, and nearer to 1 the smaller the box with it."""
        sizes = self.totals(self.lengths)
        is_named = np.array(self._role_bits)[:, np.newaxis] >> np.arange(len(Part)) & 1
        found = (is_named * (1 - 0.9 * sizes / sizes[0])[:, np.newaxis]).astype(np.float32)
        # Each round doubles the number of ancestors that a box has inherited from.
        ancestors = self.parents
        for _ in range(int(self.depths.max()).bit_length()):
            found, ancestors = np.maximum(found, found[ancestors]), ancestors[ancestors]
        return np.ascontiguousarray(found[self.box_of_line].T)

    def within(self, *roles: Part) -> Mask:
        """The lines in a part of the page that has one of the roles."""
        return np.asarray(self._parts & sum(1 << role for role in roles) != 0)

    @cached_property
    def _parts(self) -> NDArray[np.int64]:
        is_part = self.roles > 1 - 0.9 * LARGEST_PART
        return np.asarray((1 << np.arange(len(Part))) @ is_part)

    @cached_property
    def headings(self) -> Mask:
        return (self.tags >= TAG_GROUPS.index("h1")) & (self.tags <= TAG_GROUPS.index("h4 h5 h6"))

    @cached_property
    def shapes(self) -> Integers:
        """A number for each line, shared by the lines of one tag and class at one depth."""
        return np.unique(self._looks + self.depths[self.box_of_line], return_inverse=True)[1]

    @cached_property
    def linked(self) -> Mask:
        """The lines that are little else than links."""
        return self.link_lengths >= 0.7 * self.lengths


def running_total(values: Floats | Mask) -> NDArray[np.float64]:
    """Item n is the sum of the first n values."""
    running = np.zeros(len(values) + 1)
    np.add.accumulate(values, dtype=np.float64, out=running[1:])
    return running


def has_role(element: Element, *roles: Part) -> bool:
    bits, _ = _read_names(str(element.tag), " ".join(_names_of(element)))
    return any(bits >> role & 1 for role in roles)


def _names_of(element: Element) -> tuple[str, str]:
    """Its classes; and its id and whatever else names it."""
    classes = others = ""
    for name, value in element.items():
        if name == "class":
            classes = value[:LONGEST_NAMES]
        elif name in _NAMING_ATTRIBUTES:
            others += " " + value[:LONGEST_NAMES]
        elif name in _HIDING_ATTRIBUTES and (
            name == "hidden" or value == "true" or _UNDISPLAYED.search(value)
        ):
            others += " hidden"
    return classes, others


@lru_cache(maxsize=4096)
def _read_names(tag: str, classes: str) -> tuple[int, int]:
    """A bit for each role, and a number for the tag and classes."""
    return _BIT_OF_TAG.get(tag, 0) | _bits_of(tag, classes), hash((tag, classes)) >> 1


def _bits_of(tag: str, names: str) -> int:
    return reduce(or_, map(_bits_in, names.split()), 0) if tag != "body" else 0


@lru_cache(maxsize=16384)
def _bits_in(name: str) -> int:
    bits = 0
    for word in () if _INCIDENTAL_CLASS.match(name) else _NAME_WORD.findall(name):
        bits |= _BIT_OF_WORD.get(word.lower(), 0)
    return bits

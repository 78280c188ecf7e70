"""Groups a page's lines into nested boxes, and reads each box's role from its markup."""

import re
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from extractors.html.lines import Element
from extractors.page import Page
from extractors.reader.vocabulary import ROLE_TAGS, ROLE_WORDS, Part

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]

TAG_GROUPS = ("", "p", "h1", "h2", "h3", "h4 h5 h6", "li", "td th", "dt dd", "div")
MAX_ATTRIBUTE_CHARS = 200


def _role_bits_by_name(names_by_role: dict[Part, str]) -> dict[str, int]:
    bits = {}
    for role, names in names_by_role.items():
        for name in names.split():
            bits[name] = 1 << role
    return bits


_GROUP_OF_TAG: dict[str, int] = {}
for _group, _tags in enumerate(TAG_GROUPS):
    _GROUP_OF_TAG.update(dict.fromkeys(_tags.split(), _group))
_BIT_OF_TAG = _role_bits_by_name(ROLE_TAGS)
_BIT_OF_WORD = _role_bits_by_name(ROLE_WORDS)
# A hash is one piece: the "ad" in "element-4ad21c7" is no word.
_NAME_WORD = re.compile(r"(?<![^-_])(?=[a-f]*\d)[a-f\d]{6,}|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NAMING_ATTRIBUTES = frozenset({"id", "role", "itemprop"})
_HIDING_ATTRIBUTES = frozenset({"hidden", "aria-hidden", "style"})
# Classes that describe a state, a style or a post's topics say nothing of the element's job.
_INCIDENTAL_CLASS = re.compile(r"(?:has|no|with|is|tag|category|text|overflow)-|.*[:\[]")
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden")
# A "sidebar" or "header" around most of the text is the page's layout, not one of its parts.
MAX_PART_SHARE = 0.6


class Layout:
    """A box is a run of lines that some element holds exactly. Box 0 is the whole page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        lines = page.lines
        self.lengths = np.array([len(line.text) for line in lines], np.float32)
        self.link_lengths = np.array([line.link_length for line in lines], np.float32)
        self.elements = [page.root]
        """This holds each box's outermost element."""
        self._spans, self._parents, self._depths = [range(len(lines))], [0], [0]
        self._role_bits = [0]
        self._known: dict[Element | None, tuple[int, str, int]] = {page.root: (0, "", 0)}
        """This holds each element's box, its tag, and a hash of its tag and classes."""
        boxes, tag_groups, hashes = [], [], []
        for line in lines:
            box, tag, class_hash = self._known.get(line.element) or self._add_element(line.element)
            boxes.append(box)
            tag_groups.append(_GROUP_OF_TAG.get(tag, 0))
            hashes.append(class_hash)
        self.box_of_line = np.array(boxes, np.intp)
        self.tags = np.array(tag_groups, np.intp)
        """This holds each line's index in TAG_GROUPS."""
        self._class_hashes = np.array(hashes, np.int64)
        self.starts = np.array([span.start for span in self._spans], np.intp)
        self.stops = np.array([span.stop for span in self._spans], np.intp)
        self.parents, self.depths = np.array([self._parents, self._depths], np.intp)

    def _add_element(self, element: Element) -> tuple[int, str, int]:
        """Records the element and its unseen ancestors, and returns its box, tag and hash."""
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
            bits, class_hash = _read_names(tag, classes)
            if others:
                bits |= _bits_of(tag, others)
            self._role_bits[box] |= bits
            known[inner] = (box, tag, class_hash)
        return known[element]

    def totals(self, values: Floats | Mask) -> Floats:
        """Returns the sum of the lines' values in each box."""
        running = running_total(values)
        return (running[self.stops] - running[self.starts]).astype(np.float32)

    @cached_property
    def roles(self) -> Floats:
        """Returns how strongly each line has each role, indexed by role and then by line.

        The value is 0 outside a box with the role, and nearer to 1 the smaller that box is.
        """
        sizes = self.totals(self.lengths)
        is_named = np.array(self._role_bits)[:, np.newaxis] >> np.arange(len(Part)) & 1
        found = (is_named * (1 - 0.9 * sizes / sizes[0])[:, np.newaxis]).astype(np.float32)
        # Each round doubles the number of ancestors that a box has inherited from.
        ancestors = self.parents
        for _ in range(int(self.depths.max()).bit_length()):
            found, ancestors = np.maximum(found, found[ancestors]), ancestors[ancestors]
        return np.ascontiguousarray(found[self.box_of_line].T)

    def within(self, *roles: Part) -> Mask:
        """Marks the lines in a part of the page that has one of the roles."""
        wanted_bits = 0
        for role in roles:
            wanted_bits |= 1 << role
        return np.asarray((self._parts & wanted_bits) != 0)

    @cached_property
    def _parts(self) -> NDArray[np.int64]:
        is_part = self.roles > 1 - 0.9 * MAX_PART_SHARE
        return np.asarray((1 << np.arange(len(Part))) @ is_part)

    @cached_property
    def headings(self) -> Mask:
        return (self.tags >= TAG_GROUPS.index("h1")) & (self.tags <= TAG_GROUPS.index("h4 h5 h6"))

    @cached_property
    def shapes(self) -> Integers:
        """Returns a number for each line, shared by the lines of one tag and class at one depth."""
        return np.unique(self._class_hashes + self.depths[self.box_of_line], return_inverse=True)[1]

    @cached_property
    def linked(self) -> Mask:
        """Marks the lines that consist mostly of links."""
        return self.link_lengths >= 0.7 * self.lengths


def running_total(values: Floats | Mask) -> NDArray[np.float64]:
    """Returns an array whose item n is the sum of the first n values."""
    running = np.zeros(len(values) + 1)
    np.add.accumulate(values, dtype=np.float64, out=running[1:])
    return running


def has_role(element: Element, *roles: Part) -> bool:
    bits, _ = _read_names(str(element.tag), " ".join(_names_of(element)))
    return any(bits >> role & 1 for role in roles)


def _names_of(element: Element) -> tuple[str, str]:
    """Returns the element's classes, and its other names: id, role, itemprop and "hidden"."""
    classes = others = ""
    for name, value in element.items():
        if name == "class":
            classes = value[:MAX_ATTRIBUTE_CHARS]
        elif name in _NAMING_ATTRIBUTES:
            others += " " + value[:MAX_ATTRIBUTE_CHARS]
        elif name in _HIDING_ATTRIBUTES and (
            name == "hidden" or value == "true" or _HIDING_STYLE.search(value)
        ):
            others += " hidden"
    return classes, others


@lru_cache(maxsize=4096)
def _read_names(tag: str, classes: str) -> tuple[int, int]:
    """Returns a bit for each role that the tag and classes name, and a hash of them."""
    return _BIT_OF_TAG.get(tag, 0) | _bits_of(tag, classes), hash((tag, classes)) >> 1


def _bits_of(tag: str, names: str) -> int:
    if tag == "body":
        return 0
    bits = 0
    for name in names.split():
        bits |= _bits_in(name)
    return bits


@lru_cache(maxsize=16384)
def _bits_in(name: str) -> int:
    if _INCIDENTAL_CLASS.match(name):
        return 0
    bits = 0
    for word in _NAME_WORD.findall(name):
        bits |= _BIT_OF_WORD.get(word.lower(), 0)
    return bits

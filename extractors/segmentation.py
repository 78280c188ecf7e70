"""Topic segmentation after Chibane and Doan (SIGIR 2007).

The page is cut once for each kind of delimiter. The cut that is kept has the greatest
(mean coherence of its blocks) x (mean distance between neighbouring blocks).
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import chain, combinations, pairwise
from statistics import fmean

from lxml import etree

from extractors.html.lines import Element
from extractors.page import Page
from extractors.terms import is_stop_word, words

DELIMITERS = {
    "main headings": ("h1", "h2"),
    "headings": ("h1", "h2", "h3", "h4", "h5", "h6"),
    "rules": ("hr",),
    "paragraphs": ("p",),
    "tables": ("table", "tr"),
    "lists": ("ul", "ol", "dl"),
    "sections": ("section", "article", "aside", "nav", "header", "footer", "main"),
}
_OPENING_DELIMITERS = frozenset(DELIMITERS["headings"])
"""A heading begins a block; the other delimiters also end one."""
_COLOURS = etree.XPath("descendant::*/@bgcolor | descendant::*/@style[contains(., 'background')]")
_COLOUR = re.compile(r"background(?:-color)?\s{0,3}:\s{0,3}(?!url|none|transparent)")

MAX_SCORED_CHARS = 8_000
"""The best cut is chosen on this much text, and then applied to all of it."""
TERM_LENGTH = 6
"""Cutting words short joins their forms well enough here, at a fraction of a stemmer's cost."""
MAX_PAIRED_TERMS = 6
"""The number of pairs is quadratic, so coherence is measured on a block's heaviest terms."""
MAX_BLOCK_CHARS = 3000
MIN_BLOCK_CHARS = 120
"""Without a minimum, the score would favour fragments, whose few words occur nowhere else."""
MIN_COSINE = 0.05
"""Without this, neighbours that share no term would be infinitely far apart."""
K1, B = 1.2, 0.75  # BM25's usual values

Vector = dict[str, float]


def segment(page: Page) -> list[range]:
    """Returns blocks of lines, in order, that cover the page without overlapping."""
    lines = range(len(page.lines))
    if not lines:
        return []
    cuts = [[lines]]
    if _length(page, lines) >= 2 * MIN_BLOCK_CHARS:
        cuts = []
        for boundaries in _boundaries(page, lines):
            cuts.append(_blocks(page, lines, boundaries))
    distinct = list(dict.fromkeys(map(tuple, cuts)))
    if len(distinct) == 1:
        return cuts[0]
    return list(max(distinct, key=_Collection(page, lines).evaluate))


def _boundaries(page: Page, lines: range) -> Iterator[set[int]]:
    """Yields, for each kind of delimiter, the lines at which it would start a block."""
    container = _container(page, lines)
    for tags in DELIMITERS.values():
        yield _edges(page, container.iter(tags))
    coloured = []
    for attribute in _COLOURS(container):
        if attribute.attrname == "bgcolor" or _COLOUR.search(attribute):
            coloured.append(attribute.getparent())
    yield _edges(page, coloured)


def _container(page: Page, lines: range) -> Element:
    """Returns the innermost element that contains all the lines."""
    first = page.lines[lines.start].element
    for element in chain([first], first.iterancestors()):
        if page.span(element).stop >= lines.stop:
            return element
    return page.root


def _edges(page: Page, delimiters: Iterable[Element]) -> set[int]:
    edges: set[int] = set()
    for element in delimiters:
        span = page.span(element)
        edges.add(span.start)
        if element.tag not in _OPENING_DELIMITERS:
            edges.add(span.stop)
    return edges


def _blocks(page: Page, lines: range, boundaries: set[int]) -> list[range]:
    """Cuts the lines at the boundaries, within the limits on a block's length.

    A heading stays with the text below it.
    """
    starts, length = [lines.start], 0
    for line in page.lines[lines.start : lines.stop]:
        limit = MIN_BLOCK_CHARS if line.index in boundaries else MAX_BLOCK_CHARS
        if length >= limit:
            start = line.index
            if page.lines[start - 1].element.tag in _OPENING_DELIMITERS:
                start -= 1
            if start > starts[-1]:
                starts.append(start)
                length = 0
        length += len(line.text)
    return [range(start, stop) for start, stop in pairwise([*starts, lines.stop])]


def _length(page: Page, lines: range) -> int:
    last = page.lines[lines.stop - 1]
    return last.start + len(last.text) - page.lines[lines.start].start


class _Collection:
    """Scores cuts. The paper counts co-occurrence in documents; here each line is a document."""

    def __init__(self, page: Page, lines: range) -> None:
        self._terms: dict[int, list[str]] = {}
        self._documents: dict[str, int] = {}
        """Each term's value has a bit set for each line that contains the term."""
        chars_left = MAX_SCORED_CHARS
        for bit, line in enumerate(page.lines[lines.start : lines.stop]):
            line_words = words(line.text[:chars_left])
            found = [word[:TERM_LENGTH] for word in line_words if not is_stop_word(word)]
            self._terms[line.index] = found
            for term in found:
                self._documents[term] = self._documents.get(term, 0) | 1 << bit
            chars_left -= len(line.text)
            if chars_left <= 0:
                break
        count = len(self._terms)
        self._idf = {}
        for term, bits in self._documents.items():
            frequency = bits.bit_count()
            self._idf[term] = math.log(1 + (count - frequency + 0.5) / (frequency + 0.5))

    def evaluate(self, blocks: tuple[range, ...]) -> float:
        """Returns the blocks' mean coherence times the mean distance between neighbours."""
        counts = []
        for block in blocks:
            if block.start not in self._terms:
                continue
            terms: list[str] = []
            for index in block:
                terms += self._terms.get(index, ())
            if terms:
                counts.append(Counter(terms))
        if len(counts) < 2:
            return 0
        mean_length = fmean(block.total() for block in counts)
        vectors = [self._bm25(block, mean_length) for block in counts]
        distances = []
        for first, second in pairwise(vectors):
            similarity = max(_cosine(first, second), MIN_COSINE)
            distances.append(1 / similarity)
        return fmean(map(self._coherence, vectors)) * fmean(distances)

    def _bm25(self, counts: Counter[str], mean_length: float) -> Vector:
        damping = K1 * (1 - B + B * counts.total() / mean_length)
        vector = {}
        for term, count in counts.items():
            vector[term] = self._idf[term] * count / (count + damping)
        return vector

    def _coherence(self, vector: Vector) -> float:
        """Returns the mean Jaccard co-occurrence of the pairs of the block's heaviest terms."""
        heaviest = nlargest(MAX_PAIRED_TERMS, vector, key=vector.__getitem__)
        if len(heaviest) < 2:
            return 0
        overlaps = []
        for first, second in combinations(heaviest, 2):
            a, b = self._documents[first], self._documents[second]
            overlaps.append((a & b).bit_count() / (a | b).bit_count())
        return fmean(overlaps)


def _cosine(a: Vector, b: Vector) -> float:
    product = math.fsum(a[term] * b[term] for term in a.keys() & b.keys())
    return product / (math.hypot(*a.values()) * math.hypot(*b.values()))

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

MOST_CHARACTERS = 8_000
"""The cap: the choice is made on this much text, and then applied to all of it."""
TERM_LENGTH = 6
"""Cutting words short joins their forms well enough here, at a fraction of a stemmer's cost."""
PAIRED_TERMS = 6
"""Pairs are quadratic, so a block's coherence is that of its heaviest terms."""
SHORTEST_BLOCK, LONGEST_BLOCK = 120, 3000
"""In characters. The measure favours fragments, whose few words occur nowhere else."""
LEAST_COSINE = 0.05
"""Neighbours that share no term would be infinitely far apart."""
K1, B = 1.2, 0.75  # BM25's usual values

Vector = dict[str, float]


def segment(page: Page) -> list[range]:
    """Returns blocks of lines, in order, that cover the page without overlapping."""
    lines = range(len(page.lines))
    if not lines:
        return []
    cuts = [[lines]]
    if _length(page, lines) >= 2 * SHORTEST_BLOCK:
        cuts = [_blocks(page, lines, boundaries) for boundaries in _boundaries(page, lines)]
    distinct = list(dict.fromkeys(map(tuple, cuts)))
    if len(distinct) == 1:
        return cuts[0]
    return list(max(distinct, key=_Collection(page, lines).evaluate))


def _boundaries(page: Page, lines: range) -> Iterator[set[int]]:
    """For each kind of delimiter, the lines at which it would start a block."""
    holder = _holder(page, lines)
    for tags in DELIMITERS.values():
        yield _edges(page, holder.iter(tags))
    colours = (c for c in _COLOURS(holder) if c.attrname == "bgcolor" or _COLOUR.search(c))
    yield _edges(page, (colour.getparent() for colour in colours))


def _holder(page: Page, lines: range) -> Element:
    """The innermost element around all the lines."""
    first = page.lines[lines.start].element
    around = chain([first], first.iterancestors())
    return next((e for e in around if page.span(e).stop >= lines.stop), page.root)


def _edges(page: Page, delimiters: Iterable[Element]) -> set[int]:
    edges: set[int] = set()
    for element in delimiters:
        span = page.span(element)
        edges.add(span.start)
        if element.tag not in _OPENING_DELIMITERS:
            edges.add(span.stop)
    return edges


def _blocks(page: Page, lines: range, boundaries: set[int]) -> list[range]:
    """Cut at the boundaries, but leave no fragment, no endless block and no heading on its own."""
    starts, length = [lines.start], 0
    for line in page.lines[lines.start : lines.stop]:
        if length >= (SHORTEST_BLOCK if line.index in boundaries else LONGEST_BLOCK):
            follows_heading = page.lines[line.index - 1].element.tag in _OPENING_DELIMITERS
            if (start := line.index - follows_heading) > starts[-1]:
                starts.append(start)
                length = 0
        length += len(line.text)
    return [range(start, stop) for start, stop in pairwise([*starts, lines.stop])]


def _length(page: Page, lines: range) -> int:
    last = page.lines[lines.stop - 1]
    return last.start + len(last.text) - page.lines[lines.start].start


class _Collection:
    """The paper counts co-occurrence over a collection of documents. Ours are the page's lines."""

    def __init__(self, page: Page, lines: range) -> None:
        self._terms: dict[int, list[str]] = {}
        self._documents: dict[str, int] = {}
        """For each term, a bit for each line that has it."""
        room = MOST_CHARACTERS
        for bit, line in enumerate(page.lines[lines.start : lines.stop]):
            found = [w[:TERM_LENGTH] for w in words(line.text[:room]) if not is_stop_word(w)]
            self._terms[line.index] = found
            for term in found:
                self._documents[term] = self._documents.get(term, 0) | 1 << bit
            if (room := room - len(line.text)) <= 0:
                break
        count = len(self._terms)
        self._rarity = {
            term: math.log(1 + (count - bits.bit_count() + 0.5) / (bits.bit_count() + 0.5))
            for term, bits in self._documents.items()
        }

    def evaluate(self, blocks: tuple[range, ...]) -> float:
        counts = [
            Counter(chain.from_iterable(self._terms.get(index, ()) for index in block))
            for block in blocks
            if block.start in self._terms
        ]
        counts = [block for block in counts if block]
        if len(counts) < 2:
            return 0
        usual_length = fmean(block.total() for block in counts)
        vectors = [self._bm25(block, usual_length) for block in counts]
        distances = (1 / max(_cosine(a, b), LEAST_COSINE) for a, b in pairwise(vectors))
        return fmean(map(self._coherence, vectors)) * fmean(distances)

    def _bm25(self, counts: Counter[str], usual_length: float) -> Vector:
        damping = K1 * (1 - B + B * counts.total() / usual_length)
        return {term: self._rarity[term] * n / (n + damping) for term, n in counts.items()}

    def _coherence(self, vector: Vector) -> float:
        """The mean Jaccard co-occurrence of the block's term pairs."""
        heaviest = [self._documents[t] for t in nlargest(PAIRED_TERMS, vector, vector.__getitem__)]
        pairs = [(a & b).bit_count() / (a | b).bit_count() for a, b in combinations(heaviest, 2)]
        return fmean(pairs) if pairs else 0


def _cosine(a: Vector, b: Vector) -> float:
    product = math.fsum(a[term] * b[term] for term in a.keys() & b.keys())
    return product / (math.hypot(*a.values()) * math.hypot(*b.values()))

"""What a reader expects beyond the likeliest lines: whole tables, prices, headings, no adverts."""

import re

import numpy as np

from extractors.reader.features import last_marked
from extractors.reader.frames import FRAME_TAG
from extractors.reader.kind import Kind
from extractors.reader.layout import Floats, Layout, Mask
from extractors.reader.main_text import likeliest_lines
from extractors.reader.simplify import is_advert_address
from extractors.reader.vocabulary import ADVERT_LABELS, Role

SURE = 0.8
"""A line this likely stays, whatever a class name or a second page says."""
SMALL_PAGE_CHARACTERS = 2500
"""On a smaller page the learnt weights have little to go by, and a line too many costs little."""
LEAST_INDEX_CHANCE = 0.08
LARGEST_WHOLE_LINES = 300
LONGEST_ADVERT_LABEL = max(map(len, ADVERT_LABELS))
FEWEST_PRICES = 3
LONGEST_PRICE_LINE = 200

_FURNITURE = (
    Role.NAVIGATION, Role.BREADCRUMB, Role.FOOTER, Role.SIDEBAR, Role.SOCIAL, Role.OVERLAY,
    Role.PROMOTION, Role.FACET, Role.BUTTON,
)  # fmt: skip
_PRICE = re.compile(r"[$£€] ?\d|\d(?: ?(?:[€£$]|[:,]-|(?:kr|e|eur|EUR|CHF)\b)|[.,]\d[05]$)")
_WHOLE_TAGS = frozenset({"table", "tbody", "tr", "ul", "ol", "dl", "p", "pre"})


def choose_lines(layout: Layout, chances: Floats, kind: Kind, navigation: Mask) -> Mask:
    noise = (navigation | layout.within(Role.ADVERT, Role.CONSENT)) & (chances < SURE)
    menus = layout.within(Role.MENU, Role.HEADER) & layout.linked
    plain = ~(noise | menus | layout.within(*_FURNITURE))
    keep = likeliest_lines(layout, chances) & ~noise
    is_small = layout.lengths[plain].sum() < SMALL_PAGE_CHARACTERS
    if is_small:
        keep &= plain | (chances > 0.5)
        keep |= plain & ~layout.linked & ~layout.within(Role.HEADER, Role.HIDDEN, Role.RELATED)
    if kind is Kind.INDEX:
        keep |= plain & layout.linked & (is_small | (chances > LEAST_INDEX_CHANCE))
    else:
        keep |= _price_lists(layout, plain)
    keep |= _framed(layout) & plain & ~layout.linked
    keep |= _rest_of_wholes(layout, keep) & ~noise
    keep &= ~_advert_lines(layout, keep)
    headings = layout.headings & plain
    keep[:-1] |= headings[:-1] & keep[1:]
    return keep & ~_bare_headings(layout, keep)


def _advert_lines(layout: Layout, keep: Mask) -> Mask:
    found = np.zeros(len(layout.lengths), np.bool_)
    for number in np.flatnonzero(keep & (layout.lengths <= LONGEST_ADVERT_LABEL)).tolist():
        found[number] = layout.page.lines[number].text.lower() in ADVERT_LABELS
    suspects = set(np.flatnonzero(keep & layout.linked).tolist())
    for link in layout.page.links if suspects else ():
        if link.line in suspects and link.text:
            is_paid = "sponsored" in link.element.get("rel", "")
            found[link.line] |= is_paid or is_advert_address(link.href)
    return found


def _price_lists(layout: Layout, plain: Mask) -> Mask:
    """A menu's lines are as short as boilerplate. Unlike a shop's teasers, they are not links."""
    lines = layout.page.lines
    prices = plain & ~layout.linked & (layout.lengths < LONGEST_PRICE_LINE)
    for number in np.flatnonzero(prices).tolist():
        prices[number] = _PRICE.search(lines[number].text) is not None
    counts, sizes = layout.totals(prices), layout.stops - layout.starts
    is_list = (counts >= FEWEST_PRICES) & (counts * 6 >= sizes)
    is_list &= layout.totals(layout.linked) * 2 < counts
    return _lines_of(layout, is_list) & plain


def _rest_of_wholes(layout: Layout, keep: Mask) -> Mask:
    """Half a table, list or paragraph is worse than all of it."""
    lengths, sizes = layout.lengths, layout.stops - layout.starts
    is_whole = np.array([element.tag in _WHOLE_TAGS for element in layout.elements])
    is_whole &= layout.totals(keep * lengths) > layout.totals(lengths) / 2
    is_whole &= (sizes > 1) & (sizes <= LARGEST_WHOLE_LINES)
    for box in np.flatnonzero(is_whole):  # A table around tables or headings is a page's layout.
        inner = layout.elements[box].iterdescendants("table", "h1", "h2")
        is_whole[box] = layout.elements[box].tag[0] != "t" or next(inner, None) is None
    return _lines_of(layout, is_whole)


def _bare_headings(layout: Layout, keep: Mask) -> Mask:
    """Headings after the last kept text, such as "Related posts" without its posts."""
    headings = layout.headings
    text = keep & ~(headings & ~layout.linked)
    if not text.any():
        return text
    return headings & (np.arange(len(keep)) > last_marked(text)[-1])


def _framed(layout: Layout) -> Mask:
    found = np.zeros(len(layout.lengths), np.bool_)
    for element in layout.page.root.iter(FRAME_TAG):
        span = layout.page.span(element)
        found[span.start : span.stop] = True
    return found


def _lines_of(layout: Layout, boxes: Mask) -> Mask:
    size = len(layout.lengths) + 1
    opened = np.bincount(layout.starts[boxes], minlength=size)
    closed = np.bincount(layout.stops[boxes], minlength=size)
    return np.cumsum(opened - closed)[:-1] > 0

"""What a reader expects beyond the likeliest lines: whole tables, prices, headings, no adverts."""

from itertools import pairwise

import numpy as np

from extractors.details.dates import DAY_OR_TIME
from extractors.prices import PRICE
from extractors.reader.features import last_marked, window_totals
from extractors.reader.frames import FRAME_TAG
from extractors.reader.layout import Floats, Layout, Mask
from extractors.reader.main_text import likeliest_lines
from extractors.reader.page_type import PageType
from extractors.reader.simplify import is_advert_address
from extractors.reader.vocabulary import ADVERT_LABELS, Part
from gazetteer.folding import fold

SURE = 0.8
"""A line this likely stays, whatever a class name or a second page says."""
# The weights were learnt from large sites and few menus. On a small page, or a service's, a line
# too many costs its reader little, and a dish too few costs much: all plain text stays.
SMALL_PAGE_CHARACTERS, SMALL_SERVICE_PAGE_CHARACTERS = 2500, 6000
LEAST_INDEX_CHANCE = 0.12
LEAST_FILLING_CHANCE = 0.05
LONGEST_FILLED_GAP = 3
LARGEST_WHOLE_LINES = 300
FEWEST_PRICES, MOST_LINES_PER_PRICE = 3, 8
LONGEST_PRICE_LINE = 200
FEWEST_EVENTS, MOST_LINES_PER_EVENT = 3, 8
LONGEST_EVENT_LINE = 80
SHORTEST_REPEAT = 40
LEAST_UNFURNISHED = 0.2
"""The share of text outside sidebars and the like, below which those names must be wrong."""

_FRAME = (Part.NAVIGATION, Part.BREADCRUMB, Part.FOOTER, Part.SOCIAL, Part.OVERLAY)
_FURNITURE = (Part.SIDEBAR, Part.PROMOTION, Part.FACET, Part.BUTTON)
_NO_PROGRAMME = (Part.COMMENT, Part.REVIEW, Part.RELATED, Part.HIDDEN, Part.FORM)
_LONGEST_ADVERT_LABEL = max(map(len, ADVERT_LABELS))
_WHOLE_TAGS = frozenset({"table", "tbody", "tr", "ul", "ol", "dl", "p", "pre"})


def choose_lines(
    layout: Layout, chances: Floats, kind: PageType, navigation: Mask, is_service: bool
) -> Mask:
    """`navigation` marks the links that a second page repeats."""
    noise = (navigation | layout.within(Part.ADVERT, Part.CONSENT)) & (chances < SURE)
    menus = layout.within(Part.MENU, Part.HEADER) & layout.linked
    unframed = ~(noise | menus | layout.within(*_FRAME))
    plain = _without_furniture(layout, unframed)
    text = plain & ~layout.linked
    keep = likeliest_lines(layout, chances) & ~noise
    size = layout.lengths[plain].sum()
    if size < (SMALL_SERVICE_PAGE_CHARACTERS if is_service else SMALL_PAGE_CHARACTERS):
        keep &= plain | ((chances > 0.5) & ~(layout.within(Part.NAVIGATION) & layout.linked))
        keep |= text & ~layout.within(Part.HEADER, Part.RELATED, Part.FORM)
    if kind is PageType.INDEX:
        is_small = size < SMALL_PAGE_CHARACTERS
        keep |= plain & layout.linked & (is_small | (chances > LEAST_INDEX_CHANCE))
    keep |= _price_lists(layout, text) & plain
    if is_service:
        keep |= _programmes(layout, ~noise & ~layout.within(*_FRAME, *_NO_PROGRAMME))
    keep |= _framed(layout) & text
    keep |= _short_gaps(keep) & text & (chances > LEAST_FILLING_CHANCE)
    keep |= _rest_of_wholes(layout, keep) & ~noise
    keep[:-1] |= (layout.headings & plain)[:-1] & keep[1:]
    keep &= ~_adverts_and_shortcuts(layout, keep, chances)
    keep &= ~_repeats(layout, keep)
    return keep & ~_bare_headings(layout, keep)


def _without_furniture(layout: Layout, lines: Mask) -> Mask:
    """Page builders wrap a whole programme in a "sticky" or a "sidebar" box."""
    rest = lines & ~layout.within(*_FURNITURE)
    text = layout.lengths - layout.link_lengths
    return rest if text[rest].sum() >= LEAST_UNFURNISHED * text[lines].sum() else lines


def _programmes(layout: Layout, allowed: Mask) -> Mask:
    """A venue's events: lines that begin with a day or a time and look alike, with their titles."""
    lines = layout.page.lines
    dated = allowed & (layout.lengths <= LONGEST_EVENT_LINE)
    for number in np.flatnonzero(dated).tolist():
        dated[number] = DAY_OR_TIME.match(fold(lines[number].text)) is not None
    dated &= np.bincount(layout.shapes, dated)[layout.shapes] >= FEWEST_EVENTS
    is_event = (layout.totals(dated) > 0) & (layout.stops - layout.starts <= MOST_LINES_PER_EVENT)
    return allowed & (_lines_of(layout, is_event) | (window_totals(dated, -1, 0) > 0))


def _repeats(layout: Layout, keep: Mask) -> Mask:
    """A page may have a paragraph once for each size of screen. Cells and code repeat by right."""
    found = np.zeros(len(keep), np.bool_)
    kept = (layout.page.lines[number] for number in np.flatnonzero(keep).tolist())
    for earlier, line in pairwise(kept):
        if line.text == earlier.text and len(line.text) >= SHORTEST_REPEAT:
            found[line.index] = line.element.tag not in ("td", "th", "pre")
    return found


def _price_lists(layout: Layout, text: Mask) -> Mask:
    """A menu's lines are as short as boilerplate. Unlike a shop's teasers, they are not links."""
    lines = layout.page.lines
    prices = text & (layout.lengths < LONGEST_PRICE_LINE)
    for number in np.flatnonzero(prices).tolist():
        prices[number] = PRICE.search(lines[number].text) is not None
    counts, sizes = layout.totals(prices), layout.stops - layout.starts
    is_list = (counts >= FEWEST_PRICES) & (counts * MOST_LINES_PER_PRICE >= sizes)
    is_list &= layout.totals(layout.linked) * 2 < counts
    in_a_run = prices & (window_totals(prices, -2, 2) >= FEWEST_PRICES)
    return _lines_of(layout, is_list) | in_a_run


def _framed(layout: Layout) -> Mask:
    found = np.zeros(len(layout.lengths), np.bool_)
    for element in layout.page.root.iter(FRAME_TAG):
        span = layout.page.span(element)
        found[span.start : span.stop] = True
    return found


def _short_gaps(keep: Mask) -> Mask:
    before, after = last_marked(keep), len(keep) - 1 - last_marked(keep[::-1])[::-1]
    return np.asarray(keep[before] & keep[after] & (after - before <= LONGEST_FILLED_GAP + 1))


def _rest_of_wholes(layout: Layout, keep: Mask) -> Mask:
    """Half a table, list or paragraph is worse than all of it."""
    kept, length = layout.totals(keep * layout.lengths), layout.totals(layout.lengths)
    is_whole = (kept > length / 2) & (kept < length)
    is_whole &= layout.stops - layout.starts <= LARGEST_WHOLE_LINES
    for box in np.flatnonzero(is_whole):
        element = layout.elements[box]
        # A table around tables or headings is a page's layout.
        is_whole[box] = element.tag in _WHOLE_TAGS and not (
            element.tag in ("table", "tbody", "tr") and list(element.iterdescendants("table", "h1"))
        )
    return _lines_of(layout, is_whole)


def _adverts_and_shortcuts(layout: Layout, keep: Mask, chances: Floats) -> Mask:
    """Paid links and their labels, and links like "Skip to content"."""
    found = np.zeros(len(layout.lengths), np.bool_)
    for number in np.flatnonzero(keep & (layout.lengths <= _LONGEST_ADVERT_LABEL)).tolist():
        found[number] = layout.page.lines[number].text.lower() in ADVERT_LABELS
    suspects = set(np.flatnonzero(keep & layout.linked).tolist())
    for link in layout.page.links if suspects else ():
        if link.line in suspects and link.text:
            is_paid = "sponsored" in link.element.get("rel", "") or is_advert_address(link.href)
            is_shortcut = link.href.startswith("#") and not layout.headings[link.line]
            is_shortcut = is_shortcut and link.line < 2 and chances[link.line] < 0.5
            found[link.line] |= is_paid or is_shortcut
    return found


def _bare_headings(layout: Layout, keep: Mask) -> Mask:
    """Headings after the last kept text, such as "Related posts" without its posts."""
    text = keep & ~(layout.headings & ~layout.linked)
    if not text.any():
        return text
    return np.asarray(layout.headings & (np.arange(len(keep)) > last_marked(text)[-1]))


def _lines_of(layout: Layout, boxes: Mask) -> Mask:
    size = len(layout.lengths) + 1
    opened = np.bincount(layout.starts[boxes], minlength=size)
    closed = np.bincount(layout.stops[boxes], minlength=size)
    return np.cumsum(opened - closed)[:-1] > 0

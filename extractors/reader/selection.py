"""Chooses the lines to show: the main text, with whole tables, prices and headings but no ads."""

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
from extractors.reader.vocabulary import ADVERT_LABELS, OFF_SCREEN_CLASSES, Part
from gazetteer.folding import fold

MIN_CERTAIN_PROBABILITY = 0.8
"""A line this likely stays, whatever a class name or a second page says."""
# The weights were learnt from large sites and few menus. On a small page, or a service's, a line
# too many costs its reader little, and a dish too few costs much: all plain text stays.
MAX_SMALL_PAGE_CHARS, MAX_SMALL_SERVICE_PAGE_CHARS = 2500, 6000
MIN_INDEX_LINK_PROBABILITY = 0.12
MIN_GAP_PROBABILITY = 0.05
MAX_GAP_LINES = 3
MAX_COMPLETED_LINES = 300
MIN_PRICES, MAX_LINES_PER_PRICE = 3, 8
MAX_PRICE_LINE_CHARS = 200
MIN_EVENTS, MAX_LINES_PER_EVENT = 3, 8
MAX_EVENT_LINE_CHARS = 80
MIN_REPEAT_CHARS, MIN_FAR_REPEAT_CHARS = 40, 140
MAX_OFF_SCREEN_CHARS = 60
"""A longer line may be all that tells what a picture shows."""
MIN_SHARE_OUTSIDE_SIDEBARS = 0.2
"""If less of the text than this lies outside sidebars and the like, their names are misleading."""

_BOILERPLATE_ROLES = (Part.NAVIGATION, Part.BREADCRUMB, Part.FOOTER, Part.SOCIAL, Part.OVERLAY)
_SIDEBAR_ROLES = (Part.SIDEBAR, Part.PROMOTION, Part.FACET, Part.BUTTON)
_NON_EVENT_ROLES = (Part.COMMENT, Part.REVIEW, Part.RELATED, Part.HIDDEN, Part.FORM)
_MAX_ADVERT_LABEL_CHARS = max(map(len, ADVERT_LABELS))
_WHOLE_TAGS = frozenset({"table", "tbody", "tr", "ul", "ol", "dl", "p", "pre"})


def choose_lines(
    layout: Layout, probabilities: Floats, kind: PageType, navigation: Mask, is_service: bool
) -> Mask:
    """Marks the lines to show. `navigation` marks the links that a second page repeats."""
    noise = (navigation | layout.within(Part.ADVERT, Part.CONSENT)) & (
        probabilities < MIN_CERTAIN_PROBABILITY
    )
    menus = layout.within(Part.MENU, Part.HEADER) & layout.linked
    content = ~(noise | menus | layout.within(*_BOILERPLATE_ROLES))
    plain = _without_sidebars(layout, content)
    text = plain & ~layout.linked
    keep = likeliest_lines(layout, probabilities) & ~noise
    size = layout.lengths[plain].sum()
    if size < (MAX_SMALL_SERVICE_PAGE_CHARS if is_service else MAX_SMALL_PAGE_CHARS):
        keep &= plain | ((probabilities > 0.5) & ~(layout.within(Part.NAVIGATION) & layout.linked))
        keep |= text & ~layout.within(Part.HEADER, Part.RELATED, Part.FORM)
    if kind is PageType.INDEX:
        is_small = size < MAX_SMALL_PAGE_CHARS
        keep |= plain & layout.linked & (is_small | (probabilities > MIN_INDEX_LINK_PROBABILITY))
    listed = _price_lists(layout, text) & plain
    if is_service:
        listed |= _event_lists(
            layout, ~noise & ~layout.within(*_BOILERPLATE_ROLES, *_NON_EVENT_ROLES)
        )
    keep |= listed
    keep |= _lines_in_frames(layout) & text
    keep |= _short_gaps(keep) & text & (probabilities > MIN_GAP_PROBABILITY)
    keep |= _mostly_kept_blocks(layout, keep) & ~noise
    keep[:-1] |= (layout.headings & plain)[:-1] & keep[1:]
    keep &= ~_adverts_and_shortcuts(layout, keep, probabilities)
    keep &= ~_repeats(layout, keep, listed)
    keep &= ~_off_screen(layout, keep)
    return keep & ~_trailing_headings(layout, keep)


def _without_sidebars(layout: Layout, lines: Mask) -> Mask:
    """Drops sidebars, promotions and buttons, unless they hold nearly all of the text.

    Page builders may wrap a whole programme in a "sticky" or a "sidebar" box.
    """
    rest = lines & ~layout.within(*_SIDEBAR_ROLES)
    text = layout.lengths - layout.link_lengths
    if text[rest].sum() >= MIN_SHARE_OUTSIDE_SIDEBARS * text[lines].sum():
        return rest
    return lines


def _event_lists(layout: Layout, allowed: Mask) -> Mask:
    """Marks a venue's events: similar lines that begin with a day or a time, and their titles."""
    lines = layout.page.lines
    dated = allowed & (layout.lengths <= MAX_EVENT_LINE_CHARS)
    for number in np.flatnonzero(dated).tolist():
        dated[number] = DAY_OR_TIME.match(fold(lines[number].text)) is not None
    dated &= np.bincount(layout.shapes, dated)[layout.shapes] >= MIN_EVENTS
    is_event = (layout.totals(dated) > 0) & (layout.stops - layout.starts <= MAX_LINES_PER_EVENT)
    return allowed & (_lines_of(layout, is_event) | (window_totals(dated, -1, 0) > 0))


def _repeats(layout: Layout, keep: Mask, listed: Mask) -> Mask:
    """Marks the lines that repeat the line before, and the paragraphs that repeat any earlier one.

    A page may have a text once for each size of screen. Cells, code, dishes and events may repeat.
    """
    found = np.zeros(len(keep), np.bool_)
    kept = (layout.page.lines[number] for number in np.flatnonzero(keep).tolist())
    paragraphs = set()
    for earlier, line in pairwise(kept):
        if len(earlier.text) >= MIN_FAR_REPEAT_CHARS:
            paragraphs.add(earlier.text)
        is_next = line.text == earlier.text and len(line.text) >= MIN_REPEAT_CHARS
        if is_next or (line.text in paragraphs and not listed[line.index]):
            found[line.index] = line.element.tag not in ("td", "th", "pre")
    return found


def _off_screen(layout: Layout, keep: Mask) -> Mask:
    """Marks the notes that a style sheet keeps out of sight, such as "Opens in a new window"."""
    found = np.zeros(len(keep), np.bool_)
    is_note = ~layout.headings & (layout.lengths <= MAX_OFF_SCREEN_CHARS)
    for number in np.flatnonzero(keep & is_note).tolist():
        line = layout.page.lines[number]
        element = line.element
        if line.text_nodes == 1 and len(element) == 1 and not (element.text or "").strip():
            element = element[0]
        is_hidden = not OFF_SCREEN_CLASSES.isdisjoint(element.get("class", "").split())
        found[number] = is_hidden and not PRICE.search(line.text)
    return found


def _price_lists(layout: Layout, text: Mask) -> Mask:
    """Marks price lists, whose lines are as short as boilerplate.

    Unlike a shop's teasers, the lines of a price list are not links.
    """
    lines = layout.page.lines
    prices = text & (layout.lengths < MAX_PRICE_LINE_CHARS)
    for number in np.flatnonzero(prices).tolist():
        prices[number] = PRICE.search(lines[number].text) is not None
    counts, sizes = layout.totals(prices), layout.stops - layout.starts
    is_list = (counts >= MIN_PRICES) & (counts * MAX_LINES_PER_PRICE >= sizes)
    is_list &= layout.totals(layout.linked) * 2 < counts
    in_a_run = prices & (window_totals(prices, -2, 2) >= MIN_PRICES)
    return _lines_of(layout, is_list) | in_a_run


def _lines_in_frames(layout: Layout) -> Mask:
    found = np.zeros(len(layout.lengths), np.bool_)
    for element in layout.page.root.iter(FRAME_TAG):
        span = layout.page.span(element)
        found[span.start : span.stop] = True
    return found


def _short_gaps(keep: Mask) -> Mask:
    """Marks the kept lines and the short runs of lines between them."""
    before, after = last_marked(keep), len(keep) - 1 - last_marked(keep[::-1])[::-1]
    return np.asarray(keep[before] & keep[after] & (after - before <= MAX_GAP_LINES + 1))


def _mostly_kept_blocks(layout: Layout, keep: Mask) -> Mask:
    """Marks all of each table, list or paragraph of which more than half is kept."""
    kept, length = layout.totals(keep * layout.lengths), layout.totals(layout.lengths)
    is_whole = (kept > length / 2) & (kept < length)
    is_whole &= layout.stops - layout.starts <= MAX_COMPLETED_LINES
    for box in np.flatnonzero(is_whole):
        element = layout.elements[box]
        # A table around tables or headings is a page's layout.
        is_table = element.tag in ("table", "tbody", "tr")
        is_layout = is_table and list(element.iterdescendants("table", "h1"))
        is_whole[box] = element.tag in _WHOLE_TAGS and not is_layout
    return _lines_of(layout, is_whole)


def _adverts_and_shortcuts(layout: Layout, keep: Mask, probabilities: Floats) -> Mask:
    """Marks paid links, their labels, and links like "Skip to content"."""
    found = np.zeros(len(layout.lengths), np.bool_)
    for number in np.flatnonzero(keep & (layout.lengths <= _MAX_ADVERT_LABEL_CHARS)).tolist():
        found[number] = layout.page.lines[number].text.lower() in ADVERT_LABELS
    suspects = set(np.flatnonzero(keep & layout.linked).tolist())
    if not suspects:
        return found
    for link in layout.page.links:
        if link.line in suspects and link.text:
            is_paid = "sponsored" in link.element.get("rel", "") or is_advert_address(link.href)
            is_shortcut = link.href.startswith("#") and not layout.headings[link.line]
            is_shortcut = is_shortcut and link.line < 2 and probabilities[link.line] < 0.5
            found[link.line] |= is_paid or is_shortcut
    return found


def _trailing_headings(layout: Layout, keep: Mask) -> Mask:
    """Marks the headings after the last kept text, such as "Related posts" without its posts."""
    text = keep & ~(layout.headings & ~layout.linked)
    if not text.any():
        return text
    return np.asarray(layout.headings & (np.arange(len(keep)) > last_marked(text)[-1]))


def _lines_of(layout: Layout, boxes: Mask) -> Mask:
    size = len(layout.lengths) + 1
    opened = np.bincount(layout.starts[boxes], minlength=size)
    closed = np.bincount(layout.stops[boxes], minlength=size)
    return np.cumsum(opened - closed)[:-1] > 0

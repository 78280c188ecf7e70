"""Tells index pages from content pages.

The published rule, a threshold on `link_ratio`, no longer does: today every page has large menus.
So the ratio is one feature among others, most of them measured on the main text alone.
"""

import re
from enum import StrEnum
from urllib.parse import urlsplit

import numpy as np

from extractors.reader.features import MIN_PROSE_CHARS
from extractors.reader.layout import Floats, Layout, Mask
from extractors.reader.model import ReaderModel
from extractors.reader.vocabulary import CONTENT_PATH_WORDS, INDEX_PATH_WORDS, Part

# Small or unusual pages are outside what was learnt, so the plain cases are settled by rule.
MAX_SMALL_SITE_LINKS, MIN_INDEX_LINKS = 50, 4
MAX_CONTENT_LINK_DENSITY = 0.65
"""A page with a higher link density outside its header, menus and footer is an index."""
MIN_INDEX_PROBABILITY = 0.42
"""Balanced accuracy was 0.91 at 0.35 and 0.89 at 0.5, but more services' pages become indexes."""
_PATH_WORD = re.compile(r"[a-z]+")


class PageType(StrEnum):
    INDEX = "index"
    CONTENT = "content"


def classify_page(layout: Layout, probabilities: Floats, model: ReaderModel) -> PageType:
    body = _body(layout)
    is_small = len(layout.page.links) <= MAX_SMALL_SITE_LINKS
    if is_small and (body & layout.linked).sum() < MIN_INDEX_LINKS:
        return PageType.CONTENT
    if layout.link_lengths[body].sum() > MAX_CONTENT_LINK_DENSITY * layout.lengths[body].sum():
        return PageType.INDEX
    probability = model.kind.probabilities(page_features(layout, probabilities)[np.newaxis])[0]
    if probability > MIN_INDEX_PROBABILITY:
        return PageType.INDEX
    return PageType.CONTENT


def link_ratio(layout: Layout) -> float:
    """Returns the links' text length times their count, over the length of the other text."""
    linked = float(layout.link_lengths.sum())
    return linked * len(layout.page.links) / (float(layout.lengths.sum()) - linked + 1)


def page_features(layout: Layout, probabilities: Floats) -> Floats:
    """Returns the features of the whole page by which the model decides its type."""
    page, lengths = layout.page, layout.lengths
    main = probabilities * lengths
    prose = main * (lengths >= MIN_PROSE_CHARS) * ~layout.linked
    body = _body(layout)
    headings = layout.headings & body
    # An article's paragraphs share one parent; an index has each snippet in a box of its own.
    largest_text = np.bincount(layout.parents[layout.box_of_line], prose).max()
    path = ""
    if page.url.startswith("http"):
        path = urlsplit(page.url).path.lower().strip("/")
    path_words = _PATH_WORD.findall(path)
    features = [
        np.log1p(link_ratio(layout)),
        (probabilities * layout.link_lengths).sum() / (main.sum() + 1),
        (body * layout.link_lengths).sum() / ((body * lengths).sum() + 1),
        (body * layout.linked).sum() / (body.sum() + 1),
        (headings & layout.linked).sum() / (headings.sum() + 2),
        main.sum() / lengths.sum(),
        (main * probabilities).sum() / (main.sum() + 1),
        prose.sum() / (main.sum() + 1),
        largest_text / (main.sum() + 1),
        np.log1p(largest_text),
        np.log1p((body * layout.linked * (lengths > 25)).sum()),
        np.log1p((probabilities * layout.within(Part.LINK)).sum()),
    ]
    for role in (Part.CARD, Part.PRODUCT, Part.CODE):
        features.append((probabilities * layout.within(role)).sum() / (probabilities.sum() + 1))
    for role in (Part.FACET, Part.CONTENTS, Part.COMMENT):
        features.append(np.log1p(layout.within(role).sum()))
    features += [
        page.meta.get("og:type") == "article",
        "article:published_time" in page.meta,
        min(len(_PATH_WORD.findall(path.rpartition("/")[2])), 6),
        not INDEX_PATH_WORDS.isdisjoint(path_words),
        not CONTENT_PATH_WORDS.isdisjoint(path_words[:-1]),
    ]
    return np.array(features, np.float32)


def _body(layout: Layout) -> Mask:
    return ~layout.within(Part.NAVIGATION, Part.MENU, Part.HEADER, Part.FOOTER, Part.SIDEBAR)

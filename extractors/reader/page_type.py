"""Tells index pages from content pages.

The published rule, a threshold on `link_ratio`, no longer does: today every page has large menus.
So the ratio is one feature among others, most of them measured on the main text alone.
"""

import re
from enum import StrEnum
from urllib.parse import urlsplit

import numpy as np

from extractors.reader.features import PROSE_LENGTH
from extractors.reader.layout import Floats, Layout, Mask
from extractors.reader.model import ReaderModel
from extractors.reader.vocabulary import CONTENT_PATH_WORDS, INDEX_PATH_WORDS, Part

# Small or unusual pages are outside what was learnt, so the plain cases are settled by rule.
MOST_LINKS_ON_A_SMALL_SITE, FEWEST_INDEX_LINKS = 50, 4
PLAINLY_INDEX = 0.65
"""The link density outside header, menus and footer."""
INDEX_CHANCE = 0.42
"""Balanced accuracy was 0.91 at 0.35 and 0.89 at 0.5, but more services' pages become indexes."""
_PATH_WORD = re.compile(r"[a-z]+")


class PageType(StrEnum):
    INDEX = "index"
    CONTENT = "content"


def judge_kind(layout: Layout, chances: Floats, model: ReaderModel) -> PageType:
    body = _body(layout)
    is_small = len(layout.page.links) <= MOST_LINKS_ON_A_SMALL_SITE
    if is_small and (body & layout.linked).sum() < FEWEST_INDEX_LINKS:
        return PageType.CONTENT
    if layout.link_lengths[body].sum() > PLAINLY_INDEX * layout.lengths[body].sum():
        return PageType.INDEX
    chance = model.kind.chances(kind_features(layout, chances)[np.newaxis])[0]
    return PageType.INDEX if chance > INDEX_CHANCE else PageType.CONTENT


def link_ratio(layout: Layout) -> float:
    """Link text length times link count, over the length of the other text."""
    linked = float(layout.link_lengths.sum())
    return linked * len(layout.page.links) / (float(layout.lengths.sum()) - linked + 1)


def kind_features(layout: Layout, chances: Floats) -> Floats:
    page, lengths = layout.page, layout.lengths
    main = chances * lengths
    prose = main * (lengths >= PROSE_LENGTH) * ~layout.linked
    body = _body(layout)
    headings = layout.headings & body
    # An article's paragraphs share one parent; an index has each snippet in a box of its own.
    largest_text = np.bincount(layout.parents[layout.box_of_line], prose).max()
    path = urlsplit(page.url).path.lower().strip("/") if page.url.startswith("http") else ""
    path_words = _PATH_WORD.findall(path)
    features = (
        np.log1p(link_ratio(layout)),
        (chances * layout.link_lengths).sum() / (main.sum() + 1),
        (body * layout.link_lengths).sum() / ((body * lengths).sum() + 1),
        (body * layout.linked).sum() / (body.sum() + 1),
        (headings & layout.linked).sum() / (headings.sum() + 2),
        main.sum() / lengths.sum(),
        (main * chances).sum() / (main.sum() + 1),
        prose.sum() / (main.sum() + 1),
        largest_text / (main.sum() + 1),
        np.log1p(largest_text),
        np.log1p((body * layout.linked * (lengths > 25)).sum()),
        np.log1p((chances * layout.within(Part.LINK)).sum()),
        *(
            (chances * layout.within(role)).sum() / (chances.sum() + 1)
            for role in (Part.CARD, Part.PRODUCT, Part.CODE)
        ),
        *(
            np.log1p(layout.within(role).sum())
            for role in (Part.FACET, Part.CONTENTS, Part.COMMENT)
        ),
        page.meta.get("og:type") == "article",
        "article:published_time" in page.meta,
        min(len(_PATH_WORD.findall(path.rpartition("/")[2])), 6),
        not INDEX_PATH_WORDS.isdisjoint(path_words),
        not CONTENT_PATH_WORDS.isdisjoint(path_words[:-1]),
    )
    return np.array(features, np.float32)


def _body(layout: Layout) -> Mask:
    return ~layout.within(Part.NAVIGATION, Part.MENU, Part.HEADER, Part.FOOTER, Part.SIDEBAR)

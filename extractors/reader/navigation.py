"""The site's navigation: the subtrees of same-site links that a second page of the site repeats.

Where no second page is at hand, the markup's own names have to do.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from extractors.html.urls import site_of
from extractors.page import Link, Page
from extractors.reader.layout import Layout, Mask
from extractors.reader.vocabulary import Part

LONGEST_LABEL = 40
"""A longer link is a headline, even if every page has it."""
REPEATED_SHARE = 0.7
"""Of a subtree's lines. Not all, since a menu often leaves its current page unlinked."""
MOST_MENU_LINKS = 16
MOST_CANDIDATES = 300

LinkPrints = frozenset[int]


@dataclass(frozen=True, slots=True)
class MenuLink:
    label: str
    url: str


def link_prints(page: Page) -> LinkPrints:
    """All that another page of the site needs to know of this one."""
    return frozenset(_print(link) for link in _site_links(page))


def repeated_lines(layout: Layout, second_page: LinkPrints) -> Mask:
    counts = np.zeros(len(layout.lengths) + 1, np.float32)
    for link in _site_links(layout.page) if second_page else ():
        counts[link.line] += _print(link) in second_page
    counts = counts[:-1] * (layout.link_lengths >= layout.lengths / 2)
    repeated = layout.totals(counts > 0) >= REPEATED_SHARE * (layout.stops - layout.starts)
    found: Mask = counts > 1
    for box in np.flatnonzero(repeated & (layout.totals(counts) > 1)):
        lines = slice(layout.starts[box], layout.stops[box])
        found[lines] = counts[lines] > 0
    return found


def menu_links(layout: Layout, repeated: Mask, kept: Mask) -> list[MenuLink]:
    """The navigation's links in the page's order; of a large one, its upper levels."""
    named = layout.within(Part.NAVIGATION, Part.MENU, Part.HEADER)
    named &= ~layout.within(Part.BREADCRUMB, Part.PAGER, Part.CONSENT, Part.CONTENTS, Part.SOCIAL)
    lines = (repeated | named) & ~kept
    if not lines.any():
        lines = (layout.link_lengths >= layout.lengths / 2) & ~kept
    page = layout.page
    links = [link for link in _site_links(page) if link.line < len(lines) and lines[link.line]]
    in_footer = layout.within(Part.FOOTER)
    depths = layout.depths[layout.box_of_line]
    links = sorted(links[:MOST_CANDIDATES], key=lambda k: (in_footer[k.line], depths[k.line]))
    menu: dict[str, Link] = {}
    labels = set()
    for link in links:
        if link.text not in labels and len(menu) < MOST_MENU_LINKS:
            labels.add(link.text)
            if url := page.resolve(link.href):
                menu.setdefault(url, link)
    in_order = sorted(menu.items(), key=lambda item: item[1].line)
    return [MenuLink(link.text, url) for url, link in in_order]


def _site_links(page: Page) -> Iterator[Link]:
    site = site_of(page.url)
    for link in page.links:
        href = link.href
        if 0 < len(link.text) <= LONGEST_LABEL and href[:1] not in ("", "#"):
            # Parsing every address would take longer than the rest of the work on the page.
            before, slashes, rest = href.partition("//")
            if slashes and before.lower() in ("", "http:", "https:"):
                if rest.partition("/")[0].lower().removeprefix("www.") == site:
                    yield link
            elif ":" not in href.partition("/")[0]:
                yield link


def _print(link: Link) -> int:
    """Only the path's end counts: pages in different folders write one address differently."""
    name = link.href.rstrip("/").rpartition("/")[2]
    return zlib.crc32(f"{link.text} {name}".encode(errors="replace"))

"""Finds a site's navigation: the groups of same-site links that a second page also has.

Without a second page, the navigation is found by its tags and class names.
"""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from extractors.html.urls import site_of
from extractors.page import Link, Page
from extractors.reader.layout import Layout, Mask
from extractors.reader.vocabulary import Part

MAX_LABEL_CHARS = 40
"""A longer link is a headline, even if every page has it."""
MIN_REPEATED_SHARE = 0.7
"""This share of a box's lines must repeat. Not all do: a menu may leave its own page unlinked."""
MAX_MENU_LINKS = 16
MAX_CANDIDATES = 300

LinkFingerprints = frozenset[int]


@dataclass(frozen=True, slots=True)
class MenuLink:
    label: str
    url: str


def link_fingerprints(page: Page) -> LinkFingerprints:
    """Returns a checksum of each same-site link, to compare with another page of the site."""
    return frozenset(_fingerprint(link) for link in _site_links(page))


def repeated_lines(layout: Layout, second_page: LinkFingerprints) -> Mask:
    """Marks the lines of the groups of links that the second page also has."""
    counts = np.zeros(len(layout.lengths) + 1, np.float32)
    if second_page:
        for link in _site_links(layout.page):
            counts[link.line] += _fingerprint(link) in second_page
    counts = counts[:-1] * (layout.link_lengths >= layout.lengths / 2)
    repeated = layout.totals(counts > 0) >= MIN_REPEATED_SHARE * (layout.stops - layout.starts)
    found: Mask = counts > 1
    for box in np.flatnonzero(repeated & (layout.totals(counts) > 1)):
        lines = slice(layout.starts[box], layout.stops[box])
        found[lines] = counts[lines] > 0
    return found


def menu_links(layout: Layout, repeated: Mask, kept: Mask) -> list[MenuLink]:
    """Returns the navigation's links in page order. A large menu gives only its upper levels."""
    named = layout.within(Part.NAVIGATION, Part.MENU, Part.HEADER)
    named &= ~layout.within(Part.BREADCRUMB, Part.PAGER, Part.CONSENT, Part.CONTENTS, Part.SOCIAL)
    lines = (repeated | named) & ~kept
    if not lines.any():
        lines = (layout.link_lengths >= layout.lengths / 2) & ~kept
    page = layout.page
    links = []
    for link in _site_links(page):
        if link.line < len(lines) and lines[link.line]:
            links.append(link)
    in_footer = layout.within(Part.FOOTER)
    depths = layout.depths[layout.box_of_line]
    links = sorted(
        links[:MAX_CANDIDATES], key=lambda link: (in_footer[link.line], depths[link.line])
    )
    menu: dict[str, Link] = {}
    labels = set()
    for link in links:
        if link.text not in labels and len(menu) < MAX_MENU_LINKS:
            labels.add(link.text)
            url = page.resolve(link.href)
            if url:
                menu.setdefault(url, link)
    in_order = sorted(menu.items(), key=lambda item: item[1].line)
    return [MenuLink(link.text, url) for url, link in in_order]


def _site_links(page: Page) -> Iterator[Link]:
    site = site_of(page.url)
    for link in page.links:
        href = link.href
        if 0 < len(link.text) <= MAX_LABEL_CHARS and href[:1] not in ("", "#"):
            # Parsing every address would take longer than the rest of the work on the page.
            before, slashes, rest = href.partition("//")
            if slashes and before.lower() in ("", "http:", "https:"):
                if rest.partition("/")[0].lower().removeprefix("www.") == site:
                    yield link
            elif ":" not in href.partition("/")[0]:
                yield link


def _fingerprint(link: Link) -> int:
    """Returns a checksum of the link's text and the last part of its path.

    The rest is ignored, because pages in different folders write one URL differently.
    """
    name = link.href.rstrip("/").rpartition("/")[2]
    return zlib.crc32(f"{link.text} {name}".encode(errors="replace"))

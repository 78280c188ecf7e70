"""Adapts a page to a small screen, as its text or as its links (Li, Liu, Hu and Zhu 2013)."""

from dataclasses import dataclass

import numpy as np

from extractors.page import Page, PageError
from extractors.reader.blocks import as_blocks
from extractors.reader.card import ContactCard
from extractors.reader.items import item_nodes
from extractors.reader.layout import Layout, Mask
from extractors.reader.main_text import main_text_probabilities
from extractors.reader.model import ReaderModel, shipped_model
from extractors.reader.navigation import LinkFingerprints, MenuLink, menu_links, repeated_lines
from extractors.reader.omitted_details import omitted_details
from extractors.reader.page_type import PageType, classify_page
from extractors.reader.selection import choose_lines
from extractors.reader.simplify import simplify
from extractors.reader.tree import Node

MAX_LINES = 50_000
# A page that needs scripts says no more than "Loading…" or "Please enable JavaScript".
MAX_PLACEHOLDER_CHARS, MAX_SCRIPT_NOTICE_CHARS = 20, 200


class EmptyPageError(PageError):
    def __init__(self) -> None:
        super().__init__("The page is empty without JavaScript.")


@dataclass(frozen=True, slots=True)
class Adapted:
    kind: PageType
    body: Node
    menu: list[MenuLink]


def adapt(
    page: Page,
    card: ContactCard,
    second_page: LinkFingerprints = frozenset(),
    model: ReaderModel | None = None,
) -> Adapted:
    """Returns the page's type, its simplified body and the site's menu.

    `second_page` holds the link fingerprints of another page of the site. `model` replaces the
    shipped one in cross-validation.
    """
    if not page.lines:  # A menu may be one photograph.
        return Adapted(PageType.CONTENT, simplify(page), [])
    model = model or shipped_model()
    layout = Layout(page)
    probabilities = main_text_probabilities(layout, model)
    kind = classify_page(layout, probabilities, model)
    navigation = repeated_lines(layout, second_page)
    keep = choose_lines(layout, probabilities, kind, navigation, is_service=bool(card.contacts))
    items = item_nodes(layout, keep, card)
    keep[list(items)] = True
    details = np.zeros_like(keep)
    if card.contacts or card.listed or items:
        details = omitted_details(layout, keep, card)
    # Details from the site's header go last, so that they do not push the page's own text down.
    is_in_header = np.arange(len(keep)) < _first_own_line(page, keep)
    body = simplify(page, (keep | (details & ~is_in_header)).tolist(), items)
    if (details & is_in_header).any():
        body.children += [Node("hr"), simplify(page, (details & is_in_header).tolist())]
    if kind is PageType.INDEX:
        body = as_blocks(body)
    return Adapted(kind, body, menu_links(layout, navigation, keep))


def _first_own_line(page: Page, keep: Mask) -> int:
    if page.main_heading and keep[page.main_heading.start]:
        return page.main_heading.start
    return int(keep.argmax())


def check_readable(page: Page) -> None:
    """Raises PageError if the page is too long, or empty without JavaScript."""
    if len(page.lines) > MAX_LINES:
        raise PageError(f"The page has more than {MAX_LINES:,} lines.")
    if len(page.text) > MAX_SCRIPT_NOTICE_CHARS:
        return
    has_scripts = page.root.find(".//script") is not None
    is_placeholder = not page.lines or (has_scripts and len(page.text) <= MAX_PLACEHOLDER_CHARS)
    if "javascript" in page.text.lower() or is_placeholder:
        whole = simplify(page)
        if not any(whole.find("img")) and (page.lines or not whole.children):
            raise EmptyPageError

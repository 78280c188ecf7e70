"""Gives a page's small-screen version as plain values, for the command line and the API."""

from typing import NotRequired, TypedDict

from extractors.page import Page
from extractors.reader.adapt import adapt, check_readable
from extractors.reader.card import ContactCard, find_card
from extractors.reader.filtering import Filter, apply_filter
from extractors.reader.heading import title_of
from extractors.reader.model import ReaderModel
from extractors.reader.navigation import LinkFingerprints
from extractors.reader.render import html_of
from extractors.reader.simplify import simplify
from extractors.reader.tree import Node, text_of
from gazetteer.lookup import Lookup


class ReaderSummary(TypedDict):
    url: str
    kind: str
    title: str
    text: str
    html: str
    menu: list[dict[str, str]]
    error: NotRequired[str]


def read_page(
    page: Page,
    lookup: Lookup,
    wanted: Filter | None = None,
    second_page: LinkFingerprints = frozenset(),
    model: ReaderModel | None = None,
) -> ReaderSummary:
    """Returns the contact card and the adapted page or, with a filter, the matching parts."""
    check_readable(page)
    card = ContactCard() if wanted else find_card(page, lookup)
    adapted = adapt(page, card, second_page, model)
    body = adapted.body
    if wanted:
        body = apply_filter(simplify(page), wanted).body
    shown = Node("div", [card.as_node(), body])
    return ReaderSummary(
        url=page.url,
        kind=adapted.kind.value,
        title=title_of(page),
        text=text_of(shown),
        html=html_of(shown),
        menu=[{"label": link.label, "url": link.url} for link in adapted.menu],
    )

"""Takes a page's items into its record, and a record's items into a listing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from extractors.items.item import Item
from search.hours.locality import locality_at
from search.models import ListedItem, Listing
from search.places.items import choose_items, listed_item
from search.sources.web.passages import storable
from search.sources.web.record import PageRecord

MAX_PAGE_ITEMS = 500
MIN_NAME_CHARS = 8
"""A shorter name may well stand in other text."""


class PageItems(NamedTuple):
    page: PageRecord
    items: Sequence[Item]
    """These are those of the page's items that belong to one place."""


def storable_items(items: Iterable[Item]) -> list[Item]:
    stored = []
    for item in items:
        name = storable(item.name)
        if name:
            description, section = storable(item.description), storable(item.section)
            stored.append(replace(item, name=name, description=description, section=section))
    return stored[:MAX_PAGE_ITEMS]


def is_dated(item: Item) -> bool:
    return item.date is not None or item.weekday is not None


def without_dated_lists(passages: list[str], items: Iterable[Item]) -> list[str]:
    """Leaves out the copies of a dated list that a page's summary or its scripts' data hold."""
    names = {item.name for item in filter(is_dated, items) if len(item.name) >= MIN_NAME_CHARS}
    all_text = "\n".join(passages)
    repeated = [name for name in names if name in all_text]
    kept = []
    for passage in passages:
        held = [name for name in repeated if name in passage]
        is_mostly_items = sum(map(len, held)) > len(passage) / 2
        if len(held) < 2 and not is_mostly_items:
            kept.append(passage)
    return kept


def item_rows(listing: Listing, by_page: Iterable[PageItems], max_count: int) -> list[ListedItem]:
    """Returns the rows of a listing that has been given its position."""
    rows = []
    for page, items in by_page:
        if not (items and page.read_at):
            continue
        locality = locality_at(listing.point, listing.country_code)
        read_on = locality.local_time(page.read_at).date()
        for item in items:
            rows.append(listed_item(item, page.url, read_on, page.updated))
    return choose_items(rows, max_count)

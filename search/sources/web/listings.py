"""The web as a source: builds listings from page records. It uses no network and no database.

A search finds places by the addresses on a page, and the crawler by the links of known places.
Both describe each place as a `Find`, of which `Web` builds the listing.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from extractors.results import Function
from gazetteer.lookup import Pin
from search.models import Authority, Listing, SourceName
from search.places.identity import address_code, digest
from search.places.items import MAX_LISTING_ITEMS
from search.sources.contract import Source
from search.sources.web.items import MAX_PAGE_ITEMS, PageItems, item_rows
from search.sources.web.moves import announced_move
from search.sources.web.passages import MAX_ENTRY_CHARS, MAX_PAGE_CHARS, cut_passages
from search.sources.web.record import Details, PageRecord, Premises

MIN_BRANCH_ITEMS = 40


class Passage(NamedTuple):
    page_url: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Find:
    """What some pages say about one place. It has premises, an anchor, or both."""

    key: str
    pages: Sequence[PageRecord]
    """The pages that tell of the place, with the main one first."""
    heading: str
    details: Details
    passages: Sequence[Passage]
    items: Sequence[PageItems] = ()
    max_items: int = MAX_LISTING_ITEMS
    premises: Premises | None = None
    """Where the pages say that the place is. Without this, it is where its anchor is."""
    anchor: Listing | None = None
    """The listing of the known place whose link the crawler followed."""
    moved_from: str = ""
    """The key of the place's listing at its old address, if the pages say that it has moved."""


class Web(Source[Iterable[Find]]):
    name = SourceName.WEB
    credit = _("The web")
    licence = _("Each site’s own")
    authority = Authority.THIRD_PARTY

    def read(self, item: Iterable[Find]) -> Iterator[Listing]:
        return map(_build_listing, item)

    def credit_for(self, listing: Listing) -> str:
        return listing.site


WEB = Web()


def listings_of(record: PageRecord) -> list[Listing]:
    """Returns a listing for each place whose address the page gives, ready to store."""
    return list(WEB.listings(_finds_on(record)))


def _build_listing(find: Find) -> Listing:
    now = timezone.now()
    dates = [page.updated for page in find.pages if page.updated]
    listing = Listing(
        key=find.key,
        tied_to=find.moved_from,
        heading=find.heading,
        phone=find.details.phone,
        opening_hours=find.details.opening_hours,
        image=find.details.image,
        facts=find.details.facts,
        closed=find.details.closed,
        passages="\n".join(passage.text for passage in find.passages),
        updated=max(dates, default=None),
        seen_at=now,
        checked_at=now,
    )
    for page in find.pages:
        listing.logo = listing.logo or page.logo
        listing.language = listing.language or page.language
    if find.anchor:
        _identify_by_anchor(listing, find.anchor, find.pages[0])
        listing.passage_pages = _count_by_page(find.passages)
    elif find.premises:
        _identify_by_premises(listing, find.premises, find.pages[0])
    if find.premises and find.premises.pin:
        _locate(listing, find.premises, find.premises.pin)
    listing.new_items = []
    if listing.authority == Authority.OWNER:  # Only a place itself can say what it offers.
        listing.new_items = item_rows(listing, find.items, find.max_items)
    return listing


def _identify_by_anchor(listing: Listing, anchor: Listing, page: PageRecord) -> None:
    listing.anchor = anchor.key
    listing.place_id = anchor.place_id
    listing.authority = Authority.OWNER
    listing.page = listing.url = anchor.url
    listing.name = anchor.name
    listing.other_names = anchor.other_names
    listing.categories = anchor.categories or page.categories
    listing.precision = anchor.precision
    listing.at(anchor.point, anchor.address)


def _identify_by_premises(listing: Listing, premises: Premises, page: PageRecord) -> None:
    if page.function is not Function.DIRECTORY and not page.is_third_party:
        listing.authority = Authority.OWNER
    listing.page = listing.url = page.url
    if premises.link and page.function is not Function.SINGLE:
        listing.url = premises.link
    listing.name = premises.name or page.name
    listing.categories = premises.categories


def _locate(listing: Listing, premises: Premises, pin: Pin) -> Listing:
    """Puts the listing at the page's address, which the gazetteer completes."""
    address = replace(
        premises.address,
        city=premises.address.city or pin.address.city,
        country_code=pin.address.country_code or premises.address.country_code,
    )
    listing.precision = pin.precision.value
    return listing.at(pin.point, address)


def _count_by_page(passages: Sequence[Passage]) -> list[list[str | int]]:
    """Returns the URL and the length of each run of passages that are from one page."""
    counts: list[list[str | int]] = []
    for url, run in groupby(passages, lambda passage: passage.page_url):
        counts.append([url, len(list(run))])
    return counts


def _finds_on(record: PageRecord) -> list[Find]:
    """Returns a find for each address on the page that is on the map."""
    if record.function is Function.NON_SERVICE or not record.premises:
        return []
    page = _shared_part(record)
    keys = _listing_keys(page)
    move = announced_move(page)
    finds = {}
    for number, key in keys.items():
        premises = page.premises[number]
        moved_from = ""
        if move and move.new is premises:
            moved_from = keys.get(page.premises.index(move.old), "")
        finds[key] = Find(
            key=key,
            pages=[page],
            heading=page.title,
            details=replace(premises.details, image=premises.details.image or page.details.image),
            passages=[Passage(page.url, text) for text in page.passages + premises.passages],
            items=[PageItems(page, premises.items + page.items)],
            max_items=max(MIN_BRANCH_ITEMS, MAX_PAGE_ITEMS // len(keys)),
            premises=premises,
            moved_from=moved_from,
        )
    return list(finds.values())


def _shared_part(record: PageRecord) -> PageRecord:
    """Returns the record without what the places on the page may not take from it."""
    if record.function is Function.DIRECTORY:
        # A directory's own name, pictures and text say nothing about its entries.
        return replace(record, title="", name="", logo="", details=Details(), passages=[])
    if record.function is Function.BRAND:
        # Every branch keeps a copy of the shared text, so many branches get less each.
        max_chars = max(MAX_ENTRY_CHARS, MAX_PAGE_CHARS // len(record.premises))
        return replace(record, passages=cut_passages(record.passages, max_chars))
    return record


def _listing_keys(page: PageRecord) -> dict[int, str]:
    """Returns the key for each of the premises that is on the map, by its number on the page.

    Places' ids are made of these keys, so the way of making them must not change.
    """
    keys = {}
    longer_keys = {}
    for number, premises in enumerate(page.premises):
        if premises.pin is None:
            continue
        place = _locate(Listing(name=premises.name or page.name), premises, premises.pin)
        entry_name = place.name if page.function is Function.DIRECTORY else ""
        key = digest(page.url, address_code(place) or place.street, place.postcode, entry_name)
        keys[number] = key
        longer_keys[number] = digest(key, place.street, place.housenumber, place.city, place.name)

    # Two towns may have the same street address, and one building may hold several businesses.
    uses = Counter(keys.values())
    for number, key in keys.items():
        if uses[key] > 1:
            keys[number] = longer_keys[number]
    return keys

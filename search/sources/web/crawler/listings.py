"""A crawled site as listings: one for each place that links to it. It runs in a page worker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

from extractors.likely_links import OFFERS
from extractors.parking import is_spam
from search.models import LINKS_MARK, Authority, Listing, SourceName
from search.places.identity import digest
from search.places.store import derive_fields
from search.sources.web.crawler.attribution import Attribution, ReachedPage, SiteMap
from search.sources.web.crawler.recognition import sells_it_itself
from search.sources.web.passages import within

# In characters.
MOST_TEXT, LEAST_TEXT = 40_000, 4_000
MOST_TEXT_A_SITE = 800_000
"""Every branch keeps a copy of the text that they share."""
LEAST_SHARE = 1 / 12
"""Of the room, for each page: one long page must not crowd out the rest."""


@dataclass(frozen=True, slots=True)
class SiteTask:
    site: SiteMap
    anchors: Sequence[Listing]
    """The listings whose links led here."""


def site_listings(task: SiteTask) -> list[Listing]:
    room = min(MOST_TEXT, max(LEAST_TEXT, MOST_TEXT_A_SITE // len(task.site.linkers)))
    said = ((anchor, Attribution(task.site, anchor)) for anchor in task.anchors)
    return [
        _listing(anchor, attribution, room) for anchor, attribution in said if attribution.pages
    ]


def _listing(anchor: Listing, attribution: Attribution, room: int) -> Listing:
    pages, details = [page for page, _ in attribution.pages], attribution.details
    text = list(_text(attribution, room, keeps_spam=sells_it_itself(anchor)))
    listing = Listing(
        key=digest("site", anchor.key),
        anchor=anchor.key,
        place_id=anchor.place_id,
        source=SourceName.WEB,
        authority=Authority.OWNER,
        page=anchor.url,
        url=anchor.url,
        name=anchor.name,
        other_names=anchor.other_names,
        categories=anchor.categories or _first(page.categories for page in pages[:1]),
        precision=anchor.precision,
        heading=_first(page.title for page, topic in attribution.pages if topic is None),
        phone=_first(one.phone for one in details),
        opening_hours=_first(one.opening_hours for one in details),
        image=_picture(attribution),
        logo=_first(page.logo for page in pages),
        facts={name: value for one in reversed(details) for name, value in one.facts.items()},
        passages="\n".join(passage for _, passage in text),
        passage_pages=[[url, len(list(run))] for url, run in groupby(text, itemgetter(0))],
        language=_first(page.language for page in pages),
        updated=max(filter(None, (page.updated for page in pages)), default=None),
    )
    listing.at(anchor.point, anchor.address)
    if (new := attribution.new_premises) and new.pin:
        known = new.pin.address
        address = replace(new.address, city=new.address.city or known.city)
        listing.at(new.pin.point, replace(address, country_code=known.country_code))
        listing.precision, listing.tied_to = new.pin.precision.value, anchor.key
        listing.phone = new.details.phone or listing.phone
        listing.opening_hours = new.details.opening_hours or listing.opening_hours
    else:
        listing.closed = attribution.has_closed
    return derive_fields(listing)


def _picture(attribution: Attribution) -> str:
    """The first page's. Where that has only the logo to show, another's."""
    pages = [page for page, _ in attribution.pages]
    own = (one.details.image for page in pages[:1] for one in attribution.premises_on(page))
    logos = {page.logo for page in pages}
    pictures = (*own, *(page.details.image for page in pages))
    return _first(picture for picture in pictures if picture not in logos)


def _text(attribution: Attribution, room: int, keeps_spam: bool) -> Iterator[tuple[str, str]]:
    """Each passage once, with its page. Where room is short, what the place offers has it first."""
    pages = sorted(
        attribution.pages, key=lambda one: (one.topic is not None, one.topic not in OFFERS)
    )
    seen: set[str] = set()
    texts = []
    for page in pages:
        new = [one for one in _passages(attribution, page) if one not in seen]
        seen.update(new)
        texts.append([one for one in new if keeps_spam or not is_spam(one)])
    least = [min(sum(map(len, text)), int(room * LEAST_SHARE)) for text in texts]
    spare = room - sum(least)
    for (notes, _), text, assured in zip(pages, texts, least, strict=True):
        kept = list(within(assured + max(0, spare), text))
        spare -= sum(map(len, kept)) - assured
        yield from ((notes.url, passage) for passage in kept)


def _passages(attribution: Attribution, page: ReachedPage) -> list[str]:
    own = (passage for one in attribution.premises_on(page.notes) for passage in one.passages)
    passages = dict.fromkeys([*page.notes.passages, *own])
    return sorted(passages, key=lambda passage: passage.startswith(LINKS_MARK))


def _first(values: Iterable[str]) -> str:
    return next(filter(None, values), "")

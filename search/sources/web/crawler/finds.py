"""Gathers what a crawled site says about one place into a find, of which its listing is built."""

from collections.abc import Sequence
from dataclasses import replace

from extractors.likely_links import OFFERS
from extractors.parking import is_spam
from extractors.results import Function
from search.models import LINKS_MARK, Listing
from search.places.identity import digest
from search.places.items import MAX_LISTING_ITEMS
from search.sources.web.crawler.addresses import is_elsewhere
from search.sources.web.crawler.attribution import Attribution, ReachedPage
from search.sources.web.crawler.page_urls import is_home_url, is_under
from search.sources.web.crawler.recognition import may_look_like_spam
from search.sources.web.crawler.site_map import SiteMap
from search.sources.web.crawler.statements import best_hours, best_phone
from search.sources.web.items import PageItems
from search.sources.web.listings import MIN_BRANCH_ITEMS, WEB, Find, Passage
from search.sources.web.passages import cut_passages
from search.sources.web.record import Details, PageRecord, Premises

MAX_PLACE_CHARS = 40_000
MIN_PLACE_CHARS = 4_000
MAX_SITE_CHARS = 800_000
"""Every branch keeps a copy of the shared text, so many branches get less each."""
MIN_PAGE_SHARE = 1 / 12
"""Each page is sure of this share of a place's text, so that a long one crowds out no other."""
MAX_SITE_ITEMS = 12_000
MAX_VENUE_M = 300
"""Places this near to each other share a programme, as a theatre and its bar do."""


def crawled_listings(task: tuple[Sequence[Listing], SiteMap]) -> list[Listing]:
    """Returns a listing for each of the anchors that the site tells of, ready to store."""
    anchors, site = task
    finds = [find_for(anchor, site) for anchor in anchors]
    return list(WEB.listings(filter(None, finds)))


def find_for(anchor: Listing, site: SiteMap) -> Find | None:
    """Returns what the site says about the anchor's place, or None if it is not that place's."""
    attribution = Attribution(site, anchor)
    if not attribution.pages:
        return None
    max_chars = MAX_SITE_CHARS // len(site.linking_places)
    max_chars = min(max(max_chars, MIN_PLACE_CHARS), MAX_PLACE_CHARS)

    max_items = MAX_SITE_ITEMS // len(site.linking_places)
    max_items = min(max(max_items, MIN_BRANCH_ITEMS), MAX_LISTING_ITEMS)

    new_premises = attribution.new_premises
    find = Find(
        key=digest("site", anchor.key),
        anchor=anchor,
        pages=[page for page, _ in attribution.pages],
        heading=_heading(attribution.pages),
        details=_details(attribution, anchor),
        passages=_passages(attribution, max_chars, keeps_spam=may_look_like_spam(anchor)),
        items=_items(attribution, anchor, site),
        max_items=max_items,
    )
    if new_premises is None or new_premises.pin is None:
        return find
    new_details = replace(
        find.details,
        phone=new_premises.details.phone or find.details.phone,
        opening_hours=new_premises.details.opening_hours or find.details.opening_hours,
        closed=False,
    )
    return replace(find, premises=new_premises, moved_from=anchor.key, details=new_details)


def _heading(pages: Sequence[ReachedPage]) -> str:
    """Returns the title of the linked page, or else of one of its frames."""
    for page, topic in pages:
        if topic is None and page.title:
            return page.title
    return ""


def _details(attribution: Attribution, anchor: Listing) -> Details:
    statements = attribution.statements
    facts: dict[str, str] = {}
    for statement in statements:
        facts = statement.details.facts | facts
    return Details(
        phone=best_phone(statements) or attribution.main_phone,
        opening_hours=best_hours(statements, are_known=bool(anchor.opening_hours)),
        image=_picture(attribution),
        facts=facts,
        closed=attribution.has_closed,
    )


def _picture(attribution: Attribution) -> str:
    """Returns the first page's picture, or another page's if that is only the logo."""
    first_page = attribution.pages[0].record
    pictures = [premises.details.image for premises in attribution.premises_on(first_page)]
    logos = set()
    for page, _ in attribution.pages:
        pictures.append(page.details.image)
        logos.add(page.logo)
    for picture in pictures:
        if picture and picture not in logos:
            return picture
    return ""


def _items(attribution: Attribution, anchor: Listing, site: SiteMap) -> list[PageItems]:
    """Returns the place's items. Branches share a menu, but an event is at only one of them."""
    distances = (anchor.point.distance_to(other.point) for other in site.linking_places)
    is_one_venue = all(distance <= MAX_VENUE_M for distance in distances)
    keeps_spam = may_look_like_spam(anchor)
    by_page = []
    for page, _ in sorted(attribution.pages, key=_text_priority):
        own_premises = attribution.premises_on(page)
        is_own_page = not is_home_url(anchor.url) and is_under(page.url, anchor.url)
        is_only_address = bool(own_premises) and len(page.premises) == 1
        items = list(page.items)
        if not (is_one_venue or is_own_page or is_only_address):
            items = [item for item in items if not item.event]
        if is_own_page and not own_premises:
            own_premises = _only_premises_with_items(page, anchor)
        for premises in own_premises:
            items += premises.items
        if not keeps_spam:
            items = [item for item in items if not is_spam(f"{item.name} {item.description}")]
        by_page.append(PageItems(page, items))
    return by_page


def _only_premises_with_items(page: PageRecord, anchor: Listing) -> list[Premises]:
    """A branch's own page may give an office's address too, but has only the branch's list."""
    with_items = [premises for premises in page.premises if premises.items]
    if page.function is not Function.BRAND or len(with_items) != 1:
        return []
    return [] if is_elsewhere(with_items[0], anchor) else with_items


def _passages(attribution: Attribution, max_chars: int, keeps_spam: bool) -> list[Passage]:
    """Returns each passage of the place's pages once."""
    texts_by_url = {}
    seen: set[str] = set()
    for page, _ in sorted(attribution.pages, key=_text_priority):
        texts = []
        for text in _texts_on(page, attribution):
            if text not in seen and (keeps_spam or not is_spam(text)):
                texts.append(text)
            seen.add(text)
        texts_by_url[page.url] = texts
    return _cut_fairly(texts_by_url, max_chars)


def _text_priority(page: ReachedPage) -> tuple[bool, bool]:
    """The linked page comes first, and then those that tell what the place offers."""
    return page.topic is not None, page.topic not in OFFERS


def _texts_on(page: PageRecord, attribution: Attribution) -> list[str]:
    """Returns the page's shared text and the place's own, with the navigation last."""
    texts = list(page.passages)
    for premises in attribution.premises_on(page):
        texts.extend(premises.passages)
    return sorted(texts, key=lambda text: text.startswith(LINKS_MARK))


def _cut_fairly(texts_by_url: dict[str, list[str]], max_chars: int) -> list[Passage]:
    """Gives each page its sure share of the characters, and the rest to the first pages."""
    sure_chars = {}
    for url, texts in texts_by_url.items():
        sure_chars[url] = min(sum(map(len, texts)), int(max_chars * MIN_PAGE_SHARE))
    spare_chars = max_chars - sum(sure_chars.values())

    passages = []
    for url, texts in texts_by_url.items():
        kept = cut_passages(texts, sure_chars[url] + max(0, spare_chars))
        spare_chars -= sum(map(len, kept)) - sure_chars[url]
        for text in kept:
            passages.append(Passage(url, text))
    return passages

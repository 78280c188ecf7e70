"""Arranges a place's items for its card and its page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from extractors.html.urls import site_of, web_url
from search.items.offers import Offer, current_offers
from search.items.wording import day_name, price_text, when_text
from search.places.place import Place
from search.query.clauses import Query
from search.query.facts import all_facts
from search.ui.wording import marked

MAX_CARD_LINES = 5
MAX_UNFOLDED_LINES = 12


@dataclass(frozen=True, slots=True)
class OfferLine:
    name: str
    description: str
    price: str
    when: str
    is_today: bool
    diets: list[str]
    url: str | None


class Group(NamedTuple):
    heading: str
    lines: list[OfferLine]


class Source(NamedTuple):
    site: str
    url: str | None
    read_on: date


@dataclass(frozen=True, slots=True)
class OfferList:
    """A place's lunch list, its events, or its menu or price list."""

    id: str
    title: str
    groups: list[Group]
    """These are shown at once,"""
    folded_groups: list[Group]
    """and these on request."""
    sources: list[Source]


def offer_line(offer: Offer) -> OfferLine:
    item = offer.item
    facts = [all_facts()[diet] for diet in item.diets.split() if diet in all_facts()]
    return OfferLine(
        name=item.name,
        description=item.description,
        price=price_text(offer),
        when=when_text(offer),
        is_today=not offer.is_later,
        diets=[fact.label(get_language() or "en") for fact in facts],
        url=web_url(item.page),
    )


def card_lines(
    offers: Sequence[Offer], query: Query
) -> list[tuple[OfferLine, list[tuple[str, bool]]]]:
    """Returns the first few offers, each with its text marked where it has the words."""
    lines = []
    for offer in offers[:MAX_CARD_LINES]:
        text = " · ".join(filter(None, [offer.item.name, offer.item.description]))
        lines.append((offer_line(offer), list(marked(text, query))))
    return lines


def offer_lists(place: Place, now: datetime) -> list[OfferList]:
    lunches, events, standing = [], [], []
    for offer in current_offers(place, now):
        if offer.item.is_event:
            events.append(offer)
        elif offer.day or offer.item.is_lunch:
            lunches.append(offer)
        else:
            standing.append(offer)
    lunches.sort(key=lambda offer: (_is_of_all_week(offer), offer.day or date.max))
    events.sort(key=lambda offer: (offer.day or date.max, str(offer.item.time)))

    is_lunch = any(offer.item.is_lunch for offer in lunches)
    has_food = place.icon in ("food", "cafe", "drink")
    lists = [
        _list("lunch", _("Lunch") if is_lunch else _("This week"), lunches),
        _list("events", _("Coming events"), events),
        _list("menu", _("Menu") if has_food else _("Prices"), standing),
    ]
    return [one for one in lists if one.groups]


def _list(list_id: str, title: str, offers: Sequence[Offer]) -> OfferList:
    by_heading = defaultdict(list)
    sources = {}
    for offer in offers:
        by_heading[_heading(offer)].append(offer_line(offer))
        page = offer.item.page
        sources[page] = Source(site_of(page), web_url(page), offer.item.read_on)

    shown, folded = [], []
    room = MAX_UNFOLDED_LINES
    for heading, lines in by_heading.items():
        if heading == title:
            heading = ""
        if room > 0:
            shown.append(Group(heading, lines[:room]))
        if len(lines) > room:
            folded.append(Group("" if room > 0 else heading, lines[max(room, 0) :]))
        room -= len(lines)
    return OfferList(list_id, title, shown, folded, list(sources.values()))


def _heading(offer: Offer) -> str:
    if offer.item.is_event:
        return ""
    if offer.day is None:
        return offer.item.section
    if _is_of_all_week(offer) and not offer.is_later:
        return _("All week")
    return day_name(offer.day, offer.today)


def _is_of_all_week(offer: Offer) -> bool:
    return offer.last_day is not None

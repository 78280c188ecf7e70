"""Applies a day and a price that were asked for to the matches, and says where none is known."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from search.items.wanted import ItemFilter, asks_for_items
from search.matching.content import ContentScore, Precedence
from search.query.reading import Reading
from search.query.spans import Mark, MaxPrice
from search.ranking.notices import Notice, NoticeKind
from search.ranking.results import Match
from search.request import SearchRequest, Sort

_PRICES_OF_ITEMS = ("", "person")
"""A price for an hour or a night is not an item's."""


def item_filter(request: SearchRequest, reading: Reading) -> ItemFilter:
    """Returns what the words and the parameters ask of an item. Of two limits, the lower counts."""
    when = None if reading.is_name else reading.when
    wanted = ItemFilter(
        when=when or request.when,
        max_price=request.max_price,
        is_cheapest_first=request.as_read(reading).sort is Sort.PRICE,
        unwanted=(*reading.unwanted, *request.without),
    )
    typed = reading.max_price
    if typed is None or typed.per not in _PRICES_OF_ITEMS:
        return wanted
    if wanted.max_price is not None and wanted.max_price < typed.amount:
        return wanted
    return replace(wanted, max_price=typed.amount, currency=typed.currency)


def at_asked_price(
    matches: list[Match], reading: Reading, wanted: ItemFilter
) -> tuple[list[Match], Reading]:
    """If any place states a price, keeps to the limit, and no longer sets its words aside."""
    priced = [match for match in matches if states_price(match.content, wanted)]
    if not priced:
        return matches, reading
    answered = []
    for span in reading.spans:
        is_limit = isinstance(span.meaning, MaxPrice) and span.meaning.per in _PRICES_OF_ITEMS
        if is_limit or span.meaning is Mark.CHEAPEST:
            answered.append(reading.sentence.excerpt(span.positions))
    set_aside = tuple(words for words in reading.set_aside if words not in answered)
    if wanted.max_price is None:
        priced = matches
    return priced, replace(reading, set_aside=set_aside)


def item_notices(
    request: SearchRequest, reading: Reading, matches: Sequence[Match]
) -> list[Notice]:
    """Returns notices for a day or a price parameter that no place's list answers."""
    wanted = item_filter(request, reading)
    messages = []
    is_listed = any(match.content.offers for match in matches)
    is_expected = any(asks_for_items(clause, wanted) for clause in reading.wanted)
    if wanted.is_for_a_day and is_expected and not is_listed:
        messages.append(_("No place nearby lists this for that day. These may have it."))
    has_parameter = request.max_price is not None or request.sort is Sort.PRICE
    if has_parameter and not any(states_price(match.content, wanted) for match in matches):
        messages.append(_("No place nearby states such a price. These may cost more."))
    return [Notice(NoticeKind.NO_ITEMS, message) for message in messages]


def states_price(content: ContentScore, wanted: ItemFilter) -> bool:
    if not wanted.asks_for_price or content.precedence < Precedence.AS_ASKED_ANOTHER_DAY:
        return False
    return any(wanted.has_price(offer.item) for offer in content.offers)

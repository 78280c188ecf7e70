"""Builds the cards that show places in the list of results and on their own pages."""

from dataclasses import dataclass, field, replace

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from extractors.html.urls import site_of, web_url
from gazetteer.geometry import Point
from gazetteer.lookup import Precision
from search.formats.address import address_line
from search.formats.hours import NextChange, comment_label, hours_then, next_change
from search.formats.replies import Reply, replies
from search.formats.text import phone_link, spaced_phone
from search.places.findings import Doubt
from search.places.pictures import picture_path
from search.places.place import Place
from search.query.kinds import Kind
from search.query.when import NOW, When
from search.ranking.reasons import doubt_reasons, reasons
from search.ranking.results import Result
from search.ranking.snippets import description
from search.ranking.timeliness import hours_status
from search.reader.links import reader_url
from search.reader.search_words import search_words
from search.request import SearchRequest
from search.sources.registry import credit_for
from search.ui.directions import directions_url
from search.ui.lines import line_labels
from search.ui.measures import compass_point, measures_in, walking_minutes
from search.ui.offers import OfferLine, card_lines
from search.ui.wording import (
    fact_labels,
    for_one_line,
    kind_label,
    marked,
    short_kind_label,
    without_name,
)
from search.viewer import Viewer

TOWN_CENTRE_RADIUS_M = 3000
"""Nearer than this, the distance to a town's centre says nothing about a place in the town."""
APPROXIMATE_STEP_M = 500


@dataclass(frozen=True, slots=True)
class Card:
    place: Place
    path: str
    picture: str | None
    kind: str
    address: str
    facts: list[str]
    text: list[tuple[str, bool]]
    """The text comes in pieces, each with whether it is highlighted."""
    sources: list[str]
    approximate: bool
    open_now: bool | None
    next_change: NextChange
    hours_comment: str
    holiday: str
    """This names a public holiday on which the hours may differ."""
    saved: bool
    directions: str
    call: str | None
    site: str | None
    reader: str | None
    text_url: str | None = None
    """This is the page that the text is from."""
    price: str = ""
    """This is set if the text is a line of a menu or a price list."""
    offers: list[tuple[OfferLine, list[tuple[str, bool]]]] = field(default_factory=list)
    """These are the items that match, each with its text in pieces. They replace `text`."""
    distance: str = ""
    bearing: int | None = None
    walking_minutes: int | None = None
    hours_then: str = ""
    """These are the hours at the time that was asked for, if that is not now."""
    hours_unknown: bool = False
    """A time was asked for, and it is not known whether the place is open then."""
    replies: list[Reply] = field(default_factory=list)
    """These answer the question that was asked about the place."""
    reasons: list[str] = field(default_factory=list)

    @property
    def direction(self) -> str:
        if self.bearing is None:
            return ""
        return compass_point(self.bearing)

    @property
    def lines(self) -> list[str]:
        return line_labels(self.place.lines)

    @property
    def doubts(self) -> list[str]:
        return doubt_reasons(self.place)

    @property
    def host(self) -> str:
        return site_of(self.site or "")

    @property
    def phone(self) -> str:
        return spaced_phone(self.place.phone or "")


def place_card(place: Place, viewer: Viewer, user_agent: str) -> Card:
    now = timezone.now()
    site = web_url(place.url or "")
    status = hours_status(place, now)
    ids = [place.id] + [listing.key for listing in place.listings]
    described_by = place.described_by
    text = ""
    if described_by.passages:
        text = without_name(description(described_by, place), place.name)
    kind = kind_label(place)
    if text.casefold() == kind.casefold():
        text = ""
    return Card(
        place=place,
        path=(place.is_post and place.url) or reverse("ui:place", args=[place.id]),
        picture=picture_path(place),
        kind=kind,
        address=address_line(place),
        facts=fact_labels(place),
        text=[(text, False)] if text else [],
        sources=list(dict.fromkeys(map(credit_for, place.credited))),
        approximate=is_approximate(place),
        open_now=status.is_open,
        next_change=NextChange() if place.closed else next_change(place, now),
        hours_comment=comment_label(status.comment),
        holiday=status.holiday,
        saved=not viewer.saved.isdisjoint(ids),
        directions=directions_url(place, user_agent),
        call=phone_link(place.phone or ""),
        site=site,
        reader=site and reader_url(site, place_id=place.id),
    )


def result_card(result: Result, request: SearchRequest, user_agent: str) -> Card:
    site = web_url(result.match.url or "")
    card, match = place_card(result.place, request.viewer, user_agent), result.match
    # Without passages, the snippet only lists the kinds, which the card has a line for.
    snippet = match.content.listing.passages and without_name(match.snippet, card.place.name)
    snippet, price = for_one_line(snippet, match.query)
    asked = set(request.facts)
    wanted_kinds: list[Kind] = []
    for concept in match.query.concepts:
        wanted_kinds.extend(concept.kinds)
        if concept.fact:
            asked.add(concept.fact.id)
    when = request.when or match.reading.when
    status = hours_status(card.place, timezone.now(), when)
    card = replace(
        card,
        address=street_line(card.address, request.origin.address.city),
        kind=short_kind_label(card.place, wanted_kinds),
        facts=fact_labels(card.place, first=asked),
        hours_comment=comment_label(status.comment),
        holiday=status.holiday,
        price=price,
        site=site,
        reader=site and reader_url(match.readable_url or site, search_words(match), match.place.id),
        reasons=reasons(result),
        replies=replies(match, timezone.now()),
        hours_unknown=match.hours_unknown,
    )

    card = _with_time_asked(card, when)
    card = with_distance(card, request.origin.point, request.origin.address.country_code)
    if request.origin_is_area:
        card = replace(card, walking_minutes=None)
    if match.content.offers:
        offers = card_lines(match.content.offers, match.query)
        return replace(card, text=[], price="", offers=offers)
    if not snippet:
        return card
    return replace(
        card,
        text=list(marked(snippet, match.query)),
        text_url=web_url(match.snippet_url or ""),
    )


def with_distance(card: Card, origin: Point, country_code: str | None) -> Card:
    """Adds the distance, and for an exact pin the direction and the time on foot."""
    point = card.place.point
    metres = origin.distance_to(point)
    if card.approximate:
        return replace(card, distance=_rough_distance(card.place, metres, country_code))
    return replace(
        card,
        distance=measures_in(country_code).distance(metres),
        bearing=round(origin.bearing_to(point)),
        walking_minutes=walking_minutes(metres),
    )


def _with_time_asked(card: Card, when: When | None) -> Card:
    """Shows the hours at that time, and nothing that repeats or contradicts a reply about them."""
    if any(card.holiday in reply.text for reply in card.replies):
        card = replace(card, holiday="")
    if when is None or when == NOW:
        return card
    if any(reply.about == "hours" for reply in card.replies):
        return replace(card, open_now=None, next_change=NextChange())
    return replace(card, hours_then=hours_then(card.place, when, timezone.now()))


def is_approximate(place: Place) -> bool:
    return place.precision in (Precision.POSTCODE, Precision.TOWN)


def street_line(address: str, town: str | None) -> str:
    """Returns the address without its postcode and town, if that is the town being searched."""
    street, comma, rest = address.partition(", ")
    if comma and town and town in rest:
        return street
    return address


def _rough_distance(place: Place, metres: float, country_code: str | None) -> str:
    if Doubt.POSITION in place.judgement.doubts:
        return _("Distance unknown")
    if place.precision is Precision.TOWN and metres < TOWN_CENTRE_RADIUS_M:
        return _("Somewhere in town")
    rough = max(1, round(metres / APPROXIMATE_STEP_M)) * APPROXIMATE_STEP_M
    return _("About %(distance)s") % {"distance": measures_in(country_code).distance(rough)}
